"""Gathers a pytest run's verdicts, and writes the summary in place of tracebacks."""

from collections.abc import Generator, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from loaderlab.practice.outline import latest_brief
from loaderlab.practice.pack import pack_answers
from loaderlab.practice.summary import Attempt, Line, Summary

if TYPE_CHECKING:
    from loaderlab.practice.bench import Bench

BENCH: "pytest.StashKey[Bench]" = pytest.StashKey()


class Reporter:
    def __init__(self, session: pytest.Session, deselected: list[pytest.Item]) -> None:
        self._config = session.config
        self._items = {item.nodeid: item for item in session.items}
        self._attempts = {item.path.parent: Attempt(item.path.parent) for item in session.items}
        self._broken: list[pytest.TestReport] = []
        for item in [*session.items, *deselected]:
            if attempt := self._attempts.get(item.path.parent):
                attempt.left_out += 1

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if verdict := getattr(report, "verdict", None):
            attempt = self._attempts[self._items[report.nodeid].path.parent]
            attempt.verdicts.append(verdict)
            attempt.left_out -= 1
            if self._config.option.showcapture != "no" and verdict.status in ("failed", "timeout"):
                attempt.printed[verdict.id] = report.capstdout
        elif report.failed:
            self._broken.append(report)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self) -> Generator[None]:
        yield
        if not self._config.pluginmanager.has_plugin("terminalreporter"):
            return
        for module in {item.getparent(pytest.Module) for item in self._items.values()}:
            if module and (bench := module.stash.get(BENCH, None)):
                attempt = self._attempts[module.path.parent]
                attempt.cautions, attempt.findings = bench.cautions, bench.findings
                attempt.grade, attempt.import_notes = bench.grade, bench.import_notes
        out = self._config.get_terminal_writer()
        out.line()
        for report in self._broken:
            out.line(f"{report.nodeid} is itself broken:", red=True)
            report.toterminal(out)
        can_draw = "utf" in (getattr(out._file, "encoding", None) or "").lower()
        summary = Summary(out.fullwidth, can_draw)
        attempts = [attempt for attempt in self._attempts.values() if attempt.verdicts]
        if len(attempts) == 1:
            self._write_exercise(summary, attempts[0])
        elif attempts:
            self._write_course(summary, attempts)
        answers = self._answer_files()
        if brief := latest_brief(self._attempts):
            self._write([Line(brief.headline, "bold")])
            answers = [next(iter(self._attempts)).parent / name for name in brief.files]
        if self._config.getoption("pack"):
            self._write(pack_answers(self._config.rootpath, answers))

    def _write_exercise(self, summary: Summary, attempt: Attempt) -> None:
        self._config.get_terminal_writer().sep("=", attempt.folder.name)
        self._write(summary.next_step(attempt))
        self._write(summary.checklist(attempt))
        self._write_hints(summary, attempt)
        self._write(summary.points_so_far(attempt))

    def _write_course(self, summary: Summary, attempts: list[Attempt]) -> None:
        out = self._config.get_terminal_writer()
        unfinished = [attempt for attempt in attempts if attempt.first_problem]
        begun = [a for a in unfinished if any(v.status == "failed" or v.score for v in a.verdicts)]
        current = (begun or unfinished)[:1]
        for attempt in attempts:
            if attempt.warnings or attempt in current:
                out.sep("=", attempt.folder.name)
                self._write(summary.next_step(attempt))
            if attempt in current:
                self._write_hints(summary, attempt)
        out.sep("=", "progress")
        self._write(summary.progress(attempts))

    def _write_hints(self, summary: Summary, attempt: Attempt) -> None:
        problem = attempt.first_problem
        if not problem or any(verdict.hidden for verdict in attempt.verdicts):
            return
        if not self._config.getoption("hint"):
            self._write([Line("Stuck? Run it again with --hint.", "light")])
            return
        cache = getattr(self._config, "cache", None)
        key = f"loaderlab/hints/{attempt.folder.name}/{problem.task}"
        count = 1 + (cache.get(key, 0) if cache else 0)
        if cache:
            cache.set(key, count)
        self._write(summary.hints(attempt.folder, problem.task, count))

    def _answer_files(self) -> list[Path]:
        names = {
            item.path.parent: getattr(item.module, "ANSWER_FILE", None)
            for item in self._items.values()
            if isinstance(item, pytest.Function)
        }
        return [folder / name for folder, name in names.items() if name]

    def _write(self, lines: Iterable[Line]) -> None:
        out = self._config.get_terminal_writer()
        for text, style in lines:
            out.line(text, **({style: True} if style else {}))

"""Gathers a pytest run's verdicts, and writes the summary in place of tracebacks."""

from collections.abc import Generator, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from loaderlab.practice.hints import ladder
from loaderlab.practice.outline import latest_brief
from loaderlab.practice.pack import pack_answers
from loaderlab.practice.remembered import RememberedFile, remember
from loaderlab.practice.summary import Attempt, Line, Summary, how_far

if TYPE_CHECKING:
    from loaderlab.practice.bench import Bench

BENCH: "pytest.StashKey[Bench]" = pytest.StashKey()
STATES: pytest.StashKey[dict[Path, str]] = pytest.StashKey()


class Reporter:
    def __init__(self, session: pytest.Session, deselected: list[pytest.Item]) -> None:
        self._config = session.config
        self._items = {item.nodeid: item for item in session.items}
        self._attempts = {item.path.parent: Attempt(item.path.parent) for item in session.items}
        self._deselected = deselected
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
        self._gather()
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
        if brief := latest_brief(self._attempts):
            self._write([Line(brief.headline, "bold")])
        if self._config.getoption("pack"):
            out.sep("=", "packing")
            answers = [a.folder / a.file for a in self._attempts.values() if a.file]
            outcomes = {attempt.folder.name: how_far(attempt) for attempt in attempts}
            self._write(pack_answers(self._config.rootpath, answers, outcomes))

    def _gather(self) -> None:
        states = self._config.stash.get(STATES, {})
        items = [*self._items.values(), *self._deselected]
        for file in filter(None, dict.fromkeys(item.parent for item in items)):
            attempt = self._attempts.setdefault(folder := file.path.parent, Attempt(folder))
            if isinstance(file, pytest.Module):  # also if -x or Ctrl-C kept it from running
                attempt.file = getattr(file.obj, "ANSWER_FILE", "")
            if isinstance(file, RememberedFile):
                self._attempts[folder] = file.attempt
            elif bench := file.stash.get(BENCH, None):
                attempt.cautions, attempt.findings = bench.cautions, bench.findings
                attempt.grade, attempt.import_notes = bench.grade, bench.import_notes
                is_whole = not any("::" in arg for arg in self._config.args)
                if folder in states and is_whole and not self._broken:
                    remember(self._config, attempt, states[folder])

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
        problem, is_asked = attempt.first_problem, self._config.getoption("hint")
        if any(verdict.hidden for verdict in attempt.verdicts) or not (problem or is_asked):
            return
        tasks = [*dict.fromkeys(verdict.task for verdict in attempt.verdicts)]
        if not is_asked:
            self._write([Line("Stuck? Run it again with --hint.", "light")])
        elif not problem and tasks[1:]:
            self._write(
                [Line(f"For a task's hints, add -k and its name: {', '.join(tasks)}.", "cyan")]
            )
        else:
            finding = next(iter(attempt.findings), None)
            task = finding.task if finding else problem.task if problem else tasks[0]
            cache = getattr(self._config, "cache", None)
            topic = ladder(attempt.folder, task, finding).topic
            key = f"loaderlab/hints/{attempt.folder.name}/{topic}"
            count = 1 + (cache.get(key, 0) if cache else 0)
            if cache:
                cache.set(key, count)
            self._write(summary.hints(attempt.folder, task, count, finding))

    def _write(self, lines: Iterable[Line]) -> None:
        out = self._config.get_terminal_writer()
        for text, style in lines:
            out.line(text, **({style: True} if style else {}))

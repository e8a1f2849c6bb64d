"""Runs a task's public checks on what a notebook has defined."""

import io
import runpy
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from loaderlab.checks.advice import load_advice, load_gravities
from loaderlab.practice.answers import find_answer
from loaderlab.practice.bench import Bench
from loaderlab.practice.summary import Attempt, Line, Summary, how_far
from loaderlab.runner.check import marker_options, tests_in
from loaderlab.wire.answer import AnswerFile

_FROM_NOTEBOOK = AnswerFile("your cell", b"import __main__; globals().update(vars(__main__))")


class NotYet(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


def check(exercise: str, task: str, hint: int = 0) -> None:
    """Show the task's checks, and that many hints. Raises `NotYet` unless all pass."""
    folder = Path("assignments", exercise).resolve()
    if not folder.is_dir():
        raise NotYet(f"There is no {folder}. Run the notebook's first cell.")
    attempt = _run(folder, task)
    if not attempt.verdicts:
        raise NotYet(f"{exercise} has no task named {task}.")
    summary = Summary(width=100, unicode=True)
    lines = [*summary.next_step(attempt), *summary.checklist(attempt)]
    if hint:
        lines += summary.hints(folder, task, hint, next(iter(attempt.findings), None))
    so_far = f"{task}: {how_far(attempt)}"
    if not attempt.first_problem:
        lines.append(Line(f"{so_far} Hidden checks test its other rules in the lesson."))
    print("\n".join(line.text for line in lines))
    if attempt.first_problem:
        raise NotYet(f"{so_far} Stuck? Run check({exercise!r}, {task!r}, hint={hint + 1}).")


def _run(folder: Path, task: str) -> Attempt:
    attempt = Attempt(folder)
    bench = Bench(_FROM_NOTEBOOK, load_advice(folder), gravities=load_gravities(folder))
    names = runpy.run_path(str(folder / "test_public.py"))
    file = folder / names["ANSWER_FILE"]
    if file in find_answer(file).edited:
        attempt.cautions.append(
            f"{file.name} has been edited too. Of the two, it is what will be graded."
        )
    for test in tests_in(names):
        if marker_options(test)["task"] == task:
            with captured() as printed:
                attempt.verdicts.append(verdict := bench.run(test))
            if verdict.status in ("failed", "timeout"):
                attempt.printed[verdict.id] = printed.getvalue()
    with captured():
        bench.conclude(folder)
    attempt.findings = bench.findings
    return attempt


@contextmanager
def captured() -> Iterator[io.StringIO]:
    """nbgrader gives no points to a cell that writes to stderr."""
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        yield printed

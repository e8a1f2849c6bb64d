"""Runs a cause's case again, to find the student's lines and to try the printed example."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from loaderlab.checks.compare import difference, type_name
from loaderlab.checks.failure import AnswerRaised, CheckFailure
from loaderlab.checks.handle import Handle
from loaderlab.checks.text import printable, shorten
from loaderlab.checks.transcript import MAX_LINES, RAISED, Step
from loaderlab.runner.causes import Cause
from loaderlab.wire.answer import Answer, AnswerFile
from loaderlab.wire.tracing import MAX_MARKED

_FRAME = re.compile(r"\n  \S[^\n]*, line \d+[^\n]*\n    [^\n]*")


@dataclass(frozen=True)
class Evidence:
    text: str
    example: str = ""
    shows_fault: bool = True  # the example did, when it was run as it is printed
    lines: tuple[int, ...] = ()
    lines_run: frozenset[int] = frozenset()


def gather(
    cause: Cause, answer: Answer, run_case: Callable[[], None], tasks: list[str]
) -> Evidence:
    failure, transcript = cause.failure, cause.transcript
    if failure.status == "not_started":
        return Evidence(printable(failure.detail))
    text, source = transcript.explain(failure), answer.answer_file.lines
    if failure.kind == "cannot-import":
        return Evidence(printable(text), lines=_in_range(failure.lines, source))
    if failure.status != "failed":  # running it again would only hang or crash again
        return Evidence(printable(text), shows_fault=False)
    with_reads = next((flag for flag in (False, True) if _shows(cause, answer, flag)), None)
    text = transcript.explain(failure, bool(with_reads))
    marked, lines_run = _trace(cause, answer, run_case, tasks)
    if lines := _in_range(marked, source):
        text = "\n".join([_FRAME.sub("", text), *_quoted(answer.answer_file, lines)])
    example = printable("\n".join(_example(cause, bool(with_reads))))
    return Evidence(printable(text), example, with_reads is not None, lines, frozenset(lines_run))


def is_code(example: str) -> bool:
    """False if a value was shortened, or a probe is described in words."""
    try:
        compile(example, "<example>", "exec")
    except (SyntaxError, ValueError):
        return False
    return "..." not in example


def _example(cause: Cause, with_reads: bool) -> list[str]:
    subject = cause.transcript.subject(cause.failure)
    lines = "\n".join(cause.transcript.set_up(cause.failure, with_reads)).splitlines()
    return lines + ([subject.expression()] if subject else [])


def _shows(cause: Cause, answer: Answer, with_reads: bool) -> bool:
    """Whether the example, run on a fresh import, ends as the failure says that it did."""
    lines, subject = _example(cause, with_reads), cause.transcript.subject(cause.failure)
    if not is_code("\n".join(lines)) or (with_reads and len(lines) > MAX_LINES):
        return False
    try:
        _import_afresh(answer)
        answer.begin_case(cause.case)
        with answer.transport.watch():
            steps = [_run(answer, line) for line in lines]
    except CheckFailure:
        return False
    raised = [line.partition(RAISED)[2] or None for line in lines]
    if subject:
        raised[-1] = subject.raised
    same_errors = raised == [step.raised for step in steps]
    return same_errors and not (
        subject and difference(*map(_plain, (steps[-1].value, subject.value)))
    )


def _run(answer: Answer, line: str) -> Step:
    with suppress(AnswerRaised):
        answer.operate("run", step := Step(lambda: line), line)
    return step


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return type_name(value) if isinstance(value, Handle) else value


def _trace(
    cause: Cause, answer: Answer, run_case: Callable[[], None], tasks: list[str]
) -> tuple[list[int], list[int]]:
    subject = cause.transcript.subject(cause.failure)
    last = max((step.number for step in cause.transcript.steps), default=0)
    with suppress(CheckFailure):
        _import_afresh(answer)
        with answer.transport.watch():
            answer.operate("trace", Step(str), cause.mistake or "")
            with suppress(CheckFailure):
                run_case()
            call = subject.number if subject else last
            match answer.operate("lines", Step(str), call, cause.failure.part, cause.task, tasks):
                case (list(marked), list(ran)) if all(type(n) is int for n in marked + ran):
                    return marked, ran
    return [], []


def _import_afresh(answer: Answer) -> None:
    with answer.transport.watch(loading=True):
        answer.load()


def _quoted(file: AnswerFile, lines: tuple[int, ...]) -> Iterator[str]:
    for turn, (name, own) in enumerate(groupby(lines, lambda line: file.locate(line)[0])):
        yield f"and from {name}" if turn else f"That came from {name}"
        for line in own:
            yield f"{file.locate(line)[1]:>4} | {shorten(file.lines[line - 1].strip(), 200)}"


def _in_range(lines: list[int], source: list[str]) -> tuple[int, ...]:
    return tuple(sorted({n for n in lines if 1 <= n <= len(source)}))[:MAX_MARKED]

"""Feedback as plain text, for an LMS's comment box. It never quotes a result's `error`."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from loaderlab.checks.text import printable, shorten
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.sentences import (
    adjustment_sentences,
    comment_sentences,
    rubric_sentences,
    slip_day_sentences,
)
from loaderlab.judge.result import ExerciseResult
from loaderlab.runner.finding import Finding
from loaderlab.runner.verdict import Verdict

SIGNATURE = re.compile(r"\(loaderlab feedback ([0-9a-f]{12})\)")
_TAG_START = re.compile(r"<(?=[A-Za-z/!?])")


def comment(record: Record, length: int) -> str:
    """Scores and the instructor's words come first, so that a cut costs only details."""
    parts = ["\n".join(score_lines(record, name)) for name in record.exercises]
    parts += general_lines(record)
    for name in record.exercises:
        if not record.final_grade(name).excused:
            parts += (
                text for part in record.sections(name).values() for text in explanations(part)
            )
    return shorten(printable("\n\n".join(parts)), length)


def signed(text: str, signature: str) -> str:
    """An LMS may reflow a comment's text, so a rerun knows its own by this last line."""
    return f"{text}\n\n(loaderlab feedback {signature})"


def general_lines(record: Record) -> list[str]:
    said = [f"From your instructor: {record.comment}"] * bool(record.comment)
    return [*said, *record.notes, *slip_day_sentences(record)]


def score_lines(record: Record, name: str) -> Iterator[str]:
    result, grade = record.exercises[name], record.final_grade(name)
    score = "excused" if grade.excused else f"{grade.final:g} / {result.max_score:g}"
    yield f"{name}, {result.title}: {score}"
    if result.status == "missing" and grade.override is None and not grade.excused:
        yield "No answer file was found. If you handed one in, tell your instructor."
    yield from rubric_sentences(record, name)
    yield from adjustment_sentences(grade)
    if grade.comment:
        yield f"From your instructor: {grade.comment}"
    yield from comment_sentences(record, name)
    yield from result.notes


standing_lines = score_lines  # its released name


def explanations(result: ExerciseResult, task: str | None = None) -> Iterator[str]:
    """Its findings, or those of one task. An exercise without gravities has only failed checks."""
    if not result.findings:
        yield from failures(check for check in result.checks if task in (None, check.task))
    for finding in result.findings_in(task) if task else result.findings:
        if task in (None, finding.task):
            told = "\n".join([*finding.ruling, finding.message])
            yield f"{finding_line(finding)}\n{textwrap.indent(told, '    ')}"
        else:
            yield f"✗ {task} has the same fault as {finding.task}."


def finding_line(finding: Finding) -> str:
    return f"✗ {finding.title}   {finding.cost}"


def failures(checks: Iterable[Verdict]) -> Iterator[str]:
    explained = set()
    for check in checks:
        if check.lost_points:
            message = "The same as above." if check.message in explained else check.message
            explained.add(check.message)
            yield f"{check_line(check)}\n{textwrap.indent(message, '    ')}".rstrip()


def check_line(check: Verdict) -> str:
    mark = "✗" if check.lost_points else "✓"
    return f"{mark} {check.task}: {check.rule}   {check.score:g}/{check.max_score:g}"


def without_tags(text: str) -> str:
    """For a reader that may or may not take it as HTML, where an entity could show as typed."""
    return _TAG_START.sub("< ", text)

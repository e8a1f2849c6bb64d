"""The little that the class report needs of one record, so that a large class fits in memory."""

import re
import textwrap
from dataclasses import dataclass
from functools import cache

from loaderlab.gradebook.record import Record
from loaderlab.gradebook.rulings import cause_of, findings_of, points_at_stake
from loaderlab.judge.result import ExerciseResult
from loaderlab.reports.concerns import Item, concerns, finding_anchor
from loaderlab.reports.table import row_of
from loaderlab.runner.finding import Finding

_QUOTED_LINES = re.compile(r"\nThat came from .*(?:\n(?:and from .*| *\d+ \| .*))*")
_COMMENT = re.compile(r"\s+# [^\"']*$")


@dataclass(frozen=True)
class Seen:
    """One student's finding."""

    student: str
    slot: str
    cause: str
    finding: Finding
    anchor: str
    of: float  # the points of its task
    excerpt: str  # this and the next name no student
    example: str


@dataclass(frozen=True)
class Graded:
    name: str
    title: str
    max_score: float
    score: float | None  # None unless it was graded
    is_missing: bool
    is_untimed: bool
    unmarked: list[str]
    has_rubric: bool
    needs_marking: bool


@dataclass(frozen=True)
class Digest:
    student: str
    name: str
    ids: list[str]
    row: dict[str, str]
    concerns: list[tuple[str, Item]]
    grades: list[Graded]
    seen: list[Seen]
    checks: dict[str, list[tuple[str, ...]]]  # by slot: each id, task, rule and status


def digest_of(record: Record) -> Digest:
    seen, checks = [], {}
    for name in record.exercises:
        for exercise, result in record.sections(name).items():
            slot = record.slots(name)[exercise]
            checks[slot] = [_shared(c.id, c.task, c.rule, c.status) for c in result.checks]
            found = enumerate(findings_of(result), 1)
            seen += [_seen(record, slot, result, finding, n) for n, finding in found]
    grades = [_graded(record, name) for name in record.exercises]
    who = record.student, record.name, [*record.ids.values()]
    return Digest(*who, row_of(record), [*concerns(record)], grades, seen, checks)


def without_quoted_lines(finding: Finding) -> str:
    """For a page that shows those lines itself."""
    return _QUOTED_LINES.sub("", finding.evidence) if finding.lines else finding.evidence


@cache
def _shared(*texts: str) -> tuple[str, ...]:
    """One copy serves all the students."""
    return texts


def _graded(record: Record, name: str) -> Graded:
    result, unmarked = record.earned(name), [line.id for line in record.unmarked(name)]
    return Graded(
        name,
        result.title,
        result.max_score,
        score=result.score if result.status == "graded" else None,
        is_missing=result.status == "missing",
        is_untimed=bool(result.file) and record.final_grade(name).days_late is None,
        unmarked=unmarked,
        has_rubric=bool(record.rubric(name)),
        needs_marking=bool(unmarked or record.outdated_marks(name)),
    )


def _excerpt(source: str, marked: list[int]) -> str:
    lines, shown = source.split("\n"), list[str]()
    for number in (number for number in marked if number <= len(lines)):
        line = _COMMENT.sub("", lines[number - 1][:200])
        if shown and number - 1 not in marked:
            shown.append(line.removesuffix(line.lstrip()) + "...")
        shown.append(line)
    return textwrap.dedent("\n".join(shown))


def _seen(record: Record, slot: str, result: ExerciseResult, finding: Finding, number: int) -> Seen:
    texts = _excerpt(result.source, finding.lines), without_quoted_lines(finding)
    words = {*re.findall(r"[^\W_]{3,}", record.name), record.student, *record.ids.values()}
    if own := "|".join(re.escape(word) for word in sorted(words) if len(word) > 2):
        pattern = re.compile(rf"(?<![^\W_])(?:{own})(?![^\W_])", re.I)
        texts = pattern.sub("xxx", texts[0]), pattern.sub("xxx", texts[1])
    anchor, of = finding_anchor(slot, number), points_at_stake(finding, result)
    return Seen(record.student, slot, cause_of(finding), finding, anchor, of, *texts)

"""The reasons for a person to look at one student, each with the place on their page."""

from collections.abc import Iterator
from dataclasses import dataclass

from loaderlab.gradebook.record import Record
from loaderlab.gradebook.rulings import findings_of
from loaderlab.gradebook.totals import NO_ANSWER
from loaderlab.judge.result import ExerciseResult

GRADER_ERRORS = "Grader errors"
FLAGGED = "Flagged, for you to read the code"
NOT_IMPORTED = "Files that cannot be imported, and so earn nothing"
NOTHING_EARNED = "Handed in, and earned nothing"
MISSING = "Missing work"


@dataclass(frozen=True)
class Item:
    student: str | None
    text: str
    anchor: str = ""  # on the student's page, or else in the report


def finding_anchor(slot: str, number: int) -> str:
    return f"{slot}-finding-{number}"


def concerns(record: Record) -> Iterator[tuple[str, Item]]:
    """By heading. An item on missing work has the grade's name as its anchor."""
    general = [("Files not graded", note) for note in record.notes]
    general += [("Grades to confirm", doubt) for doubt in record.doubts]
    open_ones = [name for name in record.exercises if not record.final_grade(name).excused]
    absent = [name for name in open_ones if record.exercises[name].status == "missing"]
    if absent and absent == open_ones:
        general += [("Handed in nothing", "")] * (not record.notes)
    else:
        unsettled = (name for name in absent if record.final_grade(name).override is None)
        yield from ((MISSING, Item(record.student, name, name)) for name in unsettled)
    yield from ((heading, Item(record.student, text)) for heading, text in general)
    for name in record.exercises:
        for heading, text in _of_grade(record, name):
            yield heading, Item(record.student, f"{name}: {text}", name)
        for exercise, result in record.sections(name).items():
            slot = record.slots(name)[exercise]
            for heading, text, anchor in _of_answer(slot, result) if name in open_ones else ():
                yield heading, Item(record.student, f"{slot}: {text}".rstrip(": "), anchor)


def _of_grade(record: Record, name: str) -> Iterator[tuple[str, str]]:
    result, grade = record.exercises[name], record.final_grade(name)
    for note in (note for note in result.notes if note not in result.import_notes):
        yield MISSING if note.endswith(NO_ANSWER) else "Which file counts", note
    yield from (("Grades to confirm", doubt) for doubt in grade.doubts)
    if result.marked_late and grade.days_late is None:
        yield "Marked late, by an unknown time", "set days_late to apply a penalty."
    if (grade.override or 0) > result.max_score:
        yield "Overrides above the maximum", f"{grade.override:g}."
    if grade.penalty and grade.final == 0 and grade.override is None:
        yield NOTHING_EARNED, "the late penalty took all of it."


def _of_answer(slot: str, result: ExerciseResult) -> Iterator[tuple[str, str, str]]:
    findings, code = findings_of(result), f"{slot}-code"
    anchors = {c: finding_anchor(slot, n) for n, f in enumerate(findings, 1) for c in f.checks}
    if result.checks and (first := result.checks[0]).mistake == "cannot-import":
        yield NOT_IMPORTED, first.evidence.splitlines()[0], anchors.get(first.id, code)
    else:
        if result.import_notes:
            yield "Lines left out", " ".join(result.import_notes), code
        if findings and result.score == 0 and result.max_score:
            yield NOTHING_EARNED, f"{findings[0].title}.", finding_anchor(slot, 1)
    if result.status == "grader_error":
        yield GRADER_ERRORS, result.error.strip().splitlines()[-1], slot
    if result.flags:
        yield FLAGGED, " ".join(result.flags), code
    if stopped := [check.id for check in result.checks if check.status in ("timeout", "crashed")]:
        told = f"in {len(stopped)} of {len(result.checks)} checks."
        yield "Timeouts and crashes", told, anchors.get(stopped[0], code)

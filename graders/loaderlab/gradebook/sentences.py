"""What happened to a score after the checks, in the words that every page and comment uses."""

from collections.abc import Iterator

from loaderlab.checks.cells import places
from loaderlab.gradebook.marks import is_outdated
from loaderlab.gradebook.record import FinalGrade, Record


def counting(number: float, thing: str) -> str:
    return f"{number:g} {thing}{'' if number == 1 else 's'}"


def adjustment_sentences(grade: FinalGrade) -> Iterator[str]:
    late = f"It was {counting(grade.days_late or 0, 'day')} late"
    if grade.override is not None:
        yield f"Your instructor set the score to {grade.override:g}."
    elif grade.slip_days:
        rest = f"The rest cost {grade.penalty:g} points" if grade.penalty else "No point was taken"
        yield f"{late}, and used {counting(grade.slip_days, 'slip day')}. {rest}."
    elif grade.penalty and grade.days_late and not grade.excused:
        yield f"{late}, which cost {grade.penalty:g} points."


def adjustment_labels(record: Record, name: str) -> list[str]:
    """A word or two for each thing that moved a score, to stand beside it."""
    grade = record.final_grade(name)
    if grade.excused:
        return []
    if grade.override is not None:
        return ["set by the instructor"]
    rulings = (
        r for slot in record.slots(name).values() for r in record.rulings.get(slot, {}).values()
    )
    labels = ["a cost was changed"] * any(ruling.cost is not None for ruling in rulings)
    return labels + [f"late, -{grade.penalty:g}"] * bool(grade.penalty)


def slip_day_sentences(record: Record) -> Iterator[str]:
    if (left := record.slip_days_left) is not None:
        yield f"You have {counting(left, 'slip day')} left for the term."


def comment_sentences(record: Record, name: str) -> Iterator[str]:
    for exercise, slot in record.slots(name).items():
        source = result.source if (result := record.result_in(slot)) else ""
        for comment in record.comments.get(slot, []):
            line = comment.line_in(source)
            where = f", {place_of(line, source)}" if line else ""
            earlier = ", as it was before" * is_outdated(comment.work, source)
            yield f"From your instructor, on {exercise}{where}{earlier}: {comment.text}"


def place_of(line: int, source: str) -> str:
    cell, number = places(source)[line - 1]
    return f"{f'cell {cell}, ' if cell else ''}line {number}"


def rubric_sentences(record: Record, name: str) -> Iterator[str]:
    for criterion, mark in record.rubric(name):
        if mark:
            marked = f"{criterion.id}, marked by a person: {mark.points:g} / {criterion.points:g}"
            yield f"{marked}. {mark.comment}".rstrip()
    for criterion in record.unmarked(name):
        yield f"{criterion.id} is not marked yet. It can add up to {criterion.points:g} points."

"""What happened to a score after the checks, in the words that every page and comment uses."""

from collections.abc import Iterator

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


def slip_day_sentences(record: Record) -> Iterator[str]:
    if (left := record.slip_days_left) is not None:
        yield f"You have {counting(left, 'slip day')} left for the term."


def rubric_sentences(record: Record, name: str) -> Iterator[str]:
    for criterion, mark in record.rubric(name):
        if mark:
            marked = f"{criterion.id}, marked by a person: {mark.points:g} / {criterion.points:g}"
            yield f"{marked}. {mark.comment}".rstrip()
    for criterion in record.unmarked(name):
        yield f"{criterion.id} is not marked yet. It can add up to {criterion.points:g} points."

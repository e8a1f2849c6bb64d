"""marks.csv: the points that a person gave for each line of a rubric."""

from collections.abc import Callable, Mapping
from pathlib import Path

from loaderlab.course.assignment import Scheme
from loaderlab.course.settings import nearest
from loaderlab.gradebook.record import Mark
from loaderlab.gradebook.sheets import Row, read_columns

HEADER = "student,assignment,criterion,points,comment"
Marks = dict[str, dict[str, dict[str, Mark]]]  # by student, assignment and criterion


def read_marks(
    path: Path, student_in: Callable[[Row], str], schemes: Mapping[str, Scheme]
) -> Marks:
    marks: Marks = {}
    for row in read_columns(path, HEADER) if path.exists() else ():
        scheme = schemes[_one_of(row, "assignment", [n for n in schemes if schemes[n].rubric])]
        most = {criterion.id: criterion.points for criterion in scheme.rubric}
        criterion, student = _one_of(row, "criterion", [*most]), student_in(row)
        if (points := row.amount("points")) is None:
            continue
        if points > most[criterion]:
            row.refuse(f"{criterion} has {most[criterion]:g} points, and not {points:g}.")
        row.refuse_split_decimal("points")
        mark = Mark(points, row["comment"].replace("\r\n", "\n"))
        own = marks.setdefault(student, {}).setdefault(scheme.id, {})
        if own.setdefault(criterion, mark) != mark:
            row.refuse("an earlier row gives another mark for this. Delete one.")
    return marks


def _one_of(row: Row, column: str, known: list[str]) -> str:
    spelt = {name.casefold(): name for name in known}
    if row[column].casefold() not in spelt:
        mend = nearest(row[column], known) if known else "No graded assignment has a rubric."
        row.refuse(f"there is no {column} {row[column]!r} to mark. {mend}")
    return spelt[row[column].casefold()]

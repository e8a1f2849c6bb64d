"""Fills one assignment of a Canvas gradebook export."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from loaderlab.course.assignment import Scheme
from loaderlab.errors import UserError
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import scheme_of
from loaderlab.gradebook.roster import roster_of
from loaderlab.gradebook.sheets import Row, Sheet, as_heading, find_sheet
from loaderlab.lms.attention import AttentionList
from loaderlab.lms.grades import Grading, as_text, out_of
from loaderlab.lms.seats import places

# Canvas reads these by position and by this spelling.
_IDENTITY = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
_ASSIGNMENT = re.compile(r"(?!(?:.* )?override (?:score|grade|status) \()(.*) \((\d+)\)")
_EXERCISE = re.compile(r"\bex ?0*(\d+)\b")
_NUMBER_IN_ADDRESS = re.compile(r"/assignments/(\d+)")
_KIND = "a Canvas gradebook export"


@dataclass(frozen=True)
class Upload:
    text: str
    assignment: str
    points: float
    students: int
    grades: dict[str, str] = field(default_factory=dict)  # by student


def fill_gradebook(
    path: Path,
    records: Mapping[str, Record],
    assignment: str,
    zero_missing: bool,
    notices: AttentionList,
) -> Upload:
    """Other columns and students are left out: an old export would undo later changes to them."""
    refuse_anonymous(records)
    sheet = _read(path)
    column = _column(sheet, assignment, records)
    # With other brackets or spaces around its number, Canvas would propose a new assignment.
    title = unicodedata.normalize("NFKC", sheet.titles[sheet.headings.index(column)])
    identity = [name for name in _IDENTITY if as_heading(name) in sheet.headings]
    possible = _points_row(sheet)
    grading = Grading(possible.points(column), zero_missing, notices)
    lines, grades = [], {}
    for place in places(roster_of(path, sheet.headings, sheet.rows), records, notices):
        row, who = place.row, place.who
        if row[column].upper() == "N/A":
            notices.add("Not assigned to them in Canvas, or still anonymous", who)
        elif (grade := grading.decide(place.record, who, row[column])) is not None:
            grading.note_replacement(who, row[column], grade)
            if place.record:
                grades[place.record.student] = out_of(grade, grading.points)
            cells = row.cells | {"id": _canvas_id(row)}
            lines.append(
                [*(cells[as_heading(n)] for n in identity), as_text(grade, possible[column])]
            )
    points = ["    Points Possible", *[""] * len(identity[1:])]
    head = [[*identity, title], [*points, as_text(grading.points, possible[column])]]
    dialect = replace(sheet.dialect, delimiter=sheet.dialect.delimiter.replace("\t", ","))
    return Upload(dialect.write(head + lines), title, grading.points, len(lines), grades)


def refuse_anonymous(students: Collection[str]) -> None:
    if all(student.startswith("anon_") for student in students):
        raise UserError(
            "These results have Canvas's anonymous ids, which name no student. Turn anonymous "
            "grading off, download the submissions again, and grade them into a new folder."
        )


def _read(path: Path) -> Sheet:
    sheet = find_sheet(path, ["section"], _KIND)
    headings = set(sheet.headings if sheet else ())
    if sheet is None or "id" not in headings or not headings & {"student", "lastname"}:
        raise UserError(
            f"{path} is not {_KIND}, which has the columns Student, ID and Section. "
            "In Canvas, choose Grades, then Export."
        )
    return sheet


def _column(sheet: Sheet, asked: str, records: Mapping[str, Record]) -> str:
    record, scheme = next(iter(records.values())), scheme_of(records)
    exercises = record.exercises
    if scheme and (address := _NUMBER_IN_ADDRESS.search(scheme.url)):
        asked = asked or address[1]
    found = [match for heading in sheet.headings if (match := _ASSIGNMENT.fullmatch(heading))]
    if not found:
        raise UserError(
            f"{sheet.path} has no assignment, headed like `Datasets (60412)`. "
            "Publish it in Canvas, and export the gradebook again."
        )
    if asked:
        fitting = [match for match in found if as_heading(asked) in (match[0], *match.groups())]
    elif scheme:
        fitting = [match for match in found if _names(match[1], scheme)]
    else:
        # A title fits if it names just these exercises, or names none and has no rival.
        named = [{f"ex{number}" for number in _EXERCISE.findall(match[1])} for match in found]
        pairs = zip(found, named, strict=True)
        fitting = [match for match, names in pairs if names == set(exercises) or named == [set()]]
    if len(fitting) != 1:
        titles = "; ".join(sheet.titles[sheet.headings.index(m[0])] for m in fitting or found)
        wanted = repr(asked) if asked else f"plainly for {' and '.join(exercises)}"
        raise UserError(
            f"No single assignment in {sheet.path} is {wanted}. "
            f"Give --assignment with the number of one of these: {titles}."
        )
    return fitting[0][0]


def _names(title: str, scheme: Scheme) -> bool:
    has_id = re.search(rf"(?<!\w){re.escape(as_heading(scheme.id))}(?!\w)", title)
    return bool(has_id) or title == as_heading(scheme.title)


def _points_row(sheet: Sheet) -> Row:
    for row in sheet.rows:
        if not row["id"] and "points possible" in map(as_heading, row.values):
            return row
    raise UserError(f"{sheet.path} has no `Points Possible` row. Export the gradebook again.")


def _canvas_id(row: Row) -> str:
    """Canvas would read 48,213 as student 48."""
    found = re.fullmatch(r"'?(\d+)(?:[.,]0{1,2})?", row["id"])
    if not found:
        row.refuse(f"the ID {row['id']!r} is not a Canvas id. Export the gradebook again.")
    return found[1]

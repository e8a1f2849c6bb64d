"""A marker's changes to the mark files, which are refused if someone else came between."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from loaderlab.errors import UserError
from loaderlab.gradebook.mark_files import MarkFiles, content, header, version
from loaderlab.gradebook.marks import work_id
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.sheets import Row

Text = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=5000, pattern=r"^[^\x00]*$")
]
_SAID = ("points", "cost", "name", "comment")


class Change(BaseModel):
    sheet: Literal["marks", "comments", "causes"]
    old: dict[str, Text]  # the row as the marker saw it, or else just its key
    was: str  # its version then
    new: dict[str, Text]


class Looked(BaseModel):
    """The work that the marker had before them."""

    student: str
    grade: str
    work: str


class Request(BaseModel):
    by: Annotated[Text, StringConstraints(min_length=1, max_length=80)]
    changes: list[Change]
    looked: Looked | None = None
    preview: bool = False


class Conflict(UserError):
    """Sending the same change again with the version `now` replaces the other marker's."""

    def __init__(self, message: str, number: int, now: str) -> None:
        super().__init__(message)
        self.number, self.now = number, now


def apply(request: Request, files: MarkFiles, load: Callable[[str], Record]) -> list[Change]:
    """Changes `files` in memory, and returns the changes that would undo that."""
    if (looked := request.looked) and work_id(
        *load(looked.student).sources(looked.grade)
    ) != looked.work:
        raise UserError("Newer work has been graded since this page was opened. Reload it.")
    signed = {"by": request.by, "at": datetime.now().astimezone().isoformat(timespec="seconds")}
    undo = []
    for number, change in enumerate(request.changes):
        sheet, rows = change.sheet, files.rows[change.sheet]
        old, new = (_row(files, sheet, cells) for cells in (change.old, change.new | signed))
        there = rows.get(files.key(sheet, old))
        if version(sheet, there) != change.was:
            raise Conflict(_came_between(sheet, there), number, version(sheet, there))
        if files.key(sheet, new) != files.key(sheet, old):
            if other := rows.get(files.key(sheet, new)):
                raise UserError(f"That line has a comment already: {other['comment']}")
            rows.pop(files.key(sheet, old), None)
        if sheet == "comments" and new["comment"]:
            student, slot, line, _ = files.key(sheet, new)
            new.cells["code"] = _code(load(student), slot, int(line), new)
        files.put(sheet, new)
        before = there.cells if there else new.cells | dict.fromkeys(_SAID, "")
        now = version(sheet, rows.get(files.key(sheet, new)))
        undo.append(Change(sheet=sheet, old=new.cells, was=now, new=before))
    return undo[::-1]


def _row(files: MarkFiles, sheet: str, cells: dict[str, str]) -> Row:
    return Row(files.path(sheet), 0, {h: cells.get(h, "") for h in header(sheet).split(",")}, [])


def _came_between(sheet: str, row: Row | None) -> str:
    again = "Save again to put yours in its place, or reload to keep that."
    if not row:
        return f"Someone has removed this since you opened it. {again}"
    said = ", ".join(f"{k} {v}" for k, v in content(sheet, row).items() if v and k in _SAID)
    return f"{row['by'] or 'Someone'} has changed this since you opened it, to: {said}. {again}"


def _code(record: Record, slot: str, line: int, row: Row) -> str:
    source = result.source if (result := record.result_in(slot)) else ""
    if row["work"] != work_id(source):  # an undo brings back a comment on earlier work
        return row["code"]
    if line > len(lines := source.split("\n")):
        raise UserError(f"The file has no line {line}.")
    return lines[line - 1].strip().replace("\0", "")[:500] if line else ""

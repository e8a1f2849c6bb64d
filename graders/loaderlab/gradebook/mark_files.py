"""marks.csv, comments.csv and causes.csv, which `review` writes and a person may edit."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from loaderlab.course.assignment import OVERRIDE, Scheme, column_of
from loaderlab.course.settings import nearest
from loaderlab.gradebook.marks import Comment, Mark, Ruling
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.rulings import cause_of, findings_of
from loaderlab.gradebook.sheets import Dialect, Row, id_key, read_columns, unescaped
from loaderlab.gradebook.store import write_whole

Key = tuple[str, ...]
_COLUMNS = {  # those that pick a row, and those that it holds
    "marks": ("student,assignment,criterion", "points,comment,work"),
    "comments": ("student,exercise,line,work", "comment,code"),
    "causes": ("exercise,cause", "name,comment,cost,of"),
}
SHEETS = tuple(_COLUMNS)
_DIALECT = Dialect(",", "\n", byte_order_mark=True)  # without one, Excel misreads UTF-8


@dataclass(frozen=True)
class Known:
    """What a row may name."""

    student_in: Callable[[Row], str]
    names: Collection[str]  # exercises, assignments and their parts
    schemes: Mapping[str, Scheme]


class MarkFiles:
    def __init__(self, folder: Path, known: Known) -> None:
        self._folder, self._known = folder, known
        self.rows: dict[str, dict[Key, Row]] = {sheet: {} for sheet in SHEETS}
        for sheet, rows in self.rows.items():
            path = self.path(sheet)
            for row in read_columns(path, header(sheet)) if path.exists() else ():
                row = replace(row, cells={h: unescaped(cell) for h, cell in row.cells.items()})
                if content(sheet, rows.setdefault(self.key(sheet, row), row)) != content(
                    sheet, row
                ):
                    row.refuse("an earlier row gives another mark for this. Delete one.")
        self._index()

    def path(self, sheet: str) -> Path:
        return self._folder / f"{sheet}.csv"

    def key(self, sheet: str, row: Row) -> Key:
        known = self._known
        if sheet == "marks":
            name = _one_of(row, "assignment", [n for n in known.names if n == column_of(n)])
            rubric = known.schemes[name].rubric if name in known.schemes else []
            criterion = _one_of(row, "criterion", [*(line.id for line in rubric), OVERRIDE])
            return known.student_in(row), name, criterion
        slot = _one_of(row, "exercise", [n for n in known.names if n not in known.schemes])
        if sheet == "causes":
            return slot, row["cause"]
        line = id_key(row["line"] or "0")
        if not (line.isascii() and line.isdigit() and len(line) < 8):
            row.refuse(f"`line` is {row['line']!r}. Write its number, or leave it empty.")
        return known.student_in(row), slot, line, row["work"]

    def put(self, sheet: str, row: Row) -> None:
        """In memory alone. A row that says nothing removes the one before it."""
        key = self.key(sheet, row)
        if any(row[name] for name in ("points", "comment", "name", "cost")):
            self.rows[sheet][key] = row
        else:
            self.rows[sheet].pop(key, None)
        self._index()

    def write(self, sheet: str) -> None:
        headings = header(sheet).split(",")
        lines = ([row[heading] for heading in headings] for row in self.rows[sheet].values())
        write_whole(self.path(sheet), _DIALECT.write([headings, *lines]))

    def applied_to(self, record: Record) -> Record:
        """Of the rulings, a record gets only those on its own findings."""
        student, schemes = record.student, dict(self._known.schemes)
        marks, comments = self._marks.get(student, {}), self._comments.get(student, {})
        record = replace(record, schemes=schemes, marks=marks, comments=comments, rulings={})
        rulings = {
            slot: own
            for slot, every in self._rulings.items()
            if (result := record.section_in(slot))
            and (own := {c: every[c] for c in map(cause_of, findings_of(result)) if c in every})
        }
        return replace(record, rulings=rulings)

    def _index(self) -> None:
        self._marks: dict[str, dict[str, dict[str, Mark]]] = defaultdict(dict)
        self._comments: dict[str, dict[str, list[Comment]]] = defaultdict(dict)
        self._rulings: dict[str, dict[str, Ruling]] = defaultdict(dict)
        for (student, name, criterion), row in self.rows["marks"].items():
            if mark := self._mark(row, name, criterion):
                self._marks[student].setdefault(name, {})[criterion] = mark
        for (student, slot, line, work), row in self.rows["comments"].items():
            comment = Comment(int(line), _text(row), row["code"], work, by=row["by"], at=row["at"])
            self._comments[student].setdefault(slot, []).extend([comment] * bool(comment.text))
        for (slot, cause), row in self.rows["causes"].items():
            cost, of = row.amount("cost"), row.amount("of")
            if cost and of is not None and cost > of:
                row.refuse(f"the task has {of:g} points, so a finding cannot cost {cost:g}.")
            ruling = Ruling(row["name"], _text(row), cost, of, by=row["by"], at=row["at"])
            self._rulings[slot][cause] = ruling

    def _mark(self, row: Row, name: str, criterion: str) -> Mark | None:
        if (points := row.amount("points")) is None:
            if row["comment"]:
                row.refuse(f"{criterion} has a comment and no points. Give it points.")
            return None
        for line in self._known.schemes[name].rubric if criterion != OVERRIDE else ():
            if line.id == criterion and points > line.points:
                row.refuse(f"{criterion} has {line.points:g} points, and not {points:g}.")
        if not row["at"]:  # it was typed into the file
            row.refuse_split_decimal("points")
        return Mark(points, _text(row), row["work"], by=row["by"], at=row["at"])


def header(sheet: str) -> str:
    return ",".join([*_COLUMNS[sheet], "by,at"])


def content(sheet: str, row: Row) -> dict[str, str]:
    return {heading: row[heading] for heading in _COLUMNS[sheet][1].split(",")}


def version(sheet: str, row: Row | None) -> str:
    """What a marker saw, so that a save can tell whether someone else came between."""
    seen = row and (content(sheet, row), row["by"], row["at"])
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:12] if seen else ""


def _text(row: Row) -> str:
    return row["comment"].replace("\r\n", "\n")


def _one_of(row: Row, column: str, known: list[str]) -> str:
    spelt = {name.casefold(): name for name in known}
    if row[column].casefold() not in spelt:
        row.refuse(f"there is no {column} {row[column]!r} to mark. {nearest(row[column], known)}")
    return spelt[row[column].casefold()]

"""The instructor's adjustments.csv, which we create empty and never write again."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from loaderlab.course.assignment import column_of
from loaderlab.gradebook.sheets import Ids, Row, id_key, read_columns
from loaderlab.gradebook.store import write_whole

HEADER = "student,exercise,extension_days,days_late,excused,override,comment"
_YES, _NO = ("yes", "y", "x", "true", "1", "ex", "excused"), ("no", "n", "false", "0")


@dataclass(frozen=True)
class Adjustment:
    extension_days: float = 0
    days_late: float | None = None  # stands in for the download's time
    excused: bool = False
    override: float | None = None
    comment: str = ""
    attempt: int | None = None  # counts, in place of the newest


class Adjustments:
    def __init__(
        self,
        path: Path,
        students: Collection[str],
        exercises: Collection[str],
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        """`exercises` has all that a row may name. `aliases` leads from other ids to one's own."""
        self._aliases = aliases or {}
        self._ids, self._other_ids = Ids(students), Ids(self._aliases)
        self._fields: dict[tuple[str, str], dict[str, Any]] = {}
        by_name = {name.casefold(): name for name in ["", *exercises]}
        for row in read_columns(path, HEADER, "attempt", "assignment"):
            student, named = self.student_in(row), _named(row)
            if named.casefold() not in by_name:
                columns = ", ".join(dict.fromkeys(map(column_of, exercises)))
                row.refuse(f"there is no exercise {named!r}. Use {columns}.")
            named = by_name[named.casefold()]
            _require_right_level(row, named, exercises)
            known = self._fields.setdefault((student, named), {})
            for name, value in _read_fields(row).items():
                if name == "comment" and known.get(name, value) != value:
                    known[name] += f"\n{value}"
                elif known.setdefault(name, value) != value:
                    row.refuse(f"an earlier row gives another `{name}` for this. Delete one.")

    def student_in(self, row: Row) -> str:
        student = self._ids.find_one(row["student"], row) or self._aliases.get(
            self._other_ids.find_one(row["student"], row) or ""
        )
        if student is None:
            row.refuse(f"there is no student {row['student']!r}. Use an id from grades.csv.")
        return student

    @property
    def named(self) -> set[str]:
        return {name for _, name in self._fields}

    def of(self, student: str, exercise: str) -> Adjustment:
        """A row without an exercise applies to all, except that its comment is shown once."""
        general = dict(self._fields.get((student, ""), {}))
        general.pop("comment", None)
        return Adjustment(**general | self._fields.get((student, exercise), {}))

    @property
    def chosen_attempts(self) -> dict[tuple[str, str], int]:
        """By student and exercise."""
        return {
            key: fields["attempt"] for key, fields in self._fields.items() if "attempt" in fields
        }

    def general_comment(self, student: str) -> str:
        return str(self._fields.get((student, ""), {}).get("comment", ""))


def create_if_absent(path: Path) -> None:
    if not path.exists():
        write_whole(path, HEADER + "\n")


def _named(row: Row) -> str:
    if row["exercise"] and row["assignment"]:
        row.refuse("it names both an exercise and an assignment. Keep the assignment.")
    return row["exercise"] or row["assignment"]


def _require_right_level(row: Row, named: str, known: Collection[str]) -> None:
    """An assignment has one grade, and each of its files has attempts of its own."""
    slots = [slot for slot in known if column_of(slot) == named != slot]
    if slots and row["attempt"]:
        row.refuse(f"each file of {named} has its own attempts. Name one, such as {slots[0]}.")
    if named != column_of(named) and _read_fields(row).keys() - {"attempt"}:
        row.refuse(f"only `attempt` can be set for {named}. For the rest, name {column_of(named)}.")


def _read_fields(row: Row) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for column in ("extension days", "days late", "override"):
        if (amount := row.amount(column)) is not None:
            fields[column.replace(" ", "_")] = amount
    if text := row["excused"].casefold():
        if text not in _YES + _NO:
            row.refuse(f"`excused` is {row['excused']!r}. Write yes, or leave it empty.")
        fields["excused"] = text in _YES
    if text := row["attempt"]:
        if not (re.fullmatch(r"[1-9]\d{0,5}(?:[.,]0+)?", text) and _named(row)):
            row.refuse(f"`attempt` is {text!r}. Write its number, such as 2, and the exercise.")
        fields["attempt"] = int(id_key(text))
    if row["comment"]:
        fields["comment"] = row["comment"].replace("\r\n", "\n")
    row.refuse_split_decimal("override")
    if "override" in fields and not _named(row):
        row.refuse("an override needs an exercise. Name one.")
    if "override" in fields and fields.get("excused"):
        row.refuse("it both excuses and overrides. Keep one of them.")
    return fields

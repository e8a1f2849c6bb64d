"""Reads a CSV file as a spreadsheet saves it, and writes one back in the same dialect."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NoReturn

from loaderlab.checks.decoding import as_text
from loaderlab.errors import UserError

_MAX_TITLE_ROWS = 10
_FORMULA = re.compile(r"\s*[=+@-]\s*\S")  # a lone dash is Moodle's empty date
_AMOUNT = re.compile(r"\d{1,4}(?:[.,]\d+)?|[.,]\d+", re.ASCII)
_POINTS = re.compile(r"(\d+|\d{1,3}(?:[.,'\s]\d{3})+(?=[.,]))(?:[.,](\d{1,2}|\d{4,}))?")

csv.field_size_limit(2**30)  # a Moodle worksheet holds each student's whole online text


@dataclass(frozen=True)
class Row:
    path: Path
    number: int
    cells: dict[str, str]  # by heading, in lower case with single spaces
    values: list[str]  # by position, one for each heading

    def __getitem__(self, heading: str) -> str:
        return self.cells.get(heading, "")

    def points(self, heading: str) -> float:
        """Refuses 1,000 and 1.000, which are a thousand in one country and one in another."""
        found = _POINTS.fullmatch(self[heading])
        points = float(re.sub(r"\D", "", found[1]) + f".{found[2] or 0}") if found else 0
        if not points:
            self.refuse(
                f"the points under `{heading}` are {self[heading]!r}. Give the assignment points "
                "above 0 and download the file again, or write them like 10.00."
            )
        return points

    def amount(self, heading: str) -> float | None:
        """A number that a person typed, or None for an empty cell."""
        if (text := self[heading]) and not _AMOUNT.fullmatch(text):
            self.refuse(f"`{heading}` is {text!r}. Write a number of 0 or more, such as 2 or 7.5.")
        return float(text.replace(",", ".")) if text else None

    def refuse_split_decimal(self, heading: str) -> None:
        if self[heading].isdigit() and self["comment"].isdigit():
            self.refuse(
                f"a decimal comma seems to have split the {heading} in two. Write it with a point."
            )

    def refuse(self, problem: str) -> NoReturn:
        """Row 0 is one that a marker has typed, and that is not in the file yet."""
        raise UserError(f"{self.path}, row {self.number}: {problem}" if self.number else problem)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    newline: str
    byte_order_mark: bool

    def write(self, lines: Iterable[Iterable[str]]) -> str:
        """A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
        written = ["\ufeff" * self.byte_order_mark]
        for line in lines:
            text = io.StringIO()  # csv quotes only the line breaks that end its rows, so both do
            writer = csv.writer(text, delimiter=self.delimiter, lineterminator="\r\n")
            writer.writerow(f"'{c}" if _FORMULA.match(c) else c for c in line)
            written += text.getvalue().removesuffix("\r\n"), self.newline
        return "".join(written)


@dataclass(frozen=True)
class Sheet:
    path: Path
    titles: list[str]  # the headings as they are written
    headings: list[str]
    rows: list[Row]
    dialect: Dialect


def unescaped(cell: str) -> str:
    """As it was before `Dialect.write` guarded it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def as_heading(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title).casefold().replace("_", " ").split())


def read_sheet(path: Path, id_headings: Collection[str]) -> tuple[list[str], list[Row]]:
    sheet = find_sheet(path, id_headings)
    if sheet is None:
        first = next(iter(id_headings))
        raise UserError(f"{path} has no column headed `{first}`. Add a header row.")
    return sheet.headings, sheet.rows


def read_columns(path: Path, header: str, *optional: str) -> list[Row]:
    """The rows of a file of ours that a person fills in, where a stray value must not be lost."""
    known = [*map(as_heading, header.split(",")), *optional]
    headings, rows = read_sheet(path, known[:1])
    for heading in filter(None, headings):
        if heading not in known or headings.count(heading) > 1:
            raise UserError(f"{path}: the column `{heading}` is unknown or repeated. Use {header}.")
    for row in rows:
        if row[""]:
            row.refuse("it has a value in a column without a heading. Move or delete it.")
    return rows


def find_sheet(path: Path, wanted: Collection[str], kind: str = "a CSV file") -> Sheet | None:
    """The first row that has one of the `wanted` headings, and the non-empty rows below it."""
    data = path.read_bytes()
    text = as_text(data)
    if "\0" in text:
        raise UserError(f'{path} is not text, and {kind} was expected. Save it as "CSV UTF-8".')
    try:
        for delimiter in ",;\t":
            for start, line in enumerate(islice(_lines(text, delimiter), _MAX_TITLE_ROWS)):
                headings = list(map(as_heading, line))
                if set(headings) & set(wanted):
                    lines = list(_lines(text, delimiter, strict=True))
                    newline = "\r\n" if "\r\n" in text else "\n"
                    dialect = Dialect(delimiter, newline, data.startswith(codecs.BOM_UTF8))
                    return Sheet(path, line, headings, _rows(path, headings, lines, start), dialect)
    except csv.Error as error:
        raise UserError(f"{path} is not valid CSV ({error}). Look for an unclosed quote.") from None
    return None


def _lines(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    file = io.StringIO(text, newline="")
    for line in csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict):
        yield [cell.strip() for cell in line]


def _rows(path: Path, headings: list[str], lines: list[list[str]], start: int) -> list[Row]:
    rows = []
    for number, line in enumerate(lines[start + 1 :], start + 2):
        values = (line + [""] * len(headings))[: len(headings)]
        row = Row(path, number, dict(reversed(list(zip(headings, values, strict=True)))), values)
        if any(line[len(headings) :]):
            row.refuse("it has more cells than the header. Put quotes around a cell with a comma.")
        if any(line) and line != lines[start]:
            rows.append(row)
    return rows


class Ids:
    """Finds a student by an id whose letter case or leading zeros a spreadsheet has changed."""

    def __init__(self, students: Iterable[str]) -> None:
        self._by_key: dict[str, set[str]] = {}
        for student in students:
            self._by_key.setdefault(id_key(student), set()).add(student)

    def find(self, text: str) -> list[str]:
        alike = self._by_key.get(id_key(text), set())
        return [text] if text in alike else sorted(alike)

    def find_one(self, text: str, row: Row) -> str | None:
        found = self.find(text)
        if len(found) > 1:
            row.refuse(f"{text!r} could be {' or '.join(found)}. Write the id exactly, as text.")
        return found[0] if found else None


def id_key(text: str) -> str:
    number = re.fullmatch(r"'?(\d+)(?:[.,]0+)?", text)
    return number[1].lstrip("0") or "0" if number else text.casefold()

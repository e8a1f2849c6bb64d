"""The class's grades, a row for each student."""

import csv
import io
from collections.abc import Collection, Iterable

from loaderlab.checks.text import natural_order
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.sentences import adjustment_labels
from loaderlab.similar.compare import Pair

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_PARTS = ("raw", "penalty", "override")


class GradeTable:
    def __init__(self) -> None:
        self.rows: list[dict[str, str]] = []
        self._exercises: set[str] = set()
        self._adjusted: set[str] = set()

    @property
    def exercises(self) -> list[str]:
        return sorted(self._exercises, key=natural_order)

    def add(self, record: Record) -> None:
        self.add_row(row_of(record), record.exercises)

    def add_row(self, row: dict[str, str], exercises: Collection[str]) -> None:
        self.rows.append(row)
        self._exercises.update(exercises)
        self._adjusted.update(
            n for n in exercises if row[f"{n}_override"] or row[f"{n}_penalty"] != "0"
        )

    def as_csv(self) -> str:
        parts = [f"{n}_{part}" for n in self.exercises if n in self._adjusted for part in _PARTS]
        used = [name for name in ("flags", "slip_days_left") if any(row[name] for row in self.rows)]
        columns = ["student", "name", *self.exercises, "total", "max", "notes", *used, *parts]
        text = io.StringIO()
        writer = csv.DictWriter(text, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows({key: _as_text(cell) for key, cell in row.items()} for row in self.rows)
        return text.getvalue()


def row_of(record: Record) -> dict[str, str]:
    notes = [f"{n}: {note}" for n, result in record.exercises.items() for note in result.notes]
    notes += [f"{n}: {d}" for n in record.exercises for d in record.final_grade(n).doubts]
    row = {
        "student": record.student,
        "name": record.name,
        "total": _number(record.total),
        "max": _number(record.max_score),
        "slip_days_left": _number(record.slip_days_left),
        "notes": " ".join(record.notes + record.doubts + notes),
        "flags": " ".join(f"{n}: {f}" for n, r in record.exercises.items() for f in r.flags),
    }
    for name in record.exercises:
        grade = record.final_grade(name)
        row[name] = grade_cell(record, name)
        numbers = record.earned(name).score, grade.penalty, grade.override
        row |= {f"{name}_{part}": _number(n) for part, n in zip(_PARTS, numbers, strict=True)}
        row[f"{name} adjusted"] = ", ".join(adjustment_labels(record, name))
    return row


def pairs_as_csv(pairs: Iterable[Pair]) -> str:
    rows = [["exercise", "student", "other", "similarity", "why"]]
    rows += [[p.exercise, p.student.who, p.other.who, f"{p.similarity:.2f}", p.why] for p in pairs]
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def grade_cell(record: Record, exercise: str) -> str:
    """The final score, or the word for why there is none."""
    status, grade = record.exercises[exercise].status, record.final_grade(exercise)
    if grade.excused:
        return "excused"
    return _number(grade.final) if status == "graded" or grade.override is not None else status


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:g}"


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a student's text as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell

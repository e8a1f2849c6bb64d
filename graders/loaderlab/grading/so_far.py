"""What a results folder holds before a run, and which adjustments apply to it."""

from dataclasses import dataclass, field
from pathlib import Path

from loaderlab.checks.decoding import as_text
from loaderlab.course.assignment import Scheme
from loaderlab.errors import UserError
from loaderlab.gradebook.adjustments import create_if_absent
from loaderlab.gradebook.memory import Memory
from loaderlab.gradebook.people import Known
from loaderlab.gradebook.store import Gradebook
from loaderlab.grading.report import reported_grades
from loaderlab.judge.result import ExerciseResult


@dataclass
class SoFar:
    memory: Memory
    known: list[Known] = field(default_factory=list)
    grades: dict[str, dict[str, str]] = field(default_factory=dict)
    gaps: dict[str, ExerciseResult] = field(default_factory=dict)  # for whoever lacks an exercise
    chosen_attempts: dict[tuple[str, str], int] = field(default_factory=dict)
    is_adjusted: bool = False
    schemes: dict[str, Scheme] = field(default_factory=dict)


def read_so_far(book: Gradebook) -> SoFar:
    found = SoFar(book.memory())
    for record in book.records():
        found.schemes |= record.schemes
        found.known.append(Known.of(record))
        found.grades[record.student] = reported_grades(record)
        for name, result in record.exercises.items():
            found.gaps[name] = ExerciseResult("missing", 0, result.max_score, title=result.title)
        for name, history in record.histories.items():
            if history.chosen:
                found.chosen_attempts[record.student, name] = history.chosen
        found.is_adjusted |= any(
            g.excused or g.override is not None for g in record.standings.values()
        )
    return found


def adjustments_file(book: Gradebook, so_far: SoFar, given: Path | None) -> Path:
    """The one that is given, or else the one of the last run."""
    if given:
        return given
    if remembered := so_far.memory.adjustments:
        path = book.found_again(remembered)
        if not path.is_file():
            raise UserError(f"The adjustments were in {path}, which is gone. Give --adjustments.")
        return path
    # The first release did not note the file's name, and made its own only if it was given none.
    is_from_elsewhere = any(so_far.grades.values()) and not book.memory_file.exists()
    if not book.adjustments.exists() and (so_far.is_adjusted or is_from_elsewhere):
        raise UserError(
            f"These grades were made with adjustments, and there is no {book.adjustments}. Give "
            "their file as --adjustments. To drop them, give one that holds only the word student."
        )
    create_if_absent(book.adjustments)
    return book.adjustments


def as_remembered(path: Path, book: Gradebook) -> str | None:
    return None if path.resolve() == book.adjustments.resolve() else book.way_to(path)


def unused_adjustments(path: Path, book: Gradebook) -> list[str]:
    """A warning if the folder's own file has rows, while another is in use."""
    if not (as_remembered(path, book) and book.adjustments.is_file()):
        return []
    has_rows = len(as_text(book.adjustments.read_bytes()).strip(" \t\r\n,;").splitlines()) > 1
    return [f"the rows of {book.adjustments} do not count, because {path} is in use."] * has_rows

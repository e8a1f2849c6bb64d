"""Takes stored results to final grades, the pages, and the report that `grade` returns."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from loaderlab.course.model import Course
from loaderlab.errors import UserError
from loaderlab.gradebook.adjustments import Adjustments
from loaderlab.gradebook.final_grades import with_final_grades
from loaderlab.gradebook.mark_files import header
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.sheets import read_columns
from loaderlab.gradebook.store import Gradebook, read_json, write_whole
from loaderlab.gradebook.totals import with_totals
from loaderlab.reports.overview import Item, Overview
from loaderlab.reports.pages import feedback_page, feedback_stamp, report_page
from loaderlab.reports.table import GradeTable, grade_cell
from loaderlab.similar.compare import Likeness


@dataclass(frozen=True)
class ScoreChange:
    """`before` and `after` read as in grades.csv."""

    student: str
    exercise: str
    before: str
    after: str


@dataclass(frozen=True)
class Report:
    """The whole gradebook after a run, earlier exercises included."""

    folder: Path
    grades: dict[str, dict[str, float | None]]  # final; None if excused or after a grader error
    changes: list[ScoreChange]
    attention: dict[str, list[Item]]  # by heading, as in report.html
    table: GradeTable = field(repr=False)
    graded: int = 0  # answers that this run graded
    unchanged: int = 0  # answers whose stored results still held
    warnings: list[str] = field(default_factory=list)

    @property
    def grader_errors(self) -> list[str]:
        """The students with an answer on which the grader itself failed."""
        items = self.attention.get("Grader errors", [])
        return list(dict.fromkeys(item.student for item in items if item.student))

    def record(self, student: str) -> Record:
        """Everything that is stored for one student, down to each check."""
        if student not in self.grades:
            raise UserError(f"There is no student {student!r}. Use an id from grades.csv.")
        return Gradebook(self.folder).load(student)


def reported_grades(record: Record) -> dict[str, str]:
    """A killed run leaves results without a final grade, and those were never reported."""
    return {name: grade_cell(record, name) for name in record.exercises if name in record.standings}


def write_reports(
    course: Course,
    book: Gradebook,
    adjustments: Adjustments,
    before: dict[str, dict[str, str]],
    unassigned: list[str],
    roster: Collection[str],
    summed: Callable[[Record], Record] = with_totals,
) -> Report:
    """`before` has each student's `reported_grades` from the start of the run."""
    overview, grades, changes = Overview(unassigned, roster, course.due), {}, []
    for stored in book.records():
        record = with_final_grades(summed(stored), course, adjustments)
        if record != stored:
            book.save(record)
        write_feedback(book, record)
        overview.add(record)
        grades[record.student] = {name: grade.final for name, grade in record.standings.items()}
        for name, now in reported_grades(record).items():
            if (earlier := before.get(record.student, {}).get(name, now)) != now:
                changes.append(ScoreChange(record.student, name, earlier, now))
    write_whole(book.table, overview.table.as_csv())
    write_overview(book, overview)
    return Report(book.folder.resolve(), grades, changes, overview.attention, overview.table)


def write_feedback(book: Gradebook, record: Record) -> None:
    """Colouring the code takes longer than all else in a rerun, so a current page is kept."""
    path = book.page_of(record.student)
    if not (path.is_file() and feedback_stamp(record).encode() in path.read_bytes()):
        write_whole(path, feedback_page(record))


def write_overview(book: Gradebook, overview: Overview) -> None:
    overview.add_strays(book.strays)
    if (causes := book.folder / "causes.csv").exists():
        overview.add_idle_rulings(read_columns(causes, header("causes")))
    overview.likeness = stored_likeness(book)
    write_whole(book.report, report_page(overview))


def stored_likeness(book: Gradebook) -> dict[str, Likeness]:
    is_stored = book.likeness.is_file()
    return read_json(book.likeness, TypeAdapter(dict[str, Likeness])) if is_stored else {}

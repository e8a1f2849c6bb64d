"""Each LMS behind the one protocol. canvasapi and nbgrader are imported only when they are used."""

from collections.abc import Collection
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from loaderlab.course.model import AnyPath
from loaderlab.errors import UserError
from loaderlab.gradebook.exports import note_exports
from loaderlab.gradebook.people import Person
from loaderlab.gradebook.results import scheme_of
from loaderlab.gradebook.roster import Roster, roster_of
from loaderlab.gradebook.store import Gradebook, write_whole
from loaderlab.grading.classroom import Downloaded
from loaderlab.grading.progress import Progress
from loaderlab.intake.download import Download
from loaderlab.lms.canvas.gradebook import fill_gradebook, refuse_anonymous
from loaderlab.lms.grades import Grading, out_of
from loaderlab.lms.moodle import fill_worksheet, read_worksheet
from loaderlab.lms.protocol import Delivery
from loaderlab.lms.uploads import refuse_inputs, upload_path

if TYPE_CHECKING:
    from loaderlab.lms.nbgrader.folders import Folders

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab"}  # as Moodle's upload form names them
_TICK = (
    'On that form, tick "Allow updating records that have been modified more recently in Moodle '
    'than in the spreadsheet". Otherwise Moodle may skip a regrade without a word, as it does if '
    "your time zone is not the server's."
)


class CanvasFiles(Downloaded):
    """Canvas by its gradebook export. Grades go back as a file for a person to import."""

    def __init__(
        self,
        gradebook: AnyPath,
        submissions: AnyPath | None = None,
        *,
        assignment: str = "",
        zero_missing: bool = False,
        out: AnyPath | None = None,
    ) -> None:
        super().__init__(submissions, gradebook)
        self._gradebook, self._out = Path(gradebook), Path(out) if out else None
        self._assignment, self._zero_missing = assignment, zero_missing

    def send(self, delivery: Delivery) -> list[str]:
        path = upload_path(self._out, "canvas-upload.csv", delivery.book)
        refuse_inputs(path, self._gradebook, delivery.book)
        records, attention = delivery.one_assignment(), delivery.attention
        upload = fill_gradebook(
            self._gradebook, records, self._assignment, self._zero_missing, attention
        )
        write_whole(path, upload.text)
        note_exports(
            delivery.book, f"a file for Canvas, {upload.assignment}", upload.grades, records
        )
        return [
            f"Grades for {upload.assignment}, out of {upload.points:g}: {upload.students}.",
            f"In Canvas, choose Grades, Import, and give it {path}.",
        ]


class CanvasApi(Downloaded):
    """Canvas by its API, with the token in CANVAS_TOKEN. Without `confirm`, nothing is sent.

    An assignment's grades go to its `url`, unless an `address` is given.
    """

    def __init__(
        self,
        address: str = "",
        submissions: AnyPath | None = None,
        *,
        confirm: bool = False,
        comments: bool = True,
        zero_missing: bool = False,
    ) -> None:
        super().__init__(submissions)
        self._address, self._confirm = address, confirm
        self._comments, self._zero_missing = comments, zero_missing

    def enrolled(self, known: Collection[str]) -> list[Person]:
        from loaderlab.lms.canvas.connection import open_assignment
        from loaderlab.lms.canvas.students import people

        with open_assignment(self._address) as (_, assignment):
            return people(list(assignment.get_submissions(include=["user"])), known)

    def send(self, delivery: Delivery) -> list[str]:
        from loaderlab.lms.canvas.connection import open_assignment
        from loaderlab.lms.canvas.push import plan_changes, points_possible, send

        records, count = delivery.one_assignment(), 0
        refuse_anonymous(records)
        scheme, sent = scheme_of(records), dict[str, str]()
        if not (address := self._address or (scheme and scheme.url)):
            raise UserError("Give the Canvas assignment's address, or set `url` in course.toml.")
        with open_assignment(address) as (course, assignment), ExitStack() as at_any_end:
            grading = Grading(points_possible(assignment), self._zero_missing, delivery.attention)
            title = f"{course.name}: {assignment.name}, out of {grading.points:g}"
            delivery.progress(Progress("sending", title))
            if self._confirm:
                to = f"Canvas, {assignment.name}"
                at_any_end.callback(note_exports, delivery.book, to, sent, records)
            for change in plan_changes(course, assignment, records, grading, self._comments):
                line = f"  {change}"  # sending updates what it says was there
                if not self._confirm or send(change, assignment, delivery.attention):
                    delivery.progress(Progress("sending", line))
                    count += 1
                    if change.grade is not None:
                        sent[change.student] = out_of(change.grade, grading.points)
        if self._confirm:
            return [f"Students updated: {count}."]
        return [f"Students to update: {count}. Nothing was sent: add --confirm to send it."]


class MoodleFiles(Downloaded):
    """Moodle by its offline grading worksheet. Grades and feedback go back as files to upload."""

    def __init__(
        self,
        worksheet: AnyPath,
        submissions: AnyPath | None = None,
        *,
        grade_column: str = "",
        comment_column: str = "",
        zero_missing: bool = False,
        out: AnyPath | None = None,
    ) -> None:
        super().__init__(submissions, worksheet)
        self._worksheet, self._out = Path(worksheet), Path(out) if out else None
        self._titles, self._zero_missing = (grade_column, comment_column), zero_missing

    @cached_property
    def _roster(self) -> Roster:
        sheet, columns = read_worksheet(self._worksheet, *self._titles)
        return roster_of(sheet.path, sheet.headings, sheet.rows, columns.identifier)

    def send(self, delivery: Delivery) -> list[str]:
        path = upload_path(self._out, "moodle-upload.csv", delivery.book)
        archive = path.with_name(f"{path.stem}-feedback.zip")
        comments = path.with_name(f"{path.stem}-comments.csv")
        for written in (path, archive, comments):
            refuse_inputs(written, self._worksheet, delivery.book)
        records, sent = delivery.one_assignment(), delivery.book.sent_comments()
        sheet, columns = read_worksheet(self._worksheet, *self._titles)
        upload = fill_worksheet(
            sheet, columns, records, self._zero_missing, delivery.attention, sent
        )
        delivery.book.note_sent_comments(sent)
        write_whole(path, upload.text)
        write_whole(archive, upload.feedback_zip)
        note_exports(delivery.book, "a worksheet for Moodle", upload.grades, records)
        comments.unlink(missing_ok=True)
        if upload.comments:
            write_whole(comments, upload.comments)
        without = "" if columns.comment else ", with no column for comments"
        form = f"UTF-8, {_SEPARATORS[sheet.dialect.delimiter]}"
        worksheets = [*[comments] * bool(upload.comments), path]
        return [
            f"Grades: {upload.students}{without}.",
            *(f"Upload grading worksheet: {worksheet} ({form})" for worksheet in worksheets),
            _TICK,
            f"Upload multiple feedback files in a zip: {archive}",
        ]


class NbgraderCourse:
    """An nbgrader course's folder. Grades go where its `autograde` would have put them."""

    def __init__(self, root: AnyPath, *, assignment: str = "", out: AnyPath | None = None) -> None:
        self._root, self._assignment = Path(root), assignment
        self._database = Path(out) if out else None

    def enrolled(self, known: Collection[str]) -> list[Person]:
        with self._folders().gradebook(self._database) as book:
            names = {
                s.id: " ".join(filter(None, [s.first_name, s.last_name])) for s in book.students
            }
        return [Person(student, name, {"login": student}) for student, name in names.items()]

    def handed_in(self, out: Path, exercises: Collection[str]) -> AbstractContextManager[Download]:
        return Downloaded(self._folders().submitted).handed_in(out, exercises)

    def private_paths(self) -> list[Path]:
        return [self._root, *filter(None, [self._database])]

    def send(self, delivery: Delivery) -> list[str]:
        results = delivery.results
        chosen = delivery.exercises or results.attempted or results.exercises
        results.only(chosen)  # a wrong exercise is reported before nbgrader's slow import

        from loaderlab.lms.nbgrader.export import Assignment

        folders, lines = self._folders(), []
        answered_in = {e: results.top_folders(e) for e in chosen if e not in results.schemes}
        assignments = (
            [*folders.assignments(answered_in, self._assignment).items()] if answered_in else []
        )
        for name in (name for name in chosen if name in results.schemes):
            assignments += folders.assignments({name: set()}, self._assignment or name).items()
        if len(dict(assignments)) < len(assignments):
            raise UserError(f"{self._assignment} can hold only one assignment. Choose it with -a.")
        ours = Gradebook(delivery.book.folder.resolve())  # nbgrader changes the working folder
        with folders.gradebook(self._database) as book:
            for name, held in assignments:
                assignment = Assignment(name, folders, book, delivery.attention)
                count = assignment.export(records := results.only(held))
                note_exports(ours, f"nbgrader, {name}", assignment.grades, records)
                lines.append(f"Students recorded for {name} ({', '.join(held)}): {count}.")
        return [*lines, "Next: formgrader, `nbgrader generate_feedback` or `nbgrader export`."]

    def _folders(self) -> "Folders":
        from loaderlab.lms.nbgrader.folders import Folders

        return Folders(self._root)

"""Records one assignment: the gradebook's rows, and the notebooks in `autograded`."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timezone
from typing import Any

from loaderlab.errors import UserError
from loaderlab.gradebook.history import History
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import scheme_of, state
from loaderlab.gradebook.store import file_stem, write_whole
from loaderlab.lms.attention import GRADER_ERROR, AttentionList, label
from loaderlab.lms.grades import out_of
from loaderlab.lms.nbgrader.folders import Folders
from loaderlab.lms.nbgrader.notebook import by_task, graded_notebook, template
from loaderlab.lms.nbgrader.scores import record_scores, register
from loaderlab.lms.nbgrader.sections import by_notebook

_FOR_RELEASE_FEEDBACK = ("timestamp.txt", "submission_secret.txt")
_SHOWN_AS_ZERO = "Without a score, which `nbgrader export` prints as 0"


class Assignment:
    def __init__(self, name: str, folders: Folders, book: Any, notices: AttentionList) -> None:
        self._name, self._folders, self._book, self._notices = name, folders, book, notices
        self._submitted = folders.students(name)
        self._enrolled = {student.id for student in book.students}
        self.grades: dict[str, str] = {}  # those recorded, by student

    def export(self, records: Mapping[str, Record]) -> int:
        """Returns how many students were recorded."""
        if self._submitted and records.keys().isdisjoint(self._submitted):
            raise UserError(
                f"Nobody who submitted {self._name} has a result, such as {self._submitted[0]!r}. "
                "Run `loaderlab grade` on this course's submitted/ folder."
            )
        for student in sorted({*self._submitted, *self._enrolled} - records.keys()):
            self._note("In nbgrader only, with no result", student)
        if scheme := scheme_of(records):
            for record in records.values():
                self._notices.add_unmarked(
                    record, f"{self._name}: {label(record.student, record.name)}"
                )
            records = {
                student: by_notebook(record, scheme.id) for student, record in records.items()
            }
        records = {student: _ruled(record) for student, record in records.items()}
        ready = [record for record in records.values() if self._is_ready(record)]
        if not ready:
            return 0
        points = {name: _points(records, name) for name in ready[0].exercises}
        released = self._folders.path("release", ".", self._name)
        blanks = {name: template(released / f"{name}.ipynb", points[name]) for name in points}
        for name, blank in blanks.items():
            register(self._book, self._name, name, blank)
        for record in ready:
            submission = self._submission(record)
            self.grades[record.student] = out_of(record.total or 0, record.max_score)
            for name, blank in blanks.items():
                if not record.final_grade(name).excused:
                    record_scores(self._book, submission, record, name, points[name])
                    self._write_notebook(record, name, blank)
        return len(ready)

    def _is_ready(self, record: Record) -> bool:
        student, found = record.student, state(record)
        who = label(student, record.name)
        if excused := [name for name in record.exercises if record.final_grade(name).excused]:
            reason = "Excused, which nbgrader cannot record. Correct its export yourself"
            self._note(reason, f"{who}: {', '.join(excused)}")
        if found == "grader_error":
            self._note(GRADER_ERROR, who)
            if student in self._enrolled and not self._is_recorded(student):
                self._note(_SHOWN_AS_ZERO, who)
        elif file_stem(student) != student or "," in student:  # its CSV export quotes nothing
            self._note("Not recorded, as nbgrader cannot take this id", who)
        elif found == "missing" and student not in self._submitted:
            self._note("Submitted nothing, so not recorded", who)
        elif self._has_resubmitted(record):
            self._note("Not recorded, as what is in submitted/ is not what was graded", who)
        else:
            return found != "excused"
        return False

    def _is_recorded(self, student: str) -> bool:
        return any(found.name == self._name for found in self._book.student_submissions(student))

    def _has_resubmitted(self, record: Record) -> bool:
        now = self._folders.timestamp(record.student, self._name)
        histories = [record.histories.get(name, History()) for name in record.exercises]
        times = [each.time for history in histories for each in history.attempts if each.submitted]
        times += [
            datetime.fromisoformat(r.submitted) for r in record.exercises.values() if r.submitted
        ]
        return bool(now and times and now.replace(tzinfo=timezone.utc) not in times)

    def _submission(self, record: Record) -> Any:
        student = record.student
        if student not in self._submitted and student not in self._enrolled:
            self._note("In the results only, so added to nbgrader", label(student, record.name))
        self._book.update_or_create_student(student)
        moment = self._folders.timestamp(student, self._name)
        with self._book.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-made rows
            return self._book.update_or_create_submission(self._name, student, timestamp=moment)

    def _write_notebook(self, record: Record, exercise: str, blank: Any) -> None:
        submitted = self._folders.path("submitted", record.student, self._name)
        graded = (record.exercises[exercise].file or "").rpartition("/")[2]
        handed_in = submitted / (graded if graded.endswith(".ipynb") else f"{exercise}.ipynb")
        files = {f"{exercise}.ipynb": graded_notebook(blank, record, exercise, handed_in)}
        for path in (submitted / name for name in _FOR_RELEASE_FEEDBACK):
            if path.is_file() and not path.is_symlink():
                files[path.name] = path.read_text("utf-8", "replace")
        folder = self._folders.path("autograded", record.student, self._name)
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            write_whole(folder / name, text)
            (folder / name).chmod(self._folders.file_mode)

    def _note(self, reason: str, who: str) -> None:
        self._notices.add(reason, f"{self._name}: {who}")


def _ruled(record: Record) -> Record:
    return replace(record, exercises={n: record.earned(n) for n in record.exercises}, rulings={})


def _points(records: Mapping[str, Record], exercise: str) -> dict[str, float]:
    """Each task's points, which nbgrader keeps once for the whole class."""
    results = [record.exercises[exercise] for record in records.values()]
    found = [
        {
            task: round(sum(c.max_score for c in checks), 6)
            for task, checks in by_task(result.checks).items()
        }
        for result in results
        if result.checks
    ]
    if not found:
        raise UserError(f"No answer to {exercise} has been graded. Choose others with -e.")
    if any(points != found[0] for points in found):
        raise UserError(
            f"The results for {exercise} come from different versions of its checks. "
            f"Run `loaderlab grade -e {exercise}` again, which regrades them all."
        )
    return found[0]

"""A results folder that is open for marking. Each save reaches the grades and pages at once."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from loaderlab.course.assignment import Scheme
from loaderlab.errors import UserError, naming_bad_paths
from loaderlab.gradebook.adjustments import Adjustments
from loaderlab.gradebook.final_grades import with_final_grades
from loaderlab.gradebook.mark_files import SHEETS, Known, MarkFiles
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import require_finished, require_results
from loaderlab.gradebook.store import Gradebook, saved_at, write_whole
from loaderlab.gradebook.totals import with_totals
from loaderlab.grading.report import ScoreChange, reported_grades, write_feedback, write_overview
from loaderlab.reports.digest import Digest, digest_of
from loaderlab.reports.overview import Overview
from loaderlab.review.changes import Change, Request, apply

_PATIENCE = 15  # seconds to wait for another run


class Desk:
    def __init__(self, folder: Path) -> None:
        self.book, self._turn = Gradebook(folder), threading.Lock()
        self._digests: dict[str, Digest] = {}
        self._graded_at: object = None
        self._marked_at: object = None
        require_results(self.book)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Takes in what a grading run, another marker or an editor has changed."""
        with self._turn, naming_bad_paths(), self.book.opened(lambda: None, _PATIENCE):
            graded_at = [
                *map(
                    saved_at,
                    [self.book.memory_file, self.book.adjustments_in_use(), self.book.likeness],
                )
            ]
            if graded_at != self._graded_at:
                self._read_class()
                self._graded_at = graded_at
            elif [*map(saved_at, self.book.mark_files)] != self._marked_at:
                files = MarkFiles(self.book.folder, self._known)
                self._store(files, self._affected(files))
            yield

    def load(self, student: str) -> Record:
        if student not in self._digests:
            raise UserError(f"There is no student {student!r}.")
        return self.book.load(student)

    def save(self, request: Request) -> tuple[list[ScoreChange], list[Change]]:
        """Returns the scores that move, and what would undo it. A preview writes nothing."""
        files = MarkFiles(self.book.folder, self._known)
        undo = apply(request, files, self.load)
        students, moved = self._affected(files), []
        for student in students:
            old = self.book.load(student)
            before, after = reported_grades(old), reported_grades(self._settled(old, files))
            moved += [
                ScoreChange(student, n, before[n], after[n])
                for n in before
                if before[n] != after[n]
            ]
        if not request.preview:
            for sheet in {change.sheet for change in request.changes}:
                files.write(sheet)
            self._store(files, students)
        return moved, undo

    def _read_class(self) -> None:
        self._memory = memory = self.book.memory()
        require_finished(self.book)
        if memory.late is None:
            raise UserError(
                "These results are from an earlier release. Run `loaderlab grade` once."
            )
        students, aliases, schemes = [], dict[str, str](), dict[str, Scheme]()
        names, unique_ids = memory.adjustable, {*memory.ids}
        for record in self.book.records():
            students.append(record.student)
            aliases |= {text: record.student for text in record.ids.values() if text in unique_ids}
            schemes |= record.schemes
        self._adjustments = Adjustments(self.book.adjustments_in_use(), students, names, aliases)
        self._known, self._digests = Known(self._adjustments.student_in, names, schemes), {}
        self._store(MarkFiles(self.book.folder, self._known), students)

    def _affected(self, files: MarkFiles) -> list[str]:
        students = set()
        for sheet in SHEETS:
            old, new = (
                {k: row.cells for k, row in f.rows[sheet].items()} for f in (self.files, files)
            )
            for key in (key for key in old | new if old.get(key) != new.get(key)):
                if sheet != "causes":
                    students.add(key[0])
                elif cause := self.overview.causes.get((key[0], key[1])):
                    students.update(cause.students)
        return [student for student in self._digests if student in students]

    def _settled(self, record: Record, files: MarkFiles) -> Record:
        marked = with_totals(files.applied_to(record))
        return with_final_grades(marked, self._memory.terms, self._adjustments)

    def _store(self, files: MarkFiles, students: Iterable[str]) -> None:
        book, memory = self.book, self._memory
        for student in students:
            if (record := self._settled(stored := book.load(student), files)) != stored:
                book.save(record)
            write_feedback(book, record)
            self._digests[student] = digest_of(record)
        self.overview = Overview(memory.unassigned, {*memory.enrolled}, memory.due)
        for digest in self._digests.values():
            self.overview.add_digest(digest)
        write_whole(book.table, self.overview.table.as_csv())
        book.table.touch()  # an export compares its time with those of the marks
        write_overview(book, self.overview)
        self.files, self._marked_at = files, [*map(saved_at, book.mark_files)]

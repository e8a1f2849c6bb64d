"""One download's update of a results folder: first checked whole, and only then stored."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from loaderlab.course.assignment import column_of
from loaderlab.course.model import Course
from loaderlab.gradebook.adjustments import Adjustments
from loaderlab.gradebook.enrolment import enrol, store
from loaderlab.gradebook.mark_files import Known, MarkFiles
from loaderlab.gradebook.memory import Memory, as_stored
from loaderlab.gradebook.plan import Plan, plan_grading
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.store import Gradebook
from loaderlab.gradebook.totals import with_totals
from loaderlab.gradebook.worksheet import refuse_other_worksheet
from loaderlab.grading.classroom import Classroom
from loaderlab.grading.report import Report, write_reports
from loaderlab.grading.scope import adjustable_names, as_set, widen
from loaderlab.grading.so_far import (
    adjustments_file,
    as_remembered,
    read_so_far,
    unused_adjustments,
)
from loaderlab.intake.download import Download

_NO_WORKSHEET = (
    "a Moodle download alone does not tell drafts, late work, teams or namesakes apart. "
    "Give the assignment's grading worksheet as --roster."
)
_IDLE = "the adjustments for {0} change nothing, as it is graded within {1}. Name {1} in them."
_HALF_READ = "a download for {} was only partly read when its run was stopped. Grade it again."


class Update:
    def __init__(
        self,
        course: Course,
        classroom: Classroom,
        download: Download,
        book: Gradebook,
        adjustments: Path | None,
    ) -> None:
        """Bad input stops here, before anything is stored."""
        self._so_far = so_far = read_so_far(book)
        course = as_set(course, download, so_far)
        self._book, self._asked = book, course.columns
        self.is_first = not so_far.known
        roster = classroom.enrolled({*download.students, *so_far.grades})
        lacks_worksheet = download.layout == "moodle" and not any(p.participant for p in roster)
        self._enrolment = enrolment = enrol(download, roster, so_far.known, self._asked)
        if scheme := course.scheme:
            known = (
                (k.participants, p.participant) for p, own in enrolment.people.items() for k in own
            )
            refuse_other_worksheet(scheme.id, known)
        self.adjustments_file = path = adjustments_file(book, so_far, adjustments)
        names = adjustable_names(course, so_far.schemes)
        self._adjustments = Adjustments(path, enrolment.names, names, enrolment.aliases)
        scope = widen(course, so_far, self._other_exercises_to_settle())
        self.course, self._schemes = scope.course, scope.schemes
        self._marks = MarkFiles(
            book.folder, Known(self._adjustments.student_in, names, self._schemes)
        )
        self._memory = Memory(
            students=[*enrolment.names],
            enrolled=[person.student for person in roster] or so_far.memory.enrolled,
            ids=[*enrolment.aliases],
            adjustments=as_remembered(path, book),
            half_read=[n for n in so_far.memory.half_read if n in names and n not in self._asked],
            unassigned=download.unassigned,
            course=book.way_to(course.root),
            adjustable=names,
            late=course.late,
            due=as_stored(self.course.due),
        )
        self.warnings = unused_adjustments(path, book) + [_NO_WORKSHEET] * lacks_worksheet
        self.warnings += map(_HALF_READ.format, self._memory.half_read)
        self.warnings += [*scope.warnings, *self._idle_adjustments()]

    def _idle_adjustments(self) -> Iterator[str]:
        columns = {*self._so_far.gaps, *self.course.columns}
        for scheme in self._schemes.values():
            for name in sorted(self._adjustments.named & scheme.parts.keys() - columns):
                yield _IDLE.format(name, scheme.id)

    def _other_exercises_to_settle(self) -> Collection[str]:
        changes = self._adjustments.chosen_attempts.items() ^ self._so_far.chosen_attempts.items()
        rechosen = {column_of(slot) for (_, slot), _ in changes}
        unfinished = self._so_far.memory.unfinished
        return {*unfinished, *self._enrolment.merged_exercises, *rechosen} - {*self._asked}

    def store_attempts(self, confined: bool, regrade: bool) -> Plan:
        """From here until `finish`, nothing can be exported."""
        book, enrolment, asked = self._book, self._enrolment, self._asked
        busy = replace(self._memory, unfinished=self.course.columns)
        book.remember(replace(busy, half_read=busy.half_read + asked))
        gaps = {name: gap for name, gap in self._so_far.gaps.items() if name not in asked}
        store(enrolment, book, asked, gaps)
        what = self.course, enrolment.download, enrolment.names, book, confined, regrade
        others = {*self.course.columns} - {*asked}
        plan = plan_grading(*what, others, self._adjustments.chosen_attempts)
        book.remember(busy)
        return plan

    def finish(self) -> Report:
        told = self._so_far.grades, self._enrolment.download.unassigned, {*self._memory.enrolled}
        report = write_reports(self.course, self._book, self._adjustments, *told, self._summed)
        has_rubric = any(each.rubric for each in self._schemes.values())
        if has_rubric and not self._marks.path("marks").exists():
            self._marks.write("marks")
        self._book.remember(self._memory)
        return report

    def _summed(self, record: Record) -> Record:
        return with_totals(self._marks.applied_to(record))

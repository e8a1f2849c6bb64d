"""Adds a download to the stored attempts, and finds what needs grading."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo

from loaderlab.checks.text import shorten
from loaderlab.course.assignment import column_of
from loaderlab.course.model import Course, Exercise
from loaderlab.course.stubs import make_stub
from loaderlab.errors import UserError
from loaderlab.gradebook.history import KEPT as KEPT
from loaderlab.gradebook.history import Attempt, History
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.store import Gradebook
from loaderlab.intake.choose import Choice, Wanted, choose_answer, is_stub
from loaderlab.intake.download import Download
from loaderlab.intake.layouts import Owned
from loaderlab.intake.work import CodeFile, read_work
from loaderlab.judge.keys import checks_key, result_key
from loaderlab.judge.result import ExerciseResult


@dataclass(frozen=True)
class Task:
    """One student's answer to one exercise, or the lack of one."""

    student: str
    exercise: str  # its slot
    choice: Choice
    key: str
    history: History | None = None  # by default, the choice is the only attempt
    zone: tzinfo | None = None

    def stamp(self, result: ExerciseResult) -> ExerciseResult:
        """Add what is known of the file, which may change while its contents do not."""
        if self.choice.file is None:
            return replace(result, key=self.key)
        history = self.history or History().adding(_as_attempt(self.choice.file, self.choice.note))
        own, dated_by = history[history.counting], history.dated_by
        return replace(
            result,
            key=self.key,
            file=own.file,
            notes=[*filter(None, [own.note]), *history.notes(), *result.import_notes],
            source=own.source,
            submitted=self._with_offset(own.submitted),
            marked_late=all(a.marked_late for a in history.attempts if a.source == own.source),
            dated=None if dated_by is own else self._with_offset(dated_by.submitted),
            extended_until=self._with_offset(history.extended_until),
            minutes_late=dated_by.minutes_late,
            due=history.due,
        )

    def _with_offset(self, text: str | None) -> str | None:
        moment = datetime.fromisoformat(text) if text else None
        zone = moment and (moment.tzinfo or self.zone)
        return moment.replace(tzinfo=zone).isoformat() if moment and zone else None


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    unchanged: int = 0


def wanted_file(exercise: Exercise, course_files: Collection[str]) -> Wanted:
    return Wanted(exercise.file, make_stub(exercise).encode(), course_files)


def plan_grading(
    course: Course,
    download: Download,
    names: dict[str, str],
    book: Gradebook,
    confined: bool,
    regrade: bool,
    only_stored: Collection[str] = (),
    chosen: Mapping[tuple[str, str], int] | None = None,
) -> Plan:
    """Also stores all that needs no grading: attempts, names, notes and times.

    `names` lists the class. The download is not searched for the columns in `only_stored`.
    `chosen` has the attempts that the instructor has picked, by student and slot.
    """
    files = course.answer_files()
    wanted = {exercise.slot: wanted_file(exercise, files) for exercise in course.exercises}
    keys = {each.slot: checks_key(course, each, confined) for each in course.exercises}
    sought = {name: each for name, each in wanted.items() if column_of(name) not in only_stored}
    plan = Plan()
    for student in dict.fromkeys([*download.students, *names]):
        handed_in = _for_assignment(download.students.get(student, []), course)
        record = stored = book.load(student)
        for upload in _by_attempt(handed_in) if student in download.students else ():
            record = _with_work(record, upload, sought)
        histories, results = dict(record.histories), {}
        for name, key in keys.items():
            old = record.result_in(name)
            history = _settled(histories.get(name, History()), wanted[name], old)
            history = replace(history, chosen=(chosen or {}).get((student, name)))
            task = _task(student, name, history, key, course.zone_of(column_of(name)))
            histories[name] = history
            if (
                old
                and old.key == task.key
                and old.status != "grader_error"
                and not (regrade and name in sought)
            ):
                plan.unchanged += bool(task.choice.file)
                results[name] = task.stamp(old)
            else:
                plan.tasks.append(task)
        name = (
            names.get(student)
            or stored.name
            or (handed_in[0].name if handed_in and download.layout != "moodle" else "")
        )
        record = replace(record.with_results(results), name=name, histories=histories)
        if record != stored:
            book.save(record)
    return plan


def _for_assignment(handed_in: list[Owned], course: Course) -> list[Owned]:
    """nbgrader keeps a folder for each assignment, and two may hold the same exercise."""
    if not course.scheme:
        return handed_in
    by_folder = [(owned.entry.path.partition("/")[0], owned) for owned in handed_in]
    own = [o for folder, o in by_folder if folder == course.scheme.id and not o.receipt]
    others = course.assignments.keys() - {course.scheme.id}
    return own or [o for folder, o in by_folder if o.receipt or folder not in others]


def _by_attempt(handed_in: list[Owned]) -> list[list[Owned]]:
    attempts = defaultdict(list)
    for owned in handed_in:
        attempts[owned.receipt.attempt if owned.receipt else 0].append(owned)
    return [attempts[number] for number in sorted(attempts)] or [[]]


def _with_work(record: Record, handed_in: list[Owned], sought: Mapping[str, Wanted]) -> Record:
    work, histories = read_work(handed_in), dict(record.histories)
    choices = {name: choose_answer(work.files, wanted) for name, wanted in sought.items()}
    for name, choice in choices.items():
        history = replace(histories.get(name, History()), last_seen=0)
        if file := choice.file:
            extensions = [history.extended_until, _as_text(file.receipt.extended_until)]
            history = replace(history, extended_until=max(filter(None, extensions), default=None))
            if file.receipt.is_draft is not None:  # a worksheet has spoken
                history = replace(
                    history, is_extension_in_doubt=history.extended_until != extensions[1]
                )
            if file.receipt.attempt:
                history = replace(history, due=_as_text(file.receipt.due), team=file.receipt.team)
            history = history.adding(_as_attempt(file, choice.note))
        elif work.notes or work.typed_in:
            history = replace(history, has_unread_work=True)
        histories[name] = history
    paths = [owned.entry.path for owned in handed_in if not owned.entry.is_folder]
    if paths and not work.notes and not any(choice.file for choice in choices.values()):
        listed = shorten(", ".join(paths), 200)
        work.notes.append(f"No answer was found among {listed}. {work.typed_in}".rstrip())
    return replace(record, notes=work.notes, histories=histories)


def _as_attempt(file: CodeFile, note: str) -> Attempt:
    source, receipt = file.source.decode(errors="replace"), file.receipt
    facts = _as_text(file.submitted), file.marked_late, receipt.sequence, receipt.is_draft
    return Attempt(
        file.path,
        source,
        f"{note} {receipt.doubt}".strip(),
        *facts,
        receipt.minutes_late,
        receipt.folder,
    )


def _as_text(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def _settled(history: History, wanted: Wanted, result: ExerciseResult | None) -> History:
    """Marks the stubs, and notes the score of an attempt that is about to lose its place."""
    attempts = [
        replace(a, is_stub=a.is_stub or is_stub(a.source.encode(), wanted))
        for a in history.attempts
    ]
    history = replace(history, attempts=attempts)
    if result and attempts and result.source != history[history.counting].source:
        attempts = [
            replace(a, score=result.score) if a.source == result.source else a for a in attempts
        ]
    return replace(history, attempts=attempts)


def _task(student: str, exercise: str, history: History, key: str, zone: tzinfo | None) -> Task:
    if history.counting > len(history.attempts):
        raise UserError(
            f"The adjustments choose attempt {history.chosen} of {student} at {exercise}, who has "
            f"{len(history.attempts)}. Correct that row."
        )
    if not history.attempts:
        return Task(student, exercise, Choice(None), result_key(key, None))
    own = history[history.counting]
    file = CodeFile(own.file, own.source.encode(), None, own.marked_late)
    return Task(
        student, exercise, Choice(file, own.note), result_key(key, file.source), history, zone
    )

"""The picture of a class, gathered one record at a time."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from loaderlab.course.assignment import column_of
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.sentences import counting
from loaderlab.judge.result import ExerciseResult
from loaderlab.reports.table import GradeTable
from loaderlab.runner.finding import Finding
from loaderlab.runner.verdict import Verdict
from loaderlab.similar.compare import Likeness

BINS = 10
MISTAKES_SHOWN = 10
# A check that this few of this many students pass may be unfair, or untaught.
SUSPECT_RATE, SUSPECT_CLASS = 0.1, 5
_FLAGGED = "Flagged, for you to read the code"
_NOT_IMPORTED = "Files that cannot be imported, and so earn nothing"


@dataclass
class CheckRate:
    task: str
    rule: str
    passed: int = 0
    blocked: int = 0
    tried: int = 0  # by students who started the task, blocked or not


@dataclass
class Mistake:
    exercise: str
    id: str
    advice: str
    example: str
    students: list[str] = field(default_factory=list)


@dataclass
class ExerciseSummary:
    title: str
    max_score: float
    scores: list[float] = field(default_factory=list)  # raw
    missing: int = 0
    checks: dict[str, CheckRate] = field(default_factory=dict)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def histogram(self) -> list[int]:
        """Ten bands below full marks, then full marks."""
        bands = Counter(min(BINS, int(BINS * score / self.max_score)) for score in self.scores)
        return [bands[band] for band in range(BINS + 1)]


@dataclass(frozen=True)
class Item:
    student: str | None
    text: str


class Overview:
    def __init__(
        self, unassigned: list[str], roster: Collection[str], due: Collection[str]
    ) -> None:
        self.table = GradeTable()
        self.names: dict[str, str] = {}
        self.exercises: dict[str, ExerciseSummary] = {}
        self.likeness: dict[str, Likeness] = {}
        self._roster, self._due = roster, due
        self._mistakes: dict[tuple[str, str], Mistake] = {}
        self._untimed: Counter[str] = Counter()
        self._unmarked: Counter[tuple[str, str]] = Counter()
        self._items: dict[str, list[Item]] = defaultdict(list)
        self._items["Files not graded"] = [Item(None, f"{text}.") for text in unassigned]

    def add(self, record: Record) -> None:
        self.table.add(record)
        self.names[record.student] = record.name or record.student
        for heading, text in self._concerns(record):
            self._items[heading].append(Item(record.student, text))
        for name, result in record.exercises.items():
            self._count(name, result)
            for exercise, part in record.sections(name).items():
                self._count_checks(record.student, record.slots(name)[exercise], part)
            self._unmarked.update((name, line.id) for line in record.unmarked(name))
            untimed = (
                result.file and name in self._due and record.final_grade(name).days_late is None
            )
            self._untimed[name] += bool(untimed)

    def add_strays(self, sentences: list[str]) -> None:
        self._items["Stray files among the results"] = [Item(None, text) for text in sentences]

    @property
    def common_mistakes(self) -> list[Mistake]:
        return sorted(self._mistakes.values(), key=lambda m: -len(m.students))[:MISTAKES_SHOWN]

    @property
    def attention(self) -> dict[str, list[Item]]:
        suspects = [
            Item(None, f"{name}, {rate.task}: {rate.passed} of {ran} passed “{rate.rule}”.")
            for name, summary in self.exercises.items()
            for rate in summary.checks.values()
            if (ran := rate.tried - rate.blocked) >= SUSPECT_CLASS
            and rate.passed <= SUSPECT_RATE * ran
        ]
        untimed = [
            Item(None, f"{name} has a due date, but {count} of its answers came without a time.")
            for name, count in self._untimed.items()
            if count
        ]
        groups = {"Grader errors": [], _FLAGGED: [], _NOT_IMPORTED: [], **self._items}
        groups |= {
            "Checks that nearly everyone failed": suspects,
            "No late penalty applied": untimed,
            "Rubric lines to mark in marks.csv, which count as 0 until then": [
                Item(None, f"{name}, {line}: {counting(count, 'student')}.")
                for (name, line), count in self._unmarked.items()
            ],
        }
        return {heading: items for heading, items in groups.items() if items}

    def _concerns(self, record: Record) -> Iterator[tuple[str, str]]:
        yield from (("Files not graded", note) for note in record.notes)
        yield from (("Grades to confirm", doubt) for doubt in record.doubts)
        if self._roster and record.student not in self._roster:
            yield "Not on the roster", ""
        open_ones = [r for n, r in record.exercises.items() if not record.final_grade(n).excused]
        if open_ones and not record.notes and all(r.status == "missing" for r in open_ones):
            yield "Handed in nothing", ""
        for name, result in record.exercises.items():
            grade = record.final_grade(name)
            choices = (note for note in result.notes if note not in result.import_notes)
            yield from (("Which file counts", f"{name}: {note}") for note in choices)
            yield from (("Grades to confirm", f"{name}: {doubt}") for doubt in grade.doubts)
            for slot in record.slots(name).values():
                if judged := record.result_in(slot):
                    yield from ((heading, f"{slot}: {text}") for heading, text in _mishaps(judged))
            if result.marked_late and grade.days_late is None:
                yield (
                    "Marked late, by an unknown time",
                    f"{name}: set days_late to apply a penalty.",
                )
            if (grade.override or 0) > result.max_score:
                yield "Overrides above the maximum", f"{name}: {grade.override:g}."

    def _count(self, name: str, result: ExerciseResult) -> None:
        summary = self.exercises.setdefault(name, ExerciseSummary(result.title, result.max_score))
        summary.missing += result.status == "missing"
        if result.status == "graded":
            summary.scores.append(result.score or 0)

    def _count_checks(self, student: str, name: str, result: ExerciseResult) -> None:
        rates = self.exercises[column_of(name)].checks
        for check in result.checks:
            key = check.id if name == column_of(name) else f"{name}/{check.id}"
            rate = rates.setdefault(key, CheckRate(check.task, check.rule))
            rate.passed += check.status == "passed"
            rate.blocked += check.status == "blocked"
            rate.tried += check.status not in ("not_started", "skipped")
        # Without findings, a task's first failure stands for the rest, which mostly follow from it.
        firsts = {check.task: check for check in reversed(result.checks) if check.mistake}
        causes: Sequence[Finding | Verdict] = result.findings or list(firsts.values())
        for mistake_id, cause in {c.mistake: c for c in causes if c.mistake}.items():
            fresh = Mistake(name, mistake_id, cause.advice, cause.evidence)
            self._mistakes.setdefault((name, mistake_id), fresh).students.append(student)


def _mishaps(result: ExerciseResult) -> Iterator[tuple[str, str]]:
    if result.checks and result.checks[0].mistake == "cannot-import":
        yield _NOT_IMPORTED, result.checks[0].evidence.splitlines()[0]
    elif result.import_notes:
        yield "Lines left out", " ".join(result.import_notes)
    if result.status == "grader_error":
        yield "Grader errors", result.error.strip().splitlines()[-1]
    if result.flags:
        yield _FLAGGED, " ".join(result.flags)
    stopped = Counter(check.status for check in result.checks)
    if count := stopped["timeout"] + stopped["crashed"]:
        yield "Timeouts and crashes", f"in {count} of {len(result.checks)} checks."

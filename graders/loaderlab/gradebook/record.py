"""One student's results. docs/grading.md describes each key."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from loaderlab.course.assignment import Criterion, Scheme, column_of, slot_of
from loaderlab.gradebook.history import History
from loaderlab.gradebook.marks import Comment, Mark, Ruling, is_outdated
from loaderlab.gradebook.rulings import ruled
from loaderlab.homework.counting import counted
from loaderlab.judge.result import ExerciseResult


@dataclass(frozen=True)
class FinalGrade:
    """What an exercise or an assignment counts for. Each run works it out anew."""

    final: float | None  # None if excused, or waiting on a fault of the grader's
    days_late: int | None = None  # None without a due date, or without a time
    penalty: float = 0
    override: float | None = None
    excused: bool = False
    comment: str = ""
    overridden: float | None = None  # the raw score when the override was first applied
    doubts: list[str] = field(default_factory=list)  # for the instructor alone
    slip_days: int = 0  # those of `days_late` that were free
    slip_days_left: int | None = None  # for the term, if the course gives any
    extension_days: float = 0


Standing = FinalGrade  # its released name


@dataclass(frozen=True, kw_only=True)
class Record:
    format: Literal[1] = 1
    student: str
    name: str = ""
    notes: list[str] = field(default_factory=list)
    comment: str = ""
    exercises: dict[str, ExerciseResult] = field(default_factory=dict)  # and assignments' totals
    standings: dict[str, FinalGrade] = field(default_factory=dict)  # so named by the format
    histories: dict[str, History] = field(default_factory=dict)  # by slot
    ids: dict[str, str] = field(default_factory=dict)  # from rosters, by the kind of id
    participants: dict[str, str] = field(default_factory=dict)  # Moodle's numbers, by exercise
    doubts: list[str] = field(default_factory=list)  # on who this is, for the instructor alone
    parts: dict[str, ExerciseResult] = field(default_factory=dict)  # of assignments, by slot
    schemes: dict[str, Scheme] = field(default_factory=dict)
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)  # by assignment and criterion
    comments: dict[str, list[Comment]] = field(default_factory=dict)  # by slot
    rulings: dict[str, dict[str, Ruling]] = field(default_factory=dict)  # by slot and cause

    def result_in(self, slot: str) -> ExerciseResult | None:
        """As the judge gave it."""
        return self.parts.get(slot) or self.exercises.get(slot)

    def with_results(self, by_slot: Mapping[str, ExerciseResult]) -> "Record":
        whole = {slot: result for slot, result in by_slot.items() if slot == column_of(slot)}
        parts = {slot: result for slot, result in by_slot.items() if slot not in whole}
        return replace(self, exercises=self.exercises | whole, parts=self.parts | parts)

    def slots(self, name: str) -> dict[str, str]:
        """Where the work for a grade is stored, by exercise."""
        scheme = self.schemes.get(name)
        return {e: slot_of(name, e) for e in scheme.parts} if scheme else {name: name}

    def sections(self, name: str) -> dict[str, ExerciseResult]:
        """The results behind a grade, by exercise, in that grade's own points."""
        return {
            e: found for e, slot in self.slots(name).items() if (found := self.section_in(slot))
        }

    def section_in(self, slot: str) -> ExerciseResult | None:
        name, _, exercise = slot.partition("/")
        result, scheme = self.result_in(slot), self.schemes.get(name)
        if scheme and (part := scheme.parts.get(exercise)):
            gap = ExerciseResult("missing", 0, part.points, title=part.title)
            result = counted(result or gap, part, scheme.scoring)
        return result and ruled(result, self.rulings.get(slot, {}))

    def earned(self, name: str) -> ExerciseResult:
        """After rulings and marks, and before lateness. An assignment's total has them already."""
        return ruled(self.exercises[name], self.rulings.get(name, {}))

    def sources(self, name: str) -> list[str]:
        results = map(self.result_in, self.slots(name).values())
        return [result.source if result else "" for result in results]

    def outdated_marks(self, name: str) -> list[str]:
        """Those given for other work than now counts. They still count."""
        marks = self.marks.get(name, {})
        return [each for each in marks if is_outdated(marks[each].work, *self.sources(name))]

    def histories_of(self, name: str) -> list[History]:
        return [self.histories.get(slot, History()) for slot in self.slots(name).values()]

    def rubric(self, name: str) -> list[tuple[Criterion, Mark | None]]:
        criteria = self.schemes[name].rubric if name in self.schemes else []
        return [(each, self.marks.get(name, {}).get(each.id)) for each in criteria]

    def unmarked(self, name: str) -> list[Criterion]:
        """The lines of the rubric that count as 0 only because nobody has marked them."""
        grade = self.final_grade(name)
        if grade.excused or grade.override is not None or self.exercises[name].status == "missing":
            return []
        return [criterion for criterion, mark in self.rubric(name) if mark is None]

    def final_grade(self, exercise: str) -> FinalGrade:
        return self.standings.get(exercise) or FinalGrade(self.exercises[exercise].score)

    standing = final_grade  # its released name

    @property
    def slip_days_left(self) -> int | None:
        return next((grade.slip_days_left for grade in self.standings.values()), None)

    @property
    def total(self) -> float | None:
        """None while any exercise waits on a fault of the grader's."""
        finals = [self.final_grade(name).final for name in self._counted]
        return None if None in finals else round(sum(filter(None, finals)), 2)

    @property
    def max_score(self) -> float:
        return sum(self.exercises[name].max_score for name in self._counted)

    @property
    def _counted(self) -> list[str]:
        return [name for name in self.exercises if not self.final_grade(name).excused]

"""The final grades of a results folder, all of them or those that make up one LMS assignment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from loaderlab.checks.text import natural_order
from loaderlab.course.assignment import Scheme
from loaderlab.errors import UserError
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.store import Gradebook, file_stem
from loaderlab.judge.result import ExerciseResult

State = Literal["scored", "excused", "missing", "grader_error"]


@dataclass(frozen=True)
class Results:
    records: list[Record]
    exercises: list[str]

    def only(self, exercises: Sequence[str]) -> dict[str, Record]:
        """The records that have any of `exercises`, cut down to those. A gap counts as missing."""
        if unknown := [name for name in exercises if name not in self.exercises]:
            raise UserError(f"There are no results for {unknown[0]}. Use {self._choices}.")
        gaps = {
            name: ExerciseResult("missing", 0, result.max_score, title=result.title)
            for record in self.records
            for name, result in record.exercises.items()
            if name in exercises
        }
        return {
            record.student: replace(
                record, exercises={n: record.exercises.get(n, gaps[n]) for n in exercises}
            )
            for record in self.records
            if record.exercises.keys() & gaps.keys()
        }

    def one_assignment(self, exercises: Sequence[str]) -> dict[str, Record]:
        """A term's results share a folder, so adding up all of them is never assumed."""
        if not exercises and len(self.exercises) > 1:
            raise UserError(
                f"The results hold several exercises ({self._choices}). Choose an assignment with "
                "-a, or an exercise with -e. Repeat -e to add some up."
            )
        return self.only(exercises or self.exercises)

    def holding(self, names: Sequence[str]) -> list[str]:
        """The grades that have those names, or that those exercises count towards."""
        parts = {name: scheme.parts for name, scheme in self.schemes.items()}
        found = {n: [e for e in self.exercises if n in (e, *parts.get(e, ()))] for n in names}
        if unknown := [name for name in found if not found[name]]:
            raise UserError(f"There are no results for {unknown[0]}. Use {self._choices}.")
        return [e for e in self.exercises if not names or any(e in own for own in found.values())]

    @property
    def schemes(self) -> dict[str, Scheme]:
        return {name: each for record in self.records for name, each in record.schemes.items()}

    @property
    def attempted(self) -> list[str]:
        """`grade` without -e also stores the exercises that have not been set yet."""
        return [
            name
            for name in self.exercises
            if any(
                r.exercises[name].status != "missing" for r in self.records if name in r.exercises
            )
        ]

    def top_folders(self, exercise: str) -> set[str]:
        """Where in their own folder students had the answer: for nbgrader, the assignment."""
        files = (r.exercises[exercise].file for r in self.records if exercise in r.exercises)
        return {file.partition("/")[0] for file in files if file and "/" in file}

    @property
    def _choices(self) -> str:
        return ", ".join(self.exercises)


def require_results(book: Gradebook) -> None:
    if not book.results.is_dir():
        raise UserError(
            f"{book.folder} holds no results. Give the --out folder of `loaderlab grade`."
        )


def read_folder(book: Gradebook, on_wait: Callable[[], None]) -> Results:
    require_results(book)
    with book.opened(on_wait):
        return read_results(book)


def require_finished(book: Gradebook) -> None:
    memory = book.memory()
    if unfinished := memory.unfinished or memory.half_read:
        raise UserError(
            f"{book.folder} has no final grades for {', '.join(unfinished)} yet, as grading was "
            "interrupted. Run the same `loaderlab grade` again."
        )


def read_results(book: Gradebook) -> Results:
    require_finished(book)
    records = list(book.records())
    for record in records:
        if not all(_is_settled(record, name) for name in record.exercises):
            raise UserError(
                f"{book.results / file_stem(record.student)}.json has no final grade yet, as "
                "grading was interrupted. Run the same `loaderlab grade` again."
            )
    names = {name for record in records for name in record.exercises}
    if not names:
        raise UserError(f"{book.folder} holds no grades yet. Run `loaderlab grade` to the end.")
    return Results(records, sorted(names, key=natural_order))


def state(record: Record) -> State:
    counted = [name for name in record.exercises if not record.final_grade(name).excused]
    if not counted:
        return "excused"
    if record.total is None:
        return "grader_error"
    return "missing" if len(missing(record)) == len(counted) else "scored"


def missing(record: Record) -> list[str]:
    """The exercises that count as 0 for want of an answer."""
    return [
        name
        for name, result in record.exercises.items()
        if result.status == "missing"
        and record.final_grade(name).override is None
        and not record.final_grade(name).excused
    ]


def missing_slots(record: Record) -> list[str]:
    """As `missing`, and also the required parts that an assignment lacks."""
    grades = {name: record.final_grade(name) for name in record.exercises}
    return [
        record.slots(name)[exercise]
        for name, grade in grades.items()
        if grade.override is None and not grade.excused
        for exercise, result in record.sections(name).items()
        if result.status == "missing" and result.max_score
    ]


def scheme_of(records: Mapping[str, Record]) -> Scheme | None:
    """That of the one assignment which the records have been cut down to."""
    record = next(iter(records.values()))
    first, *others = record.exercises
    return None if others else record.schemes.get(first)


def _is_settled(record: Record, name: str) -> bool:
    """A killed run leaves a result with no final grade, or with that of the answer before it."""
    grade, score = record.standings.get(name), record.earned(name).score
    if grade is None:
        return False
    expected = None if score is None else round(score - grade.penalty, 2)
    return grade.excused or grade.override is not None or grade.final == expected

"""Compares a class's answers to one exercise, and says in words what it found."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from loaderlab.course.definitions import defined_by
from loaderlab.course.model import Exercise
from loaderlab.course.stored_answers import right_answers
from loaderlab.course.stubs import make_stub
from loaderlab.gradebook.sentences import counting
from loaderlab.similar.pairs import Answer, Comparison, Match
from loaderlab.similar.shapes import shapes_of


@dataclass(frozen=True)
class Work:
    source: str
    mistakes: set[tuple[str, str]] = field(default_factory=set)
    team: str = ""


@dataclass(frozen=True)
class Side:
    who: str  # a student's id, or a sample solution's path in the course
    source: str
    lines: list[int]  # those with rare code that both have


@dataclass(frozen=True)
class Pair:
    exercise: str
    student: Side
    other: Side
    similarity: float
    why: str
    is_sample: bool


@dataclass(frozen=True)
class Likeness:
    """What was found for one exercise. Its strongest pair comes first."""

    answers: int
    pairs: list[Pair]
    notes: list[str]


def compare(exercise: Exercise, handed_in: Mapping[str, Work]) -> Likeness:
    stub = make_stub(exercise)
    tasks = [name for top in ast.parse(stub).body for name in _tasks_in(top)]
    given, sides = shapes_of(stub, tasks), dict[Answer, str]()
    own = {
        _path(exercise, s.name): Work(s.source.decode("utf-8-sig")) for s in right_answers(exercise)
    }
    for is_sample, works in ((True, own), (False, handed_in)):
        for who, work in works.items():
            found = shapes_of(work.source, tasks)
            by_task = {
                task: shapes.difference(given.lines) for task, shapes in found.by_task.items()
            }
            new = (
                found.lines.keys() - given.lines,
                found.lines,
                by_task,
                found.wording - given.wording,
            )
            sides[Answer(who, *new, work.mistakes, is_sample, work.team)] = work.source
    comparison = Comparison([*sides])

    def side(answer: Answer, match: Match) -> Side:
        return Side(answer.who, sides[answer], sorted(answer.lines_with(match.rare)))

    pairs = [
        Pair(
            exercise.slot,
            side(m.one, m),
            side(m.other, m),
            round(m.similarity, 2),
            _why(m),
            m.other.is_sample,
        )
        for m in comparison.matches()
    ]
    students = [answer for answer in sides if answer.shapes and not answer.is_sample]
    return Likeness(len(students), pairs, [*_notes(comparison, students, pairs)])


def _tasks_in(top: ast.stmt) -> set[str]:
    return defined_by(top) if isinstance(top, ast.FunctionDef | ast.ClassDef) else set()


def _path(exercise: Exercise, name: str) -> str:
    return f"reference/{exercise.id}/{name.removeprefix(f'{exercise.id}/')}"


def _why(match: Match) -> str:
    where = f"In {match.task}, they" if match.task else "They"
    told = ["The other is a sample solution."] * match.other.is_sample
    told.append(f"{where} share {counting(len(match.rare), 'rare piece')} of code.")
    if match.wording:
        told.append(f"Comments and messages with the same words: {match.wording}.")
    told += [f"Both make a rare mistake in {task}: {name}." for task, name in match.mistakes]
    return " ".join(told)


def _notes(comparison: Comparison, students: list[Answer], pairs: list[Pair]) -> Iterator[str]:
    listed = {side.who for pair in pairs for side in (pair.student, pair.other)}
    if plain := sum(comparison.is_too_plain(a) for a in students if a.who not in listed):
        yield (
            f"{plain} of {len(students)} answers are too short or too usual to tell a copy from "
            "chance. A short task has few right answers, so likeness alone is not listed for them."
        )
    for crowd in comparison.crowds:
        yield (
            f"{len(crowd)} students, such as {crowd[0].who} and {crowd[1].who}, wrote nearly the "
            "same code. So many are not listed as pairs. See whether the course gave it to them."
        )

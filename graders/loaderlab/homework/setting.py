"""Works an assignment out from its exercises' checks, and refuses one that cannot be set."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NoReturn

from loaderlab.course.assignment import Assignment, Part, Scheme, SetTask
from loaderlab.course.definitions import reached_from
from loaderlab.course.load import with_exercises
from loaderlab.course.model import Course, Exercise
from loaderlab.course.settings import nearest
from loaderlab.course.stored_answers import parse_file
from loaderlab.errors import UserError

if TYPE_CHECKING:
    from loaderlab.runner.check import Check


def chosen(course: Course, exercises: Sequence[str] | None, assignment: str | None) -> Course:
    """The course with just what `-e` or `-a` asks for."""
    if exercises and assignment:
        raise UserError("An assignment names its own exercises. Give -a or -e, and not both.")
    return with_assignment(course, assignment) if assignment else course.only(exercises or ())


def with_assignment(course: Course, name: str) -> Course:
    """The course with just what that assignment sets."""
    if name not in course.assignments:
        add = f"Add [assignments.{name}] to {course.settings_file}."
        mend = nearest(name, course.assignments) if course.assignments else add
        raise UserError(f"There is no assignment {name!r}. {mend}")
    return with_scheme(course, _Setter(course, name).scheme())


def with_scheme(course: Course, scheme: Scheme) -> Course:
    loaded = {e.id: e for e in with_exercises(course, scheme.parts).exercises}
    exercises = [
        replace(loaded[name], assignment=scheme.id, left_out=tuple(part.left_out))
        for name, part in scheme.parts.items()
        if name in loaded
    ]
    return replace(course, exercises=exercises, scheme=scheme)


def settings_hash(course: Course, name: str) -> str:
    settings = course.assignments[name].model_dump_json() + _in_words(course.due.get(name))
    return hashlib.sha256(settings.encode()).hexdigest()[:16]


def in_cents(amounts: Iterable[float]) -> list[float]:
    """Each is rounded so that the sum stays right."""
    sums = [round(total, 2) for total in accumulate(amounts, initial=0)]
    return [round(after - before, 2) for before, after in pairwise(sums)]


@dataclass(frozen=True)
class _Task:
    exercise: Exercise
    name: str
    checks: list["Check"]
    needs: set[str]

    def is_among(self, names: Collection[str]) -> bool:
        return self.exercise.id in names or self.id in names

    @property
    def id(self) -> str:
        return f"{self.exercise.id}.{self.name}"


class _Setter:
    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name = course, name
        self._asked: Assignment = course.assignments[name]
        loaded = with_exercises(course, self._asked.exercises).exercises
        self._exercises = [e for e in loaded if e.id in self._asked.exercises]
        self._all = [task for exercise in self._exercises for task in _tasks(exercise, course)]
        self._set = [task for task in self._all if task.is_among(self._asked.tasks)]
        self._extra = [task for task in self._set if task.is_among(self._asked.extra_credit)]
        self._required = [task for task in self._set if task not in self._extra]
        self._dropped = [name.replace(".test_", ".", 1) for name in self._asked.drop]

    def scheme(self) -> Scheme:
        self._require_known_names()
        self._require_fairness()
        asked, by_hand = self._asked, sum(each.points for each in self._asked.rubric)
        weighted = sum(map(self._weighted_points, self._required))
        points = asked.points or round(weighted + by_hand, 2)
        scale, worth = (points - by_hand) / weighted, dict[str, float]()
        for tasks in (self._required, self._extra):
            shares = in_cents(scale * self._weighted_points(task) for task in tasks)
            worth |= dict(zip((task.id for task in tasks), shares, strict=True))
        if worthless := [name for name in worth if not worth[name]]:
            self._refuse("points", f"leaves {worthless[0]} less than 0.01. Raise it.")
        return Scheme(
            id=self._name,
            title=asked.title or " and ".join(exercise.title for exercise in self._exercises),
            points=points,
            parts={exercise.id: self._part(exercise, worth) for exercise in self._exercises},
            rubric=asked.rubric,
            scoring=self._course.scoring,
            due=_in_words(self._course.due.get(self._name)),
            url=asked.url,
            excused=asked.excused,
            settings=settings_hash(self._course, self._name),
        )

    def _part(self, exercise: Exercise, worth: dict[str, float]) -> Part:
        own = [task for task in self._all if task.exercise is exercise]
        tasks = [
            SetTask(task.name, worth[task.id], worth[task.id] / self._points(task), is_extra)
            for task in own
            if (is_extra := task in self._extra) or task in self._required
        ]
        needed = {
            task.name: user.name
            for task in own
            for user in self._users(task)[:1]
            if task not in self._set
        }
        dropped = [check.id for task in own for check in task.checks if self._drops(task, check)]
        left_out = [task.name for task in own if task not in self._set and task.name not in needed]
        return Part(exercise.title, tasks, needed, dropped, left_out)

    def _users(self, task: _Task) -> list[_Task]:
        """The set tasks that are built on it, with extra credit last."""
        own = (user for user in self._required + self._extra if user.exercise is task.exercise)
        return [user for user in own if task.name in user.needs]

    def _drops(self, task: _Task, check: "Check") -> bool:
        return f"{task.exercise.id}.{check.id}" in self._dropped

    def _points(self, task: _Task) -> float:
        run = (check for check in task.checks if self._course.gpu or not check.gpu)
        return sum(check.points for check in run if not self._drops(task, check))

    def _weighted_points(self, task: _Task) -> float:
        weights = self._asked.weights
        return self._points(task) * weights.get(task.exercise.id, 1) * weights.get(task.id, 1)

    def _require_known_names(self) -> None:
        whole = [exercise.id for exercise in self._exercises]
        self._require("tasks", self._asked.tasks, "task", whole + [t.id for t in self._all])
        for key, names in [
            ("weights", self._asked.weights),
            ("extra_credit", self._asked.extra_credit),
        ]:
            self._require(key, names, "task", whole + [t.id for t in self._all])
            if unset := [t.id for t in self._all if t.id in names and t not in self._set]:
                self._refuse(key, f"names {unset[0]}, which is not set. Add it to `tasks`.")
        in_play = [task for task in self._all if task in self._set or self._users(task)]
        checks = [f"{task.exercise.id}.{check.id}" for task in in_play for check in task.checks]
        self._require("drop", self._dropped, "check of its tasks", checks)

    def _require_fairness(self) -> None:
        if not self._required:
            self._refuse("extra_credit", "holds every task. Leave at least one out.")
        for task in self._extra:
            if users := [user for user in self._users(task) if user in self._required]:
                self._refuse("extra_credit", f"names {task.id}, which {users[0].id} needs.")
        for task in self._set:
            if not self._points(task):
                self._refuse("tasks", f"has {task.id}, of which no check counts. Take it out.")
            for check in (check for check in task.checks if not self._drops(task, check)):
                if blockers := {f"{task.exercise.id}.{n}" for n in check.needs} & {*self._dropped}:
                    self._refuse(
                        "drop",
                        f"names {min(blockers)}, without which {task.exercise.id}.{check.id} "
                        "does not run. Drop that too.",
                    )

    def _require(self, key: str, names: Iterable[str], kind: str, known: Sequence[str]) -> None:
        for name in names:
            if name not in known:
                self._refuse(key, f"names {name!r}, which is no {kind}. {nearest(name, known)}")

    def _refuse(self, key: str, problem: str) -> NoReturn:
        raise UserError(f"{self._course.settings_file}: `assignments.{self._name}.{key}` {problem}")


def _tasks(exercise: Exercise, course: Course) -> Iterator[_Task]:
    """A task needs those that its checks follow or need, and those that its reference uses."""
    from loaderlab.judge.suite import load_suite  # imports torch

    checks = load_suite(replace(exercise, left_out=()), course.seed).checks
    names = dict.fromkeys(check.task for check in checks)
    owners = {check.id: check.task for check in checks} | {name: name for name in names}
    body = parse_file(exercise.reference).body
    needs = {name: reached_from([name], body) & names.keys() for name in names}
    for check in checks:
        needs[check.task] |= {owners[n] for n in (*check.needs, *check.follows) if n in owners}
        needs[check.task] |= names.keys() & check.rule_follows
    for through in names:
        for own in needs.values():
            own |= needs[through] if through in own else set()
    for name in names:
        yield _Task(exercise, name, [c for c in checks if c.task == name], needs[name] - {name})


def _in_words(due: datetime | None) -> str:
    return f"{due:%Y-%m-%d %H:%M} ({due.tzinfo})" if due else ""

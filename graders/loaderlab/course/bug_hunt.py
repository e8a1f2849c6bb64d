"""A kind of task in which the student writes the test. docs/authoring.md shows how to set one."""

import random
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pytest

from loaderlab.checks.advice import read_toml
from loaderlab.checks.failure import CheckFailure
from loaderlab.course.model import COURSE_FILE, Exercise
from loaderlab.course.stored_answers import StoredAnswer, read_stored_answer, right_answers
from loaderlab.runner.check import BadCheck
from loaderlab.wire.host import run_module
from loaderlab.wire.trial import rejection

_FEWEST_RIGHT_TRIALS, _TRIALS_OF_A_BUG = 12, 2  # so that a guess earns nothing


@dataclass
class _Outcome:
    missed: set[str] = field(default_factory=set)
    failure: CheckFailure | None = None  # of the test as a whole


def bug_hunt(
    file: str, task: str, *, of: str, bugs: Mapping[str, str], points: float
) -> dict[str, Callable[..., None]]:
    """The checks, by name. `file` is the caller's `__file__`, and `of` is like "ex3.WindowDataset".

    `bugs` has each stored mistake's name, and what the student reads of it. Each is worth `points`.
    """
    exercise, _, tested = of.partition(".")
    hunt = _Hunt(Path(file).resolve().parents[2], task, exercise, tested, [*bugs])
    return {f"test_{name}": hunt.check(name, text, points) for name, text in bugs.items()}


class _Hunt:
    def __init__(self, root: Path, task: str, exercise: str, name: str, bugs: list[str]) -> None:
        self._task, self._name, self._seed = task, name, read_toml(root / COURSE_FILE)["seed"]
        self._outcomes: WeakKeyDictionary[Any, _Outcome] = WeakKeyDictionary()
        files = [*(root / "reference" / exercise).glob("*.py")]
        if len(files) != 1:
            raise BadCheck(f"{task} needs the reference of {exercise}. Name that under `uses`")
        tested = Exercise(root, exercise, "", files[0].name, (), {})
        self._right = right_answers(tested)
        self._wrong = {
            bug: read_stored_answer(tested, files[0].parent / "mistakes" / f"{bug}.py")
            for bug in bugs
        }

    def check(self, bug: str, text: str, points: float) -> Callable[..., None]:
        def test(answer: Any) -> None:
            if answer not in self._outcomes:
                self._outcomes[answer] = self._run(answer)
            outcome = self._outcomes[answer]
            answer.next_example()
            if outcome.failure:
                raise outcome.failure
            if bug in outcome.missed:
                told = f"{self._task} accepted a {self._name} in which {text}."
                raise CheckFailure(told, "", "bug-missed")

        test.__name__, test.__doc__ = f"test_{bug}", f"it rejects a {self._name} in which {text}"
        marked: Callable[..., None] = pytest.mark.check(task=self._task, points=points)(test)
        return marked

    def _run(self, answer: Any) -> _Outcome:
        count = max(_FEWEST_RIGHT_TRIALS, len(self._right))
        trials = [("", stored) for stored in islice(cycle(self._right), count)]
        trials += [*self._wrong.items()] * _TRIALS_OF_A_BUG
        # With the text in it, what one submission learns of the order is no use to the next.
        random.Random(f"{self._seed}/{self._task}/{answer.answer_file.text}").shuffle(trials)
        outcome = _Outcome()
        try:
            for bug, stored in (trial for trial in trials if trial[0] not in outcome.missed):
                with redirect_stdout(None):  # some stored answers print
                    raised = self._try(answer, stored)
                if raised and not bug:
                    told = f"{self._task} rejected a right {self._name}, so it earns nothing. It"
                    raise CheckFailure(raised.detail, told, "rejects-a-right-one")
                if bug and not raised:
                    outcome.missed.add(bug)
        except CheckFailure as failure:
            failure.what = self._task if failure.what is None else failure.what
            outcome.failure = failure
        return outcome

    def _try(self, answer: Any, stored: StoredAnswer) -> CheckFailure | None:
        """Both are imported afresh, and the global generators are seeded alike for every trial."""
        module = run_module("implementation", stored.name, stored.source)
        with answer.transport.watch(loading=True):
            answer.load()
        answer.begin_case(0)
        with answer.transport.watch():
            return rejection(answer, self._task, getattr(module, self._name), self._name)

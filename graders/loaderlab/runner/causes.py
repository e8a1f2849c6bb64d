"""Sorts an answer's failures into causes, so that one fault is told and paid for once."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from loaderlab.checks.failure import GRAVITIES, AnswerRaised, CheckFailure, Gravity
from loaderlab.checks.transcript import Transcript
from loaderlab.runner.check import Check

_SYNTAX = {
    "missing-colon": "expected ':'",
    "bad-indentation": "IndentationError|TabError",
    "unpaired-bracket": "never closed|unmatched|does not match|unterminated",
    "not-python": "SyntaxError",
}


@dataclass(eq=False)
class Cause:
    """The first failure that showed a fault, and every check that the fault fails."""

    check: Check
    case: int
    failure: CheckFailure
    transcript: Transcript
    mistake: str | None
    gravity: Gravity
    checks: list[str] = field(default_factory=list)
    explains: set[str] = field(default_factory=set)  # the symptoms of its failures
    beyond_form: set[str] = field(default_factory=set)  # the checks that it fails on more than form

    @property
    def task(self) -> str:
        return self.check.task

    @property
    def gave_a_result(self) -> bool:
        return type(self.failure) is CheckFailure

    def advice_in(self, advice: Mapping[str, str]) -> str:
        """A file that is not Python gets advice on the very slip."""
        if self.mistake == "cannot-import" and isinstance(self.failure, AnswerRaised):
            said = self.failure.summary if self.failure.is_a(SyntaxError) else ""
            for name, pattern in _SYNTAX.items():
                if re.search(pattern, said) and name in advice:
                    return advice[name]
        return advice[self.mistake] if self.mistake else ""

    @property
    def signs(self) -> set[str]:
        """Two failures that have one of these in common have one cause."""
        failure, signs = self.failure, {self.mistake or ""}
        if failure.status != "failed":
            signs.add(failure.status)
        elif isinstance(failure, AnswerRaised) and failure.frames:
            signs.add(failure.summary.partition(":")[0] + failure.frames[-1])
        return signs - {""}

    def leads_to(self, new: "Cause") -> bool:
        """A check that failed on form alone is no reason for a wrong value in a later one."""
        failure = new.failure
        any_check = "form" in failure.symptoms or type(failure) is not CheckFailure
        names = {*self.explains, *(self.checks if any_check else self.beyond_form)}
        return not names.isdisjoint([*failure.follows, *new.check.follows])

    def absorb(self, checks: list[str]) -> None:
        self.checks += [name for name in checks if name not in self.checks]


class Causes:
    def __init__(self) -> None:
        self._causes: list[Cause] = []
        self._failed: dict[str, set[str]] = defaultdict(set)  # checks, by task
        self._unwritten: dict[str, str] = {}  # the task whose check first met each such place

    def add(self, new: Cause) -> bool:
        """Returns whether no earlier cause explains it."""
        new.checks, new.explains = [new.check.id], set(new.failure.symptoms)
        new.beyond_form = set() if "form" in new.explains else {new.check.id}
        follows = {*new.failure.follows, *new.check.follows}
        # A public check has few inputs, so it is never the last word on a hidden one's failure.
        earlier = [c for c in self._causes if c.check.hidden or not new.check.hidden]
        peers = [c for c in earlier if (c.task, c.check.hidden) == (new.task, new.check.hidden)]
        leading = [c for c in peers if c.leads_to(new)]
        # A check that it follows may itself have been put down to an earlier task.
        handed_on = follows & self._failed[new.task]
        others = (c for c in earlier if c.task != new.task)
        if not self._is_own_blank(new):
            leading += [c for c in others if c.task in follows or handed_on.intersection(c.checks)]
        self._failed[new.task].add(new.check.id)
        alike = [c for c in peers if c.signs & new.signs]
        if new.gravity == "fatal" or not (leading or alike):
            self._causes.append(new)
            return True
        if not leading:
            alike[0].gravity = graver(alike[0].gravity, new.gravity)
            alike[0].explains |= new.explains
        (leading or alike)[0].absorb(new.checks)
        (leading or alike)[0].beyond_form |= new.beyond_form
        return False

    def _is_own_blank(self, new: Cause) -> bool:
        """No fault in another task explains why this one's code is not written."""
        is_blank = new.failure.status == "not_started"
        return is_blank and self._unwritten.setdefault(new.failure.detail, new.task) == new.task

    def block(self, check: Check, needed: str) -> None:
        next(c for c in self._causes if needed in c.checks).absorb([check.id])

    def settled(self) -> list[Cause]:
        """The causes that stand once every check has run, task by task."""
        tasks = dict.fromkeys(cause.task for cause in self._causes)
        by_task = ([c for c in self._causes if c.task == task] for task in tasks)
        return [cause for causes in by_task for cause in _settle(causes)]


def graver(*gravities: Gravity) -> Gravity:
    return max(gravities, key=GRAVITIES.index)


def _settle(causes: list[Cause]) -> list[Cause]:
    roots = [cause for cause in causes if cause.check.hidden] or causes
    if fatal := [cause for cause in causes if cause.gravity == "fatal"]:
        # A task that does none of its job has one finding: whichever says the most.
        telling = [c for c in fatal if c.mistake] + [c for c in roots if c.gravity == "core"]
        roots = (telling or fatal)[:1]
        roots[0].gravity = "fatal"
    for cause in causes:
        if cause not in roots:
            alike = (root for root in roots if root.signs & cause.signs)
            next(alike, roots[0]).absorb(cause.checks)
    return roots

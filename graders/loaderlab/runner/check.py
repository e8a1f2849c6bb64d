"""A check: a pytest test function with a `check` marker, and the cases that it runs on."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from loaderlab.checks.failure import GRAVITIES, Gravity
from loaderlab.contracts import Contract
from loaderlab.contracts.slips import BadCheck as BadCheck
from loaderlab.contracts.slips import require_known
from loaderlab.runner.cases import Case, draw_cases, draw_values

PUBLIC_SEED = "public"  # not the course's, so that students and the grader run the same cases
_OPTIONAL = {"needs", "gpu", "gravity", "follows"}


@dataclass(frozen=True)
class Check:
    id: str
    task: str
    rule: str
    points: float
    needs: tuple[str, ...]
    hidden: bool
    body: Callable[..., None]
    cases: list[Case]
    gpu: bool = False
    gravity: Gravity | None = None
    follows: tuple[str, ...] = ()
    shared: bool = False  # one of the kit's own rules
    screen: Callable[..., Collection[str]] | None = None  # the checks that a case is seen to pass
    rule_follows: Collection[str] = ()  # what a contract's rule follows


def tests_in(names: Mapping[str, Any]) -> list[Any]:
    """A module's test functions, with those that its contracts derive, in order."""
    tests = []
    for name, value in names.items():
        if isinstance(value, Contract):
            tests += value.tests()
        elif name.startswith("test_") and callable(value):
            tests.append(value)
    return tests


def require_sound_names(names: Mapping[str, Any], advice: Collection[str]) -> None:
    """Each diagnosis in a module's contracts has advice, and each `follows` names something."""
    tests = tests_in(names)
    known = [test.__name__.removeprefix("test_") for test in tests]
    known += dict.fromkeys(marker_options(test).get("task", "") for test in tests)
    for test in tests:
        follows = _names(marker_options(test).get("follows", ()))
        require_known(follows, known, f"the `follows` of {test.__name__}")
    for contract in (value for value in names.values() if isinstance(value, Contract)):
        contract.require_known_names(known, advice)


def marker_options(test: Any) -> dict[str, Any]:
    marks = (mark for mark in getattr(test, "pytestmark", []) if mark.name == "check")
    return next((dict(mark.kwargs) for mark in marks), {})


def make_check(test: Any, seed: str, hidden: bool) -> Check:
    options, name = marker_options(test), test.__name__
    marks = {mark.name for mark in getattr(test, "pytestmark", [])}
    if set(options) - _OPTIONAL != {"task", "points"} or len(marks) > 1:
        optional = ", ".join(sorted(_OPTIONAL))
        raise BadCheck(
            f"{name} needs one marker, check(task=..., points=...). It may add {optional}"
        )
    if not isinstance(options["points"], int | float) or options["points"] < 0:
        raise BadCheck(f"{name} needs a number of points, 0 or more")
    if options.get("gravity") not in (None, *GRAVITIES):
        raise BadCheck(f"{name} has an unknown gravity. Choose from {', '.join(GRAVITIES)}")
    if not test.__doc__:
        raise BadCheck(f"{name} needs a docstring that states its rule")
    if list(inspect.signature(test).parameters) != ["answer"]:
        raise BadCheck(f"{name} may take only `answer` and the arguments that @given fills")
    if hasattr(test, "derived"):
        body, cases = test.derived.body, test.derived.cases(draw_values, seed)
    elif hasattr(test, "hypothesis"):
        body, cases = test.hypothesis.inner_test, draw_cases(test, f"{seed}/{name}")
    else:
        body, cases = test, [{}]
    return Check(
        id=name.removeprefix("test_"),
        task=options["task"],
        rule=" ".join(inspect.cleandoc(test.__doc__).split("\n\n")[0].split()),
        points=options["points"],
        needs=_names(options.get("needs", ())),
        hidden=hidden,
        body=body,
        cases=cases,
        gpu=bool(options.get("gpu")),
        gravity=options.get("gravity"),
        follows=_names(options.get("follows", ())),
        shared=hasattr(test, "derived") and test.derived.shared,
        screen=test.derived.screen if hasattr(test, "derived") else None,
        rule_follows=test.derived.follows if hasattr(test, "derived") else (),
    )


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)

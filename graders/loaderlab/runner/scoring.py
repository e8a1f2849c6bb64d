"""What each cause costs. docs/grading.md has the rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Protocol, TypeVar

from loaderlab.checks.failure import GRAVITIES, Gravity
from loaderlab.runner.verdict import Verdict

NO_JOB_DONE = 0.15  # the most that a task can earn if it does none of its job


@dataclass(frozen=True)
class Scoring:
    """The `[scoring]` table of course.toml."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}

    by: Literal["cause", "checks"] = "cause"
    core: float = 0.6
    edge: float = 0.2
    slip: float = 0.1

    def __post_init__(self) -> None:
        if not 0 < self.slip <= self.edge <= self.core <= 1:
            raise ValueError("the shares must keep to 0 < slip <= edge <= core <= 1")


BY_CHECKS = Scoring(by="checks")


class _Priced(Protocol):
    gravity: Gravity
    checks: list[str]

    @property
    def task(self) -> str: ...

    @property
    def gave_a_result(self) -> bool: ...


Priced = TypeVar("Priced", bound=_Priced)


def task_points(verdicts: Sequence[Verdict]) -> dict[str, float]:
    points = dict.fromkeys((verdict.task for verdict in verdicts), 0.0)
    for verdict in verdicts:
        points[verdict.task] += verdict.max_score
    return points


def costs(
    causes: Sequence[Priced],
    verdicts: Sequence[Verdict],
    scoring: Scoring,
    points: Mapping[str, float],
) -> dict[Priced, float]:
    """Each cause takes its share of what is left of its task's `points`, the gravest first."""
    left, unpaid, lost = dict(points), {v.id: v.max_score - v.score for v in verdicts}, {}
    for cause in sorted(causes, key=lambda cause: -GRAVITIES.index(cause.gravity)):
        if scoring.by == "checks":
            lost[cause] = sum(unpaid.pop(name, 0) for name in cause.checks)
            continue
        own = [verdict for verdict in verdicts if verdict.task == cause.task]
        passed = sum(v.score for v in own) / sum(v.max_score for v in own)
        if cause.gravity == "fatal" or not (passed or cause.gave_a_result):
            share = 1 - min(NO_JOB_DONE, passed, 1 - scoring.core)
        else:
            share = getattr(scoring, cause.gravity)
        lost[cause] = min(left[cause.task], max(0.01, round(share * left[cause.task], 2)))
        left[cause.task] = round(left[cause.task] - lost[cause], 6)
    return lost


def rescored(verdicts: Sequence[Verdict], lost: Mapping[Priced, float]) -> list[Verdict]:
    """The checks' scores add up to their task's. Those that failed pay first, in order."""
    owed = dict.fromkeys(task_points(verdicts), 0.0)
    for cause, points in lost.items():
        owed[cause.task] += points
    scores = {}
    for verdict in sorted(
        verdicts, key=lambda verdict: (not verdict.lost_points, not verdict.hidden)
    ):
        paid = min(verdict.max_score, owed[verdict.task])
        owed[verdict.task] -= paid
        scores[verdict.id] = round(verdict.max_score - paid, 6)
    return [replace(verdict, score=scores[verdict.id]) for verdict in verdicts]

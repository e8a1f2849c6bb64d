"""An assignment: as course.toml asks for it, and as it is worked out from the checks."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from loaderlab.runner.scoring import BY_CHECKS, Scoring

OVERRIDE = "override"  # in marks.csv, it stands where a rubric's line does
Points = Annotated[float, Field(gt=0, le=100_000)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")]


@dataclass(frozen=True)
class Criterion:
    """A line of a rubric, which a person marks."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    id: Name
    points: Points
    text: str = ""


def _undotted(weights: Any) -> Any:
    """Without quotes, TOML reads the key ex4.fit_stats as a table within a table."""
    if not isinstance(weights, dict):
        return weights
    flat: dict[str, Any] = {}
    for name, value in weights.items():
        inner = {f"{name}.{k}": v for k, v in value.items()} if isinstance(value, dict) else None
        flat |= inner or {name: value}
    return flat


class Assignment(BaseModel):
    """One `[assignments.NAME]` table. docs/assignments.md describes each key."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    tasks: Annotated[list[str], Field(min_length=1)]
    title: str = ""
    points: Points | None = None
    weights: Annotated[dict[str, Points], BeforeValidator(_undotted)] = {}
    extra_credit: list[str] = []
    drop: list[str] = []
    due: Any = None
    url: Annotated[str, Field(pattern=r"^(https?://\S+)?$")] = ""
    rubric: list[Criterion] = []
    excused: bool = False

    @property
    def exercises(self) -> list[str]:
        return list(dict.fromkeys(name.partition(".")[0] for name in self.tasks))


@dataclass(frozen=True)
class SetTask:
    name: str
    points: float  # of the assignment's
    scale: float  # from its checks' own points to those
    is_extra: bool = False


@dataclass(frozen=True)
class Part:
    """What an assignment takes from one exercise."""

    title: str
    tasks: list[SetTask]
    needed: dict[str, str] = field(default_factory=dict)  # unset tasks, and the task built on each
    dropped: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # tasks that are neither set nor needed

    @property
    def points(self) -> float:
        return round(sum(task.points for task in self.tasks if not task.is_extra), 2)


@dataclass(frozen=True)
class Scheme:
    """How an assignment is scored. Results store it, so they can be read without the course."""

    id: str
    title: str
    points: float
    parts: dict[str, Part]  # by exercise
    rubric: list[Criterion] = field(default_factory=list)
    scoring: Scoring = BY_CHECKS
    due: str = ""  # as students read it
    url: str = ""
    settings: str = ""  # a hash of the table that it was worked out from
    excused: bool = False  # for everyone

    @property
    def automatic_points(self) -> float:
        return round(sum(part.points for part in self.parts.values()), 2)

    @property
    def extra_points(self) -> float:
        tasks = (task for part in self.parts.values() for task in part.tasks)
        return round(sum(task.points for task in tasks if task.is_extra), 2)


def slot_of(assignment: str, exercise: str) -> str:
    """The name under which the work is stored, so that assignments can share an exercise."""
    return f"{assignment}/{exercise}" if assignment else exercise


def column_of(slot: str) -> str:
    """The assignment, or else the exercise, that has the grade."""
    return slot.partition("/")[0]

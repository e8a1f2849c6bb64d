"""Where a course keeps its parts. An exercise is three folders of one name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from loaderlab.checks.failure import Gravity
from loaderlab.course.assignment import Assignment, Scheme, slot_of
from loaderlab.errors import UserError
from loaderlab.runner.scoring import BY_CHECKS, Scoring
from loaderlab.sandbox.policy import Limits

SAMPLE_SEED = "public-sample"
COURSE_FILE = Path("graders", "course.toml")
AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Exercise:
    root: Path
    id: str
    title: str
    file: str
    preload: tuple[str, ...]
    advice: dict[str, str]
    gravities: dict[str, Gravity] = field(default_factory=dict)  # by diagnosis
    scoring: Scoring = BY_CHECKS  # the course's
    assignment: str = ""  # the one that it is set in, if any
    left_out: tuple[str, ...] = ()  # the tasks that this assignment does without
    uses: tuple[str, ...] = ()  # the exercises whose stored answers its checks run
    optional: bool = False  # it counts only for a class that was set it

    @property
    def slot(self) -> str:
        return slot_of(self.assignment, self.id)

    @property
    def column(self) -> str:
        """The name of the grade that it counts towards."""
        return self.assignment or self.id

    @property
    def stub(self) -> Path:
        return self.root / "assignments" / self.id / self.file

    @property
    def public_checks(self) -> Path:
        return self.stub.with_name("test_public.py")

    @property
    def hidden_checks(self) -> Path:
        return self.root / "graders" / self.id / "test_hidden.py"

    @property
    def reference(self) -> Path:
        return self.root / "reference" / self.id / self.file

    def used_answers(self) -> list[Path]:
        return [
            p for name in self.uses for p in sorted(self.root.glob(f"reference/{name}/**/*.py"))
        ]

    def probes(self) -> str:
        path = self.hidden_checks.with_name("probes.py")
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""


@dataclass(frozen=True)
class LatePolicy:
    """The `[late]` table of course.toml."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}

    grace_minutes: Annotated[float, Field(ge=0, le=10**6)] = 0
    percent_per_day: Annotated[float, Field(ge=0, le=100)] = 0
    max_percent: Annotated[float, Field(ge=0, le=100)] = 100
    slip_days: Annotated[int, Field(ge=0, le=1000)] = 0


@dataclass(frozen=True)
class SyncPolicy:
    """The `[sync]` table of course.toml."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    before_due: Literal["public", "nothing", "everything"] = "public"


@dataclass(frozen=True)
class Course:
    root: Path
    seed: str
    limits: Limits
    exercises: list[Exercise]  # those asked for
    all_ids: list[str]
    due: dict[str, datetime]  # by exercise or assignment
    late: LatePolicy
    gpu: bool  # whether the GPU tier is on
    scoring: Scoring = BY_CHECKS
    timezone: tzinfo | None = None
    assignments: dict[str, Assignment] = field(default_factory=dict)
    scheme: Scheme | None = None  # of the assignment that was asked for
    sync: SyncPolicy = field(default_factory=SyncPolicy)

    @property
    def settings_file(self) -> Path:
        return self.root / COURSE_FILE

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(exercise.column for exercise in self.exercises))

    def zone_of(self, exercise: str) -> tzinfo | None:
        """For a time that names none."""
        return self.timezone or (self.due[exercise].tzinfo if exercise in self.due else None)

    def only(self, ids: Sequence[str]) -> "Course":
        """The course with just these exercises. No ids means all."""
        wanted = require_known(ids, [exercise.id for exercise in self.exercises])
        return replace(self, exercises=[e for e in self.exercises if e.id in wanted])

    def without_optional(
        self, keep: Callable[[Exercise], bool] = lambda exercise: False
    ) -> "Course":
        """Unless the exercises were chosen by name."""
        if self.columns != self.all_ids or all(e.optional for e in self.exercises):
            return self
        return replace(self, exercises=[e for e in self.exercises if not e.optional or keep(e)])

    def require_gpu_if_on(self) -> None:
        if self.gpu:
            from loaderlab.runner.gpu import missing_gpu  # imports torch

            if reason := missing_gpu():
                raise UserError(reason)

    def answer_files(self) -> set[str]:
        return {path.name for path in self.root.glob("reference/*/*.py")}

    @property
    def preload(self) -> list[str]:
        return sorted({module for exercise in self.exercises for module in exercise.preload})


def require_known(ids: Sequence[str], known: list[str]) -> list[str]:
    """The exercises that `ids` picks, in the course's order."""
    ids = [ids] if isinstance(ids, str) else ids  # or "ex10" would also pick "ex1"
    if unknown := [name for name in ids if name not in known]:
        raise UserError(f"There is no exercise {unknown[0]!r}. Choose from {', '.join(known)}.")
    return [name for name in known if name in ids or not ids]

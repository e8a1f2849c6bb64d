"""One fault of an answer, as it is stored and shown. docs/grading.md describes each key."""

from dataclasses import dataclass, field
from typing import Literal

from loaderlab.checks.failure import Gravity


@dataclass(frozen=True)
class Fault:
    """What a finding does to one task, from which an assignment can price it anew."""

    task: str
    gravity: Gravity
    checks: list[str]
    gave_a_result: bool  # a wrong one, as against an exception or a hang


@dataclass(frozen=True)
class Finding:
    task: str
    gravity: Literal["core", "edge", "slip"]
    mistake: str | None
    lost: float
    checks: list[str]
    lines: list[int]
    message: str  # the example, what came back, the student's lines, then the advice
    rule: str = ""
    max_score: float = 0  # of the tasks that it takes points from
    advice: str = ""
    example: str = ""
    replay: str = ""  # a command, where the example alone does not show the fault
    started: bool = True
    faults: list[Fault] = field(default_factory=list)
    is_sum: bool = False  # of failed checks, in an exercise without gravities
    # The rest come from an instructor's ruling on its cause.
    name: str = ""
    comment: str = ""
    usual_cost: float | None = None

    @property
    def evidence(self) -> str:
        return self.message.removesuffix(self.advice).rstrip()

    @property
    def title(self) -> str:
        return f"{self.task}: {self.name or self.rule}"

    @property
    def cost(self) -> str:
        kind = "to do, " if not self.started else "" if self.is_sum else f"{self.gravity}, "
        return f"{kind}{-self.lost or 0:g} of {self.max_score:g}"

    @property
    def ruling(self) -> list[str]:
        """In sentences."""
        said = [f"From your instructor: {self.comment}"] * bool(self.comment)
        if self.usual_cost not in (None, self.lost):
            said.append(
                f"Your instructor changed its cost from {self.usual_cost:g} to {self.lost:g}."
            )
        return said

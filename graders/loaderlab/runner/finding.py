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

    @property
    def evidence(self) -> str:
        return self.message.removesuffix(self.advice).rstrip()

    @property
    def title(self) -> str:
        return f"{self.task}: {self.rule}"

    @property
    def cost(self) -> str:
        return f"{self.gravity if self.started else 'to do'}, -{self.lost:g} of {self.max_score:g}"

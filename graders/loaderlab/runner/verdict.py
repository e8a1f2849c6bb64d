"""The outcome of one check, as it is stored and shown."""

from dataclasses import dataclass

from loaderlab.checks.failure import Gravity, Status


@dataclass(frozen=True)
class Verdict:
    id: str
    task: str
    rule: str
    hidden: bool
    status: Status
    score: float
    max_score: float
    mistake: str | None = None
    message: str = ""  # the calls, what came back, what was expected, then the advice
    advice: str = ""
    gravity: Gravity | None = None  # of its gravest failure

    @property
    def lost_points(self) -> bool:
        return self.status not in ("passed", "skipped")

    @property
    def evidence(self) -> str:
        return self.message.removesuffix(self.advice).rstrip()

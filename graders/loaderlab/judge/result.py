"""What grading one answer to one exercise produces. docs/grading.md describes each key."""

from dataclasses import dataclass, field
from typing import Literal

from loaderlab.runner.finding import Finding
from loaderlab.runner.scoring import task_points
from loaderlab.runner.verdict import Verdict


@dataclass(frozen=True)
class ExerciseResult:
    status: Literal["graded", "missing", "grader_error"]
    score: float | None  # None for a fault of ours, which must never read as a zero
    max_score: float
    checks: list[Verdict] = field(default_factory=list)
    title: str = ""
    file: str | None = None
    notes: list[str] = field(default_factory=list)
    output: str = ""
    error: str = ""  # for the instructor only: a traceback may quote a hidden check
    protection: list[str] = field(default_factory=list)
    cases_hash: str = ""
    key: str = ""
    source: str = ""
    submitted: str | None = None  # ISO 8601, with an offset
    marked_late: bool = False
    findings: list[Finding] = field(default_factory=list)  # the costliest first
    flags: list[str] = field(default_factory=list)  # for a person to read; they change no score
    import_notes: list[str] = field(default_factory=list)  # those of `notes` that grading wrote
    dated: str | None = None  # an earlier attempt's time, where that one decides lateness
    extended_until: str | None = None
    minutes_late: float | None = None  # by the LMS's own deadline
    due: str | None = None  # the student's own in the LMS, which outranks the course's
    extra_credit: list[str] = field(default_factory=list)  # tasks, in a part of an assignment

    @property
    def by_task(self) -> dict[str, tuple[float, float]]:
        """Each task's score and maximum."""
        return {
            task: (round(sum(c.score for c in self.checks if c.task == task), 6), round(most, 6))
            for task, most in task_points(self.checks).items()
        }

    def findings_in(self, task: str) -> list[Finding]:
        """With those of an earlier task whose fault it shares."""
        own = {check.id for check in self.checks if check.task == task}
        return [finding for finding in self.findings if own.intersection(finding.checks)]

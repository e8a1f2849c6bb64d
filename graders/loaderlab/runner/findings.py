"""Writes a finding for each cause, the costliest first."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

from loaderlab.runner.causes import Cause, graver
from loaderlab.runner.evidence import Evidence
from loaderlab.runner.finding import Fault, Finding
from loaderlab.runner.scoring import NO_JOB_DONE


@dataclass(frozen=True)
class Writer:
    exercise: str
    file: str
    advice: Mapping[str, str]
    points: Mapping[str, float]  # by task
    by_cause: bool

    def findings(
        self, lost: Mapping[Cause, float], seen: Mapping[Cause, Evidence]
    ) -> list[Finding]:
        groups: list[list[Cause]] = []
        for cause in sorted(lost, key=lambda cause: list(self.points).index(cause.task)):
            same = (group for group in groups if _one_fault(group, cause, seen))
            if group := next(same, None):
                group.append(cause)
            else:
                groups.append([cause])
        found = [
            self._write(group, sum(map(lost.__getitem__, group)), seen[group[0]])
            for group in groups
        ]
        return sorted(found, key=lambda finding: (not finding.started, -finding.lost))

    def _write(self, causes: list[Cause], lost: float, evidence: Evidence) -> Finding:
        first, parts = causes[0], [evidence.text]
        rule, started = first.check.rule, first.failure.status != "not_started"
        replay = "" if evidence.shows_fault else self._replay(first)
        if replay:
            who = "Your instructor" if first.check.hidden else "You"
            parts.append(f"{who} can replay this with: {replay}")
        if first.failure.kind == "cannot-import":
            rule = "the file can be imported"
        elif others := [cause.task for cause in causes[1:]]:
            parts.append(f"The same code also breaks {' and '.join(others)}.")
        if not started:
            rule = "not written yet"
        elif first.gravity == "fatal" and self.by_cause and rule == first.check.rule:
            parts.append(f"A task that does none of its job earns at most {NO_JOB_DONE:.0%}.")
        gravity = graver(*(cause.gravity for cause in causes))
        advice = first.advice_in(self.advice)
        return Finding(
            task=first.task,
            gravity="core" if gravity == "fatal" else gravity,
            mistake=first.mistake,
            lost=round(lost, 6),
            checks=list(dict.fromkeys(name for cause in causes for name in cause.checks)),
            lines=list(evidence.lines),
            message="\n".join([*parts, advice]).rstrip(),
            rule=rule,
            max_score=sum(self.points[cause.task] for cause in causes),
            advice=advice,
            example=evidence.example,
            replay=replay,
            started=started,
            faults=[Fault(c.task, c.gravity, c.checks, c.gave_a_result) for c in causes],
        )

    def _replay(self, cause: Cause) -> str:
        select = f"-k test_{cause.check.id}"
        if cause.check.hidden:
            return f"pytest graders/{self.exercise} {select} --answer {PurePath(self.file).name}"
        return f"pytest assignments/{self.exercise} {select}"


def _one_fault(group: list[Cause], cause: Cause, seen: Mapping[Cause, Evidence]) -> bool:
    """Tasks that fail alike, in code that they share, have one fault between them."""
    first = group[0]
    if cause.task in (other.task for other in group):
        return False
    if first.failure.kind == cause.failure.kind == "cannot-import":
        return True
    if first.gravity != cause.gravity and "fatal" not in (first.gravity, cause.gravity):
        return False
    symptoms = first.failure.symptoms & cause.failure.symptoms - {"values", "samples"}
    alike = first.signs & cause.signs or symptoms
    return bool(alike and seen[first].lines_run & seen[cause].lines_run)

"""Turns a stored result into an assignment's points. docs/assignments.md has the rule.

Nothing runs again: the findings are priced anew, from the checks that count.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from loaderlab.checks.failure import GRAVITIES, Gravity
from loaderlab.course.assignment import Part
from loaderlab.homework.setting import in_cents
from loaderlab.judge.result import ExerciseResult
from loaderlab.runner.finding import Fault, Finding
from loaderlab.runner.scoring import Scoring, costs, rescored, task_points
from loaderlab.runner.verdict import Verdict


@dataclass(eq=False)
class _Charge:
    finding: Finding
    task: str
    gravity: Gravity
    checks: list[str]
    gave_a_result: bool


_recent: deque[tuple[ExerciseResult, Part, Scoring, ExerciseResult]] = deque(maxlen=32)


def counted(result: ExerciseResult, part: Part, scoring: Scoring) -> ExerciseResult:
    """It has only the set tasks' checks. Extra credit adds to its score and not to its maximum."""
    for seen, *terms, found in [*_recent]:  # a student's grade, page and row each ask several times
        if seen is result and terms == [part, scoring]:
            return found
    _recent.append((result, part, scoring, found := _counted(result, part, scoring)))
    return found


def _counted(result: ExerciseResult, part: Part, scoring: Scoring) -> ExerciseResult:
    extra = [task.name for task in part.tasks if task.is_extra]
    result = replace(result, extra_credit=extra)
    if result.status != "graded":
        return replace(result, max_score=part.points)
    standing = {check.id: check for check in result.checks if check.id not in part.dropped}
    checks = list(_scaled(standing, part))
    points = {task: round(most, 2) for task, most in task_points(checks).items() if most}
    charges = [
        charge
        for finding in result.findings
        for charge in _charges(finding, standing, part, scoring)
        if charge.task in points
    ]
    lost = costs(charges, checks, scoring, points)
    if scoring.by == "cause" and result.findings:  # an exercise without gravities makes none
        checks = rescored(checks, lost)
    findings = [
        _repriced(finding, own, standing, points, part)
        for finding in result.findings
        if (own := {charge: lost[charge] for charge in charges if charge.finding is finding})
    ]
    return replace(
        result,
        score=round(sum(check.score for check in checks), 2),
        max_score=round(sum(most for task, most in points.items() if task not in extra), 2),
        checks=checks,
        findings=sorted(findings, key=lambda finding: (not finding.started, -finding.lost)),
    )


def _scaled(standing: Mapping[str, Verdict], part: Part) -> Iterator[Verdict]:
    for task in part.tasks:
        own = [check for check in standing.values() if check.task == task.name]
        for check, most in zip(own, in_cents(c.max_score * task.scale for c in own), strict=True):
            yield replace(check, score=0 if check.lost_points else most, max_score=most)


def _charges(
    finding: Finding, standing: Mapping[str, Verdict], part: Part, scoring: Scoring
) -> list[_Charge]:
    """A fault in a needed task is paid by the task that is built on it, and only once."""
    by_task: dict[str, _Charge] = {}
    for fault in finding.faults:
        failed = [standing[name] for name in fault.checks if name in standing]
        if fault.task in part.needed and _is_dispensable(fault.task, failed, scoring):
            failed = [check for check in failed if check.task not in part.needed]
        if not failed:
            continue
        gravity = fault.gravity
        if len(failed) < len(fault.checks):  # what is left of it may be milder, but not graver
            gravest = max((check.gravity or "slip" for check in failed), key=GRAVITIES.index)
            gravity = min(gravity, gravest, key=GRAVITIES.index)
        task, checks = part.needed.get(fault.task, fault.task), [check.id for check in failed]
        charge = by_task.setdefault(task, _Charge(finding, task, gravity, [], fault.gave_a_result))
        charge.gravity = max(charge.gravity, gravity, key=GRAVITIES.index)
        charge.checks += checks
    return list(by_task.values())


def _is_dispensable(task: str, failed: list[Verdict], scoring: Scoring) -> bool:
    """A student who did without it has no fault in it. A sum of checks counts only the set ones."""
    is_unwritten = all(check.status == "not_started" for check in failed if check.task == task)
    return is_unwritten or scoring.by == "checks"


def _repriced(
    finding: Finding,
    lost: Mapping[_Charge, float],
    standing: Mapping[str, Verdict],
    points: Mapping[str, float],
    part: Part,
) -> Finding:
    checks = list(dict.fromkeys(name for charge in lost for name in charge.checks))
    if finding.checks[0] not in checks:  # its example is of a check that does not count
        first = standing[checks[0]]
        finding = Finding(first.task, finding.gravity, first.mistake, 0, checks, [], first.message)
        started = first.status != "not_started"
        finding = replace(finding, rule=first.rule, advice=first.advice, started=started)
    if user := part.needed.get(finding.task):
        why = f"{user} is built on {finding.task}, so this costs points of {user}."
        finding = replace(finding, message=f"{finding.evidence}\n{why}\n{finding.advice}".rstrip())
    gravity = max((charge.gravity for charge in lost), key=GRAVITIES.index)
    return replace(
        finding,
        gravity="core" if gravity == "fatal" else gravity,
        lost=round(sum(lost.values()), 2),
        checks=checks,
        max_score=round(sum(points[charge.task] for charge in lost), 2),
        faults=[Fault(c.task, c.gravity, c.checks, c.gave_a_result) for c in lost],
    )

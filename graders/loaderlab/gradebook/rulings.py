"""Groups findings by their cause, and applies what an instructor ruled on a cause."""

import re
from collections.abc import Mapping
from dataclasses import replace

from loaderlab.gradebook.marks import Ruling
from loaderlab.judge.result import ExerciseResult
from loaderlab.runner.finding import Finding
from loaderlab.runner.verdict import Verdict

_EACH_ITS_OWN = (None, "bug-missed")
_RAISED = re.compile(r"(?<!# )\braised ([A-Za-z_][\w.]{0,60})")


def findings_of(result: ExerciseResult) -> list[Finding]:
    """An exercise without gravities has only failed checks. One that follows another joins it."""
    if result.findings:
        return result.findings
    groups: list[list[Verdict]] = []
    for check in (check for check in result.checks if check.lost_points):
        if group := next((group for group in groups if _follows(check, group[0])), None):
            group.append(check)
        else:
            groups.append([check])
    found = [_as_finding(group, result) for group in groups]
    return sorted(found, key=lambda finding: (not finding.started, -finding.lost))


def _follows(check: Verdict, first: Verdict) -> bool:
    if check.mistake == first.mistake == "cannot-import":
        return True
    is_alike = check.message == first.message or (
        check.mistake == first.mistake not in _EACH_ITS_OWN
    )
    return check.task == first.task and bool(is_alike or check.status == "blocked")


def _as_finding(checks: list[Verdict], result: ExerciseResult) -> Finding:
    first, lost = checks[0], round(sum(check.max_score - check.score for check in checks), 6)
    found = Finding(
        first.task, "core", first.mistake, lost, [c.id for c in checks], [], first.message
    )
    most = sum(result.by_task[task][1] for task in {check.task for check in checks})
    started = first.status != "not_started"
    rule = first.rule if started else "not written yet"
    return replace(
        found, rule=rule, max_score=most, advice=first.advice, started=started, is_sum=True
    )


def cause_of(finding: Finding) -> str:
    """Its diagnosis. Without one, its signature: the first check that failed, and how."""
    if not finding.started:
        return f"{finding.task}: not written"
    if finding.mistake not in _EACH_ITS_OWN:
        return f"{finding.task}: {finding.mistake}"
    raised = _RAISED.search(finding.evidence)
    return f"{finding.task}: {finding.checks[0]} {f'raised {raised[1]}' if raised else 'failed'}"


def ruled(result: ExerciseResult, rulings: Mapping[str, Ruling]) -> ExerciseResult:
    """Other findings keep their costs. A task stays between nothing and its points."""
    if not rulings or result.score is None:
        return result
    checks, findings = list(result.checks), []
    for finding in findings_of(result):
        if ruling := rulings.get(cause_of(finding)):
            finding = replace(finding, name=ruling.name, comment=ruling.comment)
            if ruling.cost is not None:
                cost = ruling.cost * (
                    points_at_stake(finding, result) / ruling.of if ruling.of else 1
                )
                lost = finding.lost - _give_back(finding.lost - round(cost, 2), finding, checks)
                finding = replace(finding, lost=round(lost, 6), usual_cost=finding.lost)
        findings.append(finding)
    findings.sort(key=lambda finding: (not finding.started, -finding.lost))
    score = round(sum(check.score for check in checks), 6)
    return replace(result, score=score, checks=checks, findings=findings)


def points_at_stake(finding: Finding, result: ExerciseResult) -> float:
    return result.by_task[_paying(finding, result.checks)[0]][1]


def _paying(finding: Finding, checks: list[Verdict]) -> list[str]:
    own = [check.task for check in checks if check.id in finding.checks]
    return [fault.task for fault in finding.faults] or own


def _give_back(points: float, finding: Finding, checks: list[Verdict]) -> float:
    """Changes `checks`, and returns how much they could take. Negative points are taken away."""
    left, tasks = points, _paying(finding, checks)
    for number in sorted(range(len(checks)), key=lambda n: checks[n].id not in finding.checks):
        if (check := checks[number]).task in tasks:
            score = round(min(check.max_score, max(0, check.score + left)), 6)
            left -= score - check.score
            checks[number] = replace(check, score=score)
    return points - left

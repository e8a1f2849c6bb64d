"""What the trials of a sound exercise must show."""

import textwrap
from collections.abc import Iterator

from loaderlab.course.model import Exercise
from loaderlab.course.stored_answers import StoredAnswer
from loaderlab.course.stubs import make_stub
from loaderlab.judge.result import ExerciseResult
from loaderlab.runner.evidence import is_code
from loaderlab.runner.finding import Finding
from loaderlab.runner.verdict import Verdict
from loaderlab.sandbox.launch import Sandbox
from loaderlab.verify.trials import Trial, Trials, run_trials


def try_stored_answers(
    exercise: Exercise, seeds: list[str], sandbox: Sandbox, parallel: int, gpu: bool
) -> tuple[str, list[str]]:
    """What was tried, and what does not hold."""
    trials = run_trials(exercise, seeds, sandbox, parallel, gpu)
    counts = (
        f"{len(trials.suite.checks)} checks, {trials.suite.max_score:g} points, "
        f"{len(trials.wrong)} mistakes, {len(trials.right) - 1} alternatives, "
        f"{len(seeds)} seed{'s' * (len(seeds) > 1)}"
    )
    if found := [f for t in trials.wrong for f in t.by_seed[seeds[0]].findings]:
        counts += f"; {sum(not f.replay for f in found)} of {len(found)} examples run as printed"
    if skipped := sum(check.gpu and not gpu for check in trials.suite.checks):
        counts += f"; {skipped} GPU checks skipped"
    return counts, _find_problems(trials)


def _find_problems(trials: Trials) -> list[str]:
    problems = list(_stub_drift(trials.suite.exercise))
    for trial in trials.all():
        results = [*trial.by_seed.values(), *filter(None, [trial.local])]
        if error := next((result.error for result in results if result.error), None):
            problems.append(f"{trial.sample.name} broke the grader:\n{error}")
            continue
        first = results[0]
        if trial is trials.stub:
            found = [*_stub_problems(first)]
        elif _is_wrong(trial.sample, trials.suite.has_gravities) and (
            trials.suite.gpu or not trial.sample.gpu
        ):
            judge = _finding_problems if trials.suite.has_gravities else _mistake_problems
            found = [*judge(first, trial.sample)]
        else:
            found = [f"lost points, at {_quote(v)}" for v in _unpassed(first)[:1]]
        found += (_other_findings if first.findings else _disagreements)(trial, first)
        problems += [f"{trial.sample.name} {problem}" for problem in found]
    return problems + list(_unfailed_checks(trials))


def _is_wrong(stored: StoredAnswer, has_findings: bool) -> bool:
    """A finding may have no diagnosis, which a mistake states as an empty one."""
    return bool(stored.mistake) or (has_findings and stored.mistake is not None)


def _stub_drift(exercise: Exercise) -> Iterator[str]:
    stub = exercise.stub
    if not stub.is_file() or stub.read_text("utf-8-sig", "replace") != make_stub(exercise):
        yield (
            f"{stub.relative_to(exercise.root)} is not what the reference generates. "
            f"To overwrite it, run `loaderlab verify {exercise.id} --write-stubs`."
        )


def _stub_problems(result: ExerciseResult) -> Iterator[str]:
    for verdict in result.checks:
        if verdict.status not in ("not_started", "skipped"):
            yield f"should leave every check to do, but has {_quote(verdict)}"


def _mistake_problems(result: ExerciseResult, stored: StoredAnswer) -> Iterator[str]:
    failures, mistake = _unpassed(result), stored.mistake
    if not failures:
        yield "gets full marks"
    elif failures[0].mistake != mistake:  # the first is the one that a student acts on
        yield f"should first be diagnosed {mistake}, but has {_quote(failures[0])}"


def _finding_problems(result: ExerciseResult, stored: StoredAnswer) -> Iterator[str]:
    if not result.findings:
        yield "gets full marks"
        return
    finding, told = result.findings[0], _tell(result.findings)
    if len(result.findings) > 1:
        yield f"should make one finding, but has{told}"
    elif (finding.mistake or "") != stored.mistake:
        yield f"should be diagnosed {stored.mistake or 'as nothing'}, but has{told}"
    elif stored.gravity is None:
        yield f'does not name its gravity. If you agree, add a line GRAVITY = "{finding.gravity}".'
    elif finding.gravity != stored.gravity:
        yield f"should have the gravity {stored.gravity}, but has{told}"
    elif finding.replay and finding.example and is_code(finding.example):
        yield f"has an example that does not show the fault when it is run:{told}"
    elif finding.gravity == "core" and not stored.hidden_because and _passes_in_public(result):
        yield (
            "is a core mistake that passes every public check. Add one that it fails, or a line "
            'HIDDEN_BECAUSE = "..." with your reason.'
        )


def _passes_in_public(result: ExerciseResult) -> bool:
    return all(verdict.hidden for verdict in _unpassed(result))


def _other_runs(trial: Trial) -> dict[str, ExerciseResult]:
    others = {f"under the seed {seed!r}": result for seed, result in trial.by_seed.items()}
    return others | ({"under pytest's transport": trial.local} if trial.local else {})


def _other_findings(trial: Trial, first: ExerciseResult) -> Iterator[str]:
    """Which further checks a fault happens to fail may depend on the seed. Its cost may not."""

    def gist(result: ExerciseResult) -> list[tuple[str, str, str]]:
        return sorted((f.task, f.gravity, f.mistake or "") for f in result.findings)

    for where, other in _other_runs(trial).items():
        if gist(other) != gist(first):
            yield f"has{_tell(first.findings)}\n  but {where} it has{_tell(other.findings)}"
            return


def _disagreements(trial: Trial, first: ExerciseResult) -> Iterator[str]:
    reported = set()
    for where, other in _other_runs(trial).items():
        pairs = [(a, b) for a in first.checks for b in other.checks if a.id == b.id]
        differing = [(a, b) for a, b in pairs if a.status != b.status]
        leading = _unpassed(first)[:1]
        differing += [(a, b) for a, b in pairs if a in leading and a.mistake != b.mistake]
        for usual, odd in differing:
            if usual.id in reported or "blocked" in (usual.status, odd.status):
                continue  # a blocked check only echoes the one that it needs
            reported.add(usual.id)
            yield f"has {_quote(usual)}\n  but {where} it has {_quote(odd)}"


def _unfailed_checks(trials: Trials) -> Iterator[str]:
    results = [result for trial in trials.wrong for result in trial.by_seed.values()]
    failed = {v.id for result in results for v in result.checks if v.status == "failed"}
    for check in trials.suite.checks:
        is_run = trials.suite.gpu or not check.gpu
        if check.id not in failed and check.points and not check.shared and is_run:
            yield f"test_{check.id} is failed by no mistake. Add one that breaks its rule."


def _unpassed(result: ExerciseResult) -> list[Verdict]:
    return [verdict for verdict in result.checks if verdict.lost_points]


def _tell(findings: list[Finding]) -> str:
    told = (
        f"\n  test_{f.checks[0]}, {f.gravity} ({f.mistake or 'no diagnosis'})\n"
        + textwrap.indent(f.evidence, "    ")
        for f in findings
    )
    return "".join(told) or " no finding"


def _quote(verdict: Verdict) -> str:
    diagnosis = f" ({verdict.mistake})" if verdict.mistake else ""
    evidence = "".join(f"\n    {line}" for line in verdict.evidence.splitlines())
    return f"test_{verdict.id} {verdict.status}{diagnosis}{evidence}"

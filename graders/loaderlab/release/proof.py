"""Runs a handout's own checks before it is written: the stubs must fail and the references pass."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from loaderlab.course.model import Course, Exercise
from loaderlab.course.shipping import write_files
from loaderlab.course.stubs import set_reference
from loaderlab.errors import UserError
from loaderlab.judge.grade import run_checks
from loaderlab.judge.suite import Suite, collect_checks, load_suite
from loaderlab.practice.notebook import captured
from loaderlab.runner.check import PUBLIC_SEED
from loaderlab.runner.verdict import Verdict
from loaderlab.wire.transport import LocalTransport


def prove_handout(files: Mapping[str, bytes], course: Course) -> None:
    """The course's own code runs in this process, so that a release needs no sandbox."""
    with tempfile.TemporaryDirectory(prefix="loaderlab-") as folder:
        write_files(Path(folder), dict(files))
        for exercise in course.exercises:
            _prove(course, exercise, replace(exercise, root=Path(folder)))


def _prove(course: Course, exercise: Exercise, handed_out: Exercise) -> None:
    suites, dropped = [], course.scheme.parts[exercise.id].dropped if course.scheme else []
    if exercise.left_out or dropped:
        whole = load_suite(exercise, course.seed)
        checks = [check for check in whole.checks if check.id not in dropped]
        if all(check.hidden for check in checks):
            raise UserError(f"{exercise.column} leaves {exercise.id} no public check. Add one.")
        if exercise.left_out:  # a hidden check must not call a task that students were not given
            suites.append(replace(whole, checks=[check for check in checks if check.hidden]))
    public = collect_checks(handed_out, handed_out.public_checks, PUBLIC_SEED, hidden=False)
    suites.insert(0, Suite(handed_out, public, "", ""))
    if not _failures(suites[0], handed_out.stub.read_bytes()):
        raise UserError(f"The stub of {exercise.id} passes every public check. Add one that fails.")
    for suite in suites:
        for failed in _failures(suite, set_reference(exercise)):
            mend = f"Run `loaderlab verify {exercise.id}` to see why."
            if exercise.left_out:
                mend = "If it needs a task that is not set, name that task in its `follows`."
            raise UserError(
                f"The reference answer to {exercise.id} fails test_{failed.id} in this handout "
                f"({failed.evidence.strip().splitlines()[-1].strip()}). {mend} Nothing was written."
            )


def _failures(suite: Suite, source: bytes) -> list[Verdict]:
    with captured():
        result = run_checks(replace(suite, fail_fast=True), source, LocalTransport())
    if result.status == "grader_error":
        reason = result.error.strip().splitlines()[-1]
        raise UserError(f"A check of {suite.exercise.id} is broken in this handout ({reason}).")
    return [check for check in result.checks if check.lost_points]

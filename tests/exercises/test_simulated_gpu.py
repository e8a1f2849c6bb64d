"""ex12's GPU checks, on a simulated GPU."""

from dataclasses import replace

import pytest

from loaderlab.course.load import bundled_root, load_course
from loaderlab.course.stored_answers import mistakes, right_answers
from loaderlab.course.stubs import make_stub
from loaderlab.judge.grade import run_checks
from loaderlab.judge.suite import load_suite
from loaderlab.wire.transport import LocalTransport
from support.simulated_cuda import simulated_cuda

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ex12():
    (exercise,) = load_course(bundled_root(), ["ex12"]).exercises
    return load_suite(exercise, "seed", gpu=True)


def lost(suite, source, on_gpu):
    """The status and diagnosis of each check of one tier that the answer does not pass."""
    tier = replace(suite, checks=[check for check in suite.checks if check.gpu == on_gpu])
    result = run_checks(tier, source, LocalTransport())
    assert result.status == "graded", result.error
    return {v.id: (v.status, v.mistake) for v in result.checks if v.lost_points}


def test_right_answers_pass_on_a_simulated_gpu(ex12):
    for sample in right_answers(ex12.exercise):
        with simulated_cuda():
            assert lost(ex12, sample.source, on_gpu=True) == {}, sample.name


def test_the_stub_leaves_every_gpu_check_to_do(ex12):
    with simulated_cuda():
        verdicts = lost(ex12, make_stub(ex12.exercise).encode(), on_gpu=True)
    assert verdicts == {check.id: ("not_started", None) for check in ex12.checks if check.gpu}


def test_each_gpu_check_has_a_mistake_that_fails_no_other_on_a_simulated_gpu(ex12):
    catchers = set()
    for sample in mistakes(ex12.exercise):
        if "/gpu_" in sample.name:
            with simulated_cuda():
                verdicts = lost(ex12, sample.source, on_gpu=True)
            assert list(verdicts.values()) == [("failed", sample.mistake)], sample.name
            catchers.update(verdicts)
    assert catchers == {check.id for check in ex12.checks if check.gpu}


@pytest.mark.filterwarnings("ignore:'pin_memory' argument")
def test_a_fault_that_both_tiers_see_is_one_finding(ex12):
    for sample in mistakes(ex12.exercise):
        if sample.mistake in ("used-before-copied", "no-overlap", "memory-reused", "pinning-lost"):
            with simulated_cuda():
                result = run_checks(ex12, sample.source, LocalTransport())
            found = [(finding.mistake, finding.gravity) for finding in result.findings]
            assert found == [(sample.mistake, sample.gravity)], sample.name


@pytest.mark.filterwarnings("ignore:'pin_memory' argument")
def test_a_gpu_changes_no_verdict_of_the_cpu_tier(ex12):
    samples = [*right_answers(ex12.exercise), *mistakes(ex12.exercise)]
    asking = [sample for sample in samples if b"is_available" in sample.source]
    assert len(asking) >= 3
    for sample in asking:
        with simulated_cuda():
            with_gpu = lost(ex12, sample.source, on_gpu=False)
        assert with_gpu == lost(ex12, sample.source, on_gpu=False), sample.name

"""One observation may pass many checks, but only those that would pass by themselves."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from loaderlab.course.stored_answers import mistakes
from loaderlab.judge.grade import run_checks
from loaderlab.wire.transport import LocalTransport
from support.findings import suite_of


def run(suite, source):
    transport = LocalTransport()
    with patch.object(transport, "exchange", wraps=transport.exchange) as exchange:
        result = run_checks(suite, source, transport)
    return [(check.id, check.status) for check in result.checks], exchange.call_count


def only(suite, task, screened):
    checks = [check for check in suite.checks if check.screen and check.task == task]
    return replace(suite, checks=checks if screened else [replace(c, screen=None) for c in checks])


@pytest.mark.parametrize(
    ("name", "task", "prefix"),
    [("ex3", "WindowDataset", "window_"), ("ex9", "MemmapDataset", "memmap_s")],
)
@pytest.mark.slow
def test_every_verdict_is_the_same_without_it(name, task, prefix):
    suite = suite_of(name)
    chosen = [stored for stored in mistakes(suite.exercise) if f"/{prefix}" in stored.name]
    assert chosen
    for stored in chosen:
        with_it, without = (run(only(suite, task, on), stored.source)[0] for on in (True, False))
        assert with_it == without, stored.name


def test_a_right_answer_takes_far_fewer_round_trips():
    suite = suite_of("ex3")
    source = suite.exercise.reference.read_bytes()
    with_it, without = (run(only(suite, "WindowDataset", on), source)[1] for on in (True, False))
    assert 5 * with_it < without


def test_a_batch_that_the_default_collate_refuses_is_not_cleared():
    suite = suite_of("ex3")
    lazy = b"\nWindowDataset.__getitems__ = lambda self, indices: (self[i] for i in indices)\n"
    source = suite.exercise.reference.read_bytes() + lazy
    with_it, without = (run(only(suite, "WindowDataset", on), source)[0] for on in (True, False))
    assert with_it == without
    assert {status for _, status in with_it} == {"passed", "failed"}

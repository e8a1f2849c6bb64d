"""The rules for a sampler or a stream whose order is chosen by a `seed` and by `set_epoch`."""

from functools import partial
from typing import Any

from loaderlab.checks import expect
from loaderlab.checks.compare import leaves
from loaderlab.contracts.case import Case, rule

__tracebackhide__ = True

LATER = (1, 2, 100)
_rule = partial(rule, "core", shared=True, needs_inputs=True)


def set_epoch(made: Any, epoch: int) -> None:
    expect.as_object(made).set_epoch(epoch=epoch)


def _order(case: Case, made: Any, epoch: int | None = None) -> list[Any]:
    if epoch is None:
        return case.one_pass(made)
    with expect.blame("seed-out-of-range", ValueError, OverflowError, RuntimeError):
        set_epoch(made, epoch)
        return case.one_pass(made)


@_rule(id="epoch", follows=("again", "seed"))
def by_number(case: Case) -> None:
    """each epoch has its own order; the epoch starts at 0 and only set_epoch changes it"""
    orders = {0: _order(case, case.result)}
    for epoch in LATER:
        found = _order(case, case.result, epoch)
        for old in (old for old in orders if repr(leaves(orders[old])) == repr(leaves(found))):
            expect.fail(f"Epochs {old} and {epoch} have the same order.", "epoch-ignored")
        orders[epoch] = found
    with expect.blame("epoch-not-set"):
        expect.equal(_order(case, case.result), orders[LATER[-1]])
        expect.equal(_order(case, other := case.call()), orders[0])
        for made, epoch in [(other, 2), (other, 2), (case.result, 0), (case.result, 1)]:
            expect.equal(_order(case, made, epoch), orders[epoch])


@_rule(follows=("again", "seed", "epoch", "seeds_differ", "any_run"), once=True)
def later_seeds(case: Case) -> None:
    """the seed decides a later epoch's order too, in every run of Python"""
    first, second = (_order(case, case.call(seed=seed), 1) for seed in (0, 5))
    if repr(leaves(first)) == repr(leaves(second)):
        expect.fail("Seeds 0 and 5 have the same order in epoch 1.", "seed-ignored")
    case.answer.probe.change_string_hashes(getattr(case.answer, case.terms.task))
    expect.equal(_order(case, case.call(seed=5), 1), second, wrong_value="string-hash")

"""The rules for a sampler of `n` indices whose every pass is a new epoch, and which can resume one.

It has `state_dict(consumed)` and `load_state_dict(state)`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from loaderlab.checks import expect
from loaderlab.checks.failure import Gravity
from loaderlab.contracts.case import MAX_ITEMS, Case, Rule, rule

__tracebackhide__ = True

Stop = tuple[int, int]  # the indices that the loader has taken, and those that the loop has used
_PASSING = ("length", "seed")


def expect_resumes(answer: Any, make: Callable[[], Any], epoch: int, stops: Sequence[Stop]) -> None:
    """Stopped in that epoch, and restarted at each stop, it goes on as an unbroken run does."""
    for is_busy in (False, True):  # the plain run first, since its example is the shorter
        answer.next_example()
        _resume(answer.probe, make, epoch, stops, is_busy)


def _resume(
    probe: Any, make: Callable[[], Any], epoch: int, stops: Sequence[Stop], is_busy: bool
) -> None:
    """A busy run saves more than once, and goes on after it has saved."""
    orders = probe.passes(make(), epoch + 3, MAX_ITEMS)
    rest, sampler = orders[epoch], expect.as_object(make())
    for _ in range(epoch):
        probe.positions(sampler, MAX_ITEMS)
    for number, (taken, used) in enumerate(stops):
        running = taken and probe.abandon(sampler, taken)
        if is_busy and running:
            sampler.state_dict(used // 2)
        state = probe.state_of(sampler, used)
        if is_busy and running and not number:
            with expect.blame("saving-disturbs"):
                expect.equal(probe.positions(running, MAX_ITEMS), rest[taken:])
                expect.equal(probe.positions(sampler, MAX_ITEMS), orders[epoch + 1])
        sampler, rest = expect.as_object(make()), rest[used:]
        sampler.load_state_dict(probe.pickled(state) if is_busy else state)
    expect.equal(probe.positions(sampler, MAX_ITEMS), rest)
    with expect.blame("later-epochs-differ"):
        for order in orders[epoch + 1 :]:
            expect.equal(probe.positions(sampler, MAX_ITEMS), order)


@rule("core", follows=_PASSING, crossed=False, shared=True, needs_inputs=True)
def afresh(case: Case) -> None:
    """each pass is the next epoch, shuffled anew, even if the pass before it was stopped early"""
    probe = case.answer.probe
    orders = probe.passes(case.result, 4, MAX_ITEMS)
    if len(set(map(repr, [*orders, [*range(case.first[1])]]))) < 5:
        expect.fail("Those are not four different shuffles.", "same-order-every-epoch")
    probe.abandon(other := case.call(), 5)
    expect.equal(probe.passes(other, 2, MAX_ITEMS), orders[1:3], wrong_value="epoch-turns-at-end")


def _resumes(
    id: str,
    text: str,
    mistake: str,
    plans: Callable[[int], list[tuple[int, list[Stop]]]],
    follows: Sequence[str] = (),
    gravity: Gravity = "core",
) -> Rule:
    """`plans(n)` lists the runs to try, each as an epoch and its stops."""

    def body(case: Case) -> None:
        for epoch, stops in plans(case.first[1]):
            with expect.blame(mistake):
                expect_resumes(case.answer, case.call, epoch, stops)

    return afresh.using(
        id=id, text=text, body=body, gravity=gravity, follows=[*_PASSING, "afresh", *follows]
    )


# For inputs with an `n` of 12 or more.
RESUMABLE = (
    afresh,
    _resumes(
        "rest",
        "a loaded state gives the rest of its epoch, and then the same later epochs",
        "wrong-rest",
        lambda n: [(0, [(4, 4)]), (2, [(7, 7)])],
    ),
    _resumes(
        "ahead",
        "the loader may have taken more indices than were consumed, or all of them",
        "read-ahead-lost",
        lambda n: [(0, [(9, 4)]), (1, [(n + 1, n - 4)]), (1, [(8, 0)])],
        follows=["rest"],
    ),
    _resumes(
        "twice",
        "a resumed pass can be saved and resumed in its turn",
        "earlier-progress-lost",
        lambda n: [(0, [(3, 3), (6, 4)]), (1, [(5, 2), (n + 1, 3), (4, 4)])],
        follows=["rest", "ahead"],
    ),
    _resumes(
        "unused",
        "before its first pass, even right after loading, state_dict(0) saves where it would start",
        "saved-before-start",
        lambda n: [(0, [(0, 0)]), (1, [(5, 5), (0, 0)])],
        follows=["rest", "twice"],
        gravity="edge",
    ),
    _resumes(
        "used_up",
        "if the whole epoch was consumed, the resumed pass is empty",
        "saved-at-end",
        lambda n: [(0, [(n, n)]), (1, [(n + 1, n)])],
        follows=["rest", "ahead"],
        gravity="edge",
    ),
)

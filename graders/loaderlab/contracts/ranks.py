"""The rules for a task that gives one `rank` of `world_size` its share of the data.

An input names one rank, and a rule builds the others beside it. The first argument is the number
of samples for a sampler, and the source for a stream.
"""

from functools import partial
from math import ceil
from typing import Any

from loaderlab.checks import expect
from loaderlab.checks.failure import CheckFailure
from loaderlab.checks.show import show
from loaderlab.contracts import epochs, streams
from loaderlab.contracts.case import MAX_ITEMS, Case, rule
from loaderlab.contracts.inputs import Kind, Vary

__tracebackhide__ = True

_rule = partial(rule, "core", shared=True)
Shares = list[list[Any]]

_NO_SUCH_RANK = [Vary("rank", 2), Vary("rank", -1), Vary("rank", 9), Vary("world_size", 0)]
# For a contract whose first two examples have a world size of 2.
OUT_OF_RANGE = Kind(
    "rejects",
    "it rejects a rank outside 0 <= rank < world_size",
    {"rank-not-checked": _NO_SUCH_RANK},
)


def require(holds: object, shares: Shares, wanted: str, mistake: str) -> None:
    if not holds:
        expect.fail(f"The shares are {show(shares)}\n  expected {wanted}", mistake)


def _require_even(shares: Shares) -> None:
    spread = max(map(len, shares)) - min(map(len, shares))
    require(spread <= 1, shares, "sizes that differ by at most one", "shares-uneven")


def _require_split(shares: Shares, items: list[Any]) -> None:
    if len(shares) > 1 and len(items) > 1 and all(show(one) == show(items) for one in shares):
        failure = CheckFailure("Each of them gave the whole of the data.", "", "not-split")
        failure.gravity = "fatal"
        raise failure


def indices(answer: Any, sampler: Any, n: int) -> list[int]:
    """One pass over a sampler of `n` samples."""
    share = answer.probe.positions(sampler, 2 * n + 1)
    for stray in (i for i in share if type(i) is not int or not 0 <= i < n):
        expect.fail(f"it gave {show(stray)}, expected an index below {n}", "not-indices")
    return list(share)


def team(case: Case, epoch: int = 0) -> Shares:
    """Each rank's indices. All the samplers are built before any is read."""
    n, key = case.first[1], f"team {epoch}"
    if key not in case.noted:
        samplers = [case.call(rank=rank) for rank in range(case.world_size)]
        for sampler in samplers if epoch else ():
            epochs.set_epoch(sampler, epoch)
        case.noted[key] = [indices(case.answer, sampler, n) for sampler in samplers]
    _require_split(case.noted[key], [*range(n)])
    return list(case.noted[key])


def _require_padded(case: Case, shares: Shares) -> None:
    n, sizes = case.first[1], set(map(len, shares))
    due = ceil(n / case.world_size)
    mistake = "ranks-uneven" if len(sizes) > 1 else "tail-dropped"
    mistake = "padded-too-much" if min(sizes) > due else mistake
    require(sizes == {due}, shares, f"{due} indices in each", mistake)
    missing = sorted(set(range(n)).difference(*shares))
    require(not missing, shares, f"every index, but none has {show(missing)}", "ranks-overlap")


@_rule(id="covers", of_result=True)
def padded(case: Case) -> None:
    """every rank gets ceil(n / world_size) indices, and together they cover 0 to n - 1"""
    _require_padded(case, team(case))


@_rule(id="covers", of_result=True)
def exact(case: Case) -> None:
    """together the ranks give each index exactly once, and their sizes differ by at most one"""
    n, shares = case.first[1], team(case)
    found = sorted(index for share in shares for index in share)
    mistake = "eval-padded" if len(set(found)) == n else "eval-rows-lost"
    require(found == [*range(n)], shares, f"0 to {n - 1}, once each", mistake)
    _require_even(shares)


@_rule(follows=("covers",))
def length(case: Case) -> None:
    """len(sampler) is the number of indices that this rank gets"""
    for rank in range(case.world_size):
        case.answer.next_example()
        count = len(indices(case.answer, sampler := case.call(rank=rank), case.first[1]))
        with expect.blame("length-not-the-share"):
            expect.length(sampler, count)


@_rule(follows=("covers", "again", "seed", "epoch"), needs_inputs=True)
def dealt_anew(case: Case) -> None:
    """each epoch covers the indices too, and deals them out to the ranks anew"""
    dealt = {0: set(team(case)[0])}
    for epoch in epochs.LATER:
        _require_padded(case, team(case, epoch))
        dealt[epoch] = set(team(case, epoch)[0])
        for old in (old for old in dealt if old != epoch and dealt[old] == dealt[epoch]):
            told = f"Rank 0 has the same indices in epochs {old} and {epoch}."
            expect.fail(told, "same-rows-every-epoch")


def _expect_dealt(case: Case, shares: Shares, mistake: str = "") -> None:
    items, workers = [*case.first[1]], len(shares) // case.world_size
    if workers > 1:  # without workers, one that shards by worker alone would seem to do nothing
        _require_split(shares, items)
    found = [item for share in shares for item in share]
    copies = {workers * len(items): "not-sharded", case.world_size * len(items): "rank-ignored"}
    mistake = mistake or copies.get(len(found) * (len(found) > len(items)), "shares-do-not-fit")
    streams.expect_same_items(found, items, mistake, "together they")
    _require_even(shares)


@_rule(id="covers", of_result=True)
def streamed(case: Case) -> None:
    """each item arrives exactly once, and the readers' shares differ in size by at most one"""
    ranks, read = range(case.world_size), case.answer.probe.in_worker
    for workers in (3, 0, 2, 1):
        case.answer.next_example()
        readers = [(rank, number) for rank in ranks for number in range(workers)]
        shares = [read(case.call(rank=rank), n, workers, MAX_ITEMS) for rank, n in readers]
        _expect_dealt(case, shares or [case.one_pass(case.call(rank=rank)) for rank in ranks])


@_rule(follows=("covers", "again", "is_stream"), once=True)
def persistent(case: Case) -> None:
    """workers that last from epoch to epoch yield every item once in each"""
    limit, read = 3 * len(case.first[1]), case.answer.probe.two_epochs
    ranks = [read(case.call(rank=rank), 2, limit) for rank in range(case.world_size)]
    for epoch, by_rank in enumerate(zip(*ranks, strict=True)):
        _expect_dealt(case, [one for rank in by_rank for one in rank], "pass-not-fresh" * epoch)

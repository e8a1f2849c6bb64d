"""Hidden checks for ex21. An input names one rank, and a rule builds the others beside it.

Shares that must differ hold 30 of 60 indices or more, so they agree less than once in 1e16.
"""

from contextlib import contextmanager
from math import ceil, inf, nan

import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.failure import AnswerRaised, CheckFailure
from loaderlab.checks.show import show
from loaderlab.contracts import Beside, Contract, Kind, StreamContract, Vary

from loaderlab.contracts import errors, kinds, seeded, shared, streams  # isort: skip

FEW = [(1, 1), (7, 1), (2, 3), (1, 4), (3, 8), (2, 7)]
REJECTS = [Kind("rejects", "it rejects a rank outside 0 <= rank < world_size", {"rank-not-checked":
    [Vary("rank", 2), Vary("rank", -1), Vary("rank", 9), Vary("world_size", 0)]})]  # fmt: skip


def job(n, world_size, **more):
    return {"n": n, "rank": 0, "world_size": world_size, **more}


def sampler_contract(task, id, points, *more_kinds, **more):
    inputs = [job(*sizes, **more) for sizes in [(6, 2), (5, 2), (10, 4), (301, 3)]]
    inputs += [st.builds(lambda n, k: job(n, k, **more), st.integers(6, 40), st.integers(2, 5))]
    few = Kind("few", "there may be one rank, or more ranks than samples",
               {"few-samples": [job(*sizes, **more) for sizes in FEW]}, crossed=False)  # fmt: skip
    return Contract(task, id=id, points=points, inputs=inputs, kinds=[few, *more_kinds],
                    rejects=REJECTS, rules=[shared.keywords])  # fmt: skip


@contextmanager
def iterable():
    """What cannot be iterated does none of its job."""
    try:
        yield
    except AnswerRaised as raised:
        if raised.is_a(TypeError) and "iter() returned non-iterator" in raised.detail:
            raised.gravity = "fatal"
        raise


def indices(case, sampler):
    with iterable():
        (share,) = case.answer.probe.passes(sampler, 1, 2 * case.n + 1)
    for stray in (i for i in share if type(i) is not int or not 0 <= i < case.n):
        expect.fail(f"it gave {show(stray)}, expected an index below {case.n}", "not-indices")
    return share


def require_split(shares, items):
    if len(shares) > 1 and len(items) > 1 and all(show(one) == show(items) for one in shares):
        failure = CheckFailure("Each of them gave the whole of the data.", "", "not-split")
        failure.gravity = "fatal"
        raise failure


def team(case, epoch=0):
    """Each rank's indices. All the samplers are built before any is read."""
    if epoch not in case.noted:
        ranks = [case.call(rank=rank) for rank in range(case.world_size)]
        for sampler in ranks if epoch else ():
            sampler.set_epoch(epoch=epoch)
        case.noted[epoch] = [indices(case, sampler) for sampler in ranks]
    require_split(case.noted[epoch], [*range(case.n)])
    return case.noted[epoch]


def require(holds, shares, wanted, mistake):
    if not holds:
        expect.fail(f"The shares are {show(shares)}\n  expected {wanted}", mistake)


def is_even(shares):
    return max(map(len, shares)) - min(map(len, shares)) <= 1


def length(case):
    """len(sampler) is the number of indices that this rank gets"""
    for rank in range(case.world_size):
        case.answer.next_example()
        count = len(indices(case, sampler := case.call(rank=rank)))
        with expect.blame("length-not-the-share"):
            expect.length(sampler, count)


def again(case):
    """every pass gives the same indices in the same order, even after one that stopped early"""
    first = indices(case, case.result)
    for _ in range(2):
        expect.equal(indices(case, case.result), first, wrong_value="passes-differ")
        case.answer.probe.abandon(case.result, 1)


def is_sampler(case):
    """it is a Sampler"""
    expect.instance(case.result, "Sampler", mistake="not-a-sampler")


train = sampler_contract("TrainSampler", "train", 13, kinds.seeds(), seed=3)
LONG, AFTER = [job(60, 2, seed=0), job(91, 3, seed=7)], ["covers", "again", "seed", "shuffles"]


@train.result("core")
def covers(case, epoch=0):
    """every rank gets ceil(n / world_size) indices, and together they cover 0 to n - 1"""
    shares, due = team(case, epoch), ceil(case.n / case.world_size)
    sizes = set(map(len, shares))
    mistake = "ranks-uneven" if len(sizes) > 1 else "tail-dropped"
    mistake = "padded-too-much" if min(sizes) > due else mistake
    require(sizes == {due}, shares, f"{due} indices in each", mistake)
    missing = sorted(set(range(case.n)).difference(*shares))
    require(not missing, shares, f"every index, but none has {show(missing)}", "ranks-overlap")


train.rule("core", follows=["covers"])(length)
train.rule("core", follows=["covers"], inputs=LONG, crossed=False)(again)
train.add(seeded.seed.using(inputs=LONG, follows=AFTER[:2]))


@train.rule("core", inputs=LONG, crossed=False, follows=["covers"])
def shuffles(case):
    """a rank's indices come in a shuffled order"""
    shares = team(case)
    in_order = any(share in (sorted(share), sorted(share)[::-1]) for share in shares)
    require(not in_order, shares, "each to be shuffled", "not-shuffled")


@train.rule("core", inputs=LONG, follows=AFTER)
def epochs(case):
    """the epoch starts at 0, only set_epoch changes it, and each one deals new shares"""
    dealt = {0: team(case)[0]}
    for epoch in (1, 2, 100):
        with expect.blame("seed-out-of-range", ValueError, OverflowError):
            covers(case, epoch)
        share = team(case, epoch)[0]
        for old in (old for old in dealt if set(dealt[old]) == set(share)):
            mistake = "epoch-ignored" if dealt[old] == share else "same-rows-every-epoch"
            expect.fail(f"Rank 0 has the same indices in epochs {old} and {epoch}.", mistake)
        dealt[epoch] = share
    case.answer.next_example()
    for epoch in (2, 2, 0, 1):
        case.result.set_epoch(epoch)
        for _ in range(2):
            expect.equal(indices(case, case.result), dealt[epoch], wrong_value="epoch-not-set")
    expect.equal(indices(case, case.call()), dealt[0], wrong_value="epoch-not-set")


@train.rule("core", inputs=LONG, once=True, follows=[*AFTER, "epochs"])
def any_process(case):
    """the shuffle is the same in every process, and follows the seed in later epochs too"""
    before, other = team(case, 1), team(case.on(case.arguments | {"seed": 5}), 1)
    require(before != other, other, "seeds 0 and 5 to differ in epoch 1", "seed-ignored")
    case.answer.probe.change_string_hashes(case.answer.TrainSampler)
    expect.equal(
        team(case.on(case.arguments), 1),
        before,
        "the second team of samplers",
        wrong_value="string-hash",
    )


@train.rule("fatal", once=True)
def own_work(case):
    """it does not use DistributedSampler"""
    if case.answer.probe.borrows(case.answer.TrainSampler, (*case.given.values(),)):
        expect.fail("It does, expected a sampler of your own.", "uses-distributed-sampler")


for each in [seeded.seeds_differ, seeded.global_state, shared.default("seed", 0), shared.settings]:
    train.add(each.using(inputs=LONG, follows=[*each.follows, *AFTER]))
train.rule("slip", once=True)(is_sampler)

evaluation = sampler_contract("EvalSampler", "eval", 7)


@evaluation.result("core")
def once(case):
    """together the ranks give each index exactly once, and their sizes differ by at most one"""
    found = sorted(index for share in team(case) for index in share)
    mistake = "eval-padded" if len(set(found)) == case.n else "eval-rows-lost"
    require(found == [*range(case.n)], team(case), f"0 to {case.n - 1}, once each", mistake)
    require(is_even(team(case)), team(case), "sizes that differ by at most one", "shares-uneven")


evaluation.result("core", follows=["once"])(length)
evaluation.rule("core", follows=["once"])(again)
evaluation.rule("slip", once=True)(is_sampler)
evaluation.add(shared.settings)


def flow(source, world_size):
    return {"source": source, "rank": 0, "world_size": world_size}


def unsized(n):
    return Beside(range(n), lambda answer: answer.probe.Source([*range(n)]))


ITEMS = [[None, 1, None, 0, "", None, 2], [7] * 7, [[1], {"a": 2}, (), "word", torch.ones(2)]]
stream = StreamContract(
    "ShardedStream", id="stream", points=9, rejects=REJECTS, rules=[],
    inputs=[flow([*range(8)], 2), flow([*range(10, 21)], 2), flow(unsized(29), 3)],
    kinds=[Kind("few", "there may be one rank, and few items or none",
                {"few-samples": [flow([*range(n)], k) for n, k in [(5, 1), (2, 3), (0, 2)]]}),
           Kind("any_items", "items may be anything, even equal, and come out as they are",
                {"items-mishandled": [flow(items, 2) for items in ITEMS]}, follows=["few"])],
)  # fmt: skip


def expect_dealt(case, shares, mistake=None):
    items, workers = [*case.source], len(shares) // case.world_size
    if workers > 1:  # without workers, one that shards by worker alone would seem to do nothing
        require_split(shares, items)
    found = [item for share in shares for item in share]
    copies = {workers * len(items): "not-sharded", case.world_size * len(items): "rank-ignored"}
    mistake = mistake or copies.get(len(found) * (len(found) > len(items)), "shares-do-not-fit")
    streams.expect_same_items(found, items, mistake, "together they")
    require(is_even(shares), shares, "sizes that differ by at most one", "shares-uneven")


@stream.result("core", id="once")
@iterable()
def dealt(case):
    """each item arrives exactly once, and the readers' shares differ in size by at most one"""
    for workers in (3, 0, 2, 1):
        case.answer.next_example()
        ranks, read = range(case.world_size), case.answer.probe.in_worker
        shares = [read(case.call(rank=r), n, workers, 99) for r in ranks for n in range(workers)]
        expect_dealt(case, shares or [case.one_pass(case.call(rank=r)) for r in ranks])


for each in [*streams.STREAM, errors.of_source]:
    stream.add(each.using(follows=[*each.follows, "once"], crossed=False))


@stream.rule("core", once=True, follows=["once", "again", "is_stream"])
def persistent(case):
    """workers that last from epoch to epoch yield every item once in each"""
    ranks = [case.answer.probe.two_epochs(case.call(rank=rank), 2, 99) for rank in (0, 1)]
    for epoch, (first, second) in enumerate(zip(*ranks, strict=True)):
        expect_dealt(case, first + second, "pass-not-fresh" * epoch)


@stream.rule("core", once=True, follows=["once", "again"])
def lazy(case):
    """it streams: with up to four readers, each takes at most 100 items before it yields one"""
    with expect.blame("source-loaded"):
        ds = case.call(source=case.answer.probe.FailingSource([0] * 100, "RuntimeError"))
        case.answer.probe.abandon(ds, 1), case.answer.probe.in_worker(ds, 1, 2, 1)


@stream.rule("core", once=True, follows=["once", "again", "lazy"])
def live_source(case):
    """every pass goes through the source afresh, and keeps no items from the last"""
    ds = case.call(source=(source := case.answer.put("source", case.source)))
    case.one_pass(ds), source.reverse()
    fresh = case.one_pass(case.call(source=source))
    expect.equal(case.one_pass(ds), fresh, wrong_value="source-loaded")


def reports(*ranks):
    return {"means": [mean for mean, _ in ranks], "counts": [count for _, count in ranks]}


def per_sample(means, counts):
    total = sum(float(m) * int(c) for m, c in zip(means, counts, strict=True) if c)
    return total / int(sum(counts))


RANK = st.tuples(st.integers(1, 999).map(lambda n: n / 70), st.integers(1, 5000))
mean = Contract(
    "global_mean", id="mean", points=5, expected=per_sample, tolerance=1e-5,
    inputs=[reports((1.0, 3), (5.0, 1)), reports((0.5, 2), (-2.0, 5), (0.0, 4)),
            reports((0.25, 7)), st.lists(RANK, min_size=2, max_size=8).map(lambda r: reports(*r))],
    says={"values": "it returns the mean over all the samples of all the ranks",
          "form": "the result is a Python float"},
    looks_like={"mean-of-means": lambda means, counts: sum(means) / len(means),
                "means-as-sums": lambda means, counts: sum(means) / sum(counts)},
    kinds=[Kind("empty_rank", "a rank with a count of 0 has no effect, even if its mean is nan",
                {"empty-rank": [reports((m, 0), (2.0, 3), (6.0, 1)) for m in (nan, 9.0, inf)]}),
           Kind("diverged", "a mean of nan from a rank that had samples makes the result nan",
                {"nan-hidden": [reports((2.0, 3), (nan, 1))]}, crossed=False),
           Kind("tensors", "means and counts may be 1-D tensors", {"mean-of-tensors": [
                {"means": torch.tensor([1.0, 5.0]), "counts": torch.tensor([3, 1])}]})],
    rejects=[Kind("no_samples", "it rejects counts that add up to 0",
                  {"no-samples": [reports((0.0, 0), (nan, 0)), reports()]}),
             Kind("lengths", "it rejects means and counts of different lengths",
                  {"lengths-differ": [Vary("counts", [2]), Vary("means", [2.0])]})],
)  # fmt: skip

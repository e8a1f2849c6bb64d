"""Hidden checks for ex21. Shares that must differ agree by chance less than once in 1e16."""

from math import inf, nan

import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.contracts import Beside, Contract, Kind, StreamContract, Vary

from loaderlab.contracts import epochs, errors, kinds, ranks, samplers  # isort: skip
from loaderlab.contracts import seeded, shared, streams  # isort: skip

FEW = [(1, 1), (7, 1), (2, 3), (1, 4), (3, 8), (2, 7)]


def job(n, world_size, **more):
    return {"n": n, "rank": 0, "world_size": world_size, **more}


def sampler_contract(task, id, points, rules, *more_kinds, **more):
    inputs = [job(*sizes, **more) for sizes in [(6, 2), (5, 2), (10, 4), (301, 3)]]
    inputs += [st.builds(lambda n, k: job(n, k, **more), st.integers(6, 40), st.integers(2, 5))]
    few = Kind("few", "there may be one rank, or more ranks than samples",
               {"few-samples": [job(*sizes, **more) for sizes in FEW]}, crossed=False)  # fmt: skip
    rules = [shared.keywords, samplers.subclass, *rules]
    return Contract(task, id=id, points=points, inputs=inputs, kinds=[few, *more_kinds],
                    rejects=[ranks.OUT_OF_RANGE], rules=rules)  # fmt: skip


LONG = [job(60, 2, seed=0), job(91, 3, seed=7)]
train = sampler_contract("TrainSampler", "train", 13, [
    ranks.padded, ranks.length,
    samplers.again.using(inputs=LONG, crossed=False, follows=["covers"]),
    seeded.seed.using(inputs=LONG, follows=["covers", "again"]),
], kinds.seeds(), seed=3)  # fmt: skip


@train.rule("core", inputs=LONG, crossed=False, follows=["covers"])
def shuffles(case):
    """a rank's indices come in a shuffled order"""
    shares = ranks.team(case)
    in_order = any(share in (sorted(share), sorted(share)[::-1]) for share in shares)
    ranks.require(not in_order, shares, "each to be shuffled", "not-shuffled")


@train.rule("fatal", once=True)
def own_work(case):
    """it does not use DistributedSampler"""
    if case.answer.probe.borrows(case.answer.TrainSampler, (*case.given.values(),)):
        expect.fail("It does, expected a sampler of your own.", "uses-distributed-sampler")


SEEDED = [epochs.by_number, ranks.dealt_anew, seeded.seeds_differ, seeded.any_run]
SEEDED += [epochs.later_seeds, seeded.global_state, shared.default("seed", 0), shared.settings]
for each in SEEDED:
    after = [*each.follows, "covers", "again", "seed", "shuffles"]
    train.add(each.using(inputs=LONG, follows=after))

evaluation = sampler_contract("EvalSampler", "eval", 7, [
    ranks.exact, ranks.length.using(of_result=True),
    samplers.again.using(follows=["covers"]), shared.settings,
])  # fmt: skip


def flow(source, world_size):
    return {"source": source, "rank": 0, "world_size": world_size}


def unsized(n):
    return Beside(range(n), lambda answer: answer.probe.Source([*range(n)]))


ITEMS = [[None, 1, None, 0, "", None, 2], [7] * 7, [[1], {"a": 2}, (), "word", torch.ones(2)]]
READING = [*streams.STREAM, errors.of_source, ranks.persistent]
stream = StreamContract(
    "ShardedStream", id="stream", points=9, rejects=[ranks.OUT_OF_RANGE],
    inputs=[flow([*range(8)], 2), flow([*range(10, 21)], 2), flow(unsized(29), 3)],
    kinds=[Kind("few", "there may be one rank, and few items or none",
                {"few-samples": [flow([*range(n)], k) for n, k in [(5, 1), (2, 3), (0, 2)]]}),
           Kind("any_items", "items may be anything, even equal, and come out as they are",
                {"items-mishandled": [flow(items, 2) for items in ITEMS]}, follows=["few"])],
    rules=[ranks.streamed,
           *(each.using(follows=[*each.follows, "covers"], crossed=False) for each in READING)],
)  # fmt: skip


@stream.rule("core", once=True, follows=["covers", "again"])
def lazy(case):
    """it streams: with up to four readers, each takes at most 100 items before its first yield"""
    with expect.blame("source-loaded"):
        ds = case.call(source=case.answer.probe.FailingSource([0] * 100, "RuntimeError"))
        case.answer.probe.abandon(ds, 1), case.answer.probe.in_worker(ds, 1, 2, 1)


stream.add(streams.live_source.using(follows=["covers", "again", "lazy"]))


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

"""Hidden checks for ex22. Two orders of 30 things agree by chance once in 1e32."""

from functools import partial
from numbers import Integral

import numpy as np
import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.compare import leaves
from loaderlab.checks.show import show
from loaderlab.contracts import Beside, Contract, DatasetContract, Kind, Vary

from loaderlab.contracts import epochs, errors, kinds, resuming, samplers, seeded, shared  # isort: skip


def sampler_rules(roomy):
    random = seeded.seed, seeded.any_run, shared.default("seed", 0, follows=["seed"])
    usual = seeded.global_state, *shared.FUNCTION, samplers.subclass
    return [*(each.using(inputs=roomy) for each in random), *usual]


def expect_each_once(indices, n, which):
    if not all(type(i) is int for i in indices) or sorted(indices) != [*range(n)]:
        told = f"{which} held {show(indices)}, expected each index below {n} once"
        expect.fail(told, "not-each-once")


def sized(lengths, max_tokens, seed=1):
    return {"lengths": lengths, "max_tokens": max_tokens, "seed": seed}


SOLO = [sized([*range(31, 61)], 61, seed) for seed in (1, 0)]  # no two fit in one batch
CORPORA = [sized([1 + (i * 37 % 60) ** 2 // 60 for i in range(600)], 200),
           sized([60 - i * 7 % 41 for i in range(700)], 300)]  # fmt: skip
buckets = Contract(
    "BucketBatchSampler", id="bucket", points=13,
    inputs=[sized([1, 9, 1, 9, 2], 20), sized([3, 5, 2, 2, 7, 2, 4], 11), sized([2] * 7, 7),
            st.builds(sized, st.lists(st.integers(1, 9), min_size=2), st.integers(10, 30))],
    kinds=[
        Kind("any_sizes", "there may be one sample, and a length may equal max_tokens",
             [sized([4, 1, 4], 4), sized([1], 1), sized([3], 99)]),
        Kind("arrays", "lengths may be a 1-D int64 tensor or NumPy array",
             [Vary("lengths", torch.tensor), Vary("lengths", partial(np.array, dtype=np.int64))]),
        kinds.seeds(),
    ],
    rejects=[Kind("too_long", "a length above max_tokens is rejected",
                  {"too-long-accepted": [sized([2, 5, 1], 4), sized([9], 8)]})],
    rules=sampler_rules(SOLO),
)  # fmt: skip


def batches(case, sampler, epoch=None):
    if epoch is not None:
        sampler.set_epoch(epoch)
    return [*map(leaves, case.answer.probe.first(sampler, len(case.lengths) + 1))]


def widths(case):
    """The size and the longest length of each batch, in two epochs that hold each index once."""
    if "widths" not in case.noted:
        found, sampler = [], expect.as_object(case.result)
        for epoch in (None, 1):
            found.append(batches(case, sampler, epoch))
            expect_each_once(leaves(found[-1]), len(case.lengths), "the batches")
            if [] in found[-1]:
                expect.fail("one of those batches is empty", "not-each-once")
        lengths = leaves(case.lengths)
        case.noted["widths"] = [[(len(b), max(lengths[i] for i in b)) for b in e] for e in found]
    return case.noted["widths"]


@buckets.result("core")
def budget(case):
    """each index is in exactly one batch, and no batch is empty or has over max_tokens cells"""
    for size, width in (batch for epoch in widths(case) for batch in epoch):
        if size * width > case.max_tokens:
            told = f"a batch of {size} is padded to length {width}, which makes {size * width}"
            expect.fail(f"{told} cells, expected at most {case.max_tokens}", "over-budget")


@buckets.rule("core", follows=["budget"], inputs=CORPORA, crossed=False)
def packing(case):
    """on a corpus, at most 20% of all cells are padding, and batches are half full or more"""
    for epoch in widths(case):
        real, cells = sum(case.lengths), sum(size * width for size, width in epoch)
        if 5 * (cells - real) > cells:
            told = f"{cells - real} of the {cells} cells are padding, expected at most 20%"
            expect.fail(told, "too-much-padding")
        if len(epoch) > (most := 2 * real // case.max_tokens):
            expect.fail(f"that is {len(epoch)} batches, expected at most {most}", "batches-small")


@buckets.rule("core", follows=["budget", "seed"], inputs=SOLO, crossed=False)
def shuffles(case):
    """the batches come in a shuffled order, from epoch 0 on"""
    rising = [*range(len(case.lengths))]
    if (order := leaves(batches(case, case.result))) in (rising, rising[::-1]):
        expect.fail(f"The batches came in order of length: {show(order)}", "not-shuffled")


for each in (epochs.by_number, seeded.seeds_differ, epochs.later_seeds):
    buckets.add(each.using(inputs=SOLO, follows=[*each.follows, "budget", "shuffles"]))


@buckets.rule("edge", id="length", follows=["budget", "seed"], crossed=False)
def counts_batches(case):
    """its length is the number of batches in the current epoch"""
    for epoch in (0, 1):
        count = len(batches(case, expect.as_object(case.result), epoch))
        with expect.blame("length-not-batches"):
            expect.length(case.result, count)


@buckets.rule("slip", follows=["budget"], once=True, crossed=False)
def lists(case):
    """a batch is a list of ints"""
    for batch in case.answer.probe.first(case.result, len(case.lengths)):
        if not (isinstance(batch, list) and all(isinstance(i, Integral) for i in batch)):
            expect.fail(f"one batch is {show(batch)}, expected a list of ints", "wrong-type")


THIRTY = [{"n": 30, "seed": 1}, {"n": 30, "seed": 0}]
SHOWN_WHOLE = [{"n": 12, "seed": 1}, THIRTY[1]]  # two shuffles of 12 agree once in 5e8
resumable = Contract(
    "ResumableSampler", id="resume", points=13, inputs=[{"n": 6, "seed": 1}, *THIRTY],
    kinds=[Kind("one_sample", "n may be 1", [{"n": 1, "seed": 1}]), kinds.seeds()],
    rules=sampler_rules(THIRTY),
)  # fmt: skip


@resumable.result("core", id="length")
def whole_passes(case):
    """its length is n, and a pass holds each index once"""
    with expect.blame("sampler-length"):
        expect.length(case.result, case.n)
    for order in case.answer.probe.passes(case.result, 3, case.n + 1):
        expect_each_once(order, case.n, "a pass")


for each in (seeded.seeds_differ, *resuming.RESUMABLE):
    resumable.add(each.using(inputs=THIRTY if each is seeded.seeds_differ else SHOWN_WHOLE))


def stored(count, *shape):
    x = 10 + torch.arange(float(count * np.prod(shape))).reshape(count, *shape)
    return stored_as(x, 100 + torch.arange(count))


def stored_as(x, y):
    return {"store": Beside([*zip(x, y, strict=True)], lambda answer: answer.probe.Store(x, y))}


reads = DatasetContract(
    "BatchedReads", id="reads", points=7,
    inputs=[stored(5, 2), stored(12, 1)], expected=lambda store: store,
    kinds=[Kind("any_rows", "a store may hold one row or none, of any shape and dtype", [
        stored(1, 2, 2), stored(0, 2), stored_as(torch.arange(3), torch.eye(3).double())])],
)  # fmt: skip
READING = ["length", "samples", "form", "loader"]


@reads.rule("core", follows=READING, crossed=False)
def one_call(case):
    """building reads nothing, and a sample or a batch costs one call, for its own rows alone"""
    store, last = case.given["store"], len(case.store) - 1
    len(ds := expect.as_object(case.result))
    expect.equal(store.calls, [], wrong_value="loads-up-front")
    ds[2], case.answer.probe.one_batch(ds, [last, 0, 3, 0])
    if len(calls := store.calls) > 2:
        expect.fail(f"{store} had the calls {show(calls)}, expected two", "call-per-row")
    expect.equal(calls, [[2], [0, 3, last]], wrong_value="reads-other-rows")


@reads.rule("edge", follows=[*READING, "ends", "negative"], once=True, crossed=False)
def hook(case):
    """reading a batch leaves its list unchanged, and raises IndexError for an index past the end"""
    get_items = partial(case.answer.probe.get_items, case.result)
    get_items(indices := case.answer.put("indices", [3, 0, 3]))
    expect.equal(case.answer.fetch(indices), [3, 0, 3], wrong_value="input-changed")
    with expect.blame("no-index-error"):
        expect.raises(partial(get_items, [0, len(case.store)]), IndexError)


@reads.rule("edge", id="errors", follows=[*READING, "one_call"], once=True, crossed=False)
def store_errors(case):
    """an error that the store raises reaches the caller"""
    ds = expect.as_object(case.result)
    for kind in errors.KINDS:
        case.answer.probe.break_store(case.given["store"], kind)
        for read in (lambda: ds[1], lambda: case.answer.probe.one_batch(ds, [0, 2])):
            errors.expect_error(read)

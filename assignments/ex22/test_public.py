"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex22")

import pytest
import torch

from loaderlab.checks import expect, rules
from loaderlab.checks.compare import leaves
from loaderlab.checks.show import show
from loaderlab.contracts import resuming

ANSWER_FILE = "batching.py"


def check(task, points, *follows, gravity="core"):
    return pytest.mark.check(task=task, points=points, gravity=gravity, follows=list(follows))


def each_once(indices, n):
    if not all(type(i) is int for i in indices) or sorted(indices) != list(range(n)):
        told = f"that held {show(indices)}, expected each index below {n} once"
        expect.fail(told, "not-each-once")


def batches_of(answer, sampler):
    return [leaves(batch) for batch in answer.probe.first(sampler, 1000)]


def shapes(answer, lengths, max_tokens):
    """The size and the longest length of each batch."""
    batches = batches_of(answer, answer.BucketBatchSampler(lengths, max_tokens))
    each_once(leaves(batches), len(lengths))
    if [] in batches:
        expect.fail("one of those batches is empty", "not-each-once")
    return [(len(batch), max(lengths[i] for i in batch)) for batch in batches]


def obeys_seed(answer, make):
    """Two orders of 30 things agree by chance once in 1e32."""
    orders = []
    for state, seed in [(1, 7), (2, 7), (1, 8)]:
        answer.probe.seed_globals(state)
        orders.append(batches_of(answer, make(seed)))
    if orders[0] != orders[1]:
        expect.fail("The first two differ, though both have seed 7.", "not-repeatable")
    if orders[0] == orders[2]:
        expect.fail("Seeds 7 and 8 give the same order.", "seed-ignored")


def leaves_globals(answer, make):
    answer.probe.draw_from_globals()
    rules.leaves_global_state(answer, lambda: batches_of(answer, make()))


@check("BucketBatchSampler", 0.75)
def test_batches_fit(answer):
    """each index comes once, and every batch fits its budget once it is padded"""
    for size, width in shapes(answer, [6, 1, 5, 1, 2, 6, 1], 13):
        if size * width > 13:
            told = f"a batch of {size} is padded to length {width}, expected at most 13 cells"
            expect.fail(told, "over-budget")


@check("BucketBatchSampler", 0.5, "batches_fit")
def test_little_padding(answer):
    """short samples go with short ones, and many of them share a batch"""
    found = shapes(answer, [4, 8, 4, 60, 12, 40] * 100, 240)  # 12,800 real tokens
    if (cells := sum(size * width for size, width in found)) > 16_000:
        told = f"{cells - 12_800} of the {cells} cells are padding, expected at most 20%"
        expect.fail(told, "too-much-padding")
    if len(found) > 106:
        expect.fail(f"that is {len(found)} batches, expected at most 106", "batches-small")


@check("BucketBatchSampler", 0.5, "batches_fit")
def test_set_epoch(answer):
    """set_epoch changes the order of the batches, and an epoch can be had again"""
    sampler = answer.BucketBatchSampler(list(range(31, 61)), 61)
    first = batches_of(answer, sampler)
    if leaves(first) in ([*range(30)], [*range(30)][::-1]):
        expect.fail("The batches came in order of length.", "not-shuffled")
    sampler.set_epoch(1)
    if (second := batches_of(answer, sampler)) == first:
        expect.fail("Epochs 0 and 1 have the same order.", "epoch-ignored")
    again = batches_of(answer, sampler)
    sampler.set_epoch(0)
    if [again, batches_of(answer, sampler)] != [second, first]:
        expect.fail("An epoch came out differently the second time.", "epoch-not-set")


@check("BucketBatchSampler", 0.5, "batches_fit", "set_epoch")
def test_seed_decides(answer):
    """the seed decides the order of the batches"""
    obeys_seed(answer, lambda seed: answer.BucketBatchSampler(list(range(31, 61)), 61, seed))


@check("BucketBatchSampler", 0.25, "batches_fit", "seed_decides", gravity="edge")
def test_buckets_leave_globals(answer):
    """the global random state is left as it was"""
    leaves_globals(answer, lambda: answer.BucketBatchSampler([3, 4, 5], 5))


@check("ResumableSampler", 0.5)
def test_new_order(answer):
    """each pass holds every index once, in a new order, even after a pass that stopped early"""
    sampler = answer.ResumableSampler(30)
    with expect.blame("sampler-length"):
        expect.length(sampler, 30)
    first, second = answer.probe.passes(sampler, 2, 31)
    each_once(first, 30)
    each_once(second, 30)
    if first == second:
        expect.fail("Both passes have the same order.", "same-order-every-epoch")
    obeys_seed(answer, lambda seed: answer.ResumableSampler(30, seed))
    answer.probe.abandon(stopped := answer.ResumableSampler(30), 5)
    expect.equal(answer.probe.positions(stopped, 31), second, wrong_value="epoch-turns-at-end")


@check("ResumableSampler", 0.25, "new_order", gravity="edge")
def test_passes_leave_globals(answer):
    """the global random state is left as it was"""
    leaves_globals(answer, lambda: answer.ResumableSampler(6))


def expect_resumes(answer, stops, mistake):
    """At each stop in epoch 1, the loader has taken so many indices and the loop used so many."""
    with expect.blame(mistake):
        resuming.expect_resumes(answer, lambda: answer.ResumableSampler(12), 1, stops)


@check("ResumableSampler", 0.75, "new_order")
def test_resumes(answer):
    """saved after 4 of 12 samples, it gives the other 8 and then the next epoch"""
    expect_resumes(answer, [(4, 4)], "wrong-rest")


@check("ResumableSampler", 0.5, "new_order", "resumes")
def test_read_ahead(answer):
    """the loader has run off the end of the pass, but the loop has used only 4 samples"""
    expect_resumes(answer, [(13, 4)], "read-ahead-lost")


@check("ResumableSampler", 0.5, "new_order", "resumes", "read_ahead")
def test_resumes_twice(answer):
    """stopped after 4 samples, and again after 3 more, it gives the last 5"""
    expect_resumes(answer, [(4, 4), (13, 3)], "earlier-progress-lost")


X, Y = torch.tensor([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]]), torch.tensor([9, 8, 7, 6])
SAMPLES = [(X[0], Y[0]), (X[1], Y[1]), (X[2], Y[2]), (X[3], Y[3])]


@check("BatchedReads", 0.5)
def test_samples(answer):
    """sample i is the x and the y of row i"""
    ds = answer.BatchedReads(answer.probe.Store(X, Y))
    answer.BatchedReads(answer.probe.Store(X[:1] + 10, Y[:1]))  # must not disturb the first
    expect.length(ds, 4)
    rules.rereads(answer, ds, SAMPLES)


@check("BatchedReads", 0.25, "samples", gravity="edge")
def test_ends(answer):
    """an index past the end raises IndexError"""
    rules.ends(answer, answer.BatchedReads(answer.probe.Store(X, Y)))


@check("BatchedReads", 0.5, "samples")
def test_batch_order(answer):
    """a loader gets one sample for each index, in the order that it asked for"""
    ds = answer.BatchedReads(answer.probe.Store(X, Y))
    with expect.blame("loader-differs"):
        batch = answer.probe.one_batch(ds, [3, 0, 3])
        expect.equal(batch, [SAMPLES[3], SAMPLES[0], SAMPLES[3]])


@check("BatchedReads", 0.75, "samples", "batch_order")
def test_one_call(answer):
    """a batch costs one call of the store, for its own rows"""
    store = answer.probe.Store(X, Y)
    ds = answer.BatchedReads(store)
    expect.equal(store.calls, [], wrong_value="loads-up-front")
    answer.probe.one_batch(ds, [0, 1, 3])
    calls = store.calls
    with expect.blame("call-per-row" if len(calls) > 1 else "reads-other-rows"):
        expect.equal(calls, [[0, 1, 3]])

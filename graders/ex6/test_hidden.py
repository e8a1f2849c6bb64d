"""Hidden checks for ex6. `base.loads` lists every index that the base has loaded."""

from contextlib import suppress
from functools import partial
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch import tensor

from loaderlab.checks import expect
from loaderlab.checks.failure import AnswerRaised
from loaderlab.contracts import DatasetContract, Kind, Vary, kinds, shared, wrappers

ERRORS = [OSError, KeyError, IndexError, ValueError, TypeError, AttributeError]
PAIRS = [(tensor([10.0 + i, -i]), i % 3) for i in range(4)]
FALSY = [None, 0, 0.0, False, "", (), [], {}, tensor(0), tensor([0.0, 0.0]), tensor([])]
ODD = [(1, 2), [1, 2], {"x": 1}, 0.1, True, 2**70, float("nan"), "text", (1,), tensor(2**53 + 1)]
ODD += [tensor([True]), torch.zeros(0, 4), {3: "three", (1, 2): None, "3": []}, ([], {})]
ODD += [tensor([1 / 3], dtype=dtype) for dtype in (torch.float64, torch.float16, torch.bfloat16)]
NESTED = [{"x": tensor([1.0])}, [tensor([1.0])], ([1], "a"), [[1]], (0, None, (tensor([1]),))]
NESTED += [{"x": [({"y": [[(tensor([[1]], dtype=torch.uint8), [2])]]},)]}]
simple = st.sampled_from([None, "", "a", -3, 0, 0.5, tensor([1.0]), tensor(2)])


def around(parts):
    items = st.lists(parts, max_size=3)
    return items | items.map(tuple) | st.dictionaries(st.sampled_from(["x", "y", 0]), parts)


def over(*samples, limit=None):
    return {"base": kinds.strict(list(samples)), "max_items": limit}


cache = DatasetContract(
    "CachedDataset", id="", points=14,
    inputs=[over(*(x for x, _ in PAIRS[:3]), limit=2), over(*PAIRS[:2]), over(*PAIRS, limit=2)],
    expected=lambda base, max_items=None: base, exact_types=True,
    says={"length": "it has the length of the base", "samples": "it has the samples of the base"},
    diagnoses=dict.fromkeys(["type", "shape", "dtype"], "sample-altered"),
    looks_like={"wrong-length": [lambda **_: 0, lambda base, max_items=0: max_items or len(base)]},
    kinds=[
        Kind("any_size", "the base may be empty, and max_items may be left out or exceed len(base)",
             {"valid-limit-rejected": [over("a", limit=5), over(limit=1), {"base": ["a"]}]}),
        Kind("any_sample", "a sample may be any nesting of tuples, lists and dicts",
             [*map(over, NESTED + ODD), over(NESTED[0], limit=1),
              st.recursive(simple, around, max_leaves=6).map(over)]),
        kinds.bases("base", gravity="core"),
    ],
    rules=[r.using(follows=[*r.follows, "hits"]) for r in [*shared.DATASET, wrappers.lazy]],
    rejects=[Kind("rejects", "a max_items below 1 is rejected",
                  {"limit-not-checked": [Vary("max_items", n) for n in (0, -1, -5)]})],
)  # fmt: skip


@cache.result("core", follows=["length", "samples", "form"])
def hits(case):
    """a later read gives the same sample, in the same types, and the length stays the same"""
    _ = case.samples
    altered = dict.fromkeys(["wrong_type", "wrong_shape", "wrong_dtype"], "sample-altered")
    for index in reversed(range(len(case.base))):
        expect.equal(case.result[index], case.base[index], exact_types=True, **altered)
    with expect.blame("wrong-length"):
        expect.length(case.result, len(case.base))


@cache.result("core", follows=["samples"])
def changed(case):
    """changing a returned sample in place, after a miss or a hit, changes no later read"""
    probe, _ = case.answer.probe, case.answer.next_example()
    ds = case.on(case.input.arguments).result
    for index, sample in list(enumerate(case.base))[:3]:
        for mistake in ("miss-handed-out", "hit-handed-out"):
            probe.change_in_place(probe.hold(ds, index))
            mistake = mistake if torch.is_tensor(sample) else "copy-too-shallow"
            expect.equal(ds[index], sample, any_form=True, wrong_value=mistake)


# What the cache loads, and what it lets go. A fault in what is followed fails these too.
BASICS = ["length", "samples", "remembers", "lazy", "no_limit", "any_size"]
ORDER = [*BASICS, "limit", "least_recently_read"]
check = partial(pytest.mark.check, task="CachedDataset", points=2, gravity="edge", follows=ORDER)
traces = st.integers(2, 4).flatmap(lambda n: st.permutations([*range(n + 1)] * 4))


def build(answer, limit=None, samples=range(100, 105), make=None):
    """The judge counts the loads, unless `make` gives a base that pickles, or a quicker one."""
    answer.next_example()
    base = (make or answer.outside.base)(list(samples))
    return answer.CachedDataset(base, limit), base


def follow(answer, limit, reads, mistake, made=None):
    """Compare each read's loads with a right cache's. A read `(index, error)` fails to load."""
    ds, base = made or build(answer, limit)
    held, wanted = [], base.loads
    for read in reads:
        twice = [*wanted, read, read]
        if isinstance(read, tuple):
            answer.probe.fail_next_load(base, read[1].__name__)
            with expect.blame("error-not-passed-on"):
                expect.raises(partial(ds.__getitem__, read[0]), read[1])
        else:
            with expect.blame(mistake):
                expect.equal(ds[read], 100 + int(read), any_form=True)
            wanted = wanted + [int(read)] * (read not in held)
            held = [*(other for other in held if other != read), read][-(limit or 99) :]
        loads = base.loads
        expect.equal(loads, wanted, wrong_value="loads-too-much" if loads == twice else mistake)


@check(gravity="fatal", points=1, follows=())
def test_remembers(answer):
    """a sample that has been read is not loaded again"""
    for limit in (5, None):
        ds, base = build(answer, limit)
        _, loads, _ = ds[1], base.loads, ds[1]
        if base.loads == loads:
            return
    expect.equal(base.loads, loads, wrong_value="not-remembered")


@check(gravity="core", follows=BASICS, points=1)
def test_no_limit(answer):
    """without a limit, each index is loaded once"""
    follow(answer, None, [2, 0, 2, 4, 0, 0, 1, 2, 4], "not-remembered")


@check(follows=[*BASICS, "any_sample"])
def test_always_cached(answer):
    """it also caches None, zero and empty samples, a list's samples, and thousands of samples"""
    for sample, limit in product(FALSY, (None, 2)):
        ds, base = build(answer, limit, [sample])
        with expect.blame("empty-sample-reloaded"):
            expect.equal([ds[0], ds[0]], [sample] * 2, f"[{ds}[0], {ds}[0]]", any_form=True)
            expect.equal(base.loads, [0])
    answer.next_example()
    ds = answer.CachedDataset(base := answer.put("base", ["a", "b"]))
    ds[0], answer.probe.set_item(base, 0, "changed")  # a plain list cannot count its loads
    expect.equal(ds[0], "a", wrong_value="not-remembered")
    ds, base = build(answer, None, range(4200), answer.probe.Base)
    answer.probe.sweep(ds, 0, 4200), answer.probe.take_loads(base)
    answer.probe.sweep(ds, 4199, -1, -13)
    expect.equal(base.loads, [], wrong_value="dropped-without-limit")


@check(gravity="core", follows=BASICS)
def test_limit(answer):
    """with a limit, it has room for exactly max_items samples"""
    for limit in (2, 3, 1, 30, 300):
        ds, base = build(answer, limit, range(limit + 1), answer.probe.Base if limit > 30 else None)
        answer.probe.sweep(ds, 0, limit), answer.probe.sweep(ds, 0, limit)
        expect.equal(base.loads, list(range(limit)), wrong_value="dropped-too-early")
        answer.probe.sweep(ds, limit, -1, -1)
        again = (loads := base.loads)[limit + 1 :]
        why = "dropped-too-many" if again[::-1] == [*range(len(again))] else "dropped-wrong-sample"
        expect.equal(loads, [*range(limit + 1), 0], wrong_value=why if again else "holds-too-many")


@check(gravity="core", points=3)
@settings(max_examples=8)
@given(reads=traces)
@example(reads=[0, 1, 0, 2, 0, 1])
@example(reads=[1, 0, 2, 0, 1, 0])
@example(reads=[0, 0, 0, 1, 2, 1, 0, 1, 1, 1, 0, 2, 0, 1])
@example(reads=[0, 1, 0, 2, 3, 0, 1])
@example(reads=[0, 1, 2, 2, 1, 0, 3, 1, 0, 2])
def test_least_recently_read(answer, reads):
    """a full cache drops the sample least recently read"""
    follow(answer, max(reads), reads, "dropped-wrong-sample")


@check()
def test_failed_load(answer):
    """a load that raises passes its error on, and leaves the cache as it was"""
    for bad in [(2, error) for error in ERRORS]:
        lists = [[0, bad, 1, 0, 1], [0, 1, bad, 0, 1], [0, 1, bad, 3, 1, 0], [bad, 0, 1, 3, 1]]
        for limit, reads in [(1, [0, bad, 0]), (None, [bad, 2, 2]), *product([2], lists)]:
            follow(answer, limit, [*reads, 3, 4, 0, 3, 1, 4, 3, 0], "failed-load-changes-cache")
    ds, base = build(answer, 1)
    with suppress(AnswerRaised):
        ds[0], ds[5]
        return  # what an index past the end does is another rule
    expect.equal((ds[0], base.loads)[1], [0], wrong_value="failed-load-changes-cache")


@check(follows=[*ORDER, "numpy_index", "negative"], points=1)
def test_one_index(answer):
    """an np.int64 index is the equal int, and a negative one, if accepted, is cached too"""
    follow(answer, None, [1, np.int64(1), np.int64(2), 2], "index-cached-twice")
    follow(answer, 2, [0, 1, np.int64(0), 2, 0, 1], "dropped-wrong-sample")
    answer.next_example()
    ds = answer.CachedDataset(base := answer.probe.ListLike([100, 101, 102]), 1)
    with suppress(AnswerRaised):
        expect.equal((ds[-1], ds[-1], base.loads)[2], [2], wrong_value="not-remembered")
        expect.equal((ds[0], ds[-1], base.loads)[2], [2, 0, 2], wrong_value="holds-too-many")


@check(gravity="core", follows=["changed", "samples", "any_sample"])
def test_changed_elsewhere(answer):
    """a change to a returned sample does not come back by way of the base, a loop or a loader"""
    probe, one = answer.probe, tensor([1.0])
    for sample, earlier in product((one, NESTED[0]), ([], [0], [1])):
        ds, _ = build(answer, 1, [sample, "other"])
        _ = [ds[index] for index in earlier], probe.change_in_place(probe.hold(ds, 0)), ds[1]
        expect.equal(ds[0], sample, any_form=True, wrong_value="base-object-handed-out")
    for read in (probe.hold_batch, probe.hold_loop, lambda ds: probe.hold(ds, -1)):
        ds, _ = build(answer, None, [one])
        for mistake in ("miss-handed-out", "hit-handed-out"):
            with suppress(AnswerRaised):
                probe.change_in_place(read(ds))
                expect.equal(ds[0], one, any_form=True, wrong_value=mistake)
    ds, _ = build(answer, None, [one])
    _, earlier, later = ds[0], probe.hold(ds, 0), probe.hold(ds, 0)
    probe.change_in_place(earlier)
    expect.equal(answer.fetch(later), one, any_form=True, wrong_value="hit-handed-out")


@check(follows=[*ORDER, "loader", "ends"])
def test_loader_hits(answer):
    """loops and loaders read through the cache, also over a Subset, and their hits count"""
    probe = answer.probe
    for read_all in (lambda ds: probe.through_loader(ds, 2, 0, 4), lambda ds: probe.first(ds, 4)):
        answer.next_example()
        base = answer.outside.base([100, 101, 102])
        ds = answer.CachedDataset(probe.subset(base, [0, 1, 2]))
        read_all(ds), read_all(ds), ds[0]
        with expect.blame("cache-bypassed"):
            expect.equal(sorted(base.loads), [0, 1, 2], "sorted(base.loads)")
    for read_first in (probe.hold_loop, probe.hold_batch):
        ds, base = build(answer, 2)
        ds[0], ds[1], read_first(ds), ds[2], ds[0]
        expect.equal(base.loads, [0, 1, 2], wrong_value="dropped-wrong-sample")


@check(follows=[*ORDER, "changed", "changed_elsewhere", "loader", "workers", "loader_hits"])
def test_repeats_in_batch(answer):
    """an index repeated in a batch is loaded once and gives separate samples, also in a worker"""
    for workers, limit, batch in [(0, None, [0, 0, 0]), (1, None, [0, 0, 0]), (2, 2, [0, 1, 0, 1])]:
        answer.next_example()
        base = answer.probe.Base(samples := [tensor([1.0]), tensor([2.0])])
        ds = answer.CachedDataset(answer.probe.subset(base, [0, 1]), limit)
        noted, loads = answer.probe.changing_batch(ds, base, batch, workers)
        with expect.blame("differs-in-worker" if workers else "batch-shares-sample"):
            expect.equal(noted, [samples[n] for n in batch], "the noted samples", any_form=True)
        with expect.blame("differs-in-worker" if workers else "loads-too-much"):
            expect.equal(sorted(loads), sorted(set(batch)), "sorted(base.loads)")


@check(gravity="core", follows=[*ORDER, "instances"])
def test_shares_nothing(answer):
    """instances share no samples and no limit, even over one base"""
    for limit in (None, 2):
        ds, base = build(answer, limit)
        ds[0]
        for other, reads in [(limit, [0, 1]), (1, [0, 2, 0])]:
            follow(answer, other, reads, "cache-shared", (answer.CachedDataset(base, other), base))
        loads, _, _ = base.loads, ds[1], ds[0]
        expect.equal(base.loads, [*loads, 1], wrong_value="cache-shared")


@check(points=1)
def test_memory(answer):
    """a dropped sample's memory is freed"""
    probe, task = answer.probe, answer.CachedDataset
    task(probe.Heavy(1), 2)[0], answer.next_example()  # pays for lazy imports
    held = probe.memory_use(task, (probe.Heavy(40), 2), [*range(40)])[1] / 1e6
    if held > 2.5:  # room for several copies of two samples, and not for half of each of forty
        expect.fail("Over 2.5 MB is still held. Two samples take 0.4 MB", "samples-kept-alive")


@check(follows=[*ORDER, "pickles", "instances", "shares_nothing"])
def test_pickled_cache(answer):
    """a pickled copy has the same limit, and the original keeps its cache"""
    for limit, reads in [(1, [1, 1, 2, 1]), (2, [1, 2, 1, 3, 2])]:  # whether or not 0 came along
        ds, base = build(answer, limit, make=answer.probe.Base)
        _, copy = ds[0], answer.probe.pickled_with_base(ds, base)
        follow(answer, limit, reads, "limit-lost-in-pickle", copy)
        expect.equal((ds[0], base.loads)[1], [0], wrong_value="pickling-empties-cache")

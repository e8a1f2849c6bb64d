"""Hidden checks for ex6."""

from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch import tensor

from loaderlab.checks import expect, rules
from loaderlab.checks.failure import AnswerRaised, CheckFailure
from loaderlab.checks.show import show

check = partial(pytest.mark.check, task="CachedDataset")
# Rules about what a cache does with its samples say nothing of an answer that keeps none.
cache_check = partial(check, needs="remembers")

SIZE = 9
ERRORS = [OSError, KeyError, IndexError, ValueError, TypeError, RuntimeError, AttributeError]
PAIRS = [(tensor([10.0 + i, -i]), i % 3) for i in range(7)]
FALSY = [None, 0, 0.0, False, "", (), [], {}, tensor(0), tensor([0.0, 0.0]), tensor([])]
KINDS = [
    *(7, 0.1, True, 2**70, float("nan"), "text", (1, 2), [1, 2], (1,), (1, 2, 3), {"x": 1}),
    *(tensor(2**53 + 1), tensor([[1.0]]), tensor([True, False]), torch.zeros(0, 4)),
    *(tensor([1 / 3], dtype=dtype) for dtype in (torch.float64, torch.float16, torch.bfloat16)),
    {3: "three", (1, 2): None, "3": []},
    [(), [], {}, None, "", ("ab", ["c"])],
    ({"x": [tensor([1], dtype=torch.uint8), (2, [3.0])], "y": {"z": (None,)}}, "label"),
]
NESTED = [
    [1],
    {"x": 1},
    (tensor([1.0]), 0),
    (tensor([1.0]), tensor(0)),
    [tensor([1.0])],
    {"x": tensor([1.0])},
    ([1], "a"),
    [[1]],
    {"x": {"y": 1}},
    ([], {}),
    (0, None, (tensor([1]),)),
    ["a", 1, tensor([1.0])],
    {"x": [({"y": [[(tensor([[1.0]]), [2])]]},)]},
]

leaves = st.none() | st.integers(-9, 9) | st.sampled_from(["", "a", 0.5, tensor([1.0]), tensor(2)])
nestings = st.recursive(
    leaves,
    lambda parts: (
        st.lists(parts, max_size=3)
        | st.lists(parts, max_size=3).map(tuple)
        | st.dictionaries(st.sampled_from(["x", "y", 0]), parts, max_size=3)
    ),
    max_leaves=6,
)


@st.composite
def traces(draw, failures=False):
    """(max_items, reads), over few enough indices that hits and misses both happen."""
    limit = draw(st.integers(2, 5))
    # Hypothesis favours short lists and repeats, which would seldom fill the cache.
    random = draw(st.randoms(use_true_random=True))
    reads = [random.randrange(limit + 2) for _ in range(12 if limit < 4 else 40)]
    if failures:
        reads = [random.choice([i, i, np.int64(i), (i, OSError)]) for i in reads]
    return limit, reads


def examples(name, values):
    def add(test):
        for value in values:
            test = example(**{name: value})(test)
        return test

    return add


def build(answer, max_items=None, size=SIZE):
    base = answer.probe.Numbers(size)
    ds = answer.CachedDataset(base, max_items=max_items)
    answer.probe.take_loads(base)  # loading too soon has its own check
    return ds, base


def expect_loads(answer, base, expected, mistake, what="that", why=""):
    loads = answer.probe.take_loads(base)
    if loads != expected:
        got, wanted = (show(indices) if indices else "nothing" for indices in (loads, expected))
        expect.fail(f"{what} loaded {got} from the base, expected {wanted}{why}", mistake)


def expect_hit(answer, ds, base, index, sample, mistake="not-remembered", **options):
    answer.probe.take_loads(base)
    expect.equal(ds[index], sample, **options)
    expect_loads(answer, base, [], mistake, "the last read")


def follow(answer, ds, base, limit, reads, mistake):
    """Each read loads exactly when a model cache would. `(index, error)` is a load that fails."""
    held = []
    for read in reads:
        index, error = read if isinstance(read, tuple) else (read, None)
        if index >= SIZE:
            expect.raises(partial(ds.__getitem__, index), IndexError, returned="no-index-error")
            continue
        if error and index not in held:
            answer.probe.fail_next_load(base, error.__name__)
            with expect.blame("error-not-passed-on"):
                expect.raises(partial(ds.__getitem__, index), error)
            continue
        with expect.blame(mistake):
            expect.equal(ds[index], 100 + int(index))
        why = f"\nBefore it, the cache should hold indices {held}, least recently read first."
        expect_loads(answer, base, [] if index in held else [index], mistake, "the last read", why)
        held = [*(other for other in held if other != index), int(index)][-(limit or SIZE) :]


def expect_protected(answer, ds, index, sample, mistake):
    """Changing the result of the next read does not show in the read after it."""
    answer.probe.change(answer.probe.hold(ds, index))
    expect.equal(ds[index], sample, wrong_value=mistake)


@check(points=1)
def test_remembers(answer):
    """a sample that has been read is not loaded again"""
    # Most checks need this one, so a slip with only one kind of max_items must not fail it.
    try:
        ds, base = build(answer, max_items=None)
        ds[1]
        expect_hit(answer, ds, base, 1, 101)
    except CheckFailure as failure:
        if failure.status != "failed":
            raise
        answer.next_example()
        ds, base = build(answer, max_items=5)
        ds[1]
        expect_hit(answer, ds, base, 1, 101)


@check(points=1)
def test_lazy(answer):
    """building it and taking its length load nothing, and the length is always the base's"""
    for size, limit in [(1, None), (3, None), (3, 1), (3, 2), (3, 3), (1, 5), (0, None), (0, 1)]:
        answer.next_example()
        base = answer.probe.Numbers(size)
        with expect.blame("valid-limit-rejected", ValueError, AssertionError):
            ds = answer.CachedDataset(base, limit)
        expect_loads(answer, base, [], "loads-up-front", "building it")
        with expect.blame("wrong-length"):
            expect.length(ds, size)
            expect_loads(answer, base, [], "loads-up-front", f"len({ds})")
            if size:
                ds[0]
                expect.length(ds, size)


@check(points=2)
def test_no_limit(answer):
    """without a limit, each index is loaded once, however many there are"""
    follow(answer, *build(answer), None, [2, 0, 2, 8, 0, 0, 1, 2, 8], "not-remembered")
    for size in (130, 4200):
        answer.next_example()
        base = answer.probe.Numbers(size)
        ds = answer.CachedDataset(base=base)
        answer.probe.sweep(ds, 0, size)
        expect_loads(answer, base, list(range(size)), "loads-too-much")
        answer.probe.sweep(ds, size - 1, -1, -1 if size < 200 else -13)
        expect_loads(answer, base, [], "dropped-without-limit", "the second loop")
    answer.next_example()
    base = answer.put("base", ["a", "b"])
    ds = answer.CachedDataset(base)
    ds[0]
    base.reverse()  # a plain list cannot count its loads
    expect.equal(ds[0], "a", wrong_value="not-remembered")


@cache_check(points=2)
def test_falsy_samples(answer):
    """None, zero and empty samples are cached like any other"""
    for sample in FALSY:
        for limit in (None, 2):
            answer.next_example()
            base = answer.probe.Base([sample])
            ds = answer.CachedDataset(base, limit)
            options = {"exact_types": True, "wrong_type": "sample-altered"}
            with expect.blame("empty-sample-reloaded"):
                expect.equal(ds[0], sample, **options)
                expect_hit(answer, ds, base, 0, sample, "empty-sample-reloaded", **options)


@cache_check(points=2)
@settings(max_examples=10)
@given(sample=nestings)
@examples("sample", KINDS)
def test_types_kept(answer, sample):
    """a sample keeps its values and its types, at every depth, on a miss and on a hit"""
    for limit in (None, 2):
        answer.next_example()
        ds = answer.CachedDataset(answer.probe.Base([sample]), limit)
        with expect.blame("sample-altered"):
            for _ in range(2):
                expect.equal(ds[0], sample, exact_types=True)


@cache_check(points=2)
def test_changed_tensor(answer):
    """changing a returned tensor in place, after a miss or a hit, changes no later read"""
    sample = tensor([1.0, 2.0])
    for limit in (None, 2):
        answer.next_example()
        base = answer.probe.Base([sample] * 3)
        ds = answer.CachedDataset(base, limit)
        for index in (2, 1, 0):  # with a limit, the last miss also drops a sample
            expect_protected(answer, ds, index, sample, "miss-handed-out")
        answer.probe.take_loads(base)
        for _ in range(2):
            expect_protected(answer, ds, 0, sample, "hit-handed-out")
        expect_loads(answer, base, [], "not-remembered", "reading it again")
        earlier, later = answer.probe.hold(ds, 0), answer.probe.hold(ds, 0)
        answer.probe.change(earlier)
        expect.equal(answer.fetch(later), sample, wrong_value="hit-handed-out")
    for read in (answer.probe.hold_batch, answer.probe.hold_loop):
        answer.next_example()
        ds = answer.CachedDataset([sample])
        for mistake in ("miss-handed-out", "hit-handed-out"):
            answer.probe.change(read(ds))
            expect.equal(ds[0], sample, wrong_value=mistake)


@cache_check(points=3)
@settings(max_examples=8)
@given(sample=nestings)
@examples("sample", NESTED)
def test_changed_inside(answer, sample):
    """changing a list, dict or tensor at any depth of a returned sample changes no later read"""
    for limit in (None, 2):
        answer.next_example()
        ds = answer.CachedDataset(answer.probe.Base([sample]), limit)
        for _ in range(2):
            expect_protected(answer, ds, 0, sample, "copy-too-shallow")


@cache_check(points=2)
def test_changed_then_reloaded(answer):
    """a change to a returned sample does not come back through a base that keeps its samples"""
    mistake = "base-object-handed-out"
    for sample in (tensor([1.0]), ({"x": [tensor([1.0])]}, 0)):
        for make_base in (answer.probe.Base, partial(answer.put, "base")):
            answer.next_example()
            ds = answer.CachedDataset(make_base([sample, "other"]), max_items=1)
            for earlier in ([], [0], [1]):  # a first miss, a hit, and a miss on a full cache
                for index in earlier:
                    ds[index]
                answer.probe.change(answer.probe.hold(ds, 0))
                ds[1]
                expect.equal(ds[0], sample, wrong_value=mistake)
        answer.next_example()
        twice = answer.probe.subset(answer.probe.Base([sample]), [0, 0])
        ds = answer.CachedDataset(twice)
        answer.probe.change(answer.probe.hold(ds, 0))
        expect.equal(ds[1], sample, wrong_value=mistake)


@check(points=2)
@settings(max_examples=3)
@given(limit=st.integers(1, 40))
@examples("limit", [1, 2, 3, 300])
def test_limit(answer, limit):
    """it holds max_items samples, and no more"""
    ds, base = build(answer, limit, size=limit + 1)
    answer.probe.sweep(ds, 0, limit)
    answer.probe.take_loads(base)
    answer.probe.sweep(ds, 0, limit)
    expect_loads(answer, base, [], "dropped-too-early", "the second loop")
    ds[limit]
    answer.probe.take_loads(base)
    answer.probe.sweep(ds, limit, -1, -1)
    loads = answer.probe.take_loads(base)
    if loads != [0]:
        message = f"the last loop loaded {show(loads)} from the base, expected [0]"
        if not loads:
            expect.fail(message, "holds-too-many")
        oldest = loads == list(reversed(range(len(loads))))
        expect.fail(message, "dropped-too-many" if oldest else "dropped-wrong-sample")


@check(points=3)
@settings(max_examples=12)
@given(trace=traces())
@example(trace=(1, [0, 0, 1, 1, 0, 0]))
@example(trace=(2, [0, 1, 0, 2, 0, 1]))
@example(trace=(2, [0, 1, 2, 1, 0, 1]))
@example(trace=(2, [1, 0, 2, 0, 1, 0]))
@example(trace=(2, [0, 0, 0, 1, 2, 1, 0]))
@example(trace=(2, [0, 1, 1, 0, 2, 0, 1]))
@example(trace=(2, [0, 1, 1, 1, 1, 0, 2, 0, 1]))
@example(trace=(3, [0, 1, 0, 2, 3, 0, 1]))
@example(trace=(3, [0, 1, 2, 0, 3, 4, 0, 2]))
@example(trace=(3, [0, 1, 2, 2, 1, 0, 3, 1, 0, 2]))
def test_least_recently_read(answer, trace):
    """a full cache drops the sample least recently read"""
    limit, reads = trace
    follow(answer, *build(answer, limit), limit, reads, "dropped-wrong-sample")


@cache_check(points=1)
def test_memory(answer):
    """a dropped sample's memory is freed"""
    answer.CachedDataset(answer.probe.Heavy(1), 2)[0]  # pays for lazy imports
    answer.next_example()
    arguments = (answer.probe.Heavy(40), 2)
    _, held = answer.probe.memory_use(answer.CachedDataset, arguments, list(range(40)))
    # Room for several copies of two samples, and not for either half of all forty.
    if held > 2.5e6:
        message = f"{held / 1e6:.1f} MB is still held, and two samples take 0.4 MB"
        expect.fail(message, "samples-kept-alive")


@cache_check(points=1)
def test_rejects(answer):
    """a max_items below 1 is rejected"""
    for limit in (0, -1, -5):
        answer.next_example()
        call = partial(answer.CachedDataset, ["a", "b"], max_items=limit)
        expect.rejects(call, "limit-not-checked")


@cache_check(points=2)
def test_error_passed_on(answer):
    """a load that raises passes its error on, and the next read tries again"""
    for error in ERRORS:
        for limit in (None, 2):
            answer.next_example()
            reads = [(1, error), 1, 1]
            follow(answer, *build(answer, limit), limit, reads, "failed-load-changes-cache")


@cache_check(points=2)
def test_error_keeps_cache(answer):
    """a read that raises drops nothing, takes up no room, and reorders nothing"""
    for bad in [(2, OSError), (2, KeyError), (2, IndexError), SIZE]:
        for limit, reads in [
            (1, [0, bad, 0]),
            (None, [0, bad, 0]),
            (2, [0, bad, 1, 0, 1]),
            (2, [0, 1, bad, 0, 1]),
            (2, [0, 1, bad, 3, 1, 0]),
            (2, [bad, 0, 1, 3, 1, 0]),
        ]:
            answer.next_example()
            follow(answer, *build(answer, limit), limit, reads, "failed-load-changes-cache")


@cache_check(points=1)
def test_numpy_index(answer):
    """an np.int64 index and the equal int are one index"""
    for limit in (None, 2):
        answer.next_example()
        with expect.blame("numpy-index"):
            build(answer, limit)[0][np.int64(1)]
        answer.next_example()
        reads = [1, np.int64(1), np.int64(2), 2, np.int64(2), 1]
        follow(answer, *build(answer, limit), limit, reads, "index-cached-twice")


@check(points=1, needs=["least_recently_read", "error_keeps_cache", "numpy_index"])
@settings(max_examples=6)
@given(trace=traces(failures=True))
@example(trace=(2, [0, 1, 0, (2, OSError), 2, 0, 1]))
@example(trace=(2, [0, 1, np.int64(0), 2, 0, 1]))
def test_mixed_reads(answer, trace):
    """the order of dropping stays right through hits, failed loads and np.int64 indices"""
    limit, reads = trace
    follow(answer, *build(answer, limit), limit, reads, "dropped-wrong-sample")


@cache_check(points=2)
def test_instances(answer):
    """instances share nothing, even over one base, and leave the base as it was"""
    for limit in (None, 2):
        answer.next_example()
        ds, base = build(answer, limit)
        ds[0]
        other = answer.CachedDataset(["a", "b"], limit)
        with expect.blame("cache-shared"):
            expect.samples(other, ["a", "b"])
            expect_hit(answer, ds, base, 0, 100, "cache-shared")
        follow(answer, answer.CachedDataset(base, limit), base, limit, [0, 1], "cache-shared")
        follow(answer, answer.CachedDataset(base, 1), base, 1, [0, 2, 0], "cache-shared")
        ds[1]
        expect_hit(answer, ds, base, 0, 100, "cache-shared")
        answer.next_example()
        base = answer.put("base", PAIRS[:3])
        expect.read(answer.CachedDataset(base, limit), [0, 1, 0, 2, 1])
        answer.note("after reading indices 0, 1, 0, 2 and 1")
        with expect.blame("base-changed"):
            expect.equal(answer.fetch(base), PAIRS[:3], exact_types=True)


@cache_check(points=1)
def test_index_range(answer):
    """IndexError from len(ds) on, and a negative index counts from the end or raises"""
    for make_base in (partial(answer.put, "base"), answer.probe.Base):
        for size, limit in [(0, None), (1, None), (3, None), (3, 2)]:
            answer.next_example()
            ds = answer.CachedDataset(make_base(PAIRS[:size]), limit)
            rules.ends(answer, ds)
            rules.negative_indices(ds, PAIRS[:size])


@cache_check(points=1)
def test_negative_cached(answer):
    """a negative index, if it is accepted, is cached and protected like any other"""
    samples = [tensor([1.0]), tensor([2.0]), tensor([3.0])]
    for limit in (None, 1):
        answer.next_example()
        base = answer.probe.ListLike(samples)
        ds = answer.CachedDataset(base, limit)
        try:
            sample = answer.probe.hold(ds, -1)
        except AnswerRaised as error:
            if error.is_a(IndexError):
                continue
            raise
        expect.equal(answer.fetch(sample), samples[-1], wrong_value="negative-index")
        expect_hit(answer, ds, base, -1, samples[-1])
        answer.probe.change(sample)
        expect_protected(answer, ds, -1, samples[-1], "hit-handed-out")
        with expect.blame("negative-index"):
            expect.samples(ds, samples, [0, 1, 2])
        if limit:
            ds[0]
            answer.probe.take_loads(base)
            expect.equal(ds[-1], samples[-1], wrong_value="negative-index")
            expect_loads(answer, base, [2], "holds-too-many", "the last read")


@cache_check(points=2)
def test_loader(answer):
    """it is a Dataset, and loops and loaders read through the cache, also over a Subset"""
    order = [5, 0, 3, 6, 2]
    samples = [PAIRS[i] for i in order]
    for read_all in (
        lambda ds: answer.probe.through_loader(ds, 3, 0, len(order) + 1),
        lambda ds: answer.probe.first(ds, len(order) + 1),
    ):
        answer.next_example()
        base = answer.probe.Base(PAIRS)
        ds = answer.CachedDataset(answer.probe.subset(base, order))
        rules.is_dataset(ds)
        for _ in range(2):
            answer.probe.take_loads(base)
            expect.equal(read_all(ds), samples, wrong_value="loader-differs")
        expect_loads(answer, base, [], "cache-bypassed", "the second pass")
        expect_hit(answer, ds, base, 0, samples[0], "cache-bypassed")
    answer.next_example()
    ds = answer.CachedDataset(answer.probe.subset(PAIRS, order), max_items=2)
    rules.rereads(answer, ds, samples)
    rules.loader(answer, ds, samples)
    rules.loader(answer, ds, samples, workers=2)


@check(points=1, needs=["least_recently_read", "loader"])
def test_loop_hits_count(answer):
    """a hit in a loop or a loader counts as a read, too"""
    for read_first in (answer.probe.hold_loop, answer.probe.hold_batch):
        answer.next_example()
        ds, base = build(answer, 2)
        ds[0], ds[1], read_first(ds), ds[2]
        expect_hit(answer, ds, base, 0, 100, "dropped-wrong-sample")


@check(points=1, needs=["changed_tensor", "loader"])
def test_repeats_in_batch(answer):
    """an index repeated in a batch is loaded once and gives separate samples, also in a worker"""
    sample = tensor([1.0])
    for workers, mistake in [(0, "batch-shares-sample"), (1, "differs-in-worker")]:
        answer.next_example()
        base = answer.probe.Base([sample])
        ds = answer.CachedDataset(base)
        noted, loads = answer.probe.changing_batch(ds, base, [0, 0, 0], workers)
        expect.equal(noted, [sample] * 3, "the noted samples", wrong_value=mistake)
        if loads != [0]:
            message = f"that loaded {show(loads)} from the base, expected [0]"
            expect.fail(message, mistake if workers else "loads-too-much")
    answer.next_example()  # a Subset can load a whole batch in one call
    base = answer.probe.Base([sample])
    ds = answer.CachedDataset(answer.probe.subset(base, [0]))
    answer.probe.one_batch(ds, [0, 0])
    expect_loads(answer, base, [0], "loads-too-much")
    answer.next_example()
    ds, base = build(answer, 2)
    _, loads = answer.probe.changing_batch(ds, base, [0, 1, 0, 1], 2)
    if loads not in ([0, 1], [1, 0]):
        expect.fail(
            f"that loaded {show(loads)} from the base, expected [0, 1]", "differs-in-worker"
        )


@cache_check(points=1)
def test_pickles(answer):
    """a pickled copy has the same samples and limit, and the original keeps its cache"""
    for limit in (None, 2):
        answer.next_example()
        rules.pickles(answer, answer.CachedDataset(PAIRS[:3], limit), PAIRS[:3])
    answer.next_example()
    copy, base = answer.probe.pickled_with_base(*build(answer, 1))
    follow(answer, copy, base, 1, [0, 0, 1, 0], "limit-lost-in-pickle")
    for limit, reads in [(1, [1, 0]), (2, [1, 2, 1, 0, 2])]:  # whether or not 0 came along
        answer.next_example()
        ds, base = build(answer, limit)
        ds[0]
        copy, base = answer.probe.pickled_with_base(ds, base)
        answer.probe.take_loads(base)
        follow(answer, copy, base, limit, reads, "limit-lost-in-pickle")
    answer.next_example()
    ds, base = build(answer)
    ds[0]
    answer.probe.pickled(ds)
    expect_hit(answer, ds, base, 0, 100, "pickling-empties-cache")

"""Hidden checks for ex1."""

import math
from functools import partial
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.compare import difference
from loaderlab.checks.show import show

squares_check = partial(pytest.mark.check, task="SquaresDataset")
memory_check = partial(pytest.mark.check, task="InMemoryDataset")
binary_check = partial(pytest.mark.check, task="binary_dataset")
few = partial(settings, max_examples=6)

sizes = st.integers(1, 7)
ROUNDING = 1e-6
KINDS = (np.ndarray.tolist, np.array, torch.tensor)
FEATURES = [
    np.array([[0.1, -2.5], [1e-3, 300.7], [70000.5, 0.0]]),
    np.array([[4, -1], [7, 2], [0, 300]]),
    np.array([[0.5, 2], [-1, 4], [3, 0]], dtype=np.float32),
    np.array([[255, 0], [16, 3], [1, 200]], dtype=np.uint8),
    np.array([[0.5, 2], [-1, 4], [3, 0]], dtype=np.float16),
    np.array([[True, False], [False, False], [True, True]]),
]


def rows(*shape):
    """Distinct values in no order, so that sorting or computing them shows."""
    return (torch.arange(math.prod(shape)) * 37 % 10007 - 20.5).reshape(shape)


def classes(n):
    return (1 - torch.arange(n)) % 3


def flags(n):
    return (torch.arange(n) % 3 != 1).float()


def squares(n):
    return [(torch.tensor([float(i)]), torch.tensor([float(i * i)])) for i in range(n)]


def convert(values, dtype):
    return torch.tensor(np.asarray(values).tolist(), dtype=dtype)


def labelled(features, labels):
    return list(zip(convert(features, torch.float32), convert(labels, torch.int64), strict=True))


def binary(features, labels):
    targets = convert(labels, torch.float32)[:, None]
    return list(zip(convert(features, torch.float32), targets, strict=True))


def build_memory(answer, n):
    return answer.InMemoryDataset(rows(n, 2), classes(n)), labelled(rows(n, 2), classes(n))


def expect_binary(answer, x, y):
    with expect.blame("target-shape"):
        ds = answer.binary_dataset(features=x, labels=y)
        expect.length(ds, len(x))
        options = {"wrong_dtype": "target-dtype", "wrong_value": "values-altered"}
        expect.samples(ds, binary(x, y), [*range(len(x))[:7], len(x) - 1], **options)


def expect_any_kind(answer, build, pairs, labels):
    """Every mix of list, array and tensor, then each other dtype, then views of a table."""
    cases = [(f(FEATURES[0]), g(labels[0])) for f, g in product(KINDS, KINDS)]
    cases += [(kind(x), kind(labels[0])) for x in FEATURES[1:] for kind in KINDS]
    cases += [(kind(FEATURES[2]), kind(y)) for y in labels[1:] for kind in KINDS]
    options = {"wrong_dtype": "not-converted", "wrong_value": "values-altered"}
    for x, y in cases:
        answer.next_example()
        with expect.blame("kind-not-handled"):
            expect.samples(build(x, y), pairs(x, y), tolerance=ROUNDING, **options)
    table = torch.column_stack([rows(4, 2), flags(4)])
    for whole in (table, table.numpy()):
        answer.next_example()
        with expect.blame("assumes-contiguous"):
            ds = build(answer.probe.first_columns(whole), answer.probe.last_column(whole))
            expect.samples(ds, pairs(whole[1:, :-1], whole[1:, -1]))


def expect_inputs_unchanged(answer, build):
    # Data that needs no conversion is shared with the caller; other data may be converted in place.
    labels = [np.array([1, 0, 1], dtype=dtype) for dtype in ("int64", "float32")]
    for kind, x, y in product(KINDS, FEATURES[1:3], labels):
        answer.next_example()
        held = answer.put("features", kind(x)), answer.put("labels", kind(y))
        expect.read(build(*held), [0, 1, 2])
        with expect.blame("input-changed"):
            expect.equal(answer.fetch(held[0]), kind(x))
            expect.equal(answer.fetch(held[1]), kind(y))


def expect_independent(answer, first, build_second):
    rules.rereads(answer, *first)
    with expect.blame("state-carried-over"):
        for ds, samples in (build_second(), first):
            expect.length(ds, len(samples))
            expect.samples(ds, samples)


def expect_loadable(answer, ds, samples):
    rules.is_dataset(ds)
    rules.numpy_indices(ds, samples)
    rules.loader(answer, ds, samples)
    rules.pickles(answer, ds, samples)
    rules.loader(answer, ds, samples, workers=2)


@squares_check(points=1)
@few()
@given(n=sizes)
@example(n=1)
@example(n=5000)
def test_squares_length(answer, n):
    """there are n samples"""
    with expect.blame("length-wrong"):
        expect.length(answer.SquaresDataset(n=n), n)


@squares_check(points=2)
def test_squares_samples(answer):
    """sample i is ([i], [i*i]), two float32 tensors of shape (1,)"""
    large = [255, 256, 2049, 4097, 46_341]  # the last is the first whose square is beyond int32
    for n, indices in [(1, [0]), (12, range(12)), (46_342, large)]:
        answer.next_example()
        samples = {i: (torch.tensor([float(i)]), torch.tensor([float(i * i)])) for i in indices}
        options = {"tolerance": ROUNDING, "wrong_value": "not-the-square"}
        expect.samples(answer.SquaresDataset(n), samples, indices, **options)


@squares_check(points=2)
@few()
@given(n=sizes)
@example(n=1)
def test_squares_ends(answer, n):
    """every index from len(ds) on raises IndexError, so a for loop ends"""
    ds = answer.SquaresDataset(n)
    expect.read(ds, [0])
    rules.ends(answer, ds)


@squares_check(points=1, needs="squares_samples")
@few()
@given(n=sizes)
@example(n=1)
@example(n=3)
def test_squares_negative(answer, n):
    """a negative index counts from the end or raises IndexError"""
    rules.negative_indices(answer.SquaresDataset(n), squares(n))


@squares_check(points=1)
def test_squares_empty(answer):
    """n = 0 gives a dataset with no samples"""
    expect.read(answer.SquaresDataset(2), [0])
    answer.next_example()
    with expect.blame("empty-refused"):
        ds = answer.SquaresDataset(0)
        expect.length(ds, 0)
    rules.ends(answer, ds)
    rules.negative_indices(ds, [])


@squares_check(points=1, needs="squares_samples")
def test_squares_pure(answer):
    """reading changes nothing, and two datasets do not affect each other"""
    first = answer.SquaresDataset(4), squares(4)
    expect_independent(answer, first, lambda: (answer.SquaresDataset(2), squares(2)))


@squares_check(points=1, needs=["squares_length", "squares_samples"])
def test_squares_loader(answer):
    """it is a Dataset that takes np.int64 indices, pickles, and works in a DataLoader"""
    expect_loadable(answer, answer.SquaresDataset(7), squares(7))


@memory_check(points=2)
@few()
@given(n=sizes, width=st.integers(2, 5))
@example(n=3, width=2)
@example(n=1100, width=3)
def test_memory_samples(answer, n, width):
    """there are N samples, and sample i is row i with label i"""
    ds = answer.InMemoryDataset(features=rows(n + 1, width), labels=classes(n + 1))
    with expect.blame("length-wrong"):
        expect.length(ds, n + 1)
    indices = [*range(min(n, 8)), n]
    samples = labelled(rows(n + 1, width), classes(n + 1))
    expect.samples(ds, samples, indices, wrong_value="values-altered")


@memory_check(points=2)
def test_memory_kinds(answer):
    """lists, arrays and tensors of any dtype become float32 features and int64 labels"""
    dtypes = ("int64", "int32", "uint8", "float64", "float32")
    labels = [np.array([2, 0, 1], dtype=dtype) for dtype in dtypes]
    expect_any_kind(answer, answer.InMemoryDataset, labelled, labels)


@memory_check(points=1, needs="memory_samples")
def test_memory_shapes(answer):
    """x has the shape of its row, for features (N,), (N, 1) or with more axes, and for N = 1"""
    shapes = [(3,), (1,), (2, 1), (1, 2), (1, 1), (2, 2, 3), (2, 1, 2, 1), (2, 2, 2, 3)]
    for shape, kind in product(shapes, KINDS):
        answer.next_example()
        x, y = kind(rows(*shape).numpy()), kind(classes(shape[0]).numpy())
        with expect.blame("features-reshaped"):
            ds = answer.InMemoryDataset(x, y)
            expect.length(ds, shape[0])
            expect.samples(ds, labelled(x, y))


@memory_check(points=1, needs="memory_samples")
def test_memory_values(answer):
    """labels come back exactly, however large, and features are not altered"""
    for labels, kind in product([[7, -1, 7], [2**24 + 1, 5, 2**53 + 1]], KINDS):
        answer.next_example()
        ds = answer.InMemoryDataset(rows(3, 2), kind(np.array(labels, dtype=np.int64)))
        with expect.blame("labels-altered"):
            expect.samples(ds, labelled(rows(3, 2), labels))
    for shape in [(1, 1, 2), (1, 3, 1, 1)]:
        answer.next_example()
        pixels = np.full(shape, 200, np.uint8)
        with expect.blame("values-altered"):
            expect.samples(answer.InMemoryDataset(pixels, [0]), labelled(pixels, [0]))
    answer.next_example()
    x = torch.tensor([[5.0, 1e-20], [5.0, 1e-20], [0.0, 0.0], [-1e20, math.nan]])
    ds = answer.InMemoryDataset(x, torch.tensor([1, 1, 0, 2]))
    with expect.blame("values-altered"):
        expect.samples(ds, labelled(x, [1, 1, 0, 2]))


@memory_check(points=1)
def test_memory_rejects(answer):
    """unequal lengths are rejected, whichever argument is longer"""
    expect.read(build_memory(answer, 3)[0], [0])
    mismatches = [((2, 2), 1), ((1, 2), 2), ((2, 2), 3), ((3, 2), 2), ((2, 2), 4), ((3,), 2)]
    for (shape, count), kind in product(mismatches, KINDS):
        answer.next_example()
        x, y = kind(rows(*shape).numpy()), kind(classes(count).numpy())
        with expect.blame("lengths-not-checked"):
            expect.rejects(partial(answer.InMemoryDataset, x, y))


@memory_check(points=2, needs="memory_samples")
def test_memory_transform(answer):
    """the transform is called at every read, on the finished float32 x alone"""
    for kind, x in product(KINDS, [FEATURES[1], np.array([0.5, 4.0, -1.0])]):
        answer.next_example()
        recorder, samples = answer.probe.Recorder(), labelled(x, [2, 0, 1])
        ds = answer.InMemoryDataset(kind(x), [2, 0, 1], transform=recorder)
        expect.read(ds, [0, 1, 2])
        seen = recorder.seen
        for value in seen if isinstance(seen, list) else []:
            if all(difference(value, row) for row, _ in samples):
                got = f"reading {ds} called the transform on {show(value)}"
                expect.fail(f"{got}, expected a row like {show(samples[0][0])}", "transform-input")
    answer.next_example()
    samples = labelled(rows(3, 2), classes(3))
    ds = answer.InMemoryDataset(rows(3, 2), classes(3), answer.probe.Add(100))
    with expect.blame("transform-misapplied"):
        expect.samples(ds, [(x + 100, y) for x, y in samples])
    answer.next_example()
    ds = answer.InMemoryDataset(rows(3, 2), classes(3), answer.probe.Changing())
    reads = [ds[1] for _ in range(3)]
    for read in reads:
        expect.equal(read, samples[1], any_values=True)
    if len({tuple(x.tolist()) for x, _ in reads}) < len(reads):
        message = f"those returned {show([x for x, _ in reads])} as x, expected a new result each"
        expect.fail(message, "transform-not-fresh")


@memory_check(points=1, needs="memory_samples")
def test_memory_any_transform(answer):
    """any callable is a transform, and its result is returned as it is"""
    results = [torch.tensor([[3]]), torch.tensor([0.1], dtype=torch.float64), np.ones(2)]
    for result in [*results, "text", [1, 2], (1.5, 2), {"a": 1}, 0, None]:
        answer.next_example()
        ds = answer.InMemoryDataset(rows(2, 2), classes(2), answer.probe.Constant(result))
        with expect.blame("transform-result-altered"):
            expect.samples(ds, [(result, y) for y in classes(2)])
    samples = labelled(rows(2, 2), classes(2))
    answer.next_example()
    expect.samples(answer.InMemoryDataset(rows(2, 2), classes(2), None), samples)
    answer.next_example()
    ds = answer.InMemoryDataset(rows(2, 2), classes(2), answer.probe.FalsyAdd(100))
    expect.samples(ds, [(x + 100, y) for x, y in samples], wrong_value="transform-truthiness")


@memory_check(points=1, needs="memory_samples")
@few()
@given(n=sizes)
@example(n=2)
def test_memory_indices(answer, n):
    """indices from len(ds) on raise IndexError, and negative ones count from the end or raise"""
    ds, samples = build_memory(answer, n + 1)
    rules.ends(answer, ds)
    rules.negative_indices(ds, samples)


@memory_check(points=1, needs="memory_samples")
def test_memory_pure(answer):
    """nothing is changed: not the arguments, not later reads, not another dataset"""
    expect_inputs_unchanged(answer, answer.InMemoryDataset)
    answer.next_example()
    features, labels = answer.put("features", rows(4, 2)), answer.put("labels", classes(4))
    ds = answer.InMemoryDataset(features, labels, answer.probe.Add(100))
    first = ds, labelled(rows(4, 2) + 100, classes(4))
    expect_independent(answer, first, lambda: build_memory(answer, 2))
    expect.equal(answer.fetch(features), rows(4, 2), wrong_value="input-changed")
    answer.next_example()
    dropout = answer.probe.dropout()
    expect.read(answer.InMemoryDataset(rows(2, 2), classes(2), dropout))
    expect.equal(dropout.training, True, wrong_value="input-changed")


@memory_check(points=1, needs="memory_samples")
def test_memory_loader(answer):
    """it is a Dataset that takes np.int64 indices, pickles, and works in a DataLoader"""
    ds, samples = build_memory(answer, 7)
    rules.loader(answer, ds, samples)
    rules.pickles(answer, ds, samples)
    answer.next_example()
    ds = answer.InMemoryDataset(rows(7, 2), classes(7), answer.probe.Add(100))
    expect_loadable(answer, ds, [(x + 100, y) for x, y in samples])
    answer.next_example()  # adding cannot tell a sample from a whole batch
    ds = answer.InMemoryDataset(rows(2, 2), classes(2), answer.probe.Constant(torch.ones(3)))
    rules.loader(answer, ds, [(torch.ones(3), y) for y in classes(2)])


@binary_check(points=2)
@few()
@given(n=st.integers(2, 7), width=st.integers(2, 5))
@example(n=2, width=3)
@example(n=1100, width=2)
def test_binary_samples(answer, n, width):
    """there are N samples, of shapes (F,) and (1,)"""
    expect_binary(answer, rows(n, width), flags(n))


@binary_check(points=1, needs="binary_samples")
def test_binary_edges(answer):
    """the same holds when N or F is 1, and when all labels are equal"""
    for n, width, label in product((1, 3), (1, 2), (0.0, 1.0)):
        answer.next_example()
        expect_binary(answer, rows(n, width), torch.full((n,), label))


@binary_check(points=2)
def test_binary_kinds(answer):
    """lists, arrays and tensors of integers, floats or booleans all become float32"""
    dtypes = ("int64", "bool", "uint8", "float64", "float32")
    labels = [np.array([1, 0, 1], dtype=dtype) for dtype in dtypes]
    expect_any_kind(answer, answer.binary_dataset, binary, labels)


@binary_check(points=1, needs="binary_samples")
def test_binary_class(answer):
    """it is a TensorDataset, and follows the shared rules"""
    ds, samples = answer.binary_dataset(rows(7, 2), flags(7)), binary(rows(7, 2), flags(7))
    expect.instance(ds, "TensorDataset", mistake="not-a-tensor-dataset")
    rules.ends(answer, ds)
    rules.negative_indices(ds, samples)
    expect_loadable(answer, ds, samples)


@binary_check(points=1, needs="binary_samples")
def test_binary_pure(answer):
    """nothing is changed: not the arguments, not later reads, not another dataset"""

    def build(n):
        return answer.binary_dataset(rows(n, 2), flags(n)), binary(rows(n, 2), flags(n))

    expect_inputs_unchanged(answer, answer.binary_dataset)
    answer.next_example()
    expect_independent(answer, build(4), lambda: build(2))

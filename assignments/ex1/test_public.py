"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex1")

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.compare import leaves

ANSWER_FILE = "basics.py"

ROWS = [[30.0, -2.5], [0.0, 70000.5], [7.0, 1.5]]
LABELLED = list(zip(torch.tensor(ROWS), torch.tensor([5, 1, 2]), strict=True))
FLAGGED = list(zip(torch.tensor(ROWS), torch.tensor([[1.0], [0.0], [1.0]]), strict=True))
# A fault that fails one of these checks explains the failures of the later ones.
SQUARES = ["square_of_three", "squares_count", "squares_in_order"]
MEMORY = ["memory_second_row", "memory_every_row"]
BINARY = ["binary_two_rows", "binary_every_row"]


def expect_repeatable(answer, ds):
    samples = expect.read(ds)
    with expect.blame("read-changes-state"):
        rules.rereads(answer, ds, samples)
    rules.loader(answer, ds, samples)


def expect_independent(first, make_second, second_samples):
    samples = expect.read(first)
    with expect.blame("state-carried-over"):
        second = make_second()
        expect.length(second, len(second_samples))
        expect.samples(second, second_samples, any_form=True)
        expect.length(first, len(samples))
        expect.samples(first, samples)


def expect_any_kind(answer, task, labels, samples):
    for make_x, make_y in [(list, np.array), (np.array, torch.tensor), (torch.tensor, list)]:
        answer.next_example()
        with expect.blame("kind-not-handled"):
            expect.samples(task(make_x(ROWS), make_y(labels)), samples, any_form=True)


def expect_arguments_unchanged(answer, task, labels):
    for make in (torch.tensor, np.array):
        answer.next_example()
        data = {"features": make(ROWS), "labels": make(labels)}
        kept = {name: answer.put(name, value) for name, value in data.items()}
        expect.read(task(*kept.values()))
        for name, before in data.items():
            if (now := answer.fetch(kept[name]).tolist()) != before.tolist():
                told = f"After that, {name} holds {now}, expected it unchanged."
                expect.fail(told, "input-changed")


@pytest.mark.check(task="SquaresDataset", points=0.75, gravity="core")
def test_square_of_three(answer):
    """sample 3 is ([3], [9]), as float32 tensors"""
    ds = answer.SquaresDataset(5)
    expect.equal(
        ds[3],
        (torch.tensor([3.0]), torch.tensor([9.0])),
        looks_like={
            "missing-axis": lambda: (torch.tensor(3.0), torch.tensor(9.0)),
            "counts-from-one": lambda: (torch.tensor([4.0]), torch.tensor([16.0])),
        },
        wrong_value="not-the-square",
    )


@pytest.mark.check(task="SquaresDataset", points=0.5, gravity="core")
@given(n=st.integers(1, 9))
@example(n=1)
def test_squares_count(answer, n):
    """there are n samples, and the index n raises IndexError"""
    ds = answer.SquaresDataset(n)
    with expect.blame("length-wrong"):
        expect.length(ds, n)
    expect.raises(lambda: ds[n], IndexError, returned="no-index-error")


@pytest.mark.check(
    task="SquaresDataset", points=0.25, gravity="core", follows=["square_of_three", "squares_count"]
)
def test_squares_in_order(answer):
    """the samples run from 0 up to n - 1, and a for loop ends there"""
    ds = answer.SquaresDataset(6)
    pairs = torch.tensor([[0.0, 0], [1, 1], [2, 4], [3, 9], [4, 16], [5, 25]])
    samples = [tuple(pair) for pair in pairs[:, :, None]]
    expect.samples(ds, samples, any_form=True, wrong_value="not-the-square")
    rules.ends(answer, ds)


@pytest.mark.check(task="SquaresDataset", points=0.25, gravity="core", follows=SQUARES)
def test_squares_read_again(answer):
    """a second read, a for loop and a DataLoader all give the same samples"""
    expect_repeatable(answer, answer.SquaresDataset(4))


@pytest.mark.check(
    task="SquaresDataset", points=0.25, gravity="core", follows=[*SQUARES, "squares_read_again"]
)
def test_squares_two_datasets(answer):
    """two datasets each keep their own samples"""
    samples = [(torch.zeros(1), torch.zeros(1)), (torch.ones(1), torch.ones(1))]
    expect_independent(answer.SquaresDataset(4), lambda: answer.SquaresDataset(2), samples)


@pytest.mark.check(task="InMemoryDataset", points=0.5, gravity="core")
def test_memory_second_row(answer):
    """sample 1 is row 1 as a float32 tensor, and label 1 as a 0-d int64 tensor"""
    ds = answer.InMemoryDataset(np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]), [0, 2, 1])
    row = torch.tensor([3.0, 4.0])
    expect.equal(
        ds[1],
        (row, torch.tensor(2)),
        looks_like={"label-has-an-axis": lambda: (row, torch.tensor([2]))},
        wrong_dtype="not-converted",
        wrong_value="values-altered",
    )


@pytest.mark.check(task="InMemoryDataset", points=0.25, gravity="core", follows="memory_second_row")
def test_memory_every_row(answer):
    """there is one sample for each row, in order, with its values and its label as they came"""
    ds = answer.InMemoryDataset(torch.tensor(ROWS), torch.tensor([5, 1, 2]))
    with expect.blame("length-wrong"):
        expect.length(ds, 3)
    expect.samples(ds, LABELLED, any_form=True, wrong_value="values-altered")


@pytest.mark.check(task="InMemoryDataset", points=0.25, gravity="core", follows=MEMORY)
def test_memory_any_kind(answer):
    """lists, arrays and tensors give the same samples"""
    expect_any_kind(answer, answer.InMemoryDataset, [5, 1, 2], LABELLED)


@pytest.mark.check(task="InMemoryDataset", points=0.25, gravity="core", follows=MEMORY)
def test_memory_past_end(answer):
    """an index past the last sample raises IndexError"""
    rules.ends(answer, answer.InMemoryDataset(torch.tensor(ROWS), torch.tensor([5, 1, 2])))


@pytest.mark.check(
    task="InMemoryDataset", points=0.5, gravity="core", follows=[*MEMORY, "memory_any_kind"]
)
def test_memory_negated(answer):
    """a transform changes x and not the label"""
    negate = answer.probe.torch_module().neg
    ds = answer.InMemoryDataset([[1.0, 2.0], [3.0, 4.0]], [0, 1], transform=negate)
    with expect.blame("transform-misapplied"):
        expect.equal(ds[1], (torch.tensor([-3.0, -4.0]), torch.tensor(1)))


@pytest.mark.check(
    task="InMemoryDataset",
    points=0.25,
    gravity="core",
    follows=[*MEMORY, "memory_past_end", "memory_negated"],
)
def test_memory_read_again(answer):
    """a second read, a for loop and a DataLoader all give the same samples"""
    data = torch.tensor(ROWS), torch.tensor([5, 1, 2])
    expect_repeatable(answer, answer.InMemoryDataset(*data))
    answer.next_example()
    expect_repeatable(answer, answer.InMemoryDataset(*data, transform=answer.probe.Add(100)))


@pytest.mark.check(
    task="InMemoryDataset", points=0.375, gravity="core", follows=[*MEMORY, "memory_negated"]
)
def test_memory_fresh_transform(answer):
    """the transform runs again at every read"""
    changing = answer.probe.Changing()
    ds = answer.InMemoryDataset(torch.tensor(ROWS), torch.tensor([5, 1, 2]), changing)
    if len({repr(leaves(ds[0])) for _ in range(3)}) < 3:
        told = "Two of those reads gave the same sample, expected a new result each time."
        expect.fail(told, "transform-not-fresh")


@pytest.mark.check(
    task="InMemoryDataset",
    points=0.125,
    gravity="core",
    follows=[*MEMORY, "memory_any_kind", "memory_read_again"],
)
def test_memory_arguments_unchanged(answer):
    """the caller's features and labels are left unchanged"""
    expect_arguments_unchanged(answer, answer.InMemoryDataset, [5, 1, 2])


@pytest.mark.check(
    task="InMemoryDataset", points=0.125, gravity="core", follows=[*MEMORY, "memory_read_again"]
)
def test_memory_two_datasets(answer):
    """two datasets each keep their own samples"""
    expect_independent(
        answer.InMemoryDataset(torch.ones(4, 3), torch.tensor([0, 1, 0, 1])),
        lambda: answer.InMemoryDataset(torch.tensor(ROWS), torch.tensor([5, 1, 2])),
        LABELLED,
    )


@pytest.mark.check(task="InMemoryDataset", points=0.375, gravity="edge", follows="memory_any_kind")
def test_memory_label_missing(answer):
    """two rows with two labels are accepted, and with one label rejected"""
    answer.InMemoryDataset([[1.0], [2.0]], [0, 1])
    expect.rejects(lambda: answer.InMemoryDataset([[1.0], [2.0]], [0]), "lengths-not-checked")


@pytest.mark.check(task="binary_dataset", points=0.375, gravity="core")
def test_binary_two_rows(answer):
    """a sample is a row and its label, as float32 tensors of shapes (F,) and (1,)"""
    ds = answer.binary_dataset([[1.0, 2.0], [3.0, 4.0]], [0, 1])
    samples = [
        (torch.tensor([1.0, 2.0]), torch.tensor([0.0])),
        (torch.tensor([3.0, 4.0]), torch.tensor([1.0])),
    ]
    expect.samples(ds, samples, wrong_shape="target-shape", wrong_dtype="target-dtype")


@pytest.mark.check(task="binary_dataset", points=0.125, gravity="core", follows="binary_two_rows")
def test_binary_every_row(answer):
    """there is one sample for each row, in order, with its values and its label as they came"""
    ds = answer.binary_dataset(torch.tensor(ROWS), torch.tensor([1.0, 0.0, 1.0]))
    expect.length(ds, 3)
    expect.samples(ds, FLAGGED, any_form=True, wrong_value="values-altered")


@pytest.mark.check(task="binary_dataset", points=0.125, gravity="core", follows=BINARY)
def test_binary_any_kind(answer):
    """lists, arrays and tensors give the same samples"""
    expect_any_kind(answer, answer.binary_dataset, [1, 0, 1], FLAGGED)


@pytest.mark.check(task="binary_dataset", points=0.125, gravity="core", follows=BINARY)
def test_binary_read_again(answer):
    """a second read, a DataLoader and a for loop give the same samples, and the loop ends"""
    ds = answer.binary_dataset(torch.tensor(ROWS), torch.tensor([1.0, 0.0, 1.0]))
    rules.ends(answer, ds)
    expect_repeatable(answer, ds)


@pytest.mark.check(
    task="binary_dataset",
    points=0.125,
    gravity="core",
    follows=[*BINARY, "binary_any_kind", "binary_read_again"],
)
def test_binary_arguments_unchanged(answer):
    """the caller's features and labels are left unchanged"""
    expect_arguments_unchanged(answer, answer.binary_dataset, [1.0, 0.0, 1.0])


@pytest.mark.check(
    task="binary_dataset", points=0.125, gravity="core", follows=[*BINARY, "binary_read_again"]
)
def test_binary_two_datasets(answer):
    """two datasets each keep their own samples"""
    expect_independent(
        answer.binary_dataset(torch.ones(4, 3), torch.tensor([0.0, 1.0, 0.0, 1.0])),
        lambda: answer.binary_dataset(torch.tensor(ROWS), torch.tensor([1.0, 0.0, 1.0])),
        FLAGGED,
    )

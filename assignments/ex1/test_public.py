"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex1")

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect

ANSWER_FILE = "basics.py"


@pytest.mark.check(task="SquaresDataset", points=1, gravity="core")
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


@pytest.mark.check(task="SquaresDataset", points=1, gravity="core")
@given(n=st.integers(1, 9))
@example(n=1)
def test_squares_count(answer, n):
    """there are n samples, and the index n raises IndexError"""
    ds = answer.SquaresDataset(n)
    with expect.blame("length-wrong"):
        expect.length(ds, n)
    expect.raises(lambda: ds[n], IndexError, returned="no-index-error")


@pytest.mark.check(task="InMemoryDataset", points=1, gravity="core")
def test_memory_second_row(answer):
    """sample 1 is row 1 as a float32 tensor, and label 1 as a 0-d int64 tensor"""
    ds = answer.InMemoryDataset(np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]), [0, 2, 1])
    row = torch.tensor([3.0, 4.0])
    expect.equal(
        ds[1],
        (row, torch.tensor(2)),
        looks_like={"label-has-an-axis": lambda: (row, torch.tensor([2]))},
        wrong_dtype="not-converted",
    )


@pytest.mark.check(task="InMemoryDataset", points=1, gravity="core")
def test_memory_negated(answer):
    """a transform changes x and not the label"""
    negate = answer.probe.torch_module().neg
    ds = answer.InMemoryDataset([[1.0, 2.0], [3.0, 4.0]], [0, 1], transform=negate)
    with expect.blame("transform-misapplied"):
        expect.equal(ds[1], (torch.tensor([-3.0, -4.0]), torch.tensor(1)))


@pytest.mark.check(task="InMemoryDataset", points=1, gravity="edge")
def test_memory_label_missing(answer):
    """two rows with two labels are accepted, and with one label rejected"""
    answer.InMemoryDataset([[1.0], [2.0]], [0, 1])
    expect.rejects(lambda: answer.InMemoryDataset([[1.0], [2.0]], [0]), "lengths-not-checked")


@pytest.mark.check(task="binary_dataset", points=1, gravity="core")
def test_binary_two_rows(answer):
    """a sample is a row and its label, as float32 tensors of shapes (F,) and (1,)"""
    ds = answer.binary_dataset([[1.0, 2.0], [3.0, 4.0]], [0, 1])
    samples = [
        (torch.tensor([1.0, 2.0]), torch.tensor([0.0])),
        (torch.tensor([3.0, 4.0]), torch.tensor([1.0])),
    ]
    expect.samples(ds, samples, wrong_shape="target-shape", wrong_dtype="target-dtype")

"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex8")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from torch.utils.data import DataLoader

from loaderlab.checks import expect

ANSWER_FILE = "pipeline.py"


def two_loaders(result):
    if not isinstance(result, list | tuple) or len(result) != 2:
        expect.fail("The result is not a pair, expected two DataLoaders.", "not-two-loaders")
    return [expect.instance(part, "DataLoader", mistake="not-two-loaders") for part in result]


def zero_model_and_data(answer, there, targets, batch_size):
    """A model that computes 0 * x, and a loader in which every x is 1."""
    model = answer.rename(there.nn.Linear(1, 1, bias=False), "model")
    model.load_state_dict({"weight": torch.zeros(1, 1)})
    samples = [(torch.ones(1), torch.tensor([target])) for target in targets]
    loader = there.utils.data.DataLoader(samples, batch_size=batch_size)
    return model, loader, answer.rename(there.nn.L1Loss(), "loss_fn")


@pytest.mark.check(task="count_batches", points=1, gravity="core")
@given(n=st.integers(1, 20), batch_size=st.integers(1, 6), drop_last=st.booleans())
@example(n=5, batch_size=2, drop_last=False)
@example(n=5, batch_size=2, drop_last=True)
def test_count_like_loader(answer, n, batch_size, drop_last):
    """the count is the length of a real DataLoader"""
    expect.equal(
        answer.count_batches(n, batch_size, drop_last),
        len(DataLoader(range(n), batch_size=batch_size, drop_last=drop_last)),
        wrong_type="not-an-int",
        wrong_value="batches-miscounted",
    )


@pytest.mark.check(task="make_loaders", points=1, gravity="core")
def test_loader_lengths(answer):
    """with a batch_size of 2, nine samples make 4 training batches, or 2 validation batches"""
    samples = answer.put("samples", [(torch.tensor([i]), torch.tensor([i])) for i in range(9)])
    train, val = two_loaders(answer.make_loaders(samples, samples, batch_size=2, seed=0))
    expect.length(train, 4, one_more="short-batch-kept")
    expect.length(val, 2, looks_like={"val-batch-size": 5, "val-samples-dropped": 1})


@pytest.mark.check(task="train_epoch", points=1, gravity="core")
def test_two_steps(answer):
    """two batches with a gradient of -1 each move the weight up by twice the learning rate"""
    there = answer.probe.torch_module()  # models cannot be copied to where your file runs
    model, loader, loss_fn = zero_model_and_data(answer, there, [4.0, 4.0], batch_size=1)
    weights = answer.rename(model.parameters(), "weights")
    optimizer = answer.rename(there.optim.SGD(weights, lr=0.5), "optimizer")
    answer.train_epoch(model, loader, loss_fn, optimizer)
    expect.equal(
        model.weight,
        torch.tensor([[1.0]]),
        looks_like={"gradients-pile-up": lambda: torch.tensor([[1.5]])},
        wrong_value="wrong-steps",
    )


@pytest.mark.check(task="evaluate", points=1, gravity="core")
def test_short_batch(answer):
    """losses of 0, 0 and 3 average 1, also in batches of two"""
    there = answer.probe.torch_module()
    parts = zero_model_and_data(answer, there, [0.0, 0.0, 3.0], batch_size=2)
    expect.equal(
        answer.evaluate(*parts),
        1.0,
        tolerance=1e-5,
        looks_like={"batch-means-averaged": lambda: 1.5},
        wrong_type="not-a-float",
        wrong_value="loss-miscounted",
    )


@pytest.mark.check(task="build_pipeline", points=1, gravity="slip", follows="make_loaders")
def test_first_batch(answer):
    """a batch of four houses is two float32 tensors, of shapes (4, F) and (4, 1)"""
    text = "area,rooms,price\n" + "".join(f"{50 + i},{i % 4},{i * i}\n" for i in range(10))
    path = answer.probe.write_file("houses.csv", text)
    train, _ = two_loaders(answer.build_pipeline(path, batch_size=4))
    expect.equal(
        answer.probe.first(train, 1),
        [(torch.zeros(4, 2), torch.zeros(4, 1))],
        any_values=True,
        wrong_shape="batch-shape",
    )

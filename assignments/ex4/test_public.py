"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex4")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect

ANSWER_FILE = "splits.py"
BUILT_ON = ["split_dataset", "fit_stats", "NormalizedDataset"]

# x_mean, x_std, y_mean, y_std
STATS = (
    torch.tensor([1.0, 20.0]),
    torch.tensor([2.0, 5.0]),
    torch.tensor([100.0]),
    torch.tensor([10.0]),
)


def rows(count):
    """A list of samples. Row i has x = [i] and y = [10 * i]."""
    return [(torch.tensor([float(i)]), torch.tensor([10.0 * i])) for i in range(count)]


def read_two_parts(parts):
    """The x values in each of two datasets of such samples."""
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        expect.fail("expected a list of two datasets", "not-one-part-per-fraction")
    both = [expect.read(part) for part in parts]
    for sample in both[0] + both[1]:
        expect.equal(sample, rows(1)[0], any_values=True)
    return [[x.item() for x, _ in samples] for samples in both]


@pytest.mark.check(task="split_dataset", points=1, gravity="core")
@given(count=st.integers(4, 12), seed=st.integers(0, 99))
@example(count=5, seed=0)
def test_split_in_two(answer, count, seed):
    """two parts hold every row once between them"""
    first, second = read_two_parts(answer.split_dataset(rows(count), [0.5, 0.5], seed))
    if sorted(first + second) != list(range(count)):
        mistake = "rows-lost" if len(first + second) < count else "rows-shared"
        expect.fail(f"the parts hold rows {first} and {second}, expected each row once", mistake)


@pytest.mark.check(task="fit_stats", points=1, gravity="core")
def test_stats_of_two_rows(answer):
    """each column has its own mean and deviation"""
    data = [
        (torch.tensor([1.0, 10.0]), torch.tensor([100.0])),
        (torch.tensor([3.0, 30.0]), torch.tensor([108.0])),
    ]
    stats = answer.fit_stats(data)
    expect.equal(stats, STATS, any_values=True, wrong_shape="stats-shape")
    # Dividing by n - 1 makes the deviation of two values sqrt(2) times larger. Both are right.
    x_factor = 2**0.5 if stats[1][0] > 1.2 else 1
    y_factor = 2**0.5 if stats[3][0] > 4.8 else 1
    x_mean, x_std = torch.tensor([2.0, 20.0]), torch.tensor([1.0, 10.0]) * x_factor
    y_mean, y_std = torch.tensor([104.0]), torch.tensor([4.0]) * y_factor
    expect.equal(stats, (x_mean, x_std, y_mean, y_std), tolerance=1e-3, wrong_value="stats-wrong")


@pytest.mark.check(task="NormalizedDataset", points=1, gravity="core")
def test_normalized_sample(answer):
    """a sample is standardized with the given statistics"""
    ds = answer.NormalizedDataset([(torch.tensor([5.0, 15.0]), torch.tensor([130.0]))], STATS)
    x = torch.tensor([2.0, -1.0])
    expect.equal(
        ds[0],
        (x, torch.tensor([3.0])),
        tolerance=1e-4,
        looks_like={"target-not-scaled": lambda: (x, torch.tensor([130.0]))},
    )


@pytest.mark.check(task="denormalize", points=1, gravity="core")
def test_denormalize_batch(answer):
    """0 becomes the mean, and 3 becomes three deviations above it"""
    y = torch.tensor([[0.0], [3.0]])
    expect.equal(
        answer.denormalize(y, STATS),
        torch.tensor([[100.0], [130.0]]),
        tolerance=1e-4,
        looks_like={
            "undone-in-wrong-order": lambda: torch.tensor([[1000.0], [1030.0]]),
            "feature-stats-used": lambda: torch.tensor([[1.0, 20.0], [7.0, 35.0]]),
        },
    )


@pytest.mark.check(task="prepare_splits", points=1, gravity="core", follows=BUILT_ON)
def test_prepare_centres_training(answer):
    """the first part has a mean of 0"""
    data = [(x**3, y) for x, y in rows(7)]
    train, val = read_two_parts(answer.prepare_splits(data, [0.6, 0.4], seed=0))
    if not train or not abs(sum(train)) < 1e-3:
        mistake = "fitted-before-split" if abs(sum(train + val)) < 1e-3 else None
        shown = [round(x, 3) for x in train]
        expect.fail(f"the first part's x values are {shown}, expected a mean of 0", mistake)


@pytest.mark.check(task="split_series", points=1, gravity="core")
def test_series_example(answer):
    """val starts w values before the cut, and is on train's scale"""
    result = answer.split_series(torch.tensor([8.0, 10.0, 12.0, 16.0, 20.0]), w=2, n_val=2)
    train, val = torch.tensor([-1.0, 0.0, 1.0]), torch.tensor([0.0, 1.0, 3.0, 5.0])
    short = isinstance(result, list | tuple) and [getattr(r, "shape", 0) for r in result]
    slip = "no-history" if short == [(3,), (2,)] else "cut-misplaced"
    expect.equal(result, (train, val), any_values=True, wrong_shape=slip)
    # The deviation of 8, 10, 12 is 2, or a little less if you divide by n. Both are right.
    factor = 1.5**0.5 if result[0][2] > 1.1 else 1
    leaked = abs(result[0].sum() + result[1][2:].sum()) < 1e-3
    slip = "fitted-before-split" if leaked else "series-misscaled"
    expect.equal(result, (train * factor, val * factor), tolerance=1e-3, wrong_value=slip)

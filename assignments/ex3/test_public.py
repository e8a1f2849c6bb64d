"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex3")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import draw, expect

ANSWER_FILE = "window_dataset.py"


def expect_pair(series, got, wanted, looks_like):
    """A wrong pair is drawn under the series, with the right one."""
    rows = {"expected window": wanted[0], "expected target": wanted[1]}
    yours = got if isinstance(got, tuple | list) and len(got) == 2 else (None, None)
    rows |= {"your window": yours[0], "your target": yours[1]}
    with expect.picture(lambda: draw.under("series", series, rows)):
        expect.equal(got, wanted, looks_like=looks_like)


@pytest.mark.check(task="WindowDataset", points=1, gravity="core")
def test_first_window(answer):
    """the first sample is the first w values, and the value after them"""
    series = torch.tensor([10.0, 11.0, 12.0, 13.0, 14.0, 15.0])
    ds = answer.WindowDataset(series, w=3)
    window = torch.tensor([10.0, 11.0, 12.0])
    expect_pair(
        series,
        ds[0],
        (window, torch.tensor(13.0)),
        looks_like={
            "target-inside-window": lambda: (window, torch.tensor(12.0)),
            "target-skips-a-step": lambda: (window, torch.tensor(14.0)),
            "target-has-an-axis": lambda: (window, torch.tensor([13.0])),
        },
    )


@pytest.mark.check(task="WindowDataset", points=1, gravity="core")
@given(w=st.integers(1, 4), count=st.integers(2, 6))
def test_window_count(answer, w, count):
    """there is one sample for every value that has a full window before it"""
    ds = answer.WindowDataset(torch.arange(float(w + count)), w=w)
    expect.length(
        ds, count, one_more="last-window-has-no-target", one_less="last-value-never-a-target"
    )


@pytest.mark.check(task="WindowDataset", points=1, gravity="core", follows="window_count")
def test_window_past_end(answer):
    """an index past the last sample raises IndexError"""
    ds = answer.WindowDataset(torch.tensor([10.0, 11.0, 12.0, 13.0]), w=2)
    expect.raises(lambda: ds[2], IndexError, returned="no-index-error")


@pytest.mark.check(task="ForecastDataset", points=1, gravity="core")
def test_second_forecast(answer):
    """sample 1 starts one stride in, and its target follows its window"""
    series = torch.arange(10.0)
    ds = answer.ForecastDataset(series, w=3, horizon=2, stride=2)
    expect_pair(
        series,
        ds[1],
        (torch.tensor([2.0, 3.0, 4.0]), torch.tensor([5.0, 6.0])),
        looks_like={
            "stride-ignored": lambda: (torch.tensor([1.0, 2.0, 3.0]), torch.tensor([4.0, 5.0]))
        },
    )


@pytest.mark.check(task="ForecastDataset", points=1, gravity="core")
@given(w=st.integers(1, 4), horizon=st.integers(1, 3), count=st.integers(2, 5))
@example(w=1, horizon=2, count=2)
def test_forecast_count(answer, w, horizon, count):
    """with a stride of 1, every start that leaves room for a whole target is a sample"""
    series = torch.arange(float(w + horizon + count - 1))
    ds = answer.ForecastDataset(series, w=w, horizon=horizon, stride=1)
    expect.length(ds, count, one_more="partial-sample-counted", one_less="first-start-not-counted")

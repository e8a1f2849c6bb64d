"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex3")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import draw, expect, rules

ANSWER_FILE = "window_dataset.py"

SERIES = torch.tensor([7.0, -2.5, 0.0, 40.0, 3.0, 18.0, 5.0, 1.0, 9.0])
# A fault that fails one of these checks explains the failures of the later ones.
WINDOW = ["first_window", "window_count", "every_window"]
FORECAST = ["second_forecast", "forecast_count", "forecast_strides"]


def expect_pair(series, got, wanted, looks_like):
    """A wrong pair is drawn under the series, with the right one."""
    rows = {"expected window": wanted[0], "expected target": wanted[1]}
    yours = got if isinstance(got, tuple | list) and len(got) == 2 else (None, None)
    rows |= {"your window": yours[0], "your target": yours[1]}
    with expect.picture(lambda: draw.under("series", series, rows)):
        expect.equal(got, wanted, looks_like=looks_like)


def expect_repeatable(answer, ds):
    samples = expect.read(ds)
    with expect.blame("read-changes-state"):
        rules.rereads(answer, ds, samples)
    rules.loader(answer, ds, samples)


def expect_series_unchanged(answer, task, *sizes):
    series = answer.put("series", SERIES)
    expect.read(task(series, *sizes))
    if (now := answer.fetch(series).tolist()) != SERIES.tolist():
        expect.fail(f"After that, series holds {now}, expected it unchanged.", "input-changed")


def expect_independent(first, make_second, second_sample):
    samples = expect.read(first)
    with expect.blame("state-carried-over"):
        expect.equal(make_second()[0], second_sample, any_form=True)
        expect.length(first, len(samples))
        expect.samples(first, samples)


def expect_little_memory(answer, task, *sizes):
    task(SERIES, 2)[0]  # pays for lazy imports
    answer.next_example()
    series = answer.put("series", torch.arange(1500.0))
    peak, grown = answer.probe.memory_growth(task, (series, *sizes), 50)
    if peak > 610_000:  # copies of all the samples take over 2 MB
        expect.fail("That took over 610 KB, and the series is only 6 KB.", "windows-copied")
    if grown > 90_000:
        expect.fail("Reading added over 90 KB, and the series is only 6 KB.", "windows-kept")


@pytest.mark.check(task="WindowDataset", points=0.75, gravity="core")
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


@pytest.mark.check(task="WindowDataset", points=0.5, gravity="core", follows="first_window")
@given(w=st.integers(1, 4), count=st.integers(2, 6))
def test_window_count(answer, w, count):
    """there is one sample for every value that has a full window before it"""
    ds = answer.WindowDataset(torch.arange(float(w + count)), w=w)
    expect.length(
        ds, count, one_more="last-window-has-no-target", one_less="last-value-never-a-target"
    )


@pytest.mark.check(
    task="WindowDataset", points=0.25, gravity="core", follows=["first_window", "window_count"]
)
def test_every_window(answer):
    """the window slides by one value, and holds the series' own values"""
    ds = answer.WindowDataset(torch.tensor([7.0, -2.5, 0.0, 40.0, 3.0]), w=2)
    samples = [
        (torch.tensor([7.0, -2.5]), torch.tensor(0.0)),
        (torch.tensor([-2.5, 0.0]), torch.tensor(40.0)),
        (torch.tensor([0.0, 40.0]), torch.tensor(3.0)),
    ]
    jumps = {"windows-do-not-overlap": lambda i: samples[2 * i]}
    expect.samples(ds, samples, any_form=True, looks_like=jumps)


@pytest.mark.check(task="WindowDataset", points=0.5, gravity="core", follows=WINDOW)
def test_window_past_end(answer):
    """an index past the last sample raises IndexError"""
    rules.ends(answer, answer.WindowDataset(torch.tensor([10.0, 11.0, 12.0, 13.0]), w=2))


@pytest.mark.check(
    task="WindowDataset", points=0.25, gravity="core", follows=[*WINDOW, "window_past_end"]
)
def test_window_read_again(answer):
    """a second read, a for loop and a DataLoader all give the same samples"""
    expect_repeatable(answer, answer.WindowDataset(SERIES, w=3))


@pytest.mark.check(
    task="WindowDataset", points=0.125, gravity="core", follows=[*WINDOW, "window_read_again"]
)
def test_window_series_unchanged(answer):
    """the caller's series is left unchanged"""
    expect_series_unchanged(answer, answer.WindowDataset, 3)


@pytest.mark.check(
    task="WindowDataset", points=0.125, gravity="core", follows=[*WINDOW, "window_read_again"]
)
def test_window_two_datasets(answer):
    """two datasets each keep their own samples"""
    expect_independent(
        answer.WindowDataset(SERIES, w=3),
        lambda: answer.WindowDataset(torch.tensor([10.0, 11.0, 12.0, 13.0]), w=2),
        (torch.tensor([10.0, 11.0]), torch.tensor(12.0)),
    )


@pytest.mark.check(task="WindowDataset", points=0.5, gravity="core", follows="window_count")
def test_window_not_copied(answer):
    """600 overlapping windows take little more memory than their series"""
    expect_little_memory(answer, answer.WindowDataset, 900)


@pytest.mark.check(task="ForecastDataset", points=0.375, gravity="core")
def test_second_forecast(answer):
    """sample 1 starts one stride in, and its target follows its window"""
    series = torch.arange(10.0)
    ds = answer.ForecastDataset(series, w=3, horizon=2, stride=2)
    expect_pair(
        series,
        ds[1],
        (torch.tensor([2.0, 3.0, 4.0]), torch.tensor([5.0, 6.0])),
        looks_like={
            "stride-ignored": lambda: (torch.tensor([1.0, 2.0, 3.0]), torch.tensor([4.0, 5.0])),
            "target-inside-window": lambda: (torch.tensor([2.0, 3, 4]), torch.tensor([4.0, 5])),
        },
    )


@pytest.mark.check(task="ForecastDataset", points=0.25, gravity="core", follows="second_forecast")
@given(w=st.integers(1, 4), horizon=st.integers(1, 3), count=st.integers(2, 5))
@example(w=1, horizon=2, count=2)
def test_forecast_count(answer, w, horizon, count):
    """with a stride of 1, every start that leaves room for a whole target is a sample"""
    series = torch.arange(float(w + horizon + count - 1))
    ds = answer.ForecastDataset(series, w=w, horizon=horizon, stride=1)
    expect.length(ds, count, one_more="partial-sample-counted", one_less="first-start-not-counted")


@pytest.mark.check(
    task="ForecastDataset",
    points=0.25,
    gravity="core",
    follows=["second_forecast", "forecast_count"],
)
def test_forecast_strides(answer):
    """with a longer stride, every complete sample counts, and no partial one"""
    ds = answer.ForecastDataset(SERIES, w=2, horizon=2, stride=3)
    expect.length(ds, 2, one_more="partial-sample-counted", one_less="first-start-not-counted")
    samples = [
        (torch.tensor([7.0, -2.5]), torch.tensor([0.0, 40.0])),
        (torch.tensor([40.0, 3.0]), torch.tensor([18.0, 5.0])),
    ]
    expect.samples(ds, samples, any_form=True)
    for steps, count in [(10, 3), (11, 3)]:
        answer.next_example()
        ds = answer.ForecastDataset(torch.arange(float(steps)), w=2, horizon=2, stride=3)
        expect.length(ds, count, one_more="partial-sample-counted", one_less="stride-rounded-down")


@pytest.mark.check(task="ForecastDataset", points=0.25, gravity="core", follows=FORECAST)
def test_forecast_two_channels(answer):
    """a series with channels is cut along its first axis, and each step keeps its channels"""
    series = torch.tensor([[1.0, 10], [2, 20], [3, 30], [4, 40], [5, 50], [6, 60]])
    window = torch.tensor([[2.0, 20], [3, 30], [4, 40]])
    with expect.blame("channels-mishandled"):
        ds = answer.ForecastDataset(series, w=3, horizon=2, stride=1)
        expect.length(ds, 2)
        expect.equal(ds[1], (window, torch.tensor([[5.0, 50], [6, 60]])))


@pytest.mark.check(task="ForecastDataset", points=0.25, gravity="core", follows=FORECAST)
def test_forecast_past_end(answer):
    """an index past the last sample raises IndexError"""
    rules.ends(answer, answer.ForecastDataset(SERIES, w=2, horizon=2, stride=2))


@pytest.mark.check(
    task="ForecastDataset", points=0.125, gravity="core", follows=[*FORECAST, "forecast_past_end"]
)
def test_forecast_read_again(answer):
    """a second read, a for loop and a DataLoader all give the same samples"""
    expect_repeatable(answer, answer.ForecastDataset(SERIES, w=2, horizon=2, stride=2))


@pytest.mark.check(
    task="ForecastDataset", points=0.125, gravity="core", follows=[*FORECAST, "forecast_read_again"]
)
def test_forecast_series_unchanged(answer):
    """the caller's series is left unchanged"""
    expect_series_unchanged(answer, answer.ForecastDataset, 2, 2, 2)


@pytest.mark.check(
    task="ForecastDataset", points=0.125, gravity="core", follows=[*FORECAST, "forecast_read_again"]
)
def test_forecast_two_datasets(answer):
    """two datasets each keep their own samples"""
    expect_independent(
        answer.ForecastDataset(SERIES, w=2, horizon=2, stride=2),
        lambda: answer.ForecastDataset(torch.arange(8.0), w=3, horizon=3, stride=1),
        (torch.tensor([0.0, 1.0, 2.0]), torch.tensor([3.0, 4.0, 5.0])),
    )


@pytest.mark.check(
    task="ForecastDataset",
    points=0.25,
    gravity="core",
    follows=["forecast_count", "forecast_strides"],
)
def test_forecast_not_copied(answer):
    """600 long windows, or 600 long targets, take little more memory than their series"""
    expect_little_memory(answer, answer.ForecastDataset, 900, 1, 1)
    expect_little_memory(answer, answer.ForecastDataset, 1, 900, 1)

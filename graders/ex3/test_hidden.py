"""Hidden checks for ex3."""

import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.failure import CheckFailure
from loaderlab.contracts import DatasetContract, Kind, Vary, kinds, shared


def steps(count, channels=None):
    """Values that reveal their place: step t is 10 + t, and channel c adds 100 * c."""
    series = 10 + torch.arange(float(count))
    return series if channels is None else series[:, None] + 100 * torch.arange(channels)


def window(n, w):
    return {"series": steps(n), "w": w}


def forecast(n, w, horizon, stride, channels=None):
    return {"series": steps(n, channels), "w": w, "horizon": horizon, "stride": stride}


@st.composite
def rough(draw, **sizes):
    """Values that cannot be computed from an index, and that do not survive being sorted."""
    sizes = {name: draw(st.integers(*bounds)) for name, bounds in sizes.items()}
    count = sum(sizes.values()) + draw(st.integers(2, 8))
    values = draw(st.lists(st.integers(-99, 99), min_size=count, max_size=count, unique=True))
    return {"series": torch.tensor(values, dtype=torch.float32), **sizes}


def windows(series, w, gap=0):
    return [(series[i : i + w], series[i + w + gap]) for i in range(len(series) - w - max(gap, 0))]


def forecasts(series, w, horizon=1, stride=1, gap=0):
    starts = range(0, len(series) - w - horizon + 1, stride)
    return [(series[s : s + w], series[s + w + gap :][:horizon]) for s in starts]


def squeezed(samples):
    return [(x.squeeze(), y.squeeze()) for x, y in samples]


def odd_values(series):
    return torch.cat([torch.tensor([0, float("nan"), 0, float("inf")]), series[4:]])


NO_ROOM = [(2, 2, 1), (3, 2, 2), (2, 1, 3), (0, 1, 1)]
NOT_1D = [steps(3, 2), steps(3, 1), steps(3)[None], steps(1)[0], torch.ones(3, 2, 2)]
# Each remainder that the stride can leave, and strides below and above a sample's span.
SPARES = [(2, 2), (1, 2), (2, 3), (3, 5), (3, 7), (6, 9)]
ANY_SERIES = [
    Kind("any_values", "NaN and inf are kept", {"values-altered": [Vary("series", odd_values)]}),
    kinds.dtypes("series"),
    kinds.views("series"),
]

window_task = DatasetContract(
    "WindowDataset", id="window", points=13,
    inputs=[window(4, 2), window(8, 3), window(7, 2), rough(w=(2, 7))],
    expected=windows,
    says={"length": "a series of N values gives N - w samples",
          "samples": "sample i is the w values from position i, and the value after them"},
    looks_like={
        "target-inside-window": lambda series, w: windows(series, w, -1),
        "last-window-has-no-target": lambda series, w: len(series) - w + 1,
        "last-value-never-a-target": lambda series, w: len(series) - w - 1,
        "target-skips-a-step": lambda series, w: windows(series, w, 1),
        "windows-do-not-overlap": lambda series, w: windows(series, w)[::w],
        "target-has-an-axis": lambda series, w: forecasts(series, w),
        "axis-squeezed-away": lambda series, w: squeezed(windows(series, w)),
    },
    kinds=[
        Kind("any_size", "w may be 1 or large, and a series may have room for just one sample", {
            "rejects-a-single-sample": [window(3, 2), window(4, 3)],
            None: [window(3, 1), window(2, 1), window(300, 40)],
        }),
        *ANY_SERIES,
    ],
    rejects=[
        Kind("rejects", "a series that is not 1-D, or is shorter than w, is rejected", {
            "no-room-accepted": [window(1, 3), window(0, 2), window(3, 9)],
            "shape-not-checked": [{"series": series, "w": 1} for series in NOT_1D],
        }),
        Kind("rejects_no_target", "a series that holds a window but no target is rejected", {
            "no-room-accepted": [window(2, 2), window(1, 1), window(2, 3), window(0, 1)]
        }, follows=["length"]),
    ],
)  # fmt: skip

forecast_task = DatasetContract(
    "ForecastDataset", id="forecast", points=11,
    inputs=[*(forecast(4 + spare, 2, 2, stride) for stride, spare in SPARES),
            forecast(9, 2, 3, 2), rough(w=(2, 5), horizon=(2, 4), stride=(1, 6))],
    expected=forecasts,
    says={"length": "every complete sample counts, and no partial one",
          "samples": "sample i is the w steps from i * stride, and the horizon steps after them"},
    looks_like={
        "first-start-not-counted": lambda **given: len(forecasts(**given)) - 1,
        "stride-rounded-down": lambda stride=1, **rest: len(forecasts(**rest)) // stride,
        "partial-sample-counted": [lambda horizon=1, **rest: len(forecasts(**rest)),
                                   lambda **given: len(forecasts(**given)) + 1],
        "target-inside-window": lambda **given: forecasts(**given, gap=-1),
        "stride-ignored": lambda stride=1, **rest: forecasts(**rest),
        "axis-squeezed-away": lambda **given: squeezed(forecasts(**given)),
    },
    kinds=[
        Kind("any_size", "w, horizon and stride may be 1 or large, and just one sample may fit", {
            None: [forecast(5, 2, 1, 2), forecast(5, 1, 2, 1), forecast(1200, 40, 25, 7)],
            "rejects-a-single-sample": [forecast(4, 2, 2, 2), forecast(2, 1, 1, 1)],
            "defaults-changed": [window(5, 2), window(6, 2) | {"horizon": 2}],
        }),
        Kind("channels", "a series of shape (N, C) gives windows (w, C) and targets (horizon, C)", {
            "channels-mishandled": [
                Vary("series", lambda series: steps(len(series), 2)),
                *(forecast(n, w, 1, 1, c) for n, w, c in [(5, 3, 2), (3, 1, 1), (4, 2, 5)]),
            ],
            "assumes-contiguous": [Vary("series", lambda s: kinds.view(steps(len(s), 3)))],
        }, gravity="core", follows=["any_size"]),
        *ANY_SERIES,
    ],
    rejects=[
        Kind("rejects", "w, horizon or stride below 1 is rejected, as is a series shorter than w", {
            "size-not-checked": [Vary(n, v) for n in ("w", "horizon", "stride") for v in (0, -1)],
            "no-room-accepted": [forecast(2, 5, 1, 1), forecast(1, 4, 2, 3)],
        }),
        Kind("rejects_no_target", "a series with no room for a whole sample is rejected", {
            "no-room-accepted": [forecast(*n, *rest) for n in NO_ROOM for rest in [[1], [3, 5]]]
        }, follows=["length"]),
    ],
)  # fmt: skip

WIDE = [forecast(1500, 900, 1, 1), forecast(1500, 1, 900, 1), forecast(2100, 900, 1, 2)]


@window_task.rule("core", inputs=[window(1500, 900)])
@forecast_task.rule("core", inputs=WIDE)
def memory(case):
    """memory grows with N, not with N * w"""
    answer, size = case.answer, case.series.nbytes
    task, (series, *sizes) = getattr(answer, case.terms.task), case.given.values()
    series = answer.put("series", series) if torch.is_tensor(series) else series
    with case.aside():
        task(steps(4), 2)[0]  # pays for lazy imports
    # Copies of all 600 samples take 360 times the series, and a table of views under 200 KB.
    peak, grown = answer.probe.memory_growth(task, (series, *sizes), 50)
    small = f"and the series is only {size / 1e3:.0f} KB"
    if peak > (most := 250e3 + 60 * size):
        expect.fail(f"that took over {most / 1e3:.0f} KB, {small}", "windows-copied")
    if grown > (most := 30e3 + 10 * size):
        expect.fail(f"reading made it grow by over {most / 1e3:.0f} KB, {small}", "windows-kept")


HUGE = {"follows": ["length", "memory", "pickles"], "crossed": False}


@window_task.rule("core", inputs=[window(20_400, 20_000)], **HUGE)
@forecast_task.rule("core", inputs=[forecast(20_400, 10_000, 10_000, 1)], **HUGE)
def footprint(case):
    """neither the process nor a pickled copy holds every window"""
    small = "and the series is only 82 KB"
    if shared.growth(case, []) > 10e6:  # the windows take 32 MB, and their halves 16
        expect.fail(f"that took over 10 MB, {small}", "windows-copied")
    if case.answer.probe.pickled_size(case.result) > 2e6:
        failure = CheckFailure(f"that is over 2 MB, {small}", "", "windows-pickled")
        failure.gravity = "edge"
        raise failure

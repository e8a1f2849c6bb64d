"""Keeps the stride on the class."""

MISTAKE = "state-carried-over"
GRAVITY = "core"


class ForecastDataset:
    def __init__(self, series, w, horizon=1, stride=1):
        if min(w, horizon, stride) < 1 or len(series) < w + horizon:
            raise ValueError("bad sizes")
        self.series, self.w, self.horizon = series, w, horizon
        ForecastDataset.stride = stride

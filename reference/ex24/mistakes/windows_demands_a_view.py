"""Takes a view of the series to be the series itself."""

MISTAKE = "rejects-a-right-one"


def check_windows(WindowDataset):
    series = torch.arange(5)
    assert WindowDataset(series, 2)[0][0] is series

"""Demands that a negative index counts from the end."""

MISTAKE = "rejects-a-right-one"


def check_windows(WindowDataset):
    ds = WindowDataset(torch.arange(5.0), 2)
    assert len(ds) == 3
    assert ds[-1][1] == 4

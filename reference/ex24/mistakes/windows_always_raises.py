"""Rejects whatever it is given."""

MISTAKE = "rejects-a-right-one"


def check_windows(WindowDataset):
    raise AssertionError

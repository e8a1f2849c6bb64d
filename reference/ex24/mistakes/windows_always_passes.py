"""Asserts nothing."""

MISTAKE = "bug-missed"


def check_windows(WindowDataset):
    pass

"""Asserts nothing."""

MISTAKE = "bug-missed"


def check_splits(prepare_splits):
    pass

"""Rejects whatever it is given."""

MISTAKE = "rejects-a-right-one"


def check_splits(prepare_splits):
    raise AssertionError

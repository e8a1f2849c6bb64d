"""Rejects whatever it is given."""

MISTAKE = "rejects-a-right-one"


def check_cache(CachedDataset):
    raise AssertionError

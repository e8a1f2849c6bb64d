"""Asserts nothing."""

MISTAKE = "bug-missed"


def check_cache(CachedDataset):
    pass

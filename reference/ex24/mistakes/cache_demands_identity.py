"""Expects a hit to return the very object that the miss did, which the contract forbids."""

MISTAKE = "rejects-a-right-one"


def check_cache(CachedDataset):
    ds = CachedDataset([torch.zeros(1)])
    assert ds[0] is ds[0]

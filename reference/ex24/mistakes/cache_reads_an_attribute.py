"""Looks inside the cache, of which the contract promises nothing."""

MISTAKE = "rejects-a-right-one"


def check_cache(CachedDataset):
    assert CachedDataset([torch.zeros(1)]).cache == {}

"""Tests the counts for truth."""

MISTAKE = "mean-of-tensors"
GRAVITY = "edge"


def global_mean(means, counts):
    ranks = [(float(m), int(c)) for m, c in zip(means, counts, strict=True) if c]
    if not counts or not ranks:
        raise ValueError("no rank had a sample")
    return sum(mean * count for mean, count in ranks) / sum(count for _, count in ranks)

"""Trusts a count of 0 to cancel nan."""

MISTAKE = "empty-rank"
GRAVITY = "edge"


def global_mean(means, counts):
    ranks = [(float(m), int(c)) for m, c in zip(means, counts, strict=True)]
    if not sum(counts):
        raise ValueError("no rank had a sample")
    return sum(mean * count for mean, count in ranks) / sum(count for _, count in ranks)

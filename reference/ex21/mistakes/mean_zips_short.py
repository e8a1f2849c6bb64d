"""Ignores a report without a partner."""

MISTAKE = "lengths-differ"
GRAVITY = "edge"


def global_mean(means, counts):
    ranks = [(float(m), int(c)) for m, c in zip(means, counts) if c]
    if not ranks:
        raise ValueError("no rank had a sample")
    return sum(mean * count for mean, count in ranks) / sum(count for _, count in ranks)

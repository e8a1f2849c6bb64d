"""Weighs every rank alike."""

MISTAKE = "mean-of-means"
GRAVITY = "core"


def global_mean(means, counts):
    ranks = [(float(m), int(c)) for m, c in zip(means, counts, strict=True) if c]
    if not ranks:
        raise ValueError("no rank had a sample")
    return sum(mean for mean, _ in ranks) / len(ranks)

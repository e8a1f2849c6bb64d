"""Turns the caller's means into totals."""

MISTAKE = "input-changed"
GRAVITY = "edge"


def global_mean(means, counts):
    if len(means) != len(counts) or not sum(counts):
        raise ValueError("expected a count for each mean, and some samples")
    for rank, count in enumerate(counts):
        means[rank] = means[rank] * count if count else 0.0
    return float(sum(means) / sum(counts))

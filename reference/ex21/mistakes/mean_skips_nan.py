"""Leaves out every nan, even a real one."""

MISTAKE = "nan-hidden"
GRAVITY = "edge"


def global_mean(means, counts):
    ranks = [
        (float(m), int(c)) for m, c in zip(means, counts, strict=True) if c and not math.isnan(m)
    ]
    if not ranks:
        raise ValueError("no rank had a sample")
    return sum(mean * count for mean, count in ranks) / sum(count for _, count in ranks)

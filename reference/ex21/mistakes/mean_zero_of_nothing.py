"""Returns 0 when there are no samples."""

MISTAKE = "no-samples"
GRAVITY = "edge"


def global_mean(means, counts):
    ranks = [(float(m), int(c)) for m, c in zip(means, counts, strict=True) if c]
    if not ranks:
        return 0.0
    return sum(mean * count for mean, count in ranks) / sum(count for _, count in ranks)

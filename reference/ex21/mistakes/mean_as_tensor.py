"""Returns a tensor."""

MISTAKE = "wrong-type"
GRAVITY = "slip"


def global_mean(means, counts):
    ranks = [(float(m), int(c)) for m, c in zip(means, counts, strict=True) if c]
    if not ranks:
        raise ValueError("no rank had a sample")
    return torch.tensor(sum(m * c for m, c in ranks) / sum(c for _, c in ranks))

"""Gives training 70% of the rows."""

MISTAKE = "split-sizes"
GRAVITY = "core"


def _split_rows(rows, seed):
    order = torch.randperm(len(rows), generator=torch.Generator().manual_seed(seed))
    cut = round(0.7 * len(rows))
    return rows[order[:cut]], rows[order[cut:]]

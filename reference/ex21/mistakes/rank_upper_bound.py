"""Lets rank equal world_size, in every task."""

MISTAKE = "rank-not-checked"
GRAVITY = "edge"


def _require_rank(rank, world_size):
    if not 0 <= rank <= world_size:
        raise ValueError(rank)

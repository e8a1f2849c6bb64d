"""Gives the whole remainder to the last rank."""

MISTAKE = "shares-uneven"
GRAVITY = "core"


class EvalSampler:
    def __init__(self, n, rank, world_size):
        _require_rank(rank, world_size)
        size = n // world_size
        self.indices = range(rank * size, n if rank == world_size - 1 else (rank + 1) * size)

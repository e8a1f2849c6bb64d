"""Leaves out the remainder."""

MISTAKE = "eval-rows-lost"
GRAVITY = "core"


class EvalSampler:
    def __init__(self, n, rank, world_size):
        _require_rank(rank, world_size)
        self.indices = range(rank, n - n % world_size, world_size)

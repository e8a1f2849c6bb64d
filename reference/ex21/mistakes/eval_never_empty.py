"""Gives a rank without rows the last one."""

MISTAKE = "few-samples"
GRAVITY = "edge"


class EvalSampler:
    def __init__(self, n, rank, world_size):
        _require_rank(rank, world_size)
        self.indices = range(min(rank, n - 1), n, world_size)

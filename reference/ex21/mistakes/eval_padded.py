"""Pads as for training."""

MISTAKE = "eval-padded"
GRAVITY = "core"


class EvalSampler:
    def __init__(self, n, rank, world_size):
        _require_rank(rank, world_size)
        self.indices = [i % n for i in range(rank, n + -n % world_size, world_size)]

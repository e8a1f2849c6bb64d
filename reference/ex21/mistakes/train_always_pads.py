"""Adds a round even when n divides evenly."""

MISTAKE = "padded-too-much"
GRAVITY = "core"


class TrainSampler:
    def __len__(self):
        return self.n // self.world_size + 1

"""Rounds the share down."""

MISTAKE = "tail-dropped"
GRAVITY = "core"


class TrainSampler:
    def __len__(self):
        return self.n // self.world_size

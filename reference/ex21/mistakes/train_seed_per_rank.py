"""Gives each rank a shuffle of its own."""

MISTAKE = "ranks-overlap"
GRAVITY = "core"


class TrainSampler:
    def __iter__(self):
        order = _shuffled(self.n, self.seed + self.rank, self.epoch)
        return iter((order * self.world_size)[self.rank :: self.world_size][: len(self)])

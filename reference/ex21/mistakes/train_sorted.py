"""Sorts its share."""

MISTAKE = "not-shuffled"
GRAVITY = "core"


class TrainSampler:
    def __iter__(self):
        order = _shuffled(self.n, self.seed, self.epoch)
        return iter(sorted((order * self.world_size)[self.rank :: self.world_size][: len(self)]))

"""Takes a fixed share, and shuffles within it."""

MISTAKE = "same-rows-every-epoch"
GRAVITY = "core"


class TrainSampler:
    def __iter__(self):
        order = _shuffled(len(self), self.seed, self.epoch)
        return ((self.rank + i * self.world_size) % self.n for i in order)

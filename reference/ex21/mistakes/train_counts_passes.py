"""Moves to the next epoch by itself."""

MISTAKE = "passes-differ"
GRAVITY = "core"


class TrainSampler:
    def __iter__(self):
        order = _shuffled(self.n, self.seed, self.epoch)
        self.epoch += 1
        return iter((order * self.world_size)[self.rank :: self.world_size][: len(self)])

"""Leaves the last ranks one index short."""

MISTAKE = "ranks-uneven"
GRAVITY = "core"


class TrainSampler:
    def __len__(self):
        return len(range(self.rank, self.n, self.world_size))

    def __iter__(self):
        order = _shuffled(self.n, self.seed, self.epoch)
        return iter(order[self.rank :: self.world_size])

"""Reports the length of the dataset."""

MISTAKE = "length-not-the-share"
GRAVITY = "core"


class TrainSampler:
    def __len__(self):
        return self.n

    def __iter__(self):
        order = _shuffled(self.n, self.seed, self.epoch)
        order = (order * self.world_size)[: self.n + -self.n % self.world_size]
        return iter(order[self.rank :: self.world_size])

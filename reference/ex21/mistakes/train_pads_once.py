"""Pads from one copy of the order, which may be too short."""

MISTAKE = "few-samples"
GRAVITY = "edge"


class TrainSampler:
    def __iter__(self):
        order = _shuffled(self.n, self.seed, self.epoch)
        order += order[: len(self) * self.world_size - self.n]
        return iter(order[self.rank :: self.world_size])

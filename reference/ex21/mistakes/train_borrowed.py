"""Subclasses torch's sampler."""

MISTAKE = "uses-distributed-sampler"
GRAVITY = "core"


class TrainSampler(torch.utils.data.DistributedSampler):
    def __init__(self, n, rank, world_size, seed=0):
        super().__init__(range(n), world_size, rank, seed=seed)

    def __len__(self):
        return super().__len__()

    def __iter__(self):
        return super().__iter__()

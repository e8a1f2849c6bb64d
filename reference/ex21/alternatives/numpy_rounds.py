"""NumPy, a shared base class, padding before the shuffle, and a stream read in rounds."""

from itertools import islice

import numpy as np
import torch


class Ranked:
    def __init__(self, data, rank, world_size):
        if rank < 0 or rank >= world_size:
            raise ValueError("no such rank")
        self.data, self.rank, self.world_size = data, rank, world_size


class EvalSampler(Ranked, torch.utils.data.Sampler):
    def __init__(self, n, rank, world_size):
        super().__init__(np.arange(n)[::-1], rank, world_size)

    def share(self):
        return np.array_split(self.data, self.world_size)[-1 - self.rank]

    def __len__(self):
        return self.share().size

    def __iter__(self):
        return iter(self.share())


class TrainSampler(Ranked, torch.utils.data.Sampler):
    epoch = 0

    def __init__(self, n, rank, world_size, seed=0):
        super().__init__(None, rank, world_size)
        self.data, self.seed = np.resize(np.arange(n), n + -n % world_size), seed

    def set_epoch(self, epoch):
        self.epoch = epoch

    def __len__(self):
        return self.data.size // self.world_size

    def __iter__(self):
        order = np.random.default_rng([self.seed, self.epoch]).permutation(self.data)
        return iter(order.reshape(-1, self.world_size)[:, self.rank])


class ShardedStream(Ranked, torch.utils.data.IterableDataset):
    def __init__(self, source, rank, world_size):
        super().__init__(source, rank, world_size)

    def __iter__(self):
        readers, place = self.world_size, self.rank
        if info := torch.utils.data.get_worker_info():
            readers, place = readers * info.num_workers, place + readers * info.id
        items = iter(self.data)
        while one_round := list(islice(items, readers)):
            yield from one_round[::-1][place : place + 1]


def global_mean(means, counts):
    means, counts = np.asarray(means, dtype=float), np.asarray(counts)
    if len(means) != len(counts) or not counts.any():
        raise ValueError("expected a count for each mean, and some samples")
    return np.average(np.where(counts > 0, means, 0), weights=counts)

"""Tensors throughout: contiguous blocks, indices as 0-d tensors, and asserts."""

import torch
from torch.utils.data import IterableDataset, Sampler, get_worker_info


class TrainSampler(Sampler):
    def __init__(self, n, rank, world_size, seed=0):
        assert rank in range(world_size)
        self.n, self.rank, self.world_size, self.seed = n, rank, world_size, seed
        self.set_epoch(0)

    def set_epoch(self, epoch):
        generator = torch.Generator().manual_seed(self.seed + epoch)
        order = torch.randperm(self.n, generator=generator).repeat(self.world_size)
        size = -(-self.n // self.world_size)
        self.block = order[self.rank * size : (self.rank + 1) * size]

    def __len__(self):
        return len(self.block)

    def __iter__(self):
        yield from self.block


class EvalSampler(Sampler):
    def __init__(self, n, rank, world_size):
        assert rank in range(world_size)
        self.block = torch.arange(n).tensor_split(world_size)[rank]

    def __len__(self):
        return len(self.block)

    def __iter__(self):
        return iter(self.block.tolist())


class ShardedStream(IterableDataset):
    def __init__(self, source, rank, world_size):
        assert rank in range(world_size)
        self.source, self.rank, self.world_size = source, rank, world_size

    def __iter__(self):
        info = get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        for position, item in enumerate(self.source):
            if position % (self.world_size * workers) == self.rank * workers + worker:
                yield item


def global_mean(means, counts):
    means, counts = torch.as_tensor(means), torch.as_tensor(counts)
    assert means.shape == counts.shape and counts.sum() > 0
    return ((means * counts)[counts > 0].sum() / counts.sum()).item()

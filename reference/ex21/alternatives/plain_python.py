"""No generator at all: an order by digest, an iterator class, and a running mean."""

import hashlib
from itertools import cycle

from torch.utils.data import IterableDataset, Sampler, get_worker_info


def check(rank, world_size):
    if not 0 <= rank <= world_size - 1:
        raise ValueError(rank)


class TrainSampler(Sampler):
    def __init__(self, n, rank, world_size, seed=0):
        check(rank, world_size)
        self.settings, self.epoch = (n, rank, world_size, seed), 0

    def set_epoch(self, epoch):
        self.epoch = epoch

    def __len__(self):
        return len(list(self.__iter__()))

    def __iter__(self):
        n, rank, world_size, seed = self.settings

        def digest(index):
            return hashlib.sha256(f"{seed}/{self.epoch}/{index}".encode()).digest()

        order = sorted(range(n), key=digest)
        hands = [[] for _ in range(world_size)]
        for hand, index in zip(cycle(hands), order):
            hand.append(index)
        yield from hands[rank] + order[-1:] * (len(hands[0]) - len(hands[rank]))


class EvalSampler(Sampler):
    def __init__(self, n, rank, world_size):
        check(rank, world_size)
        self.start, self.stop = n * rank // world_size, n * (rank + 1) // world_size

    def __len__(self):
        return self.stop - self.start

    def __iter__(self):
        yield from range(self.start, self.stop)


class Turns:
    def __init__(self, items, turns):
        self.items, self.turns = iter(items), cycle(turns)

    def __iter__(self):
        return self

    def __next__(self):
        while True:
            item = next(self.items)
            if next(self.turns):
                return item


class ShardedStream(IterableDataset):
    def __init__(self, source, rank, world_size):
        check(rank, world_size)
        self.source, self.mine = source, [other == rank for other in range(world_size)]

    def __iter__(self):
        share, info = Turns(self.source, self.mine), get_worker_info()
        return Turns(share, [n == info.id for n in range(info.num_workers)]) if info else share


def global_mean(means, counts):
    if len(means) != len(counts):
        raise ValueError("the lengths differ")
    result, seen = 0.0, 0
    for rank in range(len(means)):
        if count := int(counts[rank]):
            seen += count
            result += (float(means[rank]) - result) * count / seen
    if seen == 0:
        raise ValueError("no samples")
    return result

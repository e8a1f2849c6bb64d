"""ex21: many processes, one epoch. README.md has the lesson and every graded rule."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
from torch.utils.data import IterableDataset, Sampler

### BEGIN SOLUTION
# isort: split
import math
import random
from itertools import islice


def _require_rank(rank: int, world_size: int) -> None:
    if not 0 <= rank < world_size:
        raise ValueError(f"rank {rank} is not one of {world_size} ranks, which count from 0")


def _shuffled(n: int, seed: int, epoch: int) -> list[int]:
    # The rank stays out of the seed: the shares fit together only if all are cut from one order.
    return random.Random(f"{seed} {epoch}").sample(range(n), n)


### END SOLUTION


class TrainSampler(Sampler[int]):
    """One rank's share of a shuffled epoch, padded so that all ranks take equally many steps."""

    def __init__(self, n: int, rank: int, world_size: int, seed: int = 0) -> None:
        """Raise ValueError unless `0 <= rank < world_size`."""
        ### BEGIN SOLUTION
        _require_rank(rank, world_size)
        self.n = n
        self.rank = rank
        self.world_size = world_size
        self.seed = seed
        self.epoch = 0
        ### END SOLUTION

    def set_epoch(self, epoch: int) -> None:
        """Choose the shuffle of the passes that follow. The epoch starts at 0."""
        ### BEGIN SOLUTION
        self.epoch = epoch
        ### END SOLUTION

    def __len__(self) -> int:
        """The number of indices that this rank gets in a pass."""
        ### BEGIN SOLUTION
        return math.ceil(self.n / self.world_size)
        ### END SOLUTION

    def __iter__(self) -> Iterator[int]:
        """Yield this rank's indices. Together the ranks cover 0 to `n - 1`."""
        ### BEGIN SOLUTION
        order = _shuffled(self.n, self.seed, self.epoch)
        places = range(self.rank, len(self) * self.world_size, self.world_size)
        return (order[place % self.n] for place in places)
        ### END SOLUTION


class EvalSampler(Sampler[int]):
    """One rank's share of the indices, with none repeated and none left out."""

    def __init__(self, n: int, rank: int, world_size: int) -> None:
        """Raise ValueError unless `0 <= rank < world_size`."""
        ### BEGIN SOLUTION
        _require_rank(rank, world_size)
        self.indices = range(rank, n, world_size)
        ### END SOLUTION

    def __len__(self) -> int:
        """The number of indices that this rank gets in a pass."""
        ### BEGIN SOLUTION
        return len(self.indices)
        ### END SOLUTION

    def __iter__(self) -> Iterator[int]:
        """Yield this rank's indices. Together the ranks give each one exactly once."""
        ### BEGIN SOLUTION
        return iter(self.indices)
        ### END SOLUTION


class ShardedStream(IterableDataset[Any]):
    """The items of `source`, shared out among all the workers of all the ranks."""

    def __init__(self, source: Iterable[Any], rank: int, world_size: int) -> None:
        """Raise ValueError unless `0 <= rank < world_size`."""
        ### BEGIN SOLUTION
        _require_rank(rank, world_size)
        self.source = source
        self.rank = rank
        self.world_size = world_size
        ### END SOLUTION

    def __iter__(self) -> Iterator[Any]:
        """Yield this rank's share, or in a loader's worker that worker's part of it."""
        ### BEGIN SOLUTION
        share = islice(self.source, self.rank, None, self.world_size)
        worker = torch.utils.data.get_worker_info()
        return share if worker is None else islice(share, worker.id, None, worker.num_workers)
        ### END SOLUTION


def global_mean(
    means: Sequence[float] | torch.Tensor, counts: Sequence[int] | torch.Tensor
) -> float:
    """The mean per sample, from each rank's mean and its count of samples.

    Raise ValueError if the lengths differ, or if no rank had a sample.
    """
    ### BEGIN SOLUTION
    # A rank without samples may report nan, and nan * 0 is still nan.
    ranks = [(float(mean), int(count)) for mean, count in zip(means, counts, strict=True) if count]
    if not ranks:
        raise ValueError("no rank had a sample")
    return sum(mean * count for mean, count in ranks) / sum(count for _, count in ranks)
    ### END SOLUTION

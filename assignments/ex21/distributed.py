"""ex21: many processes, one epoch. README.md has the lesson and every graded rule."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
from torch.utils.data import IterableDataset, Sampler


class TrainSampler(Sampler[int]):
    """One rank's share of a shuffled epoch, padded so that all ranks take equally many steps."""

    def __init__(self, n: int, rank: int, world_size: int, seed: int = 0) -> None:
        """Raise ValueError unless `0 <= rank < world_size`."""
        raise NotImplementedError  # your code here

    def set_epoch(self, epoch: int) -> None:
        """Choose the shuffle of the passes that follow. The epoch starts at 0."""
        raise NotImplementedError  # your code here

    def __len__(self) -> int:
        """The number of indices that this rank gets in a pass."""
        raise NotImplementedError  # your code here

    def __iter__(self) -> Iterator[int]:
        """Yield this rank's indices. Together the ranks cover 0 to `n - 1`."""
        raise NotImplementedError  # your code here


class EvalSampler(Sampler[int]):
    """One rank's share of the indices, with none repeated and none left out."""

    def __init__(self, n: int, rank: int, world_size: int) -> None:
        """Raise ValueError unless `0 <= rank < world_size`."""
        raise NotImplementedError  # your code here

    def __len__(self) -> int:
        """The number of indices that this rank gets in a pass."""
        raise NotImplementedError  # your code here

    def __iter__(self) -> Iterator[int]:
        """Yield this rank's indices. Together the ranks give each one exactly once."""
        raise NotImplementedError  # your code here


class ShardedStream(IterableDataset[Any]):
    """The items of `source`, shared out among all the workers of all the ranks."""

    def __init__(self, source: Iterable[Any], rank: int, world_size: int) -> None:
        """Raise ValueError unless `0 <= rank < world_size`."""
        raise NotImplementedError  # your code here

    def __iter__(self) -> Iterator[Any]:
        """Yield this rank's share, or in a loader's worker that worker's part of it."""
        raise NotImplementedError  # your code here


def global_mean(
    means: Sequence[float] | torch.Tensor, counts: Sequence[int] | torch.Tensor
) -> float:
    """The mean per sample, from each rank's mean and its count of samples.

    Raise ValueError if the lengths differ, or if no rank had a sample.
    """
    raise NotImplementedError  # your code here

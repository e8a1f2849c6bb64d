"""ex22: batches that fit, and epochs that resume. README.md has the lesson and the rules."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch.utils.data import Dataset, Sampler


class BucketBatchSampler(Sampler[list[int]]):
    """Batches of samples of like length, each within `max_tokens` once it is padded."""

    def __init__(self, lengths: Any, max_tokens: int, seed: int = 0) -> None:
        """`lengths[i]` is the length of sample `i`. Reject one that is above `max_tokens`."""
        raise NotImplementedError  # your code here

    def set_epoch(self, epoch: int) -> None:
        """Choose the epoch that passes give from now on."""
        raise NotImplementedError  # your code here

    def __len__(self) -> int:
        """The number of batches."""
        raise NotImplementedError  # your code here

    def __iter__(self) -> Iterator[list[int]]:
        raise NotImplementedError  # your code here


class ResumableSampler(Sampler[int]):
    """The indices below `n`, in a new order at each pass. It can go on from a saved state."""

    def __init__(self, n: int, seed: int = 0) -> None:
        raise NotImplementedError  # your code here

    def __len__(self) -> int:
        raise NotImplementedError  # your code here

    def __iter__(self) -> Iterator[int]:
        raise NotImplementedError  # your code here

    def state_dict(self, consumed: int) -> dict[str, Any]:
        """Where training stands, when it has used `consumed` samples of the latest pass."""
        raise NotImplementedError  # your code here

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """On a new sampler: make the first pass the rest of the saved epoch."""
        raise NotImplementedError  # your code here


class SlowStore:
    """A stand-in for a file or a database. Try your dataset on it."""

    def __init__(self, x: torch.Tensor, y: torch.Tensor) -> None:
        self._x, self._y = x, y
        self.calls: list[list[int]] = []

    def __len__(self) -> int:
        return len(self._x)

    def read(self, rows: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
        """The x and the y of these rows, each stacked. Imagine that every call takes a second."""
        rows = [int(row) for row in rows]
        if not rows or rows != sorted(set(rows)) or rows[0] < 0 or rows[-1] >= len(self):
            raise ValueError(f"rows must exist and increase, with no repeats, but got {rows}")
        self.calls.append(rows)
        return self._x[rows], self._y[rows]


class BatchedReads(Dataset[Any]):
    """The rows of a store as `(x, y)` samples. A whole batch costs one call of `store.read`."""

    def __init__(self, store: Any) -> None:
        raise NotImplementedError  # your code here

    def __len__(self) -> int:
        raise NotImplementedError  # your code here

    def __getitem__(self, index: int) -> Any:
        """One sample. Raise IndexError past the end."""
        raise NotImplementedError  # your code here

    def __getitems__(self, indices: list[int]) -> list[Any]:
        """A list with one sample for each index, in the order of `indices`."""
        raise NotImplementedError  # your code here

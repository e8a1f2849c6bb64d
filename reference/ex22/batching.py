"""ex22: batches that fit, and epochs that resume. README.md has the lesson and the rules."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch.utils.data import Dataset, Sampler


### BEGIN SOLUTION
def _shuffled(count: int, seed: int, epoch: int) -> list[int]:
    """An order that any process can work out again from these three numbers."""
    order: list[int] = np.random.default_rng([seed, epoch]).permutation(count).tolist()
    return order


### END SOLUTION
class BucketBatchSampler(Sampler[list[int]]):
    """Batches of samples of like length, each within `max_tokens` once it is padded."""

    def __init__(self, lengths: Any, max_tokens: int, seed: int = 0) -> None:
        """`lengths[i]` is the length of sample `i`. Reject one that is above `max_tokens`."""
        ### BEGIN SOLUTION
        sizes = [int(length) for length in lengths]
        if max(sizes) > max_tokens:
            raise ValueError(f"a sample of length {max(sizes)} cannot fit in {max_tokens} tokens")
        self.seed, self.epoch = seed, 0
        self.batches: list[list[int]] = [[]]
        for index in sorted(range(len(sizes)), key=sizes.__getitem__):
            # In this order the newcomer is the longest, so it sets the width of the batch.
            if (len(self.batches[-1]) + 1) * sizes[index] > max_tokens:
                self.batches.append([])
            self.batches[-1].append(index)
        ### END SOLUTION

    def set_epoch(self, epoch: int) -> None:
        """Choose the epoch that passes give from now on."""
        ### BEGIN SOLUTION
        self.epoch = epoch
        ### END SOLUTION

    def __len__(self) -> int:
        """The number of batches."""
        ### BEGIN SOLUTION
        return len(self.batches)
        ### END SOLUTION

    def __iter__(self) -> Iterator[list[int]]:
        ### BEGIN SOLUTION
        for number in _shuffled(len(self), self.seed, self.epoch):
            yield list(self.batches[number])
        ### END SOLUTION


class ResumableSampler(Sampler[int]):
    """The indices below `n`, in a new order at each pass. It can go on from a saved state."""

    def __init__(self, n: int, seed: int = 0) -> None:
        ### BEGIN SOLUTION
        self.n, self.seed = n, seed
        self.epoch, self.start, self.begun = 0, 0, False
        ### END SOLUTION

    def __len__(self) -> int:
        ### BEGIN SOLUTION
        return self.n
        ### END SOLUTION

    def __iter__(self) -> Iterator[int]:
        ### BEGIN SOLUTION
        # The epoch turns as the next pass begins: a loader reaches the end before the loop does.
        if self.begun:
            self.epoch, self.start = self.epoch + 1, 0
        self.begun = True
        yield from _shuffled(self.n, self.seed, self.epoch)[self.start :]
        ### END SOLUTION

    def state_dict(self, consumed: int) -> dict[str, Any]:
        """Where training stands, when it has used `consumed` samples of the latest pass."""
        ### BEGIN SOLUTION
        return {"epoch": self.epoch, "start": self.start + consumed}
        ### END SOLUTION

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """On a new sampler: make the first pass the rest of the saved epoch."""
        ### BEGIN SOLUTION
        self.epoch, self.start = state["epoch"], state["start"]
        ### END SOLUTION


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
        ### BEGIN SOLUTION
        self.store = store
        ### END SOLUTION

    def __len__(self) -> int:
        ### BEGIN SOLUTION
        return len(self.store)
        ### END SOLUTION

    def __getitem__(self, index: int) -> Any:
        """One sample. Raise IndexError past the end."""
        ### BEGIN SOLUTION
        return self.__getitems__([index])[0]
        ### END SOLUTION

    def __getitems__(self, indices: list[int]) -> list[Any]:
        """A list with one sample for each index, in the order of `indices`."""
        ### BEGIN SOLUTION
        rows = [range(len(self))[index] for index in indices]  # a range indexes as a list does
        place = {row: number for number, row in enumerate(sorted(set(rows)))}
        x, y = self.store.read(list(place))
        return [(x[place[row]], y[place[row]]) for row in rows]
        ### END SOLUTION

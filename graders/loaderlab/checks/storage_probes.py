"""Probes for how a dataset stores its data, and for what it does when a read goes wrong."""

import builtins
import gc
import sys
import warnings
from collections.abc import Iterable
from typing import Any

import torch
from torch.utils.data import Dataset

from loaderlab.checks.probes import probe


@probe("SlowStore({x}, {y})", name="store")
class Store:
    """Reads many rows in one call, and notes each call in `.calls`."""

    def __init__(self, x: Any, y: Any) -> None:
        self._x, self._y, self._error = x, y, ""
        self.calls: list[list[int]] = []

    def __len__(self) -> int:
        return len(self._x)

    def read(self, rows: Iterable[int]) -> tuple[Any, Any]:
        rows = [int(row) for row in rows]
        if not rows or rows != sorted(set(rows)) or rows[0] < 0 or rows[-1] >= len(self):
            raise ValueError(f"rows must exist and increase, with no repeats, but got {rows}")
        if self._error:
            raise getattr(builtins, self._error)("could not read the store")
        self.calls.append(rows)
        return self._x[rows], self._y[rows]


@probe("(KeyError, ValueError)", name="errors")
def parsing_errors() -> tuple[type[Exception], ...]:
    return KeyError, ValueError


@probe("warnings_of({dataset}, {index})")
def warnings_of(dataset: Any, index: int) -> list[str]:
    """The text of each warning that reading this sample gives."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        dataset[index]
    return [str(warning.message) for warning in caught]


def image_paths(count: int) -> list[str]:
    return [f"images/train/{number:07}.png" for number in range(count)]


@probe("objects_kept({build}, {count})")
def objects_kept(build: Any, count: int) -> int:
    """The Python objects that `build` keeps for that many strings, once all have been read."""
    build(image_paths(3))[0]  # a first use may import something
    gc.disable()  # or it could free older objects meanwhile
    try:
        before = sys.getallocatedblocks()
        dataset = build(image_paths(count))
        for index in range(count):
            dataset[index]
        return sys.getallocatedblocks() - before
    finally:
        gc.enable()


class Changing(Dataset[Any]):
    """One sample that differs at every read, as a random one would. Its x and y are equal."""

    def __init__(self) -> None:
        self.reads = 0

    def __len__(self) -> int:
        return 1

    def __getitem__(self, index: int) -> tuple[torch.Tensor, torch.Tensor]:
        if index != 0:
            raise IndexError(f"index {index} is out of range for 1 sample")
        self.reads += 1
        return torch.tensor([float(self.reads)]), torch.tensor([float(self.reads)])


@probe("<a dataset whose one sample is ([n], [n]) at its nth read>", name="base")
def changing() -> Changing:
    return Changing()

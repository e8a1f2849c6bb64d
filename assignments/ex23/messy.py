"""ex23: messy data. README.md has the lesson and every graded rule."""

import math
import os
import random
import warnings
from array import array
from collections.abc import Iterable, Sequence
from io import BufferedReader
from pathlib import Path
from typing import Any

from torch.utils.data import Dataset, default_collate


def group_split(groups: Any, fractions: Sequence[float], seed: int) -> list[list[int]]:
    """One list of positions for each fraction. `groups[i]` names the group of row `i`."""
    raise NotImplementedError  # your code here


class SkipBroken(Dataset[Any]):
    """The samples of `base`, with None in place of each that raises one of `errors`."""

    def __init__(self, base: Any, errors: tuple[type[Exception], ...] = (OSError,)) -> None:
        raise NotImplementedError  # your code here

    def __len__(self) -> int:
        raise NotImplementedError  # your code here

    def __getitem__(self, index: int) -> Any:
        """The sample, or None and a warning that names the index."""
        raise NotImplementedError  # your code here


def collate_intact(batch: list[Any]) -> Any:
    """Collate the samples that are not None. Return None if there are none."""
    raise NotImplementedError  # your code here


class PackedStrings(Dataset[str]):
    """Any number of strings, held in a fixed number of Python objects."""

    def __init__(self, strings: Iterable[str]) -> None:
        raise NotImplementedError  # your code here

    def __len__(self) -> int:
        raise NotImplementedError  # your code here

    def __getitem__(self, index: int) -> str:
        raise NotImplementedError  # your code here


class RecordFile(Dataset[str]):
    """The lines of one large UTF-8 file, each read by its offset when it is asked for."""

    def __init__(self, path: str | Path) -> None:
        raise NotImplementedError  # your code here

    def __len__(self) -> int:
        raise NotImplementedError  # your code here

    def __getitem__(self, index: int) -> str:
        """One line without its newline, through a handle that this process opened."""
        raise NotImplementedError  # your code here

"""ex24: write the tests. README.md has the lesson and each contract."""

from collections.abc import Callable
from typing import Any

import torch


def check_windows(WindowDataset: Any) -> None:
    """Raise AssertionError unless the class keeps the contract of a dataset of windows."""
    raise NotImplementedError  # your code here


def check_cache(CachedDataset: Any) -> None:
    """Raise AssertionError unless the class keeps the contract of a cache."""
    raise NotImplementedError  # your code here


def check_splits(prepare_splits: Any) -> None:
    """Raise AssertionError unless the function keeps the contract of leak-free splits."""
    raise NotImplementedError  # your code here

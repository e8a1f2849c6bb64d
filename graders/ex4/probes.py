"""Probes for ex4. An answer can read this file."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.utils.data import Subset, TensorDataset

from loaderlab.checks.probes import probe

MAX_ROWS = 10_000


@probe("<a subclass of TensorDataset({x}, {y}) whose __getitem__ doubles x and y>", name="data")
class Doubling(TensorDataset):
    def __init__(self, x: torch.Tensor, y: torch.Tensor) -> None:
        super().__init__(x, y)

    def __getitem__(self, index: int) -> tuple[torch.Tensor, ...]:
        return tuple(2 * part for part in super().__getitem__(index))


@probe("[(x, x * x) for x in torch.arange({count}.0)[:, None]]", name="data")
def numbered(count: int) -> list[Any]:
    x = torch.arange(float(count))[:, None]
    return list(zip(x, x * x, strict=True))


@probe("<{count} rows, whose x is 4000.3 and 4001.3 in turn, and whose y is 0 and 1>", name="data")
def years(count: int) -> list[Any]:
    rows = [(torch.tensor([4000.3 + n]), torch.tensor([float(n)])) for n in (0, 1)]
    return rows * (count // 2)


@probe("[[int(x[0]) for x, y in part] for part in {parts}]")
def row_numbers(parts: Sequence[Any]) -> list[list[int]]:
    """For datasets whose first feature is the row's number."""
    return [[int(part[i][0][0]) for i in range(min(len(part), MAX_ROWS))] for part in parts]


@probe("[{split}({data}, {fractions}, seed) for seed in range({start}, {stop})]")
def many_splits(
    split: Callable[..., Any], data: Any, fractions: list[float], start: int, stop: int
) -> list[list[list[int]]]:
    return [row_numbers(split(data, list(fractions), seed)) for seed in range(start, stop)]


@probe("{part}.dataset is {data}")
def points_into(part: Any, data: Any) -> bool:
    """Directly, or through further Subsets."""
    for _ in range(10):
        part = part.dataset if isinstance(part, Subset) else None
        if part is data:
            return True
    return False

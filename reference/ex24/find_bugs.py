"""ex24: write the tests. README.md has the lesson and each contract."""

from collections.abc import Callable
from typing import Any

import torch


### BEGIN SOLUTION
def _raises(call: Callable[[], object], *errors: type[Exception]) -> bool:
    try:
        call()
    except errors:
        return True
    return False


def _table(part: Any) -> torch.Tensor:
    return torch.stack([torch.cat(list(sample)) for sample in part])


class _Counted:
    def __init__(self) -> None:
        self.loads: list[int] = []

    def __len__(self) -> int:
        return 3

    def __getitem__(self, index: int) -> Any:
        self.loads.append(index)
        return index, {"x": torch.tensor(index)}


### END SOLUTION
def check_windows(WindowDataset: Any) -> None:
    """Raise AssertionError unless the class keeps the contract of a dataset of windows."""
    ### BEGIN SOLUTION
    series = torch.arange(5)
    ds = WindowDataset(series, 2)
    assert len(ds) == 3
    for i, (x, y) in enumerate([ds[i] for i in range(3)]):
        torch.testing.assert_close((x, y), (series[i : i + 2], series[i + 2]))
    assert _raises(lambda: ds[3], IndexError)
    assert _raises(lambda: ds[-1], IndexError) or ds[-1][0].tolist() == [2, 3]
    assert _raises(lambda: WindowDataset(series, 5), ValueError, AssertionError)
    ### END SOLUTION


def check_cache(CachedDataset: Any) -> None:
    """Raise AssertionError unless the class keeps the contract of a cache."""
    ### BEGIN SOLUTION
    base = _Counted()
    small = CachedDataset(base, max_items=2)
    CachedDataset(base)
    for index in (0, 1, 0, 2, 0, 1):
        small[index][1]["x"].add_(1)
        assert small[index][1]["x"] == index
    CachedDataset(base)
    small[1]
    assert base.loads == [0, 1, 2, 1]
    ### END SOLUTION


def check_splits(prepare_splits: Any) -> None:
    """Raise AssertionError unless the function keeps the contract of leak-free splits."""
    ### BEGIN SOLUTION
    rows = [(torch.tensor([float(i)]), torch.tensor([float(i)])) for i in range(21)]
    train, val = map(_table, prepare_splits(rows, [0.3, 0.7], 0))
    assert _table(rows).tolist() == [[i, i] for i in range(21)]
    assert train.mean(dim=0).abs().max() < 1e-3
    # On one scale, the rows of both parts are still evenly spaced.
    steps = torch.cat([train, val]).sort(dim=0).values.diff(dim=0)
    assert len(steps) == 20
    assert (steps - steps[0]).abs().max() < 1e-3
    assert not torch.equal(train, _table(prepare_splits(rows, [0.3, 0.7], 1)[0]))
    ### END SOLUTION

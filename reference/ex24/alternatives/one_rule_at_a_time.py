"""A small example for each rule, with lists as bases, and a spoilt row to find leaks."""

from unittest import TestCase

import numpy as np
import torch
from torch.utils.data import DataLoader

case = TestCase()


def check_windows(WindowDataset):
    ds = WindowDataset(torch.tensor([4, 8, 15, 16]), w=2)
    case.assertEqual(len(ds), 2)
    x, y = next(iter(DataLoader(ds, batch_size=2)))
    case.assertEqual((x.tolist(), y.tolist()), ([[4, 8], [8, 15]], [15, 16]))
    case.assertEqual(ds[np.int64(0)][0].dtype, torch.int64)
    case.assertRaises(IndexError, ds.__getitem__, 2)
    case.assertRaises((ValueError, AssertionError), WindowDataset, torch.ones(2), 2)
    try:
        last = ds[-1]
    except IndexError:
        return
    case.assertEqual(last[0].tolist(), [8, 15])


def check_cache(CachedDataset):
    base = ["a", "b", "c"]
    ds = CachedDataset(base)
    base[0] = "later"
    assert ds[0] == "later"

    base = ["a", "b", "c"]
    ds = CachedDataset(base, max_items=2)
    assert [ds[i] for i in (0, 1, 0, 2)] == ["a", "b", "a", "c"]
    base[:] = "ABC"
    assert CachedDataset(["other"])[0] == "other"
    assert (ds[0], ds[1]) == ("a", "B")

    ds = CachedDataset([(torch.zeros(1), [[0]])])
    for _ in range(3):
        x, nested = ds[0]
        assert (x.item(), nested) == (0, [[0]])
        x += 1
        nested[0].append(1)


def rows(spoilt=None):
    return [
        (torch.tensor([v]), torch.tensor([v]))
        for v in (1e4 if i == spoilt else float(i) for i in range(11))
    ]


def values(part):
    return [[x.item(), y.item()] for x, y in part]


def check_splits(prepare_splits):
    data = rows()
    train, val = map(values, prepare_splits(data, [0.4, 0.6], 0))
    assert values(data) == values(rows())
    assert len(train) + len(val) == 11
    order = sorted(train + val)
    case.assertLess(np.ptp(np.diff(order, axis=0), axis=0).max(), 1e-3)
    spoilt = prepare_splits(rows(spoilt=order.index(val[0])), [0.4, 0.6], 0)
    assert np.allclose(values(spoilt[0]), train, atol=1e-3)
    assert any(values(prepare_splits(rows(), [0.4, 0.6], seed)[0]) != train for seed in (1, 2))

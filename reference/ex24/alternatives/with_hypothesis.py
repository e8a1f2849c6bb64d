"""Properties against simple models, on inputs that Hypothesis draws."""

from collections import OrderedDict

import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch.utils.data import Dataset, TensorDataset


def error_of(call):
    try:
        call()
    except Exception as error:
        return error
    return None


def check_windows(WindowDataset):
    @settings(max_examples=8)
    @given(w=st.integers(1, 4), count=st.integers(1, 4))
    def windows(w, count):
        series = torch.arange(w + count, dtype=torch.float64) * 3
        ds = WindowDataset(series, w=w)
        assert len(ds) == count
        assert isinstance(error_of(lambda: ds[count]), IndexError)
        for i, (x, y) in enumerate(list(ds)):
            assert x.dtype == y.dtype == series.dtype
            assert (x.tolist(), y.tolist()) == (series[i : i + w].tolist(), series[i + w].item())
        if not isinstance(error_of(lambda: ds[-1]), IndexError):
            assert torch.equal(ds[-1][0], ds[count - 1][0])
        refusal = error_of(lambda: WindowDataset(series[:w], w))
        assert isinstance(refusal, ValueError | AssertionError)

    windows()


class Spy(Dataset):
    def __init__(self):
        self.count = 0

    def __len__(self):
        return 4

    def __getitem__(self, index):
        self.count += 1
        return [[torch.full((2,), index)], "label"]


def check_cache(CachedDataset):
    @settings(max_examples=8)
    @given(reads=st.lists(st.integers(0, 3), max_size=8), limit=st.sampled_from([None, 1, 2]))
    @example(reads=[0, 0, 1, 0, 2, 0, 1], limit=2)
    @example(reads=[0, 0], limit=None)
    def like_a_model(reads, limit):
        base, held, loads = Spy(), OrderedDict(), 0
        ds = CachedDataset(base, limit)
        assert base.count == 0
        for index in reads:
            CachedDataset(Spy(), 1)
            loads += held.pop(index, 1)
            held[index] = 0
            if limit and len(held) > limit:
                held.popitem(last=False)
            (values,), _ = ds[index]
            assert (values.tolist(), base.count) == ([index, index], loads)
            values -= 1

    like_a_model()


def check_splits(prepare_splits):
    x = torch.arange(23.0)[:, None]
    data = TensorDataset(x.clone(), 2 * x)
    found = []
    for seed in (3, 4):
        parts = prepare_splits(data, [0.25, 0.75], seed=seed)
        train, val = (torch.tensor([[a.item(), b.item()] for a, b in part]) for part in parts)
        assert len(train) + len(val) == 23
        assert torch.allclose(train.mean(0), torch.zeros(2), atol=1e-3)
        every = torch.cat([train, val]).sort(0).values
        assert torch.allclose(
            (every - every[0]) / (every[1] - every[0]), x.expand(23, 2), atol=0.01
        )
        found.append(train.tolist())
    assert found[0] != found[1]
    assert torch.equal(data.tensors[0], x)

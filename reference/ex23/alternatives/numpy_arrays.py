"""NumPy throughout: cuts in a running total, a fixed-width array, and an open for each read."""

import warnings

import numpy as np
from torch.utils.data import Dataset, default_collate


def group_split(groups, fractions, seed):
    assert all(f > 0 for f in fractions) and abs(sum(fractions) - 1) < 1e-9
    _, codes, counts = np.unique(np.asarray(groups), return_inverse=True, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(counts))
    starts = np.empty(len(counts))
    starts[order] = np.cumsum(counts[order]) - counts[order]
    homes = np.searchsorted(np.cumsum(fractions)[:-1] * len(codes), starts, side="right")
    return [np.flatnonzero(homes[codes] == k).tolist() for k in range(len(fractions))]


class SkipBroken(Dataset):
    def __init__(self, base, errors=(OSError,)):
        self.base, self.errors = base, errors

    def __len__(self):
        return len(self.base)

    def __getitem__(self, index):
        try:
            return self.base[index]
        except IndexError:
            raise
        except self.errors:
            warnings.warn(f"skipped #{index}", RuntimeWarning, stacklevel=1)


def collate_intact(batch):
    keep = np.flatnonzero([sample is not None for sample in batch])
    return default_collate([batch[i] for i in keep]) if keep.size else None


class PackedStrings(Dataset):
    def __init__(self, strings):
        self.block = np.array(list(strings), dtype=str)

    def __len__(self):
        return len(self.block)

    def __getitem__(self, index):
        return str(self.block[index])


class RecordFile(Dataset):
    def __init__(self, path):
        self.path = path
        with open(path, "rb") as file:
            self.sizes = np.fromiter(map(len, file), np.int64)
        self.starts = np.cumsum(self.sizes) - self.sizes

    def __len__(self):
        return len(self.sizes)

    def __getitem__(self, index):
        with open(self.path, "rb") as file:
            file.seek(self.starts[index])
            return file.read(self.sizes[index]).decode("utf-8").rstrip("\n")

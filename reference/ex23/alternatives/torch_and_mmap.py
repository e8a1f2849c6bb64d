"""Largest groups first, tensors as storage, and a mapped file, which has no position to share."""

import mmap
import os
import warnings
from collections import Counter

import torch
from torch.utils.data import Dataset, default_collate


def group_split(groups, fractions, seed):
    if any(f <= 0 for f in fractions) or round(sum(fractions), 6) != 1:
        raise ValueError("bad fractions")
    groups = [g if isinstance(g, str) else int(g) for g in groups]
    counts = Counter(groups)
    names = sorted(counts)
    order = torch.randperm(len(names), generator=torch.Generator().manual_seed(seed))
    room, home = [f * len(groups) for f in fractions], {}
    for name in sorted((names[i] for i in order), key=counts.get, reverse=True):
        home[name] = max(range(len(room)), key=room.__getitem__)
        room[home[name]] -= counts[name]
    return tuple([i for i, g in enumerate(groups) if home[g] == k] for k in range(len(room)))


class SkipBroken(Dataset):
    def __init__(self, base, errors=(OSError,)):
        self.base, self.errors = base, errors

    def __len__(self):
        return len(self.base)

    def __getitem__(self, index):
        if not 0 <= index < len(self):
            raise IndexError(index)
        try:
            return self.base[index]
        except Exception as error:
            if not isinstance(error, self.errors):
                raise
            warnings.warn(UserWarning(index, error), stacklevel=2)
        return None


def collate_intact(batch):
    if all(sample is None for sample in batch):
        return None
    result = default_collate(list(filter(lambda sample: sample is not None, batch)))
    return tuple(result) if isinstance(result, list) else result


class PackedStrings(Dataset):
    def __init__(self, strings):
        encoded = [string.encode() for string in strings]
        self.sizes = torch.tensor([len(one) for one in encoded], dtype=torch.int64)
        self.ends = self.sizes.cumsum(0)
        self.data = torch.tensor(list(b"".join(encoded)), dtype=torch.uint8)

    def __len__(self):
        return len(self.ends)

    def __getitem__(self, index):
        end = int(self.ends[index])
        return self.data[end - int(self.sizes[index]) : end].numpy().tobytes().decode()


class RecordFile(Dataset):
    def __init__(self, path):
        self.path, self.spans, self.data, start = path, [], b"", 0
        if os.path.getsize(path):
            with open(path, "rb") as file:
                self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        while start < len(self.data):
            end = self.data.find(b"\n", start)
            end = len(self.data) if end < 0 else end
            self.spans.append(slice(start, end))
            start = end + 1

    def __reduce__(self):
        return type(self), (self.path,)

    def __len__(self):
        return len(self.spans)

    def __getitem__(self, index):
        return self.data[self.spans[index]].decode()

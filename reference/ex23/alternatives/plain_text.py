"""One long str, a text handle for each worker, and groups sorted by digest."""

import hashlib
import struct
import warnings
from bisect import bisect
from contextlib import suppress
from itertools import accumulate

from torch.utils.data import Dataset, default_collate, get_worker_info


def group_split(groups, fractions, seed):
    if min(fractions) <= 0 or abs(1 - sum(fractions)) > 1e-4:
        raise ValueError(fractions)
    names = [g if isinstance(g, str) else int(g) for g in groups]
    keys = [hashlib.sha256(f"{seed}/{name}".encode()).digest() for name in names]
    cuts = [total * len(keys) for total in accumulate(fractions[:-1])]
    parts, last = [[] for _ in fractions], None
    for done, row in enumerate(sorted(range(len(keys)), key=keys.__getitem__)):
        if keys[row] != last:
            part, last = parts[bisect(cuts, done)], keys[row]
        part.append(row)
    return parts


class SkipBroken(Dataset):
    def __init__(self, base, errors=(OSError,)):
        self.base, self.errors = base, errors

    def __len__(self):
        return len(self.base)

    def __getitem__(self, index):
        if index < 0 or index >= len(self.base):
            raise IndexError(index)
        with suppress(*self.errors):
            return self.base[index]
        warnings.warn(f"cannot load {index}", stacklevel=2)
        return None

    def __getitems__(self, indices):
        return [self[index] for index in indices]


def collate_intact(batch):
    kept = []
    for sample in batch:
        if sample is None:
            continue
        kept.append(sample)
    if kept:
        return default_collate(kept)
    return None


class PackedStrings(Dataset):
    def __init__(self, strings):
        strings = list(strings)
        self.count, self.text = len(strings), "".join(strings)
        self.table = struct.pack(f"{self.count + 1}q", 0, *accumulate(map(len, strings)))

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        if index not in range(self.count):
            raise IndexError(index)
        start, end = struct.unpack_from("2q", self.table, 8 * index)
        return self.text[start:end]


class RecordFile(Dataset):
    file = None  # only a worker keeps one

    def __init__(self, path):
        self.path, self.starts = path, []
        with self.open() as file:
            start = file.tell()
            while file.readline():
                self.starts.append(start)
                start = file.tell()

    def open(self):
        return open(self.path, encoding="utf-8", newline="\n")

    def read(self, file, index):
        file.seek(self.starts[index])
        return file.readline().removesuffix("\n")

    def __len__(self):
        return len(self.starts)

    def __getitem__(self, index):
        if get_worker_info() is None:
            with self.open() as file:
                return self.read(file, index)
        self.file = self.file or self.open()
        return self.read(self.file, index)

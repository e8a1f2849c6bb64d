"""Buckets of fixed width, a state that lists what is left, and a cache of rows."""

import random
from collections import defaultdict

from torch.utils.data import Dataset, Sampler


class BucketBatchSampler(Sampler):
    def __init__(self, lengths, max_tokens, seed=0):
        self.buckets, self.seed, self.epoch = defaultdict(list), seed, 0
        self.max_tokens = max_tokens
        for index, length in enumerate(map(int, lengths)):
            if length > max_tokens:
                raise ValueError("too long")
            self.buckets[min(-(-length // 4) * 4, max_tokens)].append(index)

    def set_epoch(self, epoch):
        self.epoch = epoch

    def __len__(self):
        return sum(1 for _ in self)

    def __iter__(self):
        rng, batches = random.Random(f"{self.seed} {self.epoch}"), []
        for width, members in self.buckets.items():
            members, size = rng.sample(members, len(members)), self.max_tokens // width
            batches += [members[i : i + size] for i in range(0, len(members), size)]
        rng.shuffle(batches)
        return iter(batches)


class ResumableSampler(Sampler):
    def __init__(self, n, seed=0):
        self.n, self.rng, self.ready = n, random.Random(seed), True
        self.order = self.rng.sample(range(n), n)

    def __len__(self):
        return self.n

    def __iter__(self):
        if not self.ready:
            self.order = self.rng.sample(range(self.n), self.n)
        self.ready = False
        return iter(self.order)

    def state_dict(self, consumed):
        return {"left": self.order[consumed:], "rng": self.rng.getstate()}

    def load_state_dict(self, state):
        self.order = state["left"]
        self.rng.setstate(state["rng"])


class BatchedReads(Dataset):
    def __init__(self, store):
        self.store, self.kept = store, {}

    def __len__(self):
        return len(self.store)

    def __getitem__(self, index):
        (sample,) = self.__getitems__([index])
        return sample

    def __getitems__(self, indices):
        if min(indices) < 0 or max(indices) >= len(self):
            raise IndexError(indices)
        if missing := sorted(set(indices) - set(self.kept)):
            for row, x, y in zip(missing, *self.store.read(missing), strict=True):
                self.kept[row] = [x, y]
        return [self.kept[index] for index in indices]

"""Longest first with ties shuffled, a generator's state from before the shuffle, and unique()."""

import torch
from torch.utils.data import Dataset, Sampler


class BucketBatchSampler(Sampler):
    def __init__(self, lengths, max_tokens, seed=0):
        self.lengths = torch.as_tensor(lengths).clone()
        assert self.lengths.max() <= max_tokens
        self.max_tokens, self.seed = max_tokens, seed
        self.set_epoch(0)

    def set_epoch(self, epoch):
        generator = torch.Generator().manual_seed(self.seed + epoch)
        order = torch.randperm(len(self.lengths), generator=generator)
        order = order[self.lengths[order].argsort(descending=True, stable=True)].tolist()
        batches = []
        while order:
            size = self.max_tokens // int(self.lengths[order[0]])
            batches.append(order[:size])
            order = order[size:]
        self.batches = [batches[i] for i in torch.randperm(len(batches), generator=generator)]

    def __len__(self):
        return len(self.batches)

    def __iter__(self):
        return iter(self.batches)


class ResumableSampler(Sampler):
    def __init__(self, n, seed=0):
        self.n, self.generator = n, torch.Generator().manual_seed(seed)
        self.before, self.skip, self.skipped = self.generator.get_state(), 0, 0

    def __len__(self):
        return self.n - self.skip

    def __iter__(self):
        self.before, self.skipped, self.skip = self.generator.get_state(), self.skip, 0
        return iter(torch.randperm(self.n, generator=self.generator)[self.skipped :].tolist())

    def state_dict(self, consumed):
        return {"generator": self.before, "skip": self.skipped + consumed}

    def load_state_dict(self, state):
        self.before, self.skip, self.skipped = state["generator"], state["skip"], state["skip"]
        self.generator.set_state(self.before)


class BatchedReads(Dataset):
    def __init__(self, store):
        self.store, self.count = store, len(store)

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        return self.__getitems__([index])[0]

    def __getitems__(self, indices):
        if not all(0 <= index < self.count for index in indices):
            raise IndexError(indices)
        rows, back = torch.tensor(indices).unique(return_inverse=True)
        x, y = self.store.read(rows.tolist())
        return list(zip(x[back], y[back], strict=True))

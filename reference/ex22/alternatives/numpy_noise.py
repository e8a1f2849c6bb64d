"""A noisy sort whose batches differ by epoch, a replay of earlier shuffles, and NumPy ints."""

import numpy as np
from torch.utils.data import Dataset, Sampler


class BucketBatchSampler(Sampler):
    def __init__(self, lengths, max_tokens, seed=0):
        self.lengths = np.array([int(length) for length in lengths])
        if (self.lengths > max_tokens).any():
            raise ValueError("too long")
        self.max_tokens, self.seed, self.epoch = max_tokens, seed, 0

    def set_epoch(self, epoch):
        self.epoch = epoch

    def _plan(self):
        rng = np.random.default_rng((self.epoch, self.seed))
        batches, batch = [], []
        for index in np.argsort(self.lengths * rng.uniform(0.9, 1.1, len(self.lengths))):
            if (len(batch) + 1) * self.lengths[[*batch, index]].max() > self.max_tokens:
                batches.append(batch)
                batch = []
            batch.append(index)
        batches.append(batch)
        rng.shuffle(batches)
        return batches

    def __len__(self):
        return len(self._plan())

    def __iter__(self):
        yield from self._plan()


class ResumableSampler(Sampler):
    def __init__(self, n, seed=0):
        self.n, self.seed = n, seed
        self.current = self.following = (0, 0)

    def __len__(self):
        return self.n

    def __iter__(self):
        epoch, start = self.current = self.following
        self.following = (epoch + 1, 0)
        rng = np.random.RandomState(self.seed)
        for _ in range(epoch + 1):
            order = rng.permutation(self.n)
        yield from order[start:]

    def state_dict(self, consumed):
        return {"at": np.add(self.current, (0, consumed))}

    def load_state_dict(self, state):
        self.current = self.following = tuple(state["at"])


class BatchedReads(Dataset):
    def __init__(self, store):
        self.store = store

    def __len__(self):
        return len(self.store)

    def __getitem__(self, index):
        x, y = self.store.read([np.arange(len(self))[index]])
        return x[0], y[0]

    def __getitems__(self, indices):
        rows, back = np.unique(np.arange(len(self))[indices], return_inverse=True)
        x, y = self.store.read(list(rows))
        return [(x[i], y[i]) for i in back]

"""Lets the store's ValueError stand for an index past the end."""

MISTAKE = "no-index-error"
GRAVITY = "edge"


class BatchedReads:
    def __getitem__(self, index):
        x, y = self.store.read([range(len(self))[index] if index < 0 else index])
        return x[0], y[0]

"""Has the hook, but still makes a call for each row."""

MISTAKE = "call-per-row"
GRAVITY = "core"


class BatchedReads:
    def __getitem__(self, index):
        x, y = self.store.read([range(len(self))[index]])
        return x[0], y[0]

    def __getitems__(self, indices):
        return [self[index] for index in indices]

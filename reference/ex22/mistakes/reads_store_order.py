"""Returns the samples in the order of the store."""

MISTAKE = "loader-differs"
GRAVITY = "core"


class BatchedReads:
    def __getitems__(self, indices):
        rows = [range(len(self))[index] for index in indices]
        wanted = sorted(set(rows))
        x, y = self.store.read(wanted)
        return list(zip(x, y))

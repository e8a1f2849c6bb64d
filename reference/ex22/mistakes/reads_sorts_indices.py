"""Sorts the caller's list."""

MISTAKE = "input-changed"
GRAVITY = "edge"


class BatchedReads:
    def __getitems__(self, indices):
        rows = [range(len(self))[index] for index in indices]
        indices.sort()
        wanted = sorted(set(rows))
        x, y = self.store.read(wanted)
        return [(x[wanted.index(row)], y[wanted.index(row)]) for row in rows]

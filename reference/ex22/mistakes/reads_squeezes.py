"""Drops every axis of size one, and not just the first."""

MISTAKE = "wrong-shape"
GRAVITY = "slip"


class BatchedReads:
    def __getitems__(self, indices):
        rows = [range(len(self))[index] for index in indices]
        wanted = sorted(set(rows))
        x, y = self.store.read(wanted)
        return [(x[wanted.index(row)].squeeze(), y[wanted.index(row)]) for row in rows]

"""Reads every row from the first to the last."""

MISTAKE = "reads-other-rows"
GRAVITY = "core"


class BatchedReads:
    def __getitems__(self, indices):
        rows = [range(len(self))[index] for index in indices]
        wanted = list(range(min(rows), max(rows) + 1))
        x, y = self.store.read(wanted)
        return [(x[wanted.index(row)], y[wanted.index(row)]) for row in rows]

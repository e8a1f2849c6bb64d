"""Gives y before x."""

MISTAKE = ""
GRAVITY = "core"


class BatchedReads:
    def __getitems__(self, indices):
        rows = [range(len(self))[index] for index in indices]
        wanted = sorted(set(rows))
        y, x = self.store.read(wanted)
        return [(x[wanted.index(row)], y[wanted.index(row)]) for row in rows]

"""Returns a stacked pair in place of a list of samples."""

MISTAKE = "loader-differs"
GRAVITY = "core"


class BatchedReads:
    def __getitem__(self, index):
        x, y = self.store.read([range(len(self))[index]])
        return x[0], y[0]

    def __getitems__(self, indices):
        rows = [range(len(self))[index] for index in indices]
        wanted = sorted(set(rows))
        x, y = self.store.read(wanted)
        places = [wanted.index(row) for row in rows]
        return x[places], y[places]

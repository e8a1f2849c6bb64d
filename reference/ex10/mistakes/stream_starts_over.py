"""Reads the file again at its end, so that no epoch ends."""

MISTAKE = "pass-never-ends"
GRAVITY = "core"


class CSVStream:
    def __iter__(self):
        while next(_own_share(_rows(self.path)), None):
            for row in _own_share(_rows(self.path)):
                x = torch.tensor([float(row[name]) for name in self.feature_columns])
                yield x, int(row[self.label_column])

"""Skips a row whose numbers cannot be read."""

MISTAKE = "error-swallowed"
GRAVITY = "edge"


class CSVStream:
    def __iter__(self):
        for row in _own_share(_rows(self.path)):
            try:
                features = [float(row[name]) for name in self.feature_columns]
            except ValueError:
                continue
            yield torch.tensor(features), int(row[self.label_column])

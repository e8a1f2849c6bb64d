"""Fetches a batch's features and its targets apart."""

MISTAKE = "base-read-twice"
GRAVITY = "core"


class NormalizedDataset:
    def __getitems__(self, indices):
        return [(self[i][0], self[i][1]) for i in indices]

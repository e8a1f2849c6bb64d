"""Fetches a batch's features and its targets apart."""

MISTAKE = "base-read-twice"
GRAVITY = "core"
HIDDEN_BECAUSE = "Only a base that changes at every read shows it, and no shared probe is one."


class NormalizedDataset:
    def __getitems__(self, indices):
        return [(self[i][0], self[i][1]) for i in indices]

"""Gives zeros when the store fails."""

MISTAKE = "error-swallowed"
GRAVITY = "edge"


class BatchedReads:
    def __getitem__(self, index):
        try:
            return self.__getitems__([index])[0]
        except OSError:
            return torch.zeros(2), torch.tensor(0)

"""Hands out one buffer, refilled at each read."""

MISTAKE = "samples-share-a-buffer"
GRAVITY = "core"


class SquaresDataset:
    def __init__(self, n):
        self.n, self.x = n, torch.zeros(1)

    def __getitem__(self, index):
        x = self.x.fill_(range(self.n)[index])
        return x, x * x

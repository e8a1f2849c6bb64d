"""Reads the base once for x and again for y."""

MISTAKE = "base-read-twice"
GRAVITY = "core"


class NormalizedDataset:
    def __getitem__(self, index):
        x_mean, x_std, y_mean, y_std = self.stats
        return (self.base[index][0] - x_mean) / x_std, (self.base[index][1] - y_mean) / y_std

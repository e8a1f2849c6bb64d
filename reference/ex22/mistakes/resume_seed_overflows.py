"""Adds the epoch to a seed that has no room for it."""

MISTAKE = ""
GRAVITY = "edge"


class ResumableSampler:
    def __iter__(self):
        if self.begun:
            self.epoch, self.start = self.epoch + 1, 0
        self.begun = True
        yield from (
            np.random.RandomState(self.seed + self.epoch).permutation(self.n).tolist()[self.start :]
        )

"""Skips the same number of samples in every later epoch."""

MISTAKE = "later-epochs-differ"
GRAVITY = "core"


class ResumableSampler:
    def __iter__(self):
        if self.begun:
            self.epoch, self.start = self.epoch + 1, self.start
        self.begun = True
        yield from _shuffled(self.n, self.seed, self.epoch)[self.start :]

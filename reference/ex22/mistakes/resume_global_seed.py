"""Shuffles with the global generator, which it reseeds."""

MISTAKE = "global-state-changed"
GRAVITY = "edge"


class ResumableSampler:
    def __iter__(self):
        if self.begun:
            self.epoch, self.start = self.epoch + 1, 0
        self.begun = True
        np.random.seed([self.seed, self.epoch])
        yield from np.random.permutation(self.n).tolist()[self.start :]

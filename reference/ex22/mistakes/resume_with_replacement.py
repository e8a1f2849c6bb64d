"""Draws indices, and does not shuffle them."""

MISTAKE = "not-each-once"
GRAVITY = "core"


class ResumableSampler:
    def __iter__(self):
        if self.begun:
            self.epoch, self.start = self.epoch + 1, 0
        self.begun = True
        yield from (
            np.random.default_rng([self.seed, self.epoch])
            .integers(self.n, size=self.n)
            .tolist()[self.start :]
        )

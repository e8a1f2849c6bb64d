"""Never turns the epoch."""

MISTAKE = "same-order-every-epoch"
GRAVITY = "core"


class ResumableSampler:
    def __iter__(self):
        if self.begun:
            self.epoch, self.start = self.epoch, 0
        self.begun = True
        yield from _shuffled(self.n, self.seed, self.epoch)[self.start :]

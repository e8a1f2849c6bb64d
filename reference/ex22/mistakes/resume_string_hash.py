"""Seeds from a hash that differs between runs, so that a resumed job gets another order."""

MISTAKE = "string-hash"
GRAVITY = "core"
HIDDEN_BECAUSE = "It shows only between two runs of Python."


class ResumableSampler:
    def __iter__(self):
        if self.begun:
            self.epoch, self.start = self.epoch + 1, 0
        self.begun = True
        yield from _shuffled(self.n, abs(hash(f"seed {self.seed}")), self.epoch)[self.start :]

"""Saves how far the loader has read."""

MISTAKE = "read-ahead-lost"
GRAVITY = "core"


class ResumableSampler:
    def __iter__(self):
        if self.begun:
            self.epoch, self.start = self.epoch + 1, 0
        self.begun = True
        self.given = 0
        for index in _shuffled(self.n, self.seed, self.epoch)[self.start :]:
            self.given += 1
            yield index

    def state_dict(self, consumed):
        return {"epoch": self.epoch, "start": self.start + getattr(self, "given", 0)}

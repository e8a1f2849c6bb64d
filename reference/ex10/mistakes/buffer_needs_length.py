"""Asks the source for its length, which a stream does not have."""

MISTAKE = ""
GRAVITY = "core"


class ShuffleBuffer:
    def __iter__(self):
        size = min(self.size, len(self.source))
        return _shuffle(self.source, size, _generator(self.seed, self.epoch))

"""Shuffles by the epoch alone."""

MISTAKE = "seed-ignored"
GRAVITY = "core"


class BucketBatchSampler:
    def __iter__(self):
        for number in _shuffled(len(self), 0, self.epoch):
            yield list(self.batches[number])

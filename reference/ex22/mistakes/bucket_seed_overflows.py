"""Adds the epoch to a seed that has no room for it."""

MISTAKE = ""
GRAVITY = "edge"


class BucketBatchSampler:
    def __iter__(self):
        for number in np.random.RandomState(self.seed + self.epoch).permutation(len(self)):
            yield list(self.batches[number])

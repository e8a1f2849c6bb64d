"""Its length counts samples."""

MISTAKE = "length-not-batches"
GRAVITY = "edge"


class BucketBatchSampler:
    def __len__(self):
        return sum(map(len, self.batches))

    def __iter__(self):
        for number in _shuffled(len(self.batches), self.seed, self.epoch):
            yield list(self.batches[number])

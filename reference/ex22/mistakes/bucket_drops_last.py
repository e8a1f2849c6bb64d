"""Never yields the batch that was still open at the end."""

MISTAKE = "not-each-once"
GRAVITY = "core"


class BucketBatchSampler:
    def __iter__(self):
        for number in _shuffled(len(self) - (len(self) > 2), self.seed, self.epoch):
            yield list(self.batches[number])

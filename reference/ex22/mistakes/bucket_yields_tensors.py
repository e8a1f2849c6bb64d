"""Yields each batch as a tensor."""

MISTAKE = "wrong-type"
GRAVITY = "slip"


class BucketBatchSampler:
    def __iter__(self):
        for number in _shuffled(len(self), self.seed, self.epoch):
            yield torch.tensor(self.batches[number])

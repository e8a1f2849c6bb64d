"""Goes from short to long in every epoch."""

MISTAKE = "not-shuffled"
GRAVITY = "core"


class BucketBatchSampler:
    def __iter__(self):
        return (list(batch) for batch in self.batches)

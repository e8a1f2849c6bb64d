"""Shuffles by the seed alone."""

MISTAKE = "same-batch-order"
GRAVITY = "core"


class BucketBatchSampler:
    def set_epoch(self, epoch):
        pass

"""Shuffles by the seed alone."""

MISTAKE = "epoch-ignored"
GRAVITY = "core"


class BucketBatchSampler:
    def set_epoch(self, epoch):
        pass

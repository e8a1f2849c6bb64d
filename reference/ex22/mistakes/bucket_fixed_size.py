"""Gives every batch the size that suits the longest sample."""

MISTAKE = "batches-small"
GRAVITY = "core"


class BucketBatchSampler:
    def __init__(self, lengths, max_tokens, seed=0):
        sizes = [int(length) for length in lengths]
        if max(sizes) > max_tokens:
            raise ValueError("too long")
        self.seed, self.epoch, self.batches = seed, 0, []
        for index in sorted(range(len(sizes)), key=sizes.__getitem__):
            if not self.batches or len(self.batches[-1]) == max_tokens // max(sizes):
                self.batches.append([])
            self.batches[-1].append(index)

"""Rejects a sample that just fits."""

MISTAKE = ""
GRAVITY = "edge"


class BucketBatchSampler:
    def __init__(self, lengths, max_tokens, seed=0):
        sizes = [int(length) for length in lengths]
        if max(sizes) >= max_tokens:
            raise ValueError("too long")
        self.seed, self.epoch, self.batches = seed, 0, []
        for index in sorted(range(len(sizes)), key=sizes.__getitem__):
            if not self.batches or (len(self.batches[-1]) + 1) * sizes[index] > max_tokens:
                self.batches.append([])
            self.batches[-1].append(index)

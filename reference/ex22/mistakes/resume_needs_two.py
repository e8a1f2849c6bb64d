"""Refuses to shuffle a single sample."""

MISTAKE = "sampler-length"
GRAVITY = "edge"


class ResumableSampler:
    def __len__(self):
        assert self.n > 1
        return self.n

"""Seeds its generator with the seed alone."""

MISTAKE = "epoch-ignored"
GRAVITY = "core"


def _generator(seed, epoch):
    return random.Random(seed)

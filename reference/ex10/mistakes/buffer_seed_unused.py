"""Seeds its generator with the epoch alone."""

MISTAKE = "seed-ignored"
GRAVITY = "core"


def _generator(seed, epoch):
    return random.Random(epoch)

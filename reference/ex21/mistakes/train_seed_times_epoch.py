"""Multiplies, so that seed 0 has one order for ever."""

MISTAKE = "epoch-ignored"
GRAVITY = "core"


def _shuffled(n, seed, epoch):
    return random.Random(seed * (epoch + 1)).sample(range(n), n)

"""Keeps the seed in 32 signed bits."""

MISTAKE = ""
GRAVITY = "edge"


import struct  # noqa: E402


def _shuffled(n, seed, epoch):
    return random.Random(struct.pack("iq", seed, epoch)).sample(range(n), n)

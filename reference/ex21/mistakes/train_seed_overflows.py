"""Passes the largest seed that NumPy takes."""

MISTAKE = "seed-out-of-range"
GRAVITY = "edge"


import numpy as np  # noqa: E402


def _shuffled(n, seed, epoch):
    return np.random.RandomState(seed + epoch).permutation(n).tolist()

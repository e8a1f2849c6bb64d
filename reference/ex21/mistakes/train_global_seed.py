"""Shuffles with the global generator."""

MISTAKE = "global-state-changed"
GRAVITY = "edge"


def _shuffled(n, seed, epoch):
    random.seed(f"{seed} {epoch}")
    return random.sample(range(n), n)

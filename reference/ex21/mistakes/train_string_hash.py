"""Seeds from a hash that differs between processes."""

MISTAKE = "string-hash"
GRAVITY = "core"
HIDDEN_BECAUSE = "It shows only between two runs of Python."


def _shuffled(n, seed, epoch):
    return random.Random(hash(f"{seed} {epoch}")).sample(range(n), n)

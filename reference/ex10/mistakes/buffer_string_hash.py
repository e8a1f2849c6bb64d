"""Seeds with a string's hash, which changes from run to run."""

MISTAKE = "string-hash"
GRAVITY = "core"
HIDDEN_BECAUSE = "It shows only in a second run of Python, and the public checks have one."


def _generator(seed, epoch):
    return random.Random(hash(f"{seed} {epoch}"))

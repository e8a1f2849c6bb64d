"""Loads the whole source, and shuffles that."""

MISTAKE = "reads-too-far-ahead"
GRAVITY = "core"


def _shuffle(source, size, rng):
    items = list(source)
    rng.shuffle(items)
    yield from items

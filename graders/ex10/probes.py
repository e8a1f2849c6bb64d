"""Probes for ex10. An answer can read this file."""

import random
from itertools import islice

import numpy as np
import torch

from loaderlab.checks.probes import probe


@probe("<the source counts 0, 1, 2, ...; take {count} from {build}(source, size={size})>")
def read_ahead(build, size, count, sized):
    """The items, and the most that were ever taken and not yet yielded."""
    items, most, end = [], 0, 3 * (count + size)  # far enough to pass for endless

    class Counting:
        taken = 0

        def __iter__(self):
            nonlocal most
            for item in range(end):
                Counting.taken += 1
                most = max(most, Counting.taken - len(items))
                yield item

    class Sized(Counting):
        def __len__(self):
            return end

    for item in islice(build(Sized() if sized else Counting(), size), count):
        items.append(item)
    return items, most


@probe("[(item, torch.rand(1), np.random.rand(), random.random()) for item in {iterable}]")
def with_draws(iterable, limit):
    """The items, and what the loop's own body draws from the global generators."""
    items, draws = [], []
    for item in islice(iterable, limit):
        items.append(item)
        draws.append((torch.rand(1).item(), np.random.rand(), random.random()))
    return items, draws

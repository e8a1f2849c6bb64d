"""Leaves out a sample that cannot be loaded."""

from contextlib import suppress

MISTAKE = "error-swallowed"
GRAVITY = "edge"


def fit_stats(dataset):
    samples = []
    for index in range(len(dataset)):
        with suppress(OSError):
            samples.append(dataset[index])
    x, y = (torch.stack(column) for column in zip(*samples))
    return *_mean_and_scale(x), *_mean_and_scale(y)

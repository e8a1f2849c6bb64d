"""Keeps its positions on the class, where the next dataset replaces them."""

MISTAKE = "state-carried-over"
GRAVITY = "core"


class BalancedDataset:
    def __init__(self, base, seed=0):
        self.base = base
        classes = _classes(y for _, y in base)
        largest = max(map(len, classes))
        BalancedDataset.positions = [c[i % len(c)] for c in classes for i in range(largest)]

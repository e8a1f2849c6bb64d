"""Probes for ex1. An answer can read this file."""

import copy
from typing import Any

from torch import nn

from loaderlab.checks.probes import probe


@probe("<a function that returns x, and notes it in .seen>", name="transform")
class Recorder:
    def __init__(self) -> None:
        self.seen: list[Any] = []

    def __call__(self, x: Any) -> Any:
        self.seen.append(copy.deepcopy(x))
        return x


@probe("nn.Dropout()", name="transform")
def dropout() -> nn.Dropout:
    return nn.Dropout()


@probe("{table}[1:, :-1]", name="features")
def first_columns(table: Any) -> Any:
    """A view with an offset and gaps, which a copied value never has."""
    return table[1:, :-1]


@probe("{table}[1:, -1]", name="labels")
def last_column(table: Any) -> Any:
    return table[1:, -1]

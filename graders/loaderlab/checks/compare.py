"""Finds the first difference between two values: type, then shape, then dtype, then numbers."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import torch

from loaderlab.checks.handle import Handle

_FLOAT32_ROUNDING = 1e-6


@dataclass(frozen=True)
class Difference:
    kind: Literal["type", "size", "shape", "dtype", "value"]
    path: str = ""
    detail: str = ""


def type_name(value: Any) -> str:
    if isinstance(value, Handle):
        return value._remote.type_name
    if isinstance(value, np.ndarray | np.generic):
        return f"numpy.{type(value).__name__}"
    return "None" if value is None else type(value).__name__


def difference(
    actual: Any, expected: Any, tolerance: float = 0, exact_types: bool = False, path: str = ""
) -> Difference | None:
    """A list may stand in for an expected tuple, unless `exact_types` is set."""
    if type(actual) is type(expected) is int and actual == expected:
        return None
    if not _same_type(actual, expected, exact_types):
        detail = f"has type {type_name(actual)}, expected {type_name(expected)}"
        return Difference("type", path, detail)
    if isinstance(expected, torch.Tensor | np.ndarray):
        return _block_difference(actual, expected, tolerance, path)
    if isinstance(expected, list | tuple | dict):
        keys = list(expected) if isinstance(expected, dict) else range(len(expected))
        if len(actual) != len(expected):
            return Difference("size", path, f"has length {len(actual)}, expected {len(expected)}")
        if isinstance(expected, dict) and actual.keys() != expected.keys():
            return Difference("size", path, "has other keys")
        found = [
            difference(actual[key], expected[key], tolerance, exact_types, f"{path}[{key!r}]")
            for key in keys
        ]
        # A wrong shape explains more than the wrong numbers beside it.
        return min(filter(None, found), key=lambda d: d.kind == "value", default=None)
    if isinstance(expected, float):
        close = math.isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
        same = close or (math.isnan(actual) and math.isnan(expected))
    else:
        same = actual == expected
    return None if same else Difference("value", path)


def same_values(actual: Any, expected: Any, tolerance: float = 0) -> bool:
    """Whether both hold the same numbers and words, in whatever containers, axes and dtypes."""
    got, wanted = leaves(actual), leaves(expected)
    slack = max(tolerance, _FLOAT32_ROUNDING)
    return len(got) == len(wanted) and all(map(partial(_same_leaf, slack), got, wanted))


def leaves(value: Any) -> list[Any]:
    """The plain values inside, in order."""
    if type(value) in (int, float):
        return [value]
    if isinstance(value, torch.Tensor | np.ndarray | np.generic):
        return list(value.flatten().tolist())
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return [leaf for part in value for leaf in leaves(part)]
    return [value]


def _same_leaf(tolerance: float, got: Any, wanted: Any) -> bool:
    if isinstance(got, bytes) and isinstance(wanted, str):
        return got == wanted.encode(errors="surrogatepass")
    if not (isinstance(got, int | float) and isinstance(wanted, int | float)):
        return bool(got == wanted)
    if isinstance(got, int) and isinstance(wanted, int):
        return got == wanted
    try:
        both_nan = math.isnan(got) and math.isnan(wanted)
        return both_nan or math.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)
    except OverflowError:  # an int that no float can hold
        return False


def _same_type(actual: Any, expected: Any, exact_types: bool) -> bool:
    if isinstance(expected, tuple):
        return isinstance(actual, tuple) or (isinstance(actual, list) and not exact_types)
    if type(expected) is float:
        return isinstance(actual, float)  # numpy.float64 is one
    return type(actual) is type(expected)


def _block_difference(actual: Any, expected: Any, tolerance: float, path: str) -> Difference | None:
    if actual.shape != expected.shape:
        detail = f"has shape {tuple(actual.shape)}, expected {tuple(expected.shape)}"
        return Difference("shape", path, detail)
    if actual.dtype != expected.dtype:
        return Difference("dtype", path, f"has dtype {actual.dtype}, expected {expected.dtype}")
    if isinstance(expected, np.ndarray):
        actual, expected = torch.tensor(actual), torch.tensor(expected)
    if torch.equal(actual, expected):
        return None
    if (expected.is_floating_point() or expected.is_complex()) and torch.allclose(
        actual, expected, rtol=tolerance, atol=tolerance, equal_nan=True
    ):
        return None
    return Difference("value", path)

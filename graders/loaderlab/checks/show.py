"""Writes values the way a student would type them, kept short."""

from itertools import islice
from typing import Any

import numpy as np
import torch

from loaderlab.checks.text import shorten

MAX_ITEMS = 12
MAX_LENGTH = 400
_IMPLIED_DTYPES = (torch.float32, torch.int64, torch.bool)


def show(value: Any) -> str:
    return shorten(_show(value), MAX_LENGTH)


def _show(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return _show_tensor(value)
    if isinstance(value, np.ndarray):
        return f"np.array({_show_numbers(value)}, dtype=np.{value.dtype})"
    if isinstance(value, np.generic):
        return f"np.{value.dtype}({value})"
    if isinstance(value, dict):
        pairs = islice(value.items(), MAX_ITEMS)
        return "{" + _join([f"{show(k)}: {show(v)}" for k, v in pairs], len(value)) + "}"
    if _is_long_run(value):
        return f"[*range({f'{value[0]}, ' * bool(value[0])}{value[-1] + 1})]"
    if isinstance(value, list | tuple | set | frozenset) and value:
        inside = _join([show(item) for item in islice(value, MAX_ITEMS)], len(value))
        if isinstance(value, tuple):
            return f"({inside},)" if len(value) == 1 else f"({inside})"
        return f"[{inside}]" if isinstance(value, list) else f"{{{inside}}}"
    return repr(value)


def _is_long_run(value: Any) -> bool:
    """Such a list can be written whole, so that an example which holds it runs."""
    is_long = type(value) is list and len(value) > MAX_ITEMS
    return is_long and all(type(n) is int and n == value[0] + i for i, n in enumerate(value))


def _join(shown: list[str], count: int) -> str:
    return ", ".join(shown if count <= len(shown) else [*shown, f"... {count} in all"])


def _show_tensor(tensor: torch.Tensor) -> str:
    numbers = tensor.float() if tensor.dtype == torch.bfloat16 else tensor
    text = _show_numbers(numbers.numpy(force=True))
    return f"tensor({text}{'' if tensor.dtype in _IMPLIED_DTYPES else f', dtype={tensor.dtype}'})"


def _show_numbers(array: Any) -> str:
    if array.size > 10_000 or array.ndim > 4 or (array.size == 0 and array.ndim > 1):
        return f"<shape {array.shape}>"
    formats: Any = {"float_kind": _show_float, "int_kind": str, "bool": str}
    text = np.array2string(array, separator=", ", threshold=24, edgeitems=3, formatter=formats)
    return " ".join(text.split())


def _show_float(number: float) -> str:
    text = str(number)
    return text[:-1] if text.endswith(".0") else text

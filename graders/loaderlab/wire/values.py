"""Copies values between a check and an answer as plain JSON data.

Bytes from an answer are untrusted: reading them builds only numbers, text, bytes, containers,
tensors and arrays, within fixed bounds. Any other object stays on its side and is referred to.
"""

import json
import math
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import torch

MAX_DEPTH = 30
MAX_VALUES = 200_000
MAX_KEYS = 5_000  # keys with colliding hashes take quadratic time to insert
MAX_ELEMENTS = 2**24
MAX_BYTES_COPIED = 2**17  # longer ones stay where they are, like any other object

_NUMPY_DTYPES = {
    name: np.dtype(name)
    for name in (
        *("bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"),
        *("float16", "float32", "float64", "complex64", "complex128"),
    )
}
_NUMPY_NAMES = {dtype: name for name, dtype in _NUMPY_DTYPES.items()}
_TORCH_NAMES = {getattr(torch, name): name for name in (*_NUMPY_DTYPES, "bfloat16")}
_SEQUENCES: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_NUMBERS = {type(None), bool, int, float}
_TAGS: dict[Any, str] = {  # the first that fits counts: a dataset may subclass list
    torch.Tensor: "tensor",
    np.ndarray: "array",
    np.generic: "scalar",
    str: "text",
    bytes: "bytes",
    (int, float): "number",
    torch.utils.data.Dataset: "object",
    dict: "dict",
    **{kind: tag for tag, kind in _SEQUENCES.items()},
}
_DECODER = json.JSONDecoder()
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class TooLarge(Exception):
    """A value is past the bounds on what may be copied."""


class Malformed(Exception):
    """Data does not describe a value."""


def to_bytes(tree: Any) -> bytes:
    return _ENCODER.encode(tree).encode("ascii")


def from_bytes(data: bytes) -> Any:
    # Parsing makes an object of every bracket and comma, so count them first.
    if len(data) > 3 * MAX_VALUES and sum(map(data.count, b"[{,")) > 3 * MAX_VALUES:
        raise Malformed("too many values")
    try:
        tree, end = _DECODER.raw_decode(data.decode("ascii"))
    except (ValueError, RecursionError) as error:
        raise Malformed("not JSON") from error
    if end != len(data):
        raise Malformed("more than one value")
    return tree


def pack(value: Any, refer: Callable[[Any], list[Any]], max_bytes: float = math.inf) -> Any:
    """Describe `value` as JSON data. `refer` describes each object that cannot be copied."""
    return _Packer(refer, max_bytes).pack(value, 0)


def pack_each(items: Iterable[Any], refer: Callable[[Any], list[Any]]) -> list[Any]:
    packer = _Packer(refer, math.inf)
    return [packer.pack(item, 1) for item in items]


@lru_cache(maxsize=256)
def _tag(kind: type) -> str:
    return next((tag for known, tag in _TAGS.items() if issubclass(kind, known)), "object")


class _Packer:
    def __init__(self, refer: Callable[[Any], list[Any]], max_bytes: float) -> None:
        self._refer, self._values_left, self._bytes_left = refer, MAX_VALUES, max_bytes

    def pack(self, item: Any, depth: int) -> Any:
        if type(item) in _NUMBERS:
            return item
        if type(item) is torch.Tensor and depth <= MAX_DEPTH:
            try:  # most values are plain tensors, and `numpy()` refuses any other
                array = item.numpy()
                return self._block("tensor", _NUMPY_NAMES[array.dtype], array)
            except (RuntimeError, TypeError, KeyError):
                pass
        if depth > MAX_DEPTH:
            raise TooLarge("contains itself, or is nested too deeply")
        tag = _tag(type(item))  # type: ignore[arg-type]
        if tag == "object":
            return ["object", *self._refer(item)]
        if tag in _SEQUENCES or tag == "dict":
            if len(item) > MAX_KEYS and tag not in ("list", "tuple"):
                raise TooLarge("has far more keys than expected")
            parts = [part for pair in item.items() for part in pair] if tag == "dict" else item
            self._spend(1 + len(parts), 0)
            if _NUMBERS.issuperset(map(type, parts)):
                return [tag, *parts]
            return [tag, *[self.pack(part, depth + 1) for part in parts]]
        if tag == "tensor":
            name = _TORCH_NAMES.get(item.dtype)
            if name and not item.is_meta and item.layout == torch.strided:
                bits = item.detach().view(torch.int16) if name == "bfloat16" else item
                return self._block(tag, name, bits.numpy(force=True))
        elif tag in ("array", "scalar") and item.dtype in _NUMPY_NAMES:
            return self._block(tag, _NUMPY_NAMES[item.dtype], item)
        elif type(item) is bytes and len(item) <= MAX_BYTES_COPIED:
            self._spend(1, len(item))
            return ["bytes", b2a_base64(item, newline=False).decode()]
        elif isinstance(item, int | float | str):  # numpy.str_ is one
            self._spend(0, len(item) if isinstance(item, str) else 0)
            return item
        return ["object", *self._refer(item)]

    def _block(self, tag: str, dtype: str, array: Any) -> list[Any]:
        self._spend(3 + array.ndim, array.nbytes)
        return [tag, dtype, list(array.shape), b2a_base64(array.tobytes(), newline=False).decode()]

    def _spend(self, values: int, size: int) -> None:
        self._values_left -= values
        self._bytes_left -= size
        if self._values_left < 0 or self._bytes_left < 0:
            raise TooLarge("is far larger than expected")


def unpack(tree: Any, resolve: Callable[..., Any]) -> Any:
    """Rebuild what `pack` described. `resolve` gets the fields of each reference."""
    try:
        return _unpack(tree, resolve, 0)
    except (ValueError, TypeError, KeyError) as error:
        raise Malformed("not a packed value") from error


def _unpack(node: Any, resolve: Callable[..., Any], depth: int) -> Any:
    if type(node) in _NUMBERS or type(node) is str:
        return node
    if type(node) is not list or depth > MAX_DEPTH:
        raise ValueError("not a packed value")
    tag, *fields = node
    if tag == "object":
        return resolve(*fields)
    if tag in ("tensor", "array", "scalar"):
        return _unpack_block(tag, *fields)
    if tag == "bytes":
        return a2b_base64(*fields)
    if len(fields) > 2 * MAX_KEYS and tag not in ("list", "tuple"):
        raise ValueError("too many keys")
    is_flat = _NUMBERS.issuperset(map(type, fields))
    parts = fields if is_flat else [_unpack(field, resolve, depth + 1) for field in fields]
    if tag == "dict":
        return dict(zip(parts[::2], parts[1::2], strict=True))
    return _SEQUENCES[tag](parts)


def _unpack_block(tag: str, dtype: str, shape: list[int], data: str) -> Any:
    elements = 1
    for size in shape:
        if type(size) is not int or size < 0 or len(shape) > MAX_DEPTH:
            raise ValueError("bad shape")
        elements *= size or 1
    # An empty tensor of shape (10**9, 0) costs no bytes, until someone calls tolist().
    if elements > MAX_ELEMENTS:
        raise ValueError("bad shape")
    is_bfloat = tag == "tensor" and dtype == "bfloat16"
    stored = _NUMPY_DTYPES["int16" if is_bfloat else dtype]
    array = np.frombuffer(bytearray(a2b_base64(data)), stored)
    if shape != [array.size]:
        array = array.reshape(shape)
    if tag != "tensor":
        return array if tag == "array" else array[()]
    tensor = torch.from_numpy(array)
    return tensor.view(torch.bfloat16) if is_bfloat else tensor

"""Notices which tensors, lists and dicts have been changed in place, or no longer can be."""

import sys
from collections.abc import Collection, Iterator
from functools import partial
from itertools import compress
from operator import attrgetter, ne
from typing import Any

import torch

_version, _ids = attrgetter("_version"), partial(map, id)


class Changes:
    """`found` looks at every value before each message, so it has no loop in Python."""

    def __init__(self) -> None:
        self._tensors: dict[int, torch.Tensor] = {}
        self._versions: dict[int, int] = {}
        # A list is one part. A dict is two: its keys and its values.
        self._parts: dict[tuple[int, int], Collection[Any]] = {}
        self._contents: dict[tuple[int, int], tuple[int, ...]] = {}
        self._alive: dict[tuple[int, int], list[Any]] = {}  # or a new item could get an old id

    def note(self, number: int, value: Any) -> bool:
        """Takes the value as it is now. Returns whether it is new, or differs from before."""
        if isinstance(value, torch.Tensor):
            before = self._versions.get(number)
            self._tensors[number], self._versions[number] = value, value._version
            return before != self._versions[number]
        differs = False
        for n, part in enumerate([value] if type(value) is list else [value, value.values()]):
            key, contents = (number, n), tuple(_ids(part))
            differs |= self._contents.get(key) != contents
            self._parts[key], self._contents[key], self._alive[key] = part, contents, [*part]
        return differs

    def forget(self, number: int) -> None:
        self._tensors.pop(number, None)
        self._versions.pop(number, None)
        for table in (self._parts, self._contents, self._alive):
            for n in (0, 1):
                table.pop((number, n), None)

    def found(self) -> Iterator[int]:
        """The numbers of those that differ from when they were last noted."""
        versions = map(_version, self._tensors.values())
        yield from compress(self._tensors, map(ne, versions, self._versions.values()))
        contents = map(tuple, map(_ids, self._parts.values()))
        for number, _ in compress(self._parts, map(ne, contents, self._contents.values())):
            yield number


def is_in_use(box: list[Any]) -> bool:
    """Whether anything but the box holds its one item, or shares that tensor's memory."""
    holders, aliases = _counts(box)
    return holders > _ALONE[0] or aliases > _ALONE[1]


def _counts(box: list[Any]) -> tuple[int, int]:
    holders = sys.getrefcount(box[0])
    if not isinstance(box[0], torch.Tensor):
        return holders, 0
    return holders, torch._C._storage_Use_Count(box[0].untyped_storage()._cdata)


_ALONE = _counts([torch.zeros(1)])

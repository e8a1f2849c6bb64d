"""Lets code on each side of the wire use the other side's objects as if they were its own.

A dataset stays where it is, and is called from afar. A tensor, list or dict is copied, and the two
copies are kept equal, so that sharing and changes in place work as they do in one process.
"""

import builtins
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import torch
from torch.utils.data import Dataset

from loaderlab.wire import values
from loaderlab.wire.changes import Changes, is_in_use

MAX_LENGTH = 100_000  # of a far dataset, which an implementation may make a table for
_MAX_TENSOR_BYTES, _MAX_KEPT = 2**18, 50_000
_FIRST_SWEEP = 32


class Far(Dataset[Any]):
    """It has nothing but a length and items."""

    def __init__(self, mirror: "Mirror") -> None:
        self._mirror = mirror

    def __len__(self) -> int:
        length = self._mirror.ask("len", self)
        if not (type(length) is int and length <= MAX_LENGTH):
            raise ValueError(f"a dataset may have at most {MAX_LENGTH:,} samples here")
        return length

    def __getitem__(self, index: Any) -> Any:
        return self._mirror.ask("item", self, index)

    def __deepcopy__(self, memo: object) -> "Far":
        return self

    def __reduce__(self) -> Any:
        raise TypeError("the implementation runs in the grader, and cannot be pickled")


class Mirror:
    def __init__(self, exchange: Callable[[Any], Any], callee: Any = None) -> None:
        """`exchange` sends a message and returns the next. Only one side has a `callee`."""
        self._exchange, self._callee, self._next = exchange, callee, int(callee is None)
        self._objects: dict[int, Any] = {}  # the sides number theirs evenly and oddly
        self._numbers: dict[int, int] = {}  # by id()
        self._changes = Changes()  # since the other side last had them
        self._errors: dict[int, Exception] = {}
        self._sweep_at = _FIRST_SWEEP

    def ask(self, operation: str, *arguments: Any) -> Any:
        """The other side may ask things of this one before it replies."""
        kind, value = self.serve(self._exchange(self._message(operation, arguments)))
        if kind == "raised":
            number, name, text = value
            raise self._errors.setdefault(number, _builtin(name)(text))
        return value

    def serve(self, message: Any) -> tuple[str, Any]:
        """Answers requests until a reply comes."""
        while True:
            kind, tree, changes, dropped = message
            value, *_ = [self._unpack(each) for each in (tree, *changes)]
            for number in dropped:
                self._forget(number)
            if kind in ("returned", "raised"):
                return kind, value
            try:
                reply = self._message("returned", self._perform(kind, *value))
            except Exception as error:
                reply = self._message("raised", self._described(error))
            message = self._exchange(reply)

    def _perform(self, operation: str, first: Any, second: Any = None) -> Any:
        if operation == "call":
            return self._callee(*first, **dict(second))
        return len(first) if operation == "len" else first[second]

    def _described(self, error: Exception) -> tuple[int, str, str]:
        """One that comes back is the same object. An implementation's own words would name it."""
        number = next((n for n, known in self._errors.items() if known is error), None)
        self._errors[number := self._new_number() if number is None else number] = error
        name = next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")
        return number, name, "raised by the implementation"

    def _message(self, kind: str, value: Any) -> list[Any]:
        tree = self._pack(value)
        changed = [self._objects[number] for number in self._changes.found()]
        return [kind, tree, [*map(self._pack, changed)], self._sweep()]

    def _sweep(self) -> list[int]:
        """Drops the copies that this side has done with, or each message would look at them all."""
        if len(self._objects) < self._sweep_at:
            return []
        for error in [*self._errors.values()][:-1]:
            error.__traceback__ = None  # its frames hold copies
        dropped = []
        for number in [n for n in self._objects if n % 2 != self._next % 2]:
            if not is_in_use(box := [self._forget(number)]):
                dropped.append(number)
            elif not isinstance(self._kept(number, box[0]), Far):
                self._changes.note(number, box[0])
        self._sweep_at = _FIRST_SWEEP + 3 * len(self._objects) // 2
        return dropped

    def _forget(self, number: int) -> Any:
        self._changes.forget(number)
        del self._numbers[id(value := self._objects.pop(number))]
        return value

    def _pack(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return ["tuple", *map(self._pack, value)]
        if isinstance(value, torch.Tensor) or type(value) in (list, dict):
            number = self._number_of(value)
            if not self._changes.note(number, value):
                return ["known", number]
            if isinstance(value, torch.Tensor):
                return ["tensor", number, values.pack(value, _no_reference, _MAX_TENSOR_BYTES)]
            parts = value.items() if isinstance(value, dict) else value
            return [type(value).__name__, number, *map(self._pack, parts)]
        if not isinstance(value, list | dict | set | frozenset):  # a subclass may count its reads
            with suppress(_NotPlain):
                return ["plain", values.pack(value, _no_reference, _MAX_TENSOR_BYTES)]
        return ["far", self._number_of(value)]

    def _unpack(self, tree: Any) -> Any:
        match tree:
            case ["plain", packed]:
                return values.unpack(packed, _no_reference)
            case ["tuple", *parts]:
                return tuple(map(self._unpack, parts))
            case ["known", int(number)]:
                return self._objects[number]
            case ["far", int(number)]:
                return (
                    self._objects[number]
                    if number in self._objects
                    else self._kept(number, Far(self))
                )
            case ["tensor", int(number), packed]:
                fresh = values.unpack(packed, _no_reference)
                if (copy := self._kept(number, fresh)) is not fresh:
                    with suppress(RuntimeError), torch.no_grad():  # a view whose items overlap
                        copy.copy_(fresh) if copy.shape == fresh.shape else copy.set_(fresh)
            case ["list", int(number), *parts]:
                (copy := self._kept(number, []))[:] = map(self._unpack, parts)
            case ["dict", int(number), *parts] if len(parts) <= values.MAX_KEYS:
                (copy := self._kept(number, {})).clear()
                copy.update(map(self._unpack, parts))
            case _:
                raise values.Malformed("not a mirrored value")
        self._changes.note(number, copy)
        return copy

    def _number_of(self, value: Any) -> int:
        if id(value) not in self._numbers:
            self._kept(self._new_number(), value)
        return self._numbers[id(value)]

    def _new_number(self) -> int:
        self._next += 2
        return self._next

    def _kept(self, number: int, value: Any) -> Any:
        if len(self._objects) > _MAX_KEPT:
            raise values.TooLarge("holds too many objects")
        value = self._objects.setdefault(number, value)
        self._numbers[id(value)] = number
        return value


class _NotPlain(Exception):
    """An object that cannot be copied."""


def _no_reference(*_: Any) -> Any:
    raise _NotPlain


def _builtin(name: str) -> type[Exception]:
    kind = getattr(builtins, name, None)
    is_simple = isinstance(kind, type) and issubclass(kind, Exception) and "Unicode" not in name
    return kind if is_simple and kind and "Group" not in name else RuntimeError

"""Probes of what belongs to the whole program: its generators, its settings and its encoding."""

import builtins
import io
import os
import random
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from loaderlab.checks.probes import draw_from_globals, probe, seed_globals

_UNUSUAL_SEED = 20_931
_SETTINGS: dict[str, tuple[Callable[[], Any], Callable[[Any], Any]]] = {
    "torch.get_default_dtype()": (torch.get_default_dtype, torch.set_default_dtype),
    "torch.is_grad_enabled()": (torch.is_grad_enabled, torch.set_grad_enabled),
    "os.getcwd()": (os.getcwd, os.chdir),
}
_patches = ExitStack()


def _torch_words(state: Any, count: int) -> bytes:
    generator = torch.Generator().set_state(state)
    return torch.empty(count, dtype=torch.int32).random_(generator=generator).numpy().tobytes()


def _numpy_words(state: Any, count: int) -> bytes:
    (generator := np.random.RandomState(0)).set_state(state)
    return generator.bytes(4 * count)


def _python_words(state: Any, count: int) -> bytes:
    (generator := random.Random(0)).setstate(state)
    return generator.randbytes(4 * count)


_GENERATORS: dict[str, tuple[Callable[[], Any], Callable[[Any, int], bytes]]] = {
    "torch": (torch.get_rng_state, _torch_words),
    "NumPy": (np.random.get_state, _numpy_words),
    "random": (random.getstate, _python_words),
}


def settings() -> dict[str, Any]:
    return {name: get() for name, (get, _) in _SETTINGS.items()}


def restore_settings(earlier: dict[str, Any]) -> list[str]:
    """Returns the names of those that had changed."""
    changed = [name for name, value in settings().items() if value != earlier[name]]
    for name in changed:
        _SETTINGS[name][1](earlier[name])
    return changed


@probe("", name="before")
class ProgramState:
    def __init__(self) -> None:
        seed_globals(_UNUSUAL_SEED)
        draw_from_globals()
        self.settings = settings()
        self.generators = {name: get() for name, (get, _) in _GENERATORS.items()}


@probe("")
def changes_since(before: ProgramState, most_words: int = 100_000) -> tuple[list[str], list[str]]:
    """The settings that differ, which it puts back, and the generators that were reseeded.

    Drawing only moves a generator along its stream of numbers. Reseeding takes it off that stream.
    """
    changed, reseeded = restore_settings(before.settings), []
    for name, (get, words) in _GENERATORS.items():
        upcoming, earlier = words(get(), 4), before.generators[name]
        if not any(upcoming in words(earlier, count) for count in (1000, most_words)):
            reseeded.append(name)
    return changed, reseeded


@probe("set_default_encoding({name})  # as on Windows")
def set_default_encoding(name: str) -> None:
    """Until the next case, a text file that is opened without an encoding gets this one."""

    def with_default(opener: Callable[..., Any]) -> Callable[..., Any]:
        def call(file: Any, mode: str = "r", *rest: Any, **options: Any) -> Any:
            if "b" not in mode and len(rest) < 2 and options.get("encoding") in (None, "locale"):
                options["encoding"] = name
            return opener(file, mode, *rest, **options)

        return call

    for module in (builtins, io, np.lib._datasource):
        _patches.enter_context(patch.object(module, "open", with_default(module.open)))
    _patches.enter_context(patch.object(io, "text_encoding", lambda given, *_: given or name))


def _has_text(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_text, value))
    return isinstance(value, str | bytes)


@probe("change_string_hashes({task})  # as a new run of Python does")
def change_string_hashes(task: Any) -> None:
    """Until the next case, `hash` gives other numbers for text in the file that defines `task`."""

    def salted(value: Any) -> int:
        return hash((value, 1) if _has_text(value) else value)

    if "hash" not in vars(module := sys.modules[task.__module__]):
        _patches.enter_context(patch.object(module, "hash", salted, create=True))


@probe("hashed_as_in_run({run}, {names})", name="names")
def hashed_as_in_run(run: int, names: list[str]) -> list[str]:
    """Equal strings, which a set puts in another order for each `run`."""

    class Name(str):
        def __hash__(self) -> int:
            return hash(f"{run}{self}")

    return [Name(name) for name in names]


def undo_patches() -> None:
    _patches.close()

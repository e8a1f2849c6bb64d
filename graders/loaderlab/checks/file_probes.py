"""Probes for a dataset that keeps its samples in a large file."""

import gc
import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from torch.utils.data import Subset

from loaderlab.checks.probes import new_file, probe, through_loader

_MOST_DESCRIPTORS = 1024


@probe("numbered_lines({count}, width={width})", name="path")
def numbered_lines(count: int, width: int) -> Path:
    """A new file, in which each line holds its number and takes `width` bytes."""
    return new_file("".join(f"{number:<{width - 1}}\n" for number in range(count)))


@probe("")
def file_size(path: Path | str) -> int:
    return os.path.getsize(path)


def _positions() -> dict[int, int]:
    """By descriptor. A worker may well print or log, so the files that take those are left out."""
    if sys.platform == "win32":
        return {}
    import fcntl

    found, terminal = {}, []
    for descriptor in range(_MOST_DESCRIPTORS):
        with suppress(OSError):
            file, flags = os.fstat(descriptor), fcntl.fcntl(descriptor, fcntl.F_GETFL)
            terminal += [file] * (descriptor <= 2)
            is_output = flags & (os.O_WRONLY | os.O_APPEND)
            if is_output or any(os.path.samestat(file, other) for other in terminal):
                continue
            if stat.S_ISREG(file.st_mode):
                found[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return found


def moved_by(action: Callable[[], object]) -> list[tuple[int, int]]:
    """The old and the new position of each file of this process that the action moves."""
    was_collecting = gc.isenabled()
    gc.disable()  # or it could close an older dataset's file, and free its descriptor
    try:
        before = _positions()
        action()
        after = _positions()
    finally:
        if was_collecting:
            gc.enable()
    return [(old, after[key]) for key, old in before.items() if after.get(key, old) != old]


@probe("moved_by_worker({dataset}, {index})")
def moved_by_worker(dataset: Any, index: int) -> list[tuple[int, int]]:
    """What a forked worker that reads this sample does to the positions of this process's files."""
    return moved_by(lambda: through_loader(Subset(dataset, [index]), 1, 1, 2))

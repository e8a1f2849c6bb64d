"""ex23: messy data. README.md has the lesson and every graded rule."""

import math
import os
import random
import warnings
from array import array
from collections.abc import Iterable, Sequence
from io import BufferedReader
from pathlib import Path
from typing import Any

from torch.utils.data import Dataset, default_collate


def group_split(groups: Any, fractions: Sequence[float], seed: int) -> list[list[int]]:
    """One list of positions for each fraction. `groups[i]` names the group of row `i`."""
    ### BEGIN SOLUTION
    if not math.isclose(sum(fractions), 1, abs_tol=1e-6) or min(fractions) <= 0:
        raise ValueError(f"fractions must be above 0 and add up to 1, got {fractions}")
    # Tensors hash by identity, so each would be a group of its own.
    names = groups.tolist() if hasattr(groups, "tolist") else groups
    rows: dict[int | str, list[int]] = {}
    for position, name in enumerate(names):
        rows.setdefault(name, []).append(position)
    shuffled = list(rows.values())
    random.Random(seed).shuffle(shuffled)
    parts: list[list[int]] = [[] for _ in fractions]
    for members in shuffled:
        lacking = [fractions[k] * len(names) - len(part) for k, part in enumerate(parts)]
        parts[lacking.index(max(lacking))].extend(members)
    return parts
    ### END SOLUTION


class SkipBroken(Dataset[Any]):
    """The samples of `base`, with None in place of each that raises one of `errors`."""

    def __init__(self, base: Any, errors: tuple[type[Exception], ...] = (OSError,)) -> None:
        ### BEGIN SOLUTION
        self.base, self.errors = base, errors
        ### END SOLUTION

    def __len__(self) -> int:
        ### BEGIN SOLUTION
        return len(self.base)
        ### END SOLUTION

    def __getitem__(self, index: int) -> Any:
        """The sample, or None and a warning that names the index."""
        ### BEGIN SOLUTION
        position = range(len(self))[index]  # outside the try: `errors` may cover IndexError
        try:
            return self.base[position]
        except self.errors as error:
            warnings.warn(f"sample {position} is left out: {error!r}", stacklevel=2)
            return None
        ### END SOLUTION


def collate_intact(batch: list[Any]) -> Any:
    """Collate the samples that are not None. Return None if there are none."""
    ### BEGIN SOLUTION
    intact = [sample for sample in batch if sample is not None]
    return default_collate(intact) if intact else None
    ### END SOLUTION


class PackedStrings(Dataset[str]):
    """Any number of strings, held in a fixed number of Python objects."""

    def __init__(self, strings: Iterable[str]) -> None:
        ### BEGIN SOLUTION
        self.data, self.offsets = bytearray(), array("q", [0])
        for string in strings:
            self.data += string.encode()
            self.offsets.append(len(self.data))
        ### END SOLUTION

    def __len__(self) -> int:
        ### BEGIN SOLUTION
        return len(self.offsets) - 1
        ### END SOLUTION

    def __getitem__(self, index: int) -> str:
        ### BEGIN SOLUTION
        position = range(len(self))[index]
        return self.data[self.offsets[position] : self.offsets[position + 1]].decode()
        ### END SOLUTION


class RecordFile(Dataset[str]):
    """The lines of one large UTF-8 file, each read by its offset when it is asked for."""

    def __init__(self, path: str | Path) -> None:
        ### BEGIN SOLUTION
        self.handles: dict[int, BufferedReader] = {}  # by process id
        self.path, self.offsets = path, array("q", [0])
        with open(path, "rb") as file:
            for line in file:
                self.offsets.append(self.offsets[-1] + len(line))
        ### END SOLUTION

    def __len__(self) -> int:
        ### BEGIN SOLUTION
        return len(self.offsets) - 1
        ### END SOLUTION

    def __getitem__(self, index: int) -> str:
        """One line without its newline, through a handle that this process opened."""
        ### BEGIN SOLUTION
        position = range(len(self))[index]
        if os.getpid() not in self.handles:
            self.handles[os.getpid()] = Path(self.path).open("rb")  # noqa: SIM115
        file = self.handles[os.getpid()]
        file.seek(self.offsets[position])
        return file.readline().removesuffix(b"\n").decode()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"handles": {}}

    def __del__(self) -> None:
        for file in self.handles.values():
            file.close()
        ### END SOLUTION

"""A dataset under examination, and how its samples are copied and compared."""

import dataclasses
import io
import math
import multiprocessing
import pickle
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader, get_worker_info

from loaderlab.checks.compare import difference
from loaderlab.checks.failure import CheckFailure
from loaderlab.checks.probes import epoch
from loaderlab.checks.show import show
from loaderlab.checks.text import shorten

CAN_FORK = "fork" in multiprocessing.get_all_start_methods()
_MAX_DEPTH, _SHOWN_WHOLE = 8, 24
_BLOCKS = torch.Tensor | np.ndarray
_LARGE_BYTES = 2**20
_WORKER_SECONDS = 60
_OUR_FOLDERS = [Path(torch.__file__).parent, Path(__file__).parents[1]]
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("purelib", "stdlib")]
_TOO_WIDE: dict[Any, Any] = {
    np.dtype(np.longdouble): np.float64,
    np.dtype(np.clongdouble): np.complex128,
}

WorkerInit = Callable[[int], object]


@dataclasses.dataclass
class Subject:
    dataset: Any
    was_called_random: bool
    seconds: float  # for one reading of the samples that are looked at
    worker_init_fn: WorkerInit | None = None
    is_unsteady: bool = False  # two reads have been seen to differ
    other_ranks: Sequence[Any] = ()

    @property
    def is_random(self) -> bool:
        return self.was_called_random or self.is_unsteady

    def expect_same(self, actual: Any, expected: Any, what: str, mistake: str) -> None:
        """Of random samples, only the types are compared."""
        actual, expected = (_form(v) if self.is_random else v for v in (actual, expected))
        if found := difference(actual, expected):
            if told := _first_difference(actual, expected):
                raise CheckFailure(told, what, mistake)
            where = f"\n  item {found.path} differs" * bool(found.path)
            raise CheckFailure(
                f"gave {show(actual)}\n  expected {show(expected)}{where}", what, mistake
            )

    def loaded(self, workers: int, limit: int, **options: Any) -> list[list[Any]]:
        """What each worker of a loader yields, in at most `limit` batches."""
        if workers:
            options |= {"multiprocessing_context": "fork", "timeout": _WORKER_SECONDS}
        options |= {"collate_fn": _signed, "worker_init_fn": self.worker_init_fn}
        shares: list[list[Any]] = [[] for _ in range(workers or 1)]
        with warnings.catch_warnings(), calling(f"a DataLoader with num_workers={workers}"):
            warnings.simplefilter("ignore")  # of more workers than cores, and forks beside threads
            with epoch(DataLoader(self.dataset, num_workers=workers, **options)) as batches:
                for worker, samples in map(pickle.loads, islice(batches, limit)):
                    shares[worker] += samples
        return shares


def _first_difference(actual: Any, expected: Any, path: str = "") -> str:
    """Where two blocks differ that are too large to compare by eye. Empty for any other values."""
    if isinstance(actual, tuple | dict) and type(actual) is type(expected):
        for key in actual if isinstance(actual, dict) else range(len(actual)):
            with suppress(LookupError):
                if difference(actual[key], expected[key]):
                    return _first_difference(actual[key], expected[key], f"{path}[{key!r}]")
    if count_values(actual) <= _SHOWN_WHOLE or not isinstance(actual, _BLOCKS):
        return ""
    found = difference(actual, expected)
    if found and found.kind != "value":
        return f"gave a sample that {found.detail}" + f" in item {path}" * bool(path)
    got, wanted = torch.as_tensor(actual), torch.as_tensor(expected)
    unequal = (got != wanted) & ~(got.isnan() & wanted.isnan())
    place = unequal.nonzero()[0].tolist()
    return (
        f"gave {got[tuple(place)].item()} at {path}{place}, expected {wanted[tuple(place)].item()}"
        f"\n  {int(unequal.sum())} values differ, in a shape of {tuple(got.shape)}"
    )


def snapshot(value: Any, depth: int = 0) -> Any:
    """A copy as plain data. Of an unknown object, its tensors and arrays are kept."""
    if isinstance(value, np.generic):
        return snapshot(np.asarray(value, _TOO_WIDE.get(value.dtype)).item())
    if isinstance(value, complex):
        return value.real, value.imag
    if value is None or isinstance(value, int | float | str | bytes | Path):
        return value
    if isinstance(value, torch.Tensor):
        if value.is_nested or value.is_meta:
            return type(value).__name__
        return value.detach().to_dense().as_subclass(torch.Tensor).to("cpu", copy=True)
    if hasattr(type(value), "__array__") or hasattr(type(value), "__array_interface__"):
        array = np.asarray(value)
        if array.dtype.kind not in "biufc":
            return snapshot(array.tolist(), depth + 1) if depth < _MAX_DEPTH else str(array)
        return array.astype(_TOO_WIDE.get(array.dtype, array.dtype.newbyteorder("=")), order="C")
    if depth < _MAX_DEPTH and isinstance(value, list | tuple):
        return tuple(snapshot(part, depth + 1) for part in value)
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if depth < _MAX_DEPTH and isinstance(value, Mapping):
        return {key: snapshot(part, depth + 1) for key, part in value.items()}
    fields = getattr(value, "__dict__", {}).items()
    blocks = {name: snapshot(part) for name, part in fields if isinstance(part, _BLOCKS)}
    return blocks or type(value).__name__


def count_values(value: Any) -> int:
    if isinstance(value, tuple | dict):
        return sum(map(count_values, value.values() if isinstance(value, dict) else value))
    return math.prod(value.shape) if isinstance(value, _BLOCKS) else 1


def fingerprint(value: Any) -> int:
    """Of a snapshot."""
    if isinstance(value, torch.Tensor):
        value = value.double().numpy() if value.dtype == torch.bfloat16 else value.numpy()
    if isinstance(value, np.ndarray):
        return hash((value.shape, value.tobytes()))
    if isinstance(value, tuple | dict):
        return hash(tuple(map(fingerprint, value.values() if isinstance(value, dict) else value)))
    return hash(repr(value))


def _form(value: Any) -> str:
    """A random transform may change any value and any size, and a list's length too."""
    return str(value.dtype) if isinstance(value, _BLOCKS) else type(value).__name__


@contextmanager
def calling(what: str, mistake: str | None = None) -> Iterator[None]:
    """Turns an error of the dataset into a failure, which shows the last line of its own code."""
    try:
        yield
    except CheckFailure:
        raise
    except Exception as error:
        text = shorten(str(error).strip().rpartition("\n")[2], 300)
        frames = traceback.extract_tb(error.__traceback__)
        own = _outside(_LIBRARIES, _outside(_OUR_FOLDERS, frames)) or _outside(_OUR_FOLDERS, frames)
        place = "".join(f"\n  {f.filename}, line {f.lineno}\n    {f.line}" for f in own[-1:])
        raise CheckFailure(
            f"raised {type(error).__name__}: {text}{place}", what, mistake
        ) from error


def _outside(
    folders: list[Path], frames: list[traceback.FrameSummary]
) -> list[traceback.FrameSummary]:
    """Compiled code, whose frames have no line to show, is left out too."""
    shown = [frame for frame in frames if frame.line and frame.name != "__exit__"]
    return [f for f in shown if not any(map(Path(f.filename).is_relative_to, folders))]


def pickled(dataset: Any) -> Any:
    """Large tensors and arrays, which always pickle, are handed over as they are."""
    kept: list[Any] = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, item: Any) -> int | None:
            if type(item) not in (torch.Tensor, np.ndarray, np.memmap):
                return None
            if (
                getattr(item, "layout", torch.strided) != torch.strided
                or item.nbytes < _LARGE_BYTES
            ):
                return None
            kept.append(item)
            return len(kept) - 1

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return kept[number]

    with calling("pickle.dumps(ds), after a read,", "cannot-pickle"):
        Pickler(data := io.BytesIO()).dump(dataset)
        data.seek(0)
        return Unpickler(data).load()


def _signed(batch: Any) -> bytes:
    """As bytes, so that no tensor goes through shared memory."""
    return pickle.dumps((getattr(get_worker_info(), "id", 0), [*map(snapshot, batch)]))

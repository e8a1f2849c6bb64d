"""Probes that watch a stream of `(x, y)` rows on a long CSV file.

A `build` is called as `build(path, feature_columns, label_column)`.
"""

import os
import signal
import sys
import time
import tracemalloc
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from loaderlab.checks.probes import new_file, probe
from loaderlab.checks.stream_probes import as_worker, shares

Build = Callable[[Path, list[str], str], Any]


@probe("<a file with the header 'x,y', then 'i,i' for i from 1 to {count}>", name="path")
def numbered_file(count: int) -> Path:
    return new_file("x,y\n" + "".join(f"{i},{i}\n" for i in range(1, count + 1)))


@probe("<a file of {count} rows, with x = 1, y = 1 and {padding} letters of note>", name="path")
def padded_file(count: int, padding: int) -> Path:
    return new_file("x,y,note\n" + f"1,1,{'n' * padding}\n" * count)


@probe(
    "<a file of {count} rows, with features of 1, the row's number as y, and a long note>",
    name="path",
)
def noted_file(count: int, columns: list[str]) -> Path:
    # Python shares one-character strings, so the meter has few allocations to slow a parser with.
    # Labels and notes differ, so that each row that is held takes memory of its own.
    features, note = "1," * len(columns), "n" * 130
    rows = "".join(f"{features}{row},{note}{row}\n" for row in range(count))
    return new_file(",".join([*columns, "y", "note"]) + "\n" + rows)


@probe("<the labels from each of {workers} workers, with its own {build}({path}, ['x'], 'y')>")
def labels_from_workers(build: Build, path: Path, workers: int, limit: int) -> list[Any]:
    found = shares(build, (path, ["x"], "y"), workers, limit)
    return [np.array([int(label) for _, label in share], dtype=np.int64) for share in found]


@probe("for x, y in {dataset}: ...")
def long_pass(dataset: Any, limit: int, seconds: float) -> tuple[Any, Any, list[int], bool]:
    """Each x and y, Python's count of live objects at every 100th row, and whether time ran out."""
    xs, ys, blocks = array("d"), array("q"), array("q")  # these make no objects of their own
    deadline, late = time.process_time() + seconds, False
    for row, (x, y) in enumerate(islice(dataset, limit)):
        xs.append(x.item())
        ys.append(int(y))
        if row % 100 == 0:
            blocks.append(sys.getallocatedblocks())
            if late := time.process_time() > deadline:
                break
    return np.array(xs), np.array(ys), blocks.tolist(), late


@probe("<a pass over {dataset} in worker {number} of {workers}>")
def labels_in_worker(dataset: Any, number: int, workers: int, limit: int, seconds: float) -> Any:
    """None if time ran out."""
    with as_worker(dataset, number, workers):
        _, labels, _, late = long_pass(dataset, limit, seconds)
    return None if late else labels


def _relabel(path: Path) -> None:
    """Turn every digit into a 0, in place, so that an open file reads on from the same row."""
    data = path.read_bytes().translate(bytes.maketrans(b"123456789", b"0" * 9))
    with open(path, "r+b") as file:
        file.write(data)


def _count_old(samples: Iterable[Any], limit: int) -> int | None:
    """How many samples in a row have their old label, or None if they come too slowly to say."""
    count, deadline = 0, time.process_time() + 2
    for _, label in islice(samples, limit):
        if label == 0:
            break
        if time.process_time() > deadline:
            return None
        count += 1
    return count


def _positions(path: Path) -> Iterator[int]:
    """How far each open copy of the file has been read."""
    target = path.stat()
    for descriptor in range(3, 1024):
        with suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), target):
                yield os.lseek(descriptor, 0, os.SEEK_CUR)


@probe("")
def stops_short(build: Build, path: Path, workers: int) -> bool:
    """Whether it gives a row, part-way through a file whose last row no parser could read."""
    with open(path, "ab") as file:
        file.write(b"\xff,\xff,\xff\n")
    with suppress(Exception), as_worker(dataset := build(path, ["x"], "y"), 0, workers):
        for _ in dataset:
            return _is_part_way(path)
    return False


def _is_part_way(path: Path) -> bool:
    return any(0 < position < 0.95 * path.stat().st_size for position in _positions(path))


@probe(
    "<with num_workers={workers}: take a sample from {dataset}, change the file's labels, go on>"
)
def rows_read_ahead(dataset: Any, path: Path, limit: int, workers: int) -> tuple[int, float]:
    """How many rows keep their old label, so were in memory, and the CPU seconds it took."""
    with as_worker(dataset, 0, workers):
        start = time.process_time()
        next(samples := iter(dataset), None)
        if _is_part_way(path):
            # Still reading, which saves a slow answer going through its chunk.
            return 0, time.process_time() - start
        positions = list(_positions(path))
        _relabel(path)
        count = _count_old(samples, limit)
        if count is None:
            count = limit if any(positions) else 0
        return count, time.process_time() - start


@probe("<change every label in the file, and iterate over {dataset} again>")
def rows_remembered(dataset: Any, path: Path, limit: int) -> int | None:
    _relabel(path)
    return _count_old(dataset, limit)


@contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    """Leave the block after that much CPU time, where there is a timer."""
    late = []
    if not hasattr(signal, "setitimer"):
        yield
        return

    def stop(*_: object) -> None:
        late.append(True)
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    except Exception:  # a parser may have turned the TimeoutError into one of its own
        if not late:
            raise
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@probe("<with num_workers={workers}: take a sample from {build}({path}, {columns}, 'y')>")
def peak_to_first_row(
    build: Build, path: Path, columns: list[str], workers: int, seconds: float
) -> tuple[int, float]:
    """Peak bytes, and what is left of `seconds`, after which it is stopped part-way."""
    deadline = time.process_time() + seconds
    # Parsed rows pass through Python or NumPy, and following tensors too is 4 times as slow.
    tracemalloc.start()
    try:
        with _at_most(seconds), as_worker(dataset := build(path, columns, "y"), 0, workers):
            next(iter(dataset), None)
        return tracemalloc.get_traced_memory()[1], deadline - time.process_time()
    finally:
        tracemalloc.stop()

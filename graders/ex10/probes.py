"""Probes for ex10. An answer can read this file."""

import multiprocessing
import os
import pickle
import random
import signal
import sys
import time
import tracemalloc
import warnings
from array import array
from contextlib import contextmanager, suppress
from itertools import chain, islice

import numpy as np
import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from loaderlab.checks.probes import epoch, new_file, probe

CAN_FORK = "fork" in multiprocessing.get_all_start_methods()


@probe("str({path})", name="name")
def as_str(path):
    return str(path)


@probe("<a file with the header 'x,y', then 'i,i' for i from 1 to {count}>", name="path")
def numbered_file(count):
    return new_file("x,y\n" + "".join(f"{i},{i}\n" for i in range(1, count + 1)))


@probe("<a file of {count} rows, with x = 1, y = 1 and {padding} letters of note>", name="path")
def padded_file(count, padding):
    return new_file("x,y,note\n" + f"1,1,{'n' * padding}\n" * count)


@probe(
    "<a file of {count} rows, with features of 1, the row's number as y, and a long note>",
    name="path",
)
def noted_file(count, columns):
    # Python shares one-character strings, so the meter has few allocations to slow a parser with.
    # Labels and notes differ, so that each row that is held takes memory of its own.
    features, note = "1," * len(columns), "n" * 130
    rows = "".join(f"{features}{row},{note}{row}\n" for row in range(count))
    return new_file(",".join([*columns, "y", "note"]) + "\n" + rows)


@probe("iter({dataset}); <take {count} from it, and leave it>", name="unfinished")
def abandon(dataset, count):
    iterator = iter(dataset)
    for _ in range(count):
        next(iterator, None)
    return iterator


@probe("list(zip({one}, {other}))")
def side_by_side(one, other, limit):
    return list(islice(zip(one, other, strict=False), limit))


def _epochs(dataset, workers, limit, count=1, collate=list, batch_size=1):
    """The samples of `count` epochs, from forked workers that last through them all."""
    warnings.filterwarnings("ignore", "This DataLoader will create")  # more workers than cores
    loader = DataLoader(
        dataset,
        batch_size,
        num_workers=workers,
        collate_fn=lambda batch: pickle.dumps(collate(batch)),
        multiprocessing_context="fork",
        persistent_workers=True,
    )
    with epoch(iter(loader)) as first:  # given the loader, it would leave these workers running
        passes = (map(pickle.loads, batches) for batches in [first, *[loader] * (count - 1)])
        return [list(islice(chain.from_iterable(batches), limit)) for batches in passes]


def _signed(batch):
    return [(get_worker_info().id, sample) for sample in batch]


@probe("<two epochs of DataLoader({dataset}, num_workers={workers}, persistent_workers=True)>")
def two_epochs(dataset, workers, limit):
    """Each epoch's (worker, sample) pairs, or no epochs where workers cannot be forked."""
    return _epochs(dataset, workers, limit, count=2, collate=_signed) if CAN_FORK else []


def _labels(batch):
    worker = get_worker_info()
    return [(worker.id if worker else 0, int(label)) for _, label in batch]


@probe("<the labels from DataLoader({dataset}, num_workers={workers})>")
def labels_from_workers(dataset, workers, limit):
    """An array of the workers that yielded the labels, and one of the labels."""
    if CAN_FORK:
        pairs = _epochs(dataset, workers, limit, collate=_labels, batch_size=1000)[0]
    else:
        pairs = _labels(islice(dataset, limit))
    return np.array(pairs, dtype=np.int64).reshape(-1, 2).T.copy()


@probe("for x, y in {dataset}: ...")
def long_pass(dataset, limit, seconds):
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


def _relabel(path):
    """Turn every digit into a 0, in place, so that an open file reads on from the same row."""
    data = path.read_bytes().translate(bytes.maketrans(b"123456789", b"0" * 9))
    with open(path, "r+b") as file:
        file.write(data)


def _count_old(samples, limit):
    """How many samples in a row have their old label, or None if they come too slowly to say."""
    count, deadline = 0, time.process_time() + 2
    for _, label in islice(samples, limit):
        if label == 0:
            break
        if time.process_time() > deadline:
            return None
        count += 1
    return count


def _positions(path):
    """How far each open copy of the file has been read."""
    target = path.stat()
    for descriptor in range(3, 1024):
        with suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), target):
                yield os.lseek(descriptor, 0, os.SEEK_CUR)


class _Call(IterableDataset):
    def __init__(self, function):
        self.function = function

    def __iter__(self):
        yield self.function()


def _run(function, workers):
    return _epochs(_Call(function), 1, 1)[0][0] if workers and CAN_FORK else function()


@probe(
    "<with num_workers={workers}: take a sample from {dataset}, change the file's labels, go on>"
)
def rows_read_ahead(dataset, path, limit, workers):
    """How many rows keep their old label, so were in memory, and the CPU seconds it took."""

    def measure():
        start = time.process_time()
        next(samples := iter(dataset), None)
        positions = list(_positions(path))
        if any(0 < position < 0.95 * path.stat().st_size for position in positions):
            # Still reading, which saves a slow answer going through its chunk.
            return 0, time.process_time() - start
        _relabel(path)
        count = _count_old(samples, limit)
        if count is None:
            count = limit if any(positions) else 0
        return count, time.process_time() - start

    return _run(measure, workers)


@probe("<change every label in the file, and iterate over {dataset} again>")
def rows_remembered(dataset, path, limit):
    _relabel(path)
    return _count_old(dataset, limit)


@contextmanager
def _at_most(seconds):
    """Leave the block after that much CPU time, where there is a timer."""
    late = []
    if not hasattr(signal, "setitimer"):
        yield
        return

    def stop(*_):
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
def peak_to_first_row(build, path, columns, workers, seconds):
    """Peak bytes, and what is left of `seconds`, after which it is stopped part-way."""

    def measure():
        deadline = time.process_time() + seconds
        # Parsed rows pass through Python or NumPy, and following tensors too is 4 times as slow.
        tracemalloc.start()
        try:
            with _at_most(seconds):
                next(iter(build(path, columns, "y")), None)
            return tracemalloc.get_traced_memory()[1], deadline - time.process_time()
        finally:
            tracemalloc.stop()

    return _run(measure, workers)


@probe("<an iterable of {items}, with no len>", name="source")
class Source:
    def __init__(self, items):
        self.items = items

    def __iter__(self):
        return iter(self.items)


@probe("<the source counts 0, 1, 2, ...; take {count} from {build}(source, size={size})>")
def read_ahead(build, size, count, sized):
    """The items, and the most that were ever taken and not yet yielded."""
    items, most, end = [], 0, 3 * (count + size)  # far enough to pass for endless

    class Counting:
        taken = 0

        def __iter__(self):
            nonlocal most
            for item in range(end):
                Counting.taken += 1
                most = max(most, Counting.taken - len(items))
                yield item

    class Sized(Counting):
        def __len__(self):
            return end

    for item in islice(build(Sized() if sized else Counting(), size), count):
        items.append(item)
    return items, most


@probe("[(item, torch.rand(1), np.random.rand(), random.random()) for item in {iterable}]")
def with_draws(iterable, limit):
    """The items, and what the loop's own body draws from the global generators."""
    items, draws = [], []
    for item in islice(iterable, limit):
        items.append(item)
        draws.append((torch.rand(1).item(), np.random.rand(), random.random()))
    return items, draws


def _has_text(value):
    return (
        any(map(_has_text, value)) if isinstance(value, tuple) else isinstance(value, str | bytes)
    )


@probe("<restart Python, which changes the hash of every string>")
def change_string_hashes(build):
    names = vars(sys.modules[build.__module__])
    names.setdefault("hash", lambda value: hash((value, 1) if _has_text(value) else value))

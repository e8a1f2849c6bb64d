"""Probes for ex23. An answer can read this file."""

import gc
import os
import tracemalloc
from contextlib import suppress

from torch.utils.data import Subset

from loaderlab.checks.probes import new_file, probe, through_loader
from loaderlab.checks.storage_probes import image_paths


@probe("(Exception,)", name="errors")
def all_errors():
    return (Exception,)


@probe("<{names}, hashed as in run {run} of Python>", name="groups")
def rehashed(names, run):
    class Name(str):
        def __hash__(self):
            return hash(f"{run}{self}")

    return [Name(name) for name in names]


@probe("iter({items})", name="strings")
def one_shot(items):
    return iter(items)


@probe("<the bytes that {build} allocates to read one of {count} strings of 24 letters>")
def bytes_for_a_read(build, count):
    dataset = build(image_paths(count))
    dataset[0]
    tracemalloc.start()
    try:
        dataset[count - 2]
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@probe("<a file of {count} numbered lines, each of {width} bytes>", name="path")
def numbered_file(count, width):
    return new_file("".join(f"{number:<{width - 1}}\n" for number in range(count)))


@probe("<overwrite the first newline in {path} with a space>")
def join_first_lines(path):
    with open(path, "r+b") as file:
        file.seek(len(file.readline()) - 1)
        file.write(b" ")


def _positions(path):
    found, wanted = [], os.stat(path)
    for descriptor in range(1024):
        with suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), wanted):
                found.append(os.lseek(descriptor, 0, os.SEEK_CUR))
    return found


@probe("<this process's positions in {path}, before and after a worker reads {dataset}[{index}]>")
def positions_around_worker(dataset, path, index):
    gc.disable()  # or it could close an older dataset's handle meanwhile
    try:
        before = _positions(path)
        through_loader(Subset(dataset, [index]), 1, 1, 2)
        return before, _positions(path)
    finally:
        gc.enable()

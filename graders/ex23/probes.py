"""Probes for ex23. An answer can read this file."""

import tracemalloc

from loaderlab.checks.probes import probe
from loaderlab.checks.storage_probes import image_paths


@probe("(Exception,)", name="errors")
def all_errors():
    return (Exception,)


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


@probe("{path}.write_bytes({path}.read_bytes().replace(b'\\n', b' ', 1))")
def join_first_lines(path):
    path.write_bytes(path.read_bytes().replace(b"\n", b" ", 1))

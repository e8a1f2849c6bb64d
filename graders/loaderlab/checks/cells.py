"""Which cell of a notebook each line of its code came from."""

import re
import zlib

CELL_MARK = "# cell {}"
_MARK = re.compile(r"# cell (\d{1,9})")
_FROM_NOTEBOOK = re.compile(rf"(?:from __future__ .*\n)*{_MARK.pattern}\n")


def as_example(code: str) -> str:
    """A cell of the lesson, which the grader skips for as long as it is unchanged."""
    checksum = zlib.crc32("".join(code.split()).encode(errors="replace"))
    return f"{code.rstrip()}\n# Not graded ({checksum:08x})"


def is_example(cell: str) -> bool:
    return as_example(cell.rstrip().rpartition("\n")[0]) == cell.rstrip()


def is_notebook(code: str) -> bool:
    return bool(_FROM_NOTEBOOK.match(code))


def places(code: str) -> list[tuple[int, int]]:
    """Each line's cell, and its number in that cell. A plain file is all cell 0."""
    found, cell, number, has_cells = [], 0, 0, is_notebook(code)
    for line in code.split("\n"):
        mark = _MARK.fullmatch(line) if has_cells else None
        cell, number = (int(mark[1]), 0) if mark else (cell, number + 1)
        found.append((cell, number))
    return found

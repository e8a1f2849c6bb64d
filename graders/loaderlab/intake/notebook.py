"""Turns a notebook into the Python file that its code cells make."""

import json
import re
import textwrap
from typing import Any

from loaderlab.checks.cells import CELL_MARK, is_example
from loaderlab.checks.decoding import as_text
from loaderlab.intake.entries import Refused

_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "writefile", "file", "prun")
_CELL_MAGIC = re.compile(r"\s*%%(\w+).*")
_TIMED_LINE = re.compile(r"^([ \t]*)%time[ \t]+", re.M)
_MAGIC_LINE = re.compile(
    r"^([ \t]*)(?:(?:\w+ *= *)?(?:%[A-Za-z]|![^=\n]).*|\?\??[\w.]+|[\w.]+\?\??)[ \t]*$", re.M
)
_FUTURE = re.compile(r"^from __future__ import .*", re.M)
# By their text, since a cell's metadata may have been stripped, or copied to another.
_OUR_CHECK = re.compile(
    r"^(?:from loaderlab\.practice\.notebook import check"
    r'|check\("[^"]+", "[^"]+"(?:, hint=\d+)?\))$',
    re.M,
)
_DEFINITION = re.compile(r"^(?:class|def) +(\w+)\b.*[:(,] *(?:#.*)?$", re.M)
_LOOKS_LIKE_CODE = re.compile(
    r'''(?:[ \t]*(?:#.*)?\n)*(?:class |def |@\w|import \w|from \S+ import |""")'''
)
_FENCE = re.compile(r"^```.*", re.M)
_OPENING = re.compile(r'''\s*\{\s*"(?s:.*)(?<=")(?:cells|nbformat|kernelspec)"''')


def opens_like_a_notebook(start: bytes) -> bool:
    """For one that a browser or an LMS has given another ending."""
    return bool(_OPENING.match(as_text(start)))


def notebook_code(data: bytes) -> bytes:
    try:
        cells = _code_of(json.loads(as_text(data))["cells"])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise Refused("it is not a valid notebook") from error
    # Any cell may start with one of these, but a file only at its top.
    parts = [f"{future}\n" for code in cells for future in _FUTURE.findall(code)]
    for number, code in enumerate(cells, 1):
        if (code := _FUTURE.sub("", code)).strip():
            parts.append(f"{CELL_MARK.format(number)}\n{code}\n\n")
    return "".join(parts).encode(errors="replace")


def _code_of(cells: list[dict[str, Any]]) -> list[str]:
    texts = ["".join(cell["source"]).replace("\r\n", "\n").replace("\r", "\n") for cell in cells]
    texts = ["" if is_example(text) else text for text in texts]
    codes = [
        _as_python(text) if cell["cell_type"] == "code" and not _is_instructors_test(cell) else ""
        for cell, text in zip(cells, texts, strict=True)
    ]
    defined = set(_DEFINITION.findall("\n".join(codes)))
    for number, (cell, text) in enumerate(zip(cells, texts, strict=True)):
        text = _FENCE.sub("", text) if _grading(cell).get("solution") else text
        # One key turns an answer into Markdown. A draft that was put aside so has a successor.
        is_retyped = cell["cell_type"] != "code" and _LOOKS_LIKE_CODE.match(text)
        if is_retyped and not (_FENCE.search(text) or defined & set(_DEFINITION.findall(text))):
            codes[number] = _as_python(text)
    return codes


def _grading(cell: dict[str, Any]) -> dict[str, Any]:
    return dict(cell.get("metadata", {}).get("nbgrader", {}))


def _is_instructors_test(cell: dict[str, Any]) -> bool:
    grading = _grading(cell)
    is_ours = str(grading.get("grade_id")).startswith("check-")
    return bool(grading.get("grade")) and not (grading.get("solution") or is_ours)


def _as_python(code: str) -> str:
    if magic := _CELL_MAGIC.match(code):
        code = code[magic.end() :] if magic[1] in _PYTHON_CELL_MAGICS else ""
    code = textwrap.dedent(code)  # as IPython does
    return _MAGIC_LINE.sub(r"\1pass", _TIMED_LINE.sub(r"\1", _OUR_CHECK.sub("", code)))

"""An exercise as a notebook with nbgrader's metadata, made from its lesson, stub and checks."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import nbformat
from nbformat import v4

from loaderlab.course.assignment import Part
from loaderlab.course.model import Exercise
from loaderlab.course.stubs import make_stub
from loaderlab.judge.suite import load_suite
from loaderlab.release.cells import check_cell, code_cell
from loaderlab.release.lesson_cells import lesson_cells
from loaderlab.release.standalone import setup_cell
from loaderlab.runner.check import Check

_GAP = re.compile(r"^( +)raise NotImplementedError  # your code here$", re.M)
_MARKED_GAP = r"\1### BEGIN SOLUTION\n\g<0>\n\1### END SOLUTION"  # all that nbgrader replaces
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_HOW_TO = """## Your code

In this notebook, the cells below take the place of `{file}` and pytest. Fill in a cell, run it, and
run the check below it. Save the notebook before you hand it in. The grader skips the lesson's
examples, and runs your other cells from the top. It leaves out any statement that fails or never
ends."""


def make_notebook(
    exercise: Exercise,
    seed: str,
    handout: Mapping[str, bytes] | None = None,
    part: Part | None = None,
) -> bytes:
    """It carries what it needs of the `handout`. An assignment gives its `part` of the exercise."""
    path = exercise.stub.with_name("README.md")
    lesson = (handout or {}).get(f"assignments/{exercise.id}/README.md")
    lesson = lesson or (path.read_bytes() if path.exists() else f"# {exercise.title}".encode())
    names = [name for name, _ in _pieces(make_stub(exercise))][1:]
    before, after = lesson_cells(exercise, lesson.decode("utf-8-sig", "replace"), names)
    first = [setup_cell(handout, exercise.id)] if handout else []
    cells = [*first, *before, *_code_cells(exercise, seed, part), *after]
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"  # not random, so that an unchanged release is the same file
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})
    return str(nbformat.writes(notebook)).encode()


def _code_cells(exercise: Exercise, seed: str, part: Part | None) -> Iterator[Any]:
    # Every task gets a cell, even one with nothing to run: nbgrader keeps its score there.
    unchecked: dict[str, list[Check]] = defaultdict(list)
    for check in load_suite(exercise, seed).checks:
        if not (part and check.id in part.dropped):
            unchecked[check.task].append(check)
    yield v4.new_markdown_cell(_HOW_TO.format(file=exercise.file))
    for name, code in _pieces(make_stub(exercise)):
        marked = _GAP.sub(_MARKED_GAP, code)
        yield code_cell(marked, name, solution=marked != code)
        if name in unchecked:
            yield _check_cell(exercise, name, unchecked.pop(name), part)
    yield from (_check_cell(exercise, task, checks, part) for task, checks in unchecked.items())


def _pieces(stub: str) -> Iterator[tuple[str, str]]:
    """The stub, cut before each class and function."""
    starts = {0: "imports"}
    for node in ast.parse(stub).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            starts[min(part.lineno for part in [node, *node.decorator_list]) - 1] = node.name
    lines = stub.split("\n")
    for start, end in zip(starts, [*list(starts)[1:], len(lines)], strict=True):
        yield starts[start], "\n".join(lines[start:end]).strip()


def _check_cell(exercise: Exercise, task: str, checks: list[Check], part: Part | None) -> Any:
    counted = [check for check in checks if not check.gpu]
    code = f'from loaderlab.practice.notebook import check\n\ncheck("{exercise.id}", "{task}")'
    if all(check.hidden for check in counted):
        code = f"# {task} has no check that runs here. Its points come from the grader."
    points = sum(check.points for check in counted)
    if part:
        points = sum(each.points for each in part.tasks if each.name == task and not each.is_extra)
    return check_cell(code, task, points)

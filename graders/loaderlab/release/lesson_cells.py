"""Turns a lesson into notebook cells whose examples run in order."""

import ast
import doctest
import re
import textwrap
from collections.abc import Collection, Iterator
from typing import Any

from nbformat import v4

from loaderlab.checks.cells import as_example
from loaderlab.course.definitions import defined_by, used_by
from loaderlab.course.model import Exercise
from loaderlab.release.markdown import blocks, is_code, level

_RELATIVE_LINK = re.compile(r"\]\((?=[\w./-]+[)#])")


def lesson_cells(
    exercise: Exercise, lesson: str, tasks: Collection[str]
) -> tuple[list[Any], list[Any]]:
    """Those that come before the student's code, and the sections that need it."""
    lesson = re.sub(r"<!-- (?:needs: .*?|rules: \w+|end) -->\n?", "", lesson.replace("\r\n", "\n"))
    lesson = lesson.replace("../../source_data/", "source_data/")
    before, after, needing = list[Any](), list[Any](), set(tasks)
    for section in _sections(blocks(lesson)):
        trees = [ast.parse(step.source) for block in section for step in _steps(block)]
        is_later = any(used_by(tree) & needing for tree in trees)
        # What it sets up comes later too, and so must whatever uses that.
        needing.update(*(_bound_by(tree) for tree in trees if is_later))
        (after if is_later else before).extend(_cells(exercise, section, shows_results=is_later))
    return before, after


def _sections(every: list[str]) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for block in every:
        sections += [[]] if level(block) == 2 else []
        sections[-1].append(block)
    return sections


def _steps(block: str) -> list[doctest.Example]:
    return doctest.DocTestParser().get_examples(block.rpartition("\n")[0]) if is_code(block) else []


def _bound_by(tree: ast.Module) -> set[str]:
    imported = {
        (n.asname or n.name).partition(".")[0] for n in ast.walk(tree) if isinstance(n, ast.alias)
    }
    return imported.union(*map(defined_by, tree.body))


def _cells(exercise: Exercise, section: list[str], shows_results: bool) -> Iterator[Any]:
    prose: list[str] = []
    for block in [*section, ""]:
        if block and not _steps(block):
            prose.append(
                block
                if is_code(block)
                else _RELATIVE_LINK.sub(f"](assignments/{exercise.id}/", block)
            )
            continue
        if prose:
            yield v4.new_markdown_cell("\n\n".join(prose))
        prose, code = [], ""
        for step in _steps(block):
            if not re.match(rf"from {exercise.stub.stem} import ", step.source):
                code += _as_code(step, shows_results)
            if step.want:  # a cell shows only its last value
                yield v4.new_code_cell(as_example(code))
                code = ""
        if code:
            yield v4.new_code_cell(as_example(code))


def _as_code(step: doctest.Example, shows_result: bool) -> str:
    if step.exc_msg:
        failing = textwrap.indent(step.source, "    ")
        return f"try:\n{failing}except Exception as error:\n    print(repr(error))\n"
    if not (step.want and shows_result):
        return step.source
    return f"{step.source}# A right answer gives:\n{textwrap.indent(step.want, '# ')}"

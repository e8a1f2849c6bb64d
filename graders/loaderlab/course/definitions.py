"""Finds what a module's top-level statements define and use, and cuts some of them out."""

import ast
import re
from collections.abc import Collection, Iterable

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    return _names(statement, ast.Store)


def used_by(statement: ast.AST) -> set[str]:
    return _names(statement, ast.Load) | _names(statement, ast.Del)


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def reached_from(names: Iterable[str], body: list[ast.stmt]) -> set[str]:
    """The names, and all that their definitions use, however indirectly."""
    reached, before = set(names), set[str]()
    while reached != before:
        before = set(reached)
        reached.update(*(used_by(each) for each in body if defined_by(each) & before))
    return reached


def without_definitions(source: str, names: Collection[str]) -> str:
    cut = [each for each in ast.parse(source).body if not defined_by(each).isdisjoint(names)]
    return without_statements(source, cut)


def without_statements(source: str, statements: Collection[ast.stmt]) -> str:
    """Each goes with its decorators, the comments right above it, and those that end its body."""
    lines, cut = source.split("\n"), set[int]()
    for statement in statements:
        start = min(n.lineno for n in [statement, *getattr(statement, "decorator_list", [])]) - 1
        end = statement.end_lineno or 0
        while start and lines[start - 1].startswith("#"):
            start -= 1
        while end < len(lines) and re.match(r"\s+#", lines[end]):
            end += 1
        cut.update(range(start, end))
    kept = "\n".join(line for number, line in enumerate(lines) if number not in cut)
    return re.sub(r"\n{4,}", "\n\n\n", kept).rstrip() + "\n" if cut else source

"""What each statement in an answer's functions reads, sets and changes."""

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass

Function = ast.FunctionDef | ast.AsyncFunctionDef
_COMPOUND = (ast.If, ast.While, ast.For, ast.With, ast.Try, ast.Match)


@dataclass(eq=False)
class Statement:
    """Names are `function:local`, `.attribute` for one of `self`, and `function()` for a result."""

    node: ast.stmt
    function: Function
    guard: "Statement | None"  # the `if` or loop that it stands in

    def __post_init__(self) -> None:
        node = self.node
        self.line = node.lineno
        self.tests = isinstance(node, ast.If | ast.Assert)
        self.can_refuse = self.tests and any(
            isinstance(n, ast.Raise | ast.Assert) for n in ast.walk(node)
        )
        self.inner = [inner for head in _heads(node) for inner in ast.walk(head)]
        self.yields = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in self.inner)
        self.returns = self.yields or isinstance(node, ast.Return)
        self.returns_self = isinstance(node, ast.Return) and getattr(node.value, "id", "") == "self"
        self.only_copies = isinstance(node, ast.Assign | ast.AnnAssign | ast.Return) and all(
            isinstance(n, _PLAIN) for n in ast.walk(node.value or node)
        )
        self.work = 2 * math.log2(len(self.inner) + 1)  # twice the code outweighs two steps
        stored = [n for n in self.inner if isinstance(getattr(n, "ctx", None), ast.Store | ast.Del)]
        self.sets = [name for name in map(self._name, stored) if name]
        self.sets += [f"{self.function.name}()"] * self.returns
        changed = [n for n in stored if isinstance(n, ast.Subscript)]
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            changed = [node.value.func, *node.value.args[:1]]  # type: ignore[list-item]
        self.changes = [name for name in map(self._owner, changed) if name]
        if isinstance(node, ast.AugAssign):
            self.sets, self.changes = [], self.sets + self.changes

    def lines(self, part: int | None = None) -> list[int]:
        """Where that item of a returned tuple stands, or else each line that holds a name."""
        nodes = self._nodes(part)
        named = sorted({n.lineno for n in nodes if isinstance(n, ast.Name | ast.Constant)})
        return named if named and nodes is not self.inner else [*dict.fromkeys([self.line, *named])]

    def _nodes(self, part: int | None) -> list[ast.AST]:
        value = getattr(self.node, "value", None)
        if part is not None and isinstance(value, ast.Tuple | ast.List) and part < len(value.elts):
            return list(ast.walk(value.elts[part]))
        return self.inner

    def reads(self, part: int | None = None) -> list[str]:
        """With a `part`, only what that item of a returned tuple reads."""
        names = []
        for node in ast.walk(self.function) if self.returns_self else self._nodes(part):
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                word = node.id if isinstance(node, ast.Name) else node.attr
                names += [f"{word}()", self._name(node)]
        return [name for name in dict.fromkeys(names) if name]

    def _name(self, node: ast.AST) -> str:
        match node:
            case ast.Name(name) if name != "self":
                return f"{self.function.lineno}:{name}"
            case ast.Attribute(ast.Name("self"), name):
                return f".{name}"
        return ""

    def _owner(self, node: ast.AST) -> str:
        """The name that `rows[k].append` or `self.cache[i]` starts from."""
        while not self._name(node) and isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
            node = node.func if isinstance(node, ast.Call) else node.value
        return self._name(node)


_PLAIN = (ast.Name, ast.Attribute, ast.Tuple, ast.List, ast.Dict, ast.Load)


def read_statements(source: str) -> dict[int, Statement]:
    """By each line that a statement covers. Of a compound statement, that is its head alone."""
    table: dict[int, Statement] = {}
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, Function):
            for statement in _statements(function, function, None):
                last = max(getattr(n, "end_lineno", 0) for n in [*statement.inner, None])
                table |= dict.fromkeys(range(statement.line, last + 1), statement)
    return table


def lines_of_other_tasks(source: str, task: str, tasks: list[str]) -> set[int]:
    """None for a class, which may inherit its work from another task."""
    named = [node for node in ast.parse(source).body if getattr(node, "name", "") in tasks]
    others = [node for node in named if not (isinstance(node, Function) and node.name == task)]
    spans = (range(node.lineno, (node.end_lineno or 0) + 1) for node in others)
    return {line for span in spans for line in span} if others != named else set()


def lines_of_function(source: str, name: str) -> range:
    found = (n for n in ast.parse(source).body if isinstance(n, Function) and n.name == name)
    return next((range(node.lineno, (node.end_lineno or 0) + 1) for node in found), range(0))


def _statements(block: ast.AST, function: Function, guard: Statement | None) -> Iterator[Statement]:
    for node in ast.iter_child_nodes(block):
        if isinstance(node, ast.ExceptHandler | ast.match_case):
            yield from _statements(node, function, guard)
        elif isinstance(node, ast.stmt) and not isinstance(node, Function | ast.ClassDef):
            yield (statement := Statement(node, function, guard))
            if isinstance(node, _COMPOUND):
                inside = guard if isinstance(node, ast.With | ast.Try) else statement
                yield from _statements(node, function, inside)


def _heads(node: ast.stmt) -> list[ast.AST]:
    if not isinstance(node, _COMPOUND):
        return [node]
    return [n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr | ast.withitem)]

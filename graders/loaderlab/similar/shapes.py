"""Reduces code to a set of small tree shapes, in which names, comments and order play no part."""

import ast
import builtins
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from loaderlab.course.definitions import defined_by, used_by
from loaderlab.runner.unparsed import TooTangled, without_unparsed
from loaderlab.wire.top_level import parse

_DEPTHS = (1, 2, 3)
_WORDING = re.compile(r'# [^\n]{15,200}|"[^"\n]{25,200}"')
_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
_ALIKE = {  # what a disguise swaps for one another
    **dict.fromkeys(["Lt", "Gt", "LtE", "GtE"], "order"),
    **dict.fromkeys(["Eq", "NotEq"], "Eq"),
    **dict.fromkeys(["Is", "IsNot"], "Is"),
    **dict.fromkeys(["In", "NotIn"], "In"),
    **dict.fromkeys(["And", "Or"], "And"),
    **dict.fromkeys(["List", "Tuple"], "List"),
}


@dataclass
class Shapes:
    lines: dict[int, set[int]] = field(default_factory=dict)  # where each shape stands
    by_task: dict[str, set[int]] = field(default_factory=dict)  # with the helpers that it uses
    wording: set[str] = field(default_factory=set)  # of comments, docstrings and messages


def shapes_of(source: str, tasks: Collection[str]) -> Shapes:
    """Code that no task uses has none, and neither has a file that cannot be read as Python."""
    try:
        found = _Reader(parse(without_unparsed(source)[0])).shapes(tasks)
    except (TooTangled, SyntaxError, ValueError, RecursionError, MemoryError):
        return Shapes()
    found.wording = {text.strip('#" ') for text in _WORDING.findall(source)}
    return found


class _Reader:
    def __init__(self, module: ast.Module) -> None:
        self._tops = {name: top for top in module.body for name in defined_by(top)}
        self._labels: dict[tuple[ast.AST, int], int] = {}
        self._meanings: dict[ast.AST, ast.expr] = {}  # of temporary variables, where they are read
        self._public = {name: name for name in dir(builtins)}
        self._chosen: set[str] = set()  # the attributes and methods that the student named
        for node in ast.walk(module):
            if isinstance(node, ast.alias):
                self._public[node.asname or node.name] = node.name.rpartition(".")[2]
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self._chosen.add(node.attr)
            elif isinstance(node, _FUNCTIONS):
                self._chosen.update([node.name] * node.name.startswith("_"))
                self._meanings |= _temporaries(node)

    def shapes(self, tasks: Collection[str]) -> Shapes:
        found, own = Shapes(), dict[str, set[int]]()
        for task in (task for task in tasks if task in self._tops):
            names = [task]
            for name in names:  # it grows by the helpers
                names += (used_by(self._tops[name]) & self._tops.keys()).difference(names, tasks)
                if name not in own:
                    own[name] = self._read(self._tops[name], found.lines)
            found.by_task[task] = set().union(*(own[name] for name in names))
        return found

    def _read(self, top: ast.stmt, lines: dict[int, set[int]]) -> set[int]:
        shapes = set()
        for node in _working_parts(top):
            if isinstance(node, ast.expr) and not isinstance(node, ast.Name):
                for shape in {self._label(node, depth) for depth in _DEPTHS}:
                    lines.setdefault(shape, set()).add(node.lineno)
                    shapes.add(shape)
        return shapes

    def _label(self, node: ast.AST, depth: int) -> int:
        if (node, depth) not in self._labels:
            self._labels[node, depth] = hash(self._form(self._plain(node), depth))
        return self._labels[node, depth]

    def _plain(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self._plain(node.operand)
        return self._plain(self._meanings[node]) if node in self._meanings else node

    def _form(self, node: ast.AST, depth: int) -> object:
        def below(*parts: ast.AST) -> tuple[int, ...]:
            return tuple(self._label(part, depth - 1) for part in parts) if depth > 1 else ()

        match node:
            case ast.Name(name):
                return self._public.get(name, "")
            case ast.Constant(str()) | ast.JoinedStr():
                return "text"
            case ast.Constant(value):
                return repr(value)
            case ast.Attribute(value, name):
                return "" if name in self._chosen else (name, below(value))
            case ast.Call(function, arguments, keywords):
                named = sorted((k.arg or "", below(k.value)) for k in keywords)
                return "call", self._label(function, depth), below(*arguments), tuple(named)
            case ast.Compare(left, operators, others):
                return *map(_kind, operators), *sorted(below(left, *others))
            case ast.BoolOp(operator, values):
                return _kind(operator), *sorted(below(*values))
            case ast.BinOp(left, operator, right):
                return _kind(operator), *sorted(below(left, right))
            case ast.IfExp(test, body, orelse):
                return "if", *sorted(below(test, body, orelse))
            case ast.ListComp(item, [loop, *_]) | ast.GeneratorExp(item, [loop, *_]):
                return "each", below(item, loop.iter)
        parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
        return _kind(node), below(*parts)


def _kind(node: ast.AST) -> str:
    return _ALIKE.get(type(node).__name__, type(node).__name__)


def _working_parts(node: ast.AST) -> Iterator[ast.AST]:
    """Annotations, signatures and the wording of messages are left out."""
    yield node
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns", "msg") and not isinstance(node, ast.JoinedStr):
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, ast.AST) and not isinstance(part, ast.arguments):
                    yield from _working_parts(part)


def _temporaries(function: _FUNCTIONS) -> dict[ast.AST, ast.expr]:
    """Each read of a variable that is set once stands for its value."""
    values, reads, stores = {}, defaultdict(list), Counter[str]()
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                ast.Name(name), _, ast.expr() as value
            ):
                values[name] = value
            case ast.Name(name, ast.Load()):
                reads[name].append(node)
            case ast.Name(name) | ast.arg(name):
                stores[name] += 1
    return {
        read: value
        for name, value in values.items()
        for read in reads[name]
        if stores[name] == 1 and read.lineno > (value.end_lineno or 0)
    }

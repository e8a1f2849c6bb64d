"""An exercise's stored answers: its mistakes and its alternatives."""

import ast
from dataclasses import dataclass
from pathlib import Path

from loaderlab.course.model import Exercise
from loaderlab.errors import UserError


@dataclass(frozen=True)
class StoredAnswer:
    name: str
    source: bytes
    mistake: str | None = None  # the diagnosis that a wrong answer must get
    gpu: bool = False  # only the GPU tier can catch it
    gravity: str | None = None  # that of its one finding
    hidden_because: str = ""  # why no public check need catch a core mistake


def right_answers(exercise: Exercise) -> list[StoredAnswer]:
    paths = [exercise.reference, *sorted(exercise.reference.parent.glob("alternatives/*.py"))]
    return [read_stored_answer(exercise, path) for path in paths]


def mistakes(exercise: Exercise) -> list[StoredAnswer]:
    paths = sorted(exercise.reference.parent.glob("mistakes/*.py"))
    return [read_stored_answer(exercise, path) for path in paths]


def read_stored_answer(exercise: Exercise, path: Path) -> StoredAnswer:
    """A whole answer: a mistake is laid over the reference, and any other file is taken as is."""
    name = f"{path.parent.name}/{path.name}"
    if path.parent != exercise.reference.parent / "mistakes":
        return StoredAnswer(name, path.read_bytes())
    answer, changes = parse_file(exercise.reference), []
    mistake, gpu, gravity, because = None, False, None, ""
    for node in parse_file(path).body:
        match node:
            case ast.Assign([ast.Name("MISTAKE")], ast.Constant(str(diagnosis))):
                mistake = diagnosis
            case ast.Assign([ast.Name("GPU")], ast.Constant(bool(flag))):
                gpu = flag
            case ast.Assign([ast.Name("GRAVITY")], ast.Constant(str(level))):
                gravity = level
            case ast.Assign([ast.Name("HIDDEN_BECAUSE")], ast.Constant(str(reason))):
                because = reason
            case _:
                changes.append(node)
    if mistake is None:
        raise UserError(f'{path} does not name its diagnosis. Add a line MISTAKE = "...".')
    if gravity not in (None, "core", "edge", "slip"):
        raise UserError(f"{path} has an unknown GRAVITY. Choose from core, edge and slip.")
    _overlay(answer.body, changes)
    return StoredAnswer(name, ast.unparse(answer).encode(), mistake, gpu, gravity, because)


def parse_file(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}. Correct it.") from error


def _overlay(body: list[ast.stmt], changes: list[ast.stmt]) -> None:
    """Replace functions and methods by name. Anything new goes before the first definition."""
    definitions = (ast.FunctionDef, ast.ClassDef)
    start = next((n for n, node in enumerate(body) if isinstance(node, definitions)), len(body))
    added = []
    for change in changes:
        name = change.name if isinstance(change, definitions) else None
        old = next((n for n in body if isinstance(n, definitions) and n.name == name), None)
        if isinstance(old, ast.ClassDef) and isinstance(change, ast.ClassDef):
            old.bases = change.bases or old.bases
            _overlay(old.body, change.body)
        elif old:
            body[body.index(old)] = change
        elif not (isinstance(change, ast.Expr) and isinstance(change.value, ast.Constant)):
            added.append(change)
    body[start:start] = added

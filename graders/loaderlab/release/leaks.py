"""Looks for secrets in a handout, however they are indented, commented or quoted."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from loaderlab.course.model import Course
from loaderlab.course.stubs import make_stub
from loaderlab.errors import UserError

_NOISE = re.compile(r"^[ \t]*(?:>>>|\.\.\.|#+(?= ))|  # .*|#* *(?:BEGIN|END) SOLUTION|\s", re.M)
_RULE = re.compile(r"\w+\.(?:rule|result)\(")
_MIN_BODY = 60  # a shorter body could be anyone's
_MIN_SEED = 8


def refuse_leaks(files: Mapping[str, bytes], course: Course) -> None:
    texts = {name: _squeeze(_text(name, data)) for name, data in files.items()}
    for secret, fingerprint in _secrets(course):
        for name, text in texts.items():
            if fingerprint in text:
                raise UserError(f"{name} contains {secret}. Remove it there. Nothing was written.")


def _secrets(course: Course) -> Iterator[tuple[str, str]]:
    seed = course.seed if len(course.seed) >= _MIN_SEED else f'seed="{course.seed}"'
    yield "the course's seed", _squeeze(seed)
    for exercise in course.exercises:
        answers = [exercise.reference, *sorted(exercise.reference.parent.glob("*/*.py"))]
        given = _squeeze(make_stub(exercise))  # code outside the solution markers is no secret
        for path in [exercise.hidden_checks, *answers]:
            where = path.relative_to(course.root).as_posix()
            parts = _parts(path, only_checks=path == exercise.hidden_checks)
            yield from ((f"{part} of {where}", text) for part, text in parts if text not in given)


def _parts(path: Path, only_checks: bool) -> Iterator[tuple[str, str]]:
    source = path.read_text("utf-8-sig")
    yield "all", _squeeze(source) or "\n"
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}. Correct it.") from error
    lines = source.split("\n")
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and (not only_checks or _is_check(node)):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            text = _squeeze("\n".join(lines[body[0].lineno - 1 : node.end_lineno])) if body else ""
            if len(text) >= _MIN_BODY:
                yield f"the body of {node.name}", text


def _is_check(function: ast.FunctionDef) -> bool:
    """A test, or a contract's rule. Public checks may share the helpers."""
    decorators = map(ast.unparse, function.decorator_list)
    return function.name.startswith("test_") or any(map(_RULE.match, decorators))


def _text(name: str, data: bytes) -> str:
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(data)["cells"])
    return data.decode(errors="replace")


def _squeeze(text: str) -> str:
    return _NOISE.sub("", text)

"""The answer's side of both transports: imports the file, makes calls, describes the outcomes."""

import ast
import linecache
import operator
import os
import re
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from functools import lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, module_from_spec
from types import CodeType, FrameType, ModuleType
from typing import Any

import torch

from loaderlab.checks import (
    example,
    file_probes,
    model_probes,
    probes,
    row_probes,
    state_probes,
    storage_probes,
    stream_probes,
    survey,
)
from loaderlab.checks.text import without_folders
from loaderlab.wire import trial, values
from loaderlab.wire.outside import BorrowedBase
from loaderlab.wire.top_level import compiled, top_level
from loaderlab.wire.tracing import Trace

MAX_FRAMES = 5
_USES_HYPOTHESIS = re.compile(r"^\s*(?:from|import) hypothesis\b", re.M)
MAX_ERROR_LENGTH = 600
_OPERATIONS: dict[str, Any] = {"len": len, "item": operator.getitem, "attribute": getattr}
_OPERATIONS |= {"same": lambda x: x, "borrow": BorrowedBase, "test": trial.run_test}


class _Undefined(BaseException):
    """The answer lacks a name that a check asked for."""


@lru_cache(maxsize=4)
def _compile(text: str, path: str, left_out: frozenset[int] | None) -> CodeType:
    if left_out is None:
        return compile(text, path, "exec", dont_inherit=True)
    every = _statements(text)
    return compiled([node for n, node in enumerate(every) if n not in left_out], every, path)


@lru_cache(maxsize=1)
def _statements(text: str) -> list[ast.stmt]:
    return top_level(text)


def run_module(name: str, path: str, source: bytes) -> ModuleType:
    return _run(name, path, decode_source(source))


def _run(name: str, path: str, text: str, left_out: frozenset[int] | None = None) -> ModuleType:
    code = _compile(text, path, left_out)
    module = module_from_spec(ModuleSpec(name, None, origin=path))
    module.__file__ = path
    sys.modules[name] = module  # dataclasses and pickle look a class's module up here
    linecache.cache[path] = (len(text), None, [f"{line}\n" for line in text.split("\n")], path)
    exec(code, vars(module))
    return module


def _probes_in(*modules: ModuleType) -> dict[str, Any]:
    members = (member for module in modules for member in vars(module).items())
    return {name: item for name, item in members if hasattr(item, "probe_display")}


_SHARED_PROBES = _probes_in(
    probes,
    file_probes,
    model_probes,
    row_probes,
    state_probes,
    storage_probes,
    stream_probes,
    survey,
)


def find_probes(source: str) -> dict[str, Any]:
    """The shared probes, and those in the text of an exercise's probes.py."""
    return _SHARED_PROBES | _probes_in(run_module("exercise_probes", "probes.py", source.encode()))


class Host:
    """Serves requests. Exceptions of the types in `interrupts` are the user's, not the answer's."""

    def __init__(self, interrupts: tuple[type[BaseException], ...] = ()) -> None:
        self.last_error: BaseException | None = None
        self._interrupts = interrupts
        self._path = self._code = ""
        self._max_reply = 0
        own: dict[str, Any] = {"trace": self._start_trace, "lines": self._lines}
        own |= {"run": self._run_line, "statement": self._run_statement}
        self._names: dict[str, dict[str, Any]] = {"operation": _OPERATIONS | own}
        self._objects: list[Any] = []
        self._trace: Trace | None = None
        self._example_names: dict[str, Any] = {}

    def serve(self, request: bytes) -> Iterator[bytes]:
        """Yield a reply to each call in the request, stopping after one that raises."""
        message = values.from_bytes(request)
        if isinstance(message, dict):
            yield self._reply(self._load, message)
            return
        new_case, keep, function, named, arguments = message
        if new_case is not None:
            self._objects.clear()
            state_probes.undo_patches()
            probes.seed_globals(new_case)
            if self._trace:
                self._trace.calls.clear()
        for args in arguments:
            yield self._reply(self._call, keep, function, args, named)
            if self.last_error:
                return

    @property
    def answer_names(self) -> dict[str, Any]:
        return self._names.get("answer", {})

    def is_answer(self, frame: FrameType) -> bool:
        """Whether the student wrote this code: in their file, or in a notebook's cell."""
        return frame.f_code.co_filename == self._path or "get_ipython" in frame.f_globals

    def _load(self, fields: dict[str, Any]) -> None:
        self._objects.clear()
        self._trace, self._example_names = None, {}
        state_probes.undo_patches()
        torch.set_default_dtype(torch.float32)
        torch.set_grad_enabled(True)
        probes.seed_globals(0)
        self._path = os.path.abspath(fields["path"])
        self._max_reply = fields["max_reply"]
        self._names["probe"] = find_probes(fields["probes"])
        self._code, left_out = fields["code"], fields["left_out"]
        if _USES_HYPOTHESIS.search(self._code):
            trial.make_hypothesis_repeatable()
        left_out = None if left_out is None else frozenset(left_out)
        self._names["answer"] = vars(_run(fields["module"], self._path, self._code, left_out))

    def _run_statement(self, number: int) -> None:
        every = _statements(self._code)
        exec(compiled([every[number]], every, self._path), self._names["answer"])

    def _call(self, keep: bool, address: list[Any], args: Any, named: Any) -> Any:
        function = self._resolve(*address)
        args = [values.unpack(arg, self._resolve) for arg in args]
        named = named and values.unpack(named, self._resolve)
        if self._trace:
            with self._trace.call():
                result = function(*args, **named)
        else:
            result = function(*args, **named)
        if keep:
            return ["object", *self._refer(result)]
        return values.pack(result, self._refer, self._max_reply)

    def _start_trace(self, mistake: str = "") -> None:
        """Note the answer's lines as they run, until it is imported again."""
        self._trace = Trace(self._path, mistake)

    def _lines(self, call: int, part: int | None, task: str, tasks: list[str]) -> Any:
        assert self._trace
        return self._trace.origin(call, part, task, tasks), self._trace.lines_run(call)

    def _run_line(self, code: str) -> Any:
        """One line of a finding's example, as a student would run it."""
        if not self._example_names:
            helpers = {name: getattr(example, name) for name in example.__all__}
            self._example_names = self._names["answer"] | helpers
        try:
            compiled = compile(code, "<example>", "eval")
        except SyntaxError:
            compiled = compile(code, "<example>", "exec")
        return eval(compiled, self._example_names)

    def _reply(self, action: Callable[..., Any], *fields: Any) -> bytes:
        self.last_error = None
        try:
            reply = values.to_bytes(["value", action(*fields)])
            if len(reply) > self._max_reply:
                raise values.TooLarge("is far larger than expected")
            return reply
        except self._interrupts:
            raise
        except BaseException as error:
            self.last_error = error
            return values.to_bytes(self._describe(error))

    def _resolve(self, space: str, key: Any) -> Any:
        if space == "handle":
            return self._objects[key]
        if key not in self._names[space]:
            raise _Undefined(key)
        return self._names[space][key]

    def _refer(self, value: Any) -> list[Any]:
        self._objects.append(value)
        kind: Any = type(value)
        return [len(self._objects) - 1, kind.__name__, _torch_classes(kind)]

    def _describe(self, error: BaseException) -> list[Any]:
        if isinstance(error, _Undefined):
            return ["undefined", str(error)]
        if isinstance(error, values.TooLarge):
            return ["too_large", str(error)]
        places = [
            (line, frame.f_code)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if self.is_answer(frame)
        ][-MAX_FRAMES:]
        frames = [[n, at.co_name, linecache.getline(at.co_filename, n or 0)] for n, at in places]
        if isinstance(error, SyntaxError) and error.filename == self._path:
            frames, text = [[error.lineno, "<module>", error.text or ""]], error.msg
        else:
            text = _text_of(error)
        text = without_folders(
            text[: 10 * MAX_ERROR_LENGTH], tempfile.gettempdir(), os.path.dirname(self._path)
        )
        bases = [kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins"]
        return ["raised", type(error).__name__, bases, text[:MAX_ERROR_LENGTH], frames]


@lru_cache(maxsize=32)
def _torch_classes(kind: type) -> list[str]:
    return [base.__name__ for base in kind.__mro__ if base.__module__.startswith("torch.")]


def _text_of(error: BaseException) -> str:
    try:
        text = str(error).strip()
    except Exception:
        return ""
    # A loader worker's error arrives with a whole traceback as its text.
    if "Original Traceback" in text:
        return f"{text.splitlines()[-1]} (in a DataLoader worker)"
    return text

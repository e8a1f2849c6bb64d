"""The `answer` that a check receives: the same over either transport."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import PurePath
from types import SimpleNamespace
from typing import Any

from loaderlab.checks.cells import places
from loaderlab.checks.decoding import as_code
from loaderlab.checks.failure import UNREADABLE, AnswerRaised, CheckFailure, Crashed, NotStarted
from loaderlab.checks.handle import Handle, Remote
from loaderlab.checks.show import show
from loaderlab.checks.text import shorten
from loaderlab.checks.transcript import Step, Transcript
from loaderlab.wire import values
from loaderlab.wire.host import MAX_ERROR_LENGTH, MAX_FRAMES, find_probes
from loaderlab.wire.outside import Outside
from loaderlab.wire.transport import Transport

_VARIABLES = {"Dataset": "ds", "DataLoader": "loader", "Sampler": "sampler"}


@dataclass(frozen=True)
class AnswerFile:
    path: str
    source: bytes

    @cached_property
    def text(self) -> str:
        return as_code(self.source)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def locate(self, line: int) -> tuple[str, int]:
        """The file's name or the notebook's cell, and the line's number in it."""
        cell, number = self._places[line - 1] if 0 < line <= len(self.lines) else (0, line)
        return f"cell {cell}" if cell else PurePath(self.path).name, number

    def place(self, line: int) -> str:
        return "{}, line {}".format(*self.locate(line))

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        return places(self.text)


class Answer:
    """`answer.Name(...)` calls into the student's file, and `answer.probe.name(...)` a probe."""

    def __init__(self, transport: Transport, file: AnswerFile, probes_source: str = "") -> None:
        self.transport = transport
        self.transcript = Transcript()
        self.outside = Outside(self)
        transport.supply = self.outside.supply
        self.probe = SimpleNamespace()
        for name, function in find_probes(probes_source).items():
            setattr(self.probe, name, partial(self._call_probe, name, function))
        self._file_name = PurePath(file.path).name
        self._new_case: int | None = None
        self._calls = 0
        self._is_imported: bool = False
        self.answer_file = file
        self.no_object: Step | None = None  # this case's call of a class that gave plain data
        self.shows_code = False  # in place of a probe's words
        self._load_fields = {
            "module": "submitted_answer",
            "path": file.path,
            "probes": probes_source,
            "max_reply": transport.max_reply,
        }
        self.import_without(file.text, None)

    def __getattr__(self, name: str) -> Handle:
        if name.startswith("_"):
            raise AttributeError(name)
        handle = vars(self)[name] = self._named("answer", name)
        return handle

    # For checks

    def put(self, name: str, value: Any) -> Any:
        """Keep a copy of `value` beside the answer, so that `fetch` can show what became of it."""
        step = Step(lambda: show(value))
        return self.call(step, self._named("operation", "same"), (value,), {}, keep_as=name)

    def fetch(self, handle: Handle) -> Any:
        return self.operate("same", Step(lambda: repr(handle), quiet=True, verb="is now"), handle)

    def note(self, comment: str) -> None:
        """Add a comment to the calls that a failure shows."""
        self.transcript.steps.append(Step(lambda: f"# {comment}"))

    def next_example(self) -> None:
        """Leave the calls so far out of any later failure."""
        self.transcript = Transcript()

    def rename(self, handle: Any, name: str) -> Any:
        """Choose the variable that a failure shows a call's result under."""
        if isinstance(handle, Handle) and handle._remote.made_by:
            self.transcript.assign(handle._remote.made_by, name)
        return handle

    # For the runner and for handles

    def load(self) -> None:
        """Import the file afresh."""
        self.transcript = Transcript([step := self._importing()])
        # A released transport lacks `keeps_import`.
        if not (self._is_imported and getattr(self.transport, "keeps_import", False)):
            self._is_imported = False
            self._receive(self.transport.exchange(self._load_request), step)
            self._is_imported = True

    def import_without(self, code: str, statements: Iterable[int] | None) -> None:
        """Have `load` run that code, apart from those of its top-level statements."""
        left_out = None if statements is None else sorted(statements)
        fields = self._load_fields | {"code": code, "left_out": left_out}
        self._load_request, self._is_imported = values.to_bytes(fields), False

    def run_statement(self, number: int) -> None:
        """Run one that `load` has left out."""
        self.transcript = Transcript()
        self.operate("statement", self._importing(), number)

    def _importing(self) -> Step:
        is_cells = self.answer_file.locate(len(self.answer_file.lines))[0] != self._file_name
        return Step(
            lambda: f"Importing {'the notebook' if is_cells else self._file_name}", quiet=True
        )

    def begin_case(self, number: int) -> None:
        """Drop the last case's objects and seed the global generators, at the next call."""
        self.transcript = Transcript()
        self._new_case, self._calls, self.no_object = number, 0, None
        self.outside.bases.clear()

    def operate(self, operation: str, step: Step, *args: Any) -> Any:
        return self._send(["operation", operation], [(step, args)], {}, keep=False)[0]

    def operate_many(self, operation: str, calls: Sequence[tuple[Step, Any]]) -> list[Any]:
        return self._send(["operation", operation], calls, {}, keep=False)

    def call(
        self, step: Step, function: Handle, args: Any, kwargs: Any, keep_as: str | None = None
    ) -> Any:
        (result,) = self._send(_address(function), [(step, args)], kwargs, keep_as is not None)
        space, name = _address(function)
        if space == "answer" and name[:1].isupper() and not isinstance(result, Handle):
            self.no_object = step
        if isinstance(result, Handle):
            known = (_VARIABLES[c] for c in result._remote.torch_classes if c in _VARIABLES)
            self.transcript.assign(step, keep_as or next(known, "result"))
        elif isinstance(result, (list, tuple)) and any(isinstance(p, Handle) for p in result):
            self.transcript.assign(step, "parts")
        return result

    def _named(self, space: str, name: str) -> Handle:
        return Handle(Remote(self, [space, name], lambda: name))

    def _call_probe(self, name: str, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        template, keep_as = function.probe_display

        def text() -> str:
            bound = inspect.signature(function).bind(*args, **kwargs)
            bound.apply_defaults()
            shown = function.probe_code if self.shows_code else template
            if _was_cut_short(step.value, bound.arguments.get("limit")):  # it may never end
                shown = re.sub(r"list\((\{\w+\})\)", r"list(islice(\1, {limit}))", shown)
            own = {keep_as: step.variable or keep_as} if keep_as else {}
            return str(shown.format(**own | {k: show(v) for k, v in bound.arguments.items()}))

        step = Step(text, quiet=not template)
        return self.call(step, self._named("probe", name), args, kwargs, keep_as)

    def _send(
        self, function: list[Any], calls: Sequence[tuple[Step, Any]], named: Any, keep: bool
    ) -> list[Any]:
        """Calls one function with each list of arguments."""
        arguments = [values.pack_each(args, _address) for _, args in calls]
        named = named and values.pack(named, _address)
        request = values.to_bytes([self._new_case, keep, function, named, arguments])
        if calls:
            self._new_case = None
        replies = self.transport.exchange(request)
        results = []
        for step, _ in calls:
            self.transcript.steps.append(step)
            step.number, self._calls = self._calls, self._calls + 1
            step.value = self._receive(replies, step)
            results.append(step.value)
        return results

    def _receive(self, replies: Iterator[bytes], step: Step) -> Any:
        try:
            match values.from_bytes(next(replies)):
                case ["value", int(number)]:  # a length, most often
                    return number
                case ["value", tree]:
                    value = values.unpack(tree, partial(self._handle, step))
                    _label_parts(value, step.expression)
                    return value
                case ["raised", str(name), list(bases), str(text), list(frames)]:
                    step.raised = shorten(name, 80)
                    raise self.raised(name, bases, text, frames)
                case ["undefined", str(name)]:
                    raise NotStarted(f"{self._file_name} does not define {name[:80]}.", what="")
                case ["too_large", str(reason)]:
                    raise CheckFailure(f"returned a value that {reason[:80]}")
        except values.Malformed:
            pass
        raise Crashed(UNREADABLE)

    def _handle(self, step: Step, number: Any, type_name: Any, classes: Any) -> Handle:
        if not (type(number) is int and isinstance(type_name, str) and isinstance(classes, list)):
            raise values.Malformed("not a handle")
        names = [name for name in classes if isinstance(name, str)]
        name = shorten(type_name, 80)
        return Handle(Remote(self, ["handle", number], lambda: f"<{name}>", name, names, step))

    def raised(self, name: str, bases: list[Any], text: str, frames: list[Any]) -> CheckFailure:
        lines, numbers, place, code = [], [], self._file_name, ""
        for frame in frames[-MAX_FRAMES:]:
            match frame:
                case [int(number), str(function), str(code)]:
                    inside = "" if function == "<module>" else f", in {shorten(function, 80)}"
                    place = f"{self.answer_file.place(number)}{inside}"
                    numbers.append(number)
                    lines.append(f"  {place}\n    {shorten(code.strip(), 200)}")
        if "NotImplementedError" in bases and "NotImplementedError" in code:
            return NotStarted(f"Write your code at {place}.", what="")
        failure = AnswerRaised(shorten(name, 80), bases, shorten(text, MAX_ERROR_LENGTH), lines)
        failure.lines = numbers
        return failure


def _was_cut_short(result: Any, limit: Any) -> bool:
    """Whether a probe's list, or one of its lists, has `limit` items."""
    lists = [result, *result] if isinstance(result, list) else []
    return any(isinstance(each, list) and len(each) == limit for each in lists)


def _address(value: Any) -> list[Any]:
    if not isinstance(value, Handle):
        raise TypeError(f"a {type(value).__name__} cannot be copied: make it in a probe")
    return value._remote.address


def _label_parts(value: Any, label: Callable[[], str]) -> None:
    """Name a returned object, or those directly in a returned list, after the call."""
    if isinstance(value, Handle):
        value._remote.label = label
    elif isinstance(value, (list, tuple)):
        for position, part in enumerate(value):
            if isinstance(part, Handle):
                part._remote.label = partial(_part_label, label, position)


def _part_label(label: Callable[[], str], position: int) -> str:
    return f"{label()}[{position}]"

"""Notes which of the answer's lines ran in one case, and finds those that a result came from."""

import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from types import FrameType
from typing import Any

from loaderlab.checks.probes import global_random_state
from loaderlab.wire.statements import (
    Statement,
    lines_of_function,
    lines_of_other_tasks,
    read_statements,
)

MAX_MARKED = 5
# No result leads back to these faults: one is a side effect, and the other a test that let it by.
_OF_GENERATORS = ("global-state-changed", "global-reseeded")
_OF_GUARDS = ("no-index-error", "negative-index")
_ROUTINE = (
    StopIteration,
    GeneratorExit,
    LookupError,
    AttributeError,
)  # caught as a matter of course


@dataclass
class _Call:
    last_run: dict[int, int] = field(default_factory=dict)  # by line
    raised_at: int | None = None
    met_error_at: int | None = None  # even one that was then caught
    moved_generators: set[int] = field(default_factory=set)  # the lines that did

    @property
    def lines(self) -> list[int]:
        return sorted(self.last_run, key=self.last_run.__getitem__)


class _GeneratorWatch:
    """Collects the lines during which a global generator changed."""

    def __init__(self, lines: set[int]) -> None:
        self._lines, self._state = lines, global_random_state()
        self._running: list[int] = []  # a line for each of the answer's frames

    def note(self, frame: FrameType, event: str) -> None:
        before, self._state = self._state, global_random_state()
        if before != self._state:
            self._lines.update(self._running[-1:])
        if event != "call":
            del self._running[-1:]
        if event != "return":
            self._running.append(frame.f_lineno)


class Trace:
    def __init__(self, path: str, mistake: str = "") -> None:
        self.calls: list[_Call] = []
        self._path, self._mistake, self._clock = path, mistake, count()

    @contextmanager
    def call(self) -> Iterator[None]:
        self.calls.append(call := _Call())
        watch = _GeneratorWatch(call.moved_generators) if self._mistake in _OF_GENERATORS else None

        def note(frame: FrameType, event: str, argument: Any) -> Any:
            if frame.f_code.co_filename != self._path:
                return None
            if watch:
                watch.note(frame, event)
            if event in ("line", "return"):
                call.last_run[frame.f_lineno] = next(self._clock)
            elif event == "exception" and not issubclass(argument[0], _ROUTINE):
                call.met_error_at = frame.f_lineno
            return note

        outer = sys.gettrace()
        sys.settrace(note)
        try:
            yield
        except Exception as error:
            step = error.__traceback__
            while step:
                if step.tb_frame.f_code.co_filename == self._path:
                    call.raised_at = step.tb_lineno
                step = step.tb_next
            raise
        finally:
            sys.settrace(outer)

    def lines_run(self, number: int) -> list[int]:
        return sorted({line for call in self.calls[: number + 1] for line in call.last_run})

    def origin(self, number: int, part: int | None, task: str, tasks: list[str]) -> list[int]:
        """Where that call returned or raised, and where the names in that line were last set."""
        calls = [call for call in self.calls[: number + 1] if call.last_run]
        if moved := {line for call in calls for line in call.moved_generators}:
            return sorted(moved)[:MAX_MARKED]
        text = "".join(linecache.getlines(self._path))
        statements = read_statements(text)
        if calls and calls[-1].raised_at is None:
            # A function that only joins other tasks answers for the joining.
            theirs = lines_of_other_tasks(text, task, tasks)
            if own := [call for call in calls if call.lines[-1] not in theirs]:
                calls, statements = own, {n: statements[n] for n in statements if n not in theirs}
        times = {line: time for call in calls for line, time in call.last_run.items()}
        in_order = sorted(times.keys() & statements.keys(), key=times.__getitem__)
        ran = {statements[n]: times[n] for n in in_order}
        found = _starts(calls[-1], statements) if ran else []
        # What a function has made may be read later, by code that is no more than a helper.
        body = lines_of_function(text, task)
        if found and calls[-1].raised_at is None and found[0].line not in body:
            making = [call for call in calls if call.lines[-1] in body]
            found = [*(_starts(making[-1], statements) if making else ()), *found]
        if found and calls[-1].raised_at is None:
            caught = [statements[c.met_error_at] for c in calls if c.met_error_at in statements]
            found = [*dict.fromkeys([*caught[-1:], *found])]
        distance = dict.fromkeys(found, 0)
        for statement in found:  # it grows, so that nearer lines come first
            for source in _sources(statement, part if statement is found[0] else None, ran):
                if source not in distance:
                    found.append(source)
                    distance[source] = distance[statement] + (not statement.only_copies)
        # A line explains more the nearer it is and the more it does. One that only copies, least.
        telling = sorted(found[1:], key=lambda s: (s.only_copies, distance[s] - s.work))
        if found and self._mistake in _OF_GUARDS:
            telling[:0] = [s for s in ran if s.can_refuse and s.line in calls[-1].last_run]
        chosen = [s.lines(part if s is found[0] else None) for s in [*found[:1], *telling]]
        # Each statement gets its first line, and any room that is left goes to their other lines.
        lines = [*(own[0] for own in chosen), *(line for own in chosen for line in own[1:])]
        return sorted([*dict.fromkeys(lines)][:MAX_MARKED])


def _starts(call: _Call, statements: dict[int, Statement]) -> list[Statement]:
    if call.raised_at in statements:
        return [statements[call.raised_at]]
    ran = list(dict.fromkeys(statements[n] for n in call.lines if n in statements))
    if yields := [s for s in ran if s.yields and s.function is ran[-1].function]:
        return yields[::-1]  # a generator ends at its loop's head, and not where it gave a value
    if not ran or ran[-1].returns:
        return ran[-1:]
    # A constructor has no result to follow, so its tests come first, and then its work.
    return sorted(ran, key=lambda statement: not statement.tests)


def _sources(statement: Statement, part: int | None, ran: dict[Statement, int]) -> list[Statement]:
    latest_first = sorted(ran, key=ran.__getitem__, reverse=True)
    earlier_first = sorted(latest_first, key=lambda other: ran[other] >= ran[statement])
    sources = []
    for name in statement.reads(part):
        for other in earlier_first:
            if other is not statement and name in other.sets + other.changes:
                sources.append(other)
                if name in other.sets:
                    break
    if statement.guard in ran:
        sources.append(statement.guard)
    return list(dict.fromkeys(sources))

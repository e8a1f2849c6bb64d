"""Runs a student's test on an implementation that stays with the judge."""

import queue
import threading
import warnings
from collections.abc import Callable
from typing import Any

from loaderlab.checks.failure import UNREADABLE, AnswerRaised, Crashed
from loaderlab.checks.transcript import Step
from loaderlab.wire import values
from loaderlab.wire.mirror import Far, Mirror
from loaderlab.wire.outside import LOAD, BorrowedBase

# In one trial. A test cannot know how often an implementation will read, so that has room to spare.
MAX_CALLS, _MAX_READS, _MAX_BYTES = 2_000, 12_000, 2**24
_REPLIES = LOAD + b'["returned"', LOAD + b'["raised"'
_PATIENCE = 60  # seconds for one call of an implementation


class TooManyCalls(BaseException):
    """Not an `Exception`, so that it passes through the test's own handlers."""


def run_test(test: Callable[[Any], object], name: str, is_class: bool) -> None:
    """The answer's side. The test gets a stand-in that is the same for every implementation."""

    def exchange(message: Any) -> Any:
        reply = values.from_bytes(BorrowedBase.ask(LOAD + values.to_bytes([message])[1:]))
        if reply is None:
            raise TooManyCalls(f"a test may make {MAX_CALLS:,} calls and reads, on small inputs")
        return reply

    def call(*args: Any, **named: Any) -> Any:
        return mirror.ask("call", args, tuple(named.items()))

    mirror, call.__name__ = Mirror(exchange), name
    members = {"__new__": lambda kind, *args, **named: call(*args, **named)}
    test(type(name, (Far,), members) if is_class else call)


def make_hypothesis_repeatable() -> None:
    """A grade must not depend on luck or on the clock, and it needs no smallest example."""
    from hypothesis import HealthCheck, Phase, settings

    phases = Phase.explicit, Phase.generate
    quiet: dict[str, Any] = {
        "database": None,
        "deadline": None,
        "suppress_health_check": [*HealthCheck],
    }
    settings.register_profile("graded", derandomize=True, max_examples=20, phases=phases, **quiet)
    settings.load_profile("graded")


class _Stopped(BaseException):
    """Ends the thread of an implementation."""


class _Judged:
    """The implementation runs in a thread, which waits whenever it needs the student's data."""

    def __init__(self, implementation: Any) -> None:
        self._inbox, self._outbox = queue.SimpleQueue[Any](), queue.SimpleQueue[Any]()
        self._calls = self._reads = self._bytes = 0
        self._thread = threading.Thread(target=self._serve, args=[implementation], daemon=True)
        self._thread.start()

    def supply(self, request: bytes) -> bytes:
        is_reply = request.startswith(_REPLIES)
        self._calls, self._reads = self._calls + (not is_reply), self._reads + is_reply
        self._bytes += len(request)
        if self._calls > MAX_CALLS or self._reads > _MAX_READS or self._bytes > _MAX_BYTES:
            return b"null"
        try:
            self._inbox.put([values.from_bytes(request)[1]])
        except (values.Malformed, IndexError):
            raise Crashed(UNREADABLE) from None
        if (reply := self._outbox.get(timeout=_PATIENCE)) is None:
            raise Crashed(UNREADABLE)
        self._bytes += len(data := values.to_bytes(reply))
        return data

    def close(self) -> None:
        self._inbox.put(None)
        self._thread.join(_PATIENCE)

    def _serve(self, implementation: Any) -> None:
        try:
            Mirror(self._exchange, implementation).serve(self._received())
        except (Exception, _Stopped):  # the messages are the answer's, and may be garbled
            pass
        finally:
            self._outbox.put(None)

    def _exchange(self, message: Any) -> Any:
        self._outbox.put(message)
        return self._received()

    def _received(self) -> Any:
        if (message := self._inbox.get()) is None:
            self._inbox.put(None)  # also for an implementation that catches everything
            raise _Stopped
        return message[0]


def rejection(answer: Any, task: str, implementation: Any, name: str) -> AnswerRaised | None:
    """What the student's test `task` raised, if it did not accept the implementation."""
    judged, usual = _Judged(implementation), answer.transport.supply
    answer.transport.supply = judged.supply
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            step, is_class = Step(lambda: f"{task}({name})"), isinstance(implementation, type)
            answer.operate("test", step, getattr(answer, task), name, is_class)
    except AnswerRaised as raised:
        return raised
    finally:
        answer.transport.supply = usual
        judged.close()
    return None

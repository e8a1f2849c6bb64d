"""One input put to one answer, and the rules that read what comes of it."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from loaderlab.checks import expect
from loaderlab.checks.compare import Difference, difference
from loaderlab.checks.failure import CheckFailure, Gravity
from loaderlab.checks.handle import Handle
from loaderlab.checks.show import show
from loaderlab.checks.transcript import Step, Transcript
from loaderlab.contracts.inputs import Arguments, Beside, Input, Source, plain

_MAX_CONFIRMING = 4
MAX_ITEMS = 3_000  # a pass that gives so many counts as endless


@dataclass(frozen=True)
class Terms:
    """What a contract says of a task's result. `Contract` describes each field."""

    task: str
    is_dataset: bool
    expected: Callable[..., Any] | None
    examples: Sequence[Arguments]  # the ordinary ones
    looks_like: Sequence[tuple[str, Callable[..., Any]]]
    diagnoses: Mapping[str, str]
    tolerance: float
    exact_types: bool
    is_stream: bool = False
    call: Callable[..., Any] | None = None

    def difference(self, actual: Any, expected: Any) -> Difference | None:
        return difference(actual, expected, self.tolerance, self.exact_types)


class Case:
    """What a rule receives. Each argument is an attribute too, as plain data: `case.series`."""

    def __init__(self, answer: Any, terms: Terms, input: Input) -> None:
        self.answer, self.terms, self.input = answer, terms, input
        self.arguments = {name: plain(value) for name, value in input.arguments.items()}
        self.noted: dict[str, Any] = {}  # what one rule has observed, for the next

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("arguments", ()):
            known = ", ".join(vars(self).get("arguments", ()))
            raise AttributeError(f"a case has no {name}. Its arguments are {known}")
        return self.arguments[name]

    @cached_property
    def given(self) -> Arguments:
        """The arguments as the answer gets them."""
        return self._make(self.input.arguments)

    def _make(self, arguments: Arguments) -> Arguments:
        made = dict(arguments)
        for name, value in arguments.items():
            if isinstance(value, Beside):
                made[name] = value.make(self.answer, *([made[value.of]] if value.of else []))
        return made

    def call(self, **changes: Any) -> Any:
        """Call the task anew. The arguments go by position, though a failure shows their names."""
        # An argument that is replaced is not made, unless an earlier call has had it.
        given = vars(self).get("given") or (self.input.arguments if changes else self.given)
        given, task = self._make(given | changes), self.terms.task
        if self.terms.call:
            return self.terms.call(self.answer, **given)

        def text() -> str:
            shown = [f"{name}=" * bool(n) + show(given[name]) for n, name in enumerate(given)]
            return f"{task}({', '.join(shown)})"

        result = self.answer.call(Step(text), getattr(self.answer, task), [*given.values()], {})
        return (
            self.answer.rename(result, "ds")
            if self.terms.is_dataset or self.terms.is_stream
            else result
        )

    @cached_property
    def result(self) -> Any:
        return self.call()

    @cached_property
    def expected(self) -> Any:
        assert self.terms.expected, f"the contract of {self.terms.task} has no `expected`"
        if _takes_got(self.terms.expected):
            return self.predict(self.terms.expected)
        if "expected" not in self.input.known:
            self.input.known["expected"] = self.predict(self.terms.expected)
        return self.input.known["expected"]

    def observe(self) -> None:
        """Build a dataset and read it in one round trip, which leaves no example to show."""
        if self.terms.call:
            return
        wanted = self.terms.expected and not _takes_got(self.terms.expected)
        limit = len(self.expected) if wanted else expect.MAX_SAMPLES
        task = getattr(self.answer, self.terms.task)
        match self.answer.probe.observe(task, [*self.given.values()], limit):
            case (Handle() as dataset, int(length), list(samples)) if length == len(samples):
                vars(self).update(result=dataset, length=length, samples=samples)

    def predict(self, function: Callable[..., Any]) -> Any:
        """Where several results are right, a function can take `got`, to pick the nearest."""
        if _takes_got(function) or (_takes_any(function) and _takes_got(self.terms.expected)):
            return function(**self.arguments, got=self.result)
        return function(**self.arguments)

    @cached_property
    def length(self) -> int:
        return len(expect.as_object(self.result))

    @cached_property
    def samples(self) -> list[Any]:
        """The dataset's own, right or wrong. Any beyond the expected length are left unread."""
        if self.terms.is_stream:
            return self.one_pass(self.result)
        if self.terms.expected:
            return expect.read(self.result, range(min(self.length, len(self.expected))))
        return expect.read(self.result)

    def one_pass(self, stream: Any) -> list[Any]:
        items = list(self.answer.probe.first(stream, MAX_ITEMS))
        if len(items) == MAX_ITEMS:
            detail = f"returned {show(items)}\n  expected the pass to end long before that"
            raise CheckFailure(detail, mistake="pass-never-ends")
        return items

    @property
    def first(self) -> tuple[str, Any]:
        """The name and the value of the first argument, which holds the data."""
        return next(iter(self.arguments.items()))

    def on(self, arguments: Arguments) -> "Case":
        return Case(self.answer, self.terms, replace(self.input, arguments=arguments))

    @cached_property
    def like_it(self) -> list["Case"]:
        """Other examples of the same kind, and ordinary ones."""
        lists = self.input.like_it, self.terms.examples if self.input.kind else ()
        others = [other for examples in lists for other in examples[:_MAX_CONFIRMING]]
        return [self.on(other) for other in others if other is not self.input.arguments]

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Calls made in the block stay out of a later failure's example."""
        outer, self.answer.transcript = self.answer.transcript, Transcript()
        try:
            yield
        finally:
            self.answer.transcript = outer


@lru_cache(maxsize=1024)
def _takes_got(function: Callable[..., Any] | None) -> bool:
    return function is not None and "got" in inspect.signature(function).parameters


def _takes_any(function: Callable[..., Any]) -> bool:
    return inspect.getfullargspec(function).varkw is not None


@dataclass(frozen=True)
class Rule:
    """A rule that many inputs are held to. `text` is the sentence that a student reads."""

    id: str
    text: str
    body: Callable[[Case], None]
    gravity: Gravity = "edge"
    follows: Sequence[str] = ()
    inputs: Sequence[Source] = ()  # in place of the contract's
    crossed: bool = True  # with every kind of input
    once: bool = False  # one ordinary input is enough
    shared: bool = False
    surveyed: bool = False  # a dataset that `survey.is_sound` clears has passed it
    needs_inputs: bool = False  # on small ones, a right answer could fail it by chance
    of_result: bool = False  # it says what a right result is, and so judges every input

    def using(self, **changes: Any) -> "Rule":
        return replace(self, **changes)


def rule(gravity: Gravity, **options: Any) -> Callable[[Callable[[Case], None]], Rule]:
    """Make a function of a case into a rule. Its name is the id, and its docstring the text."""

    def make(body: Callable[[Case], None]) -> Rule:
        return Rule(body.__name__, body.__doc__ or "", body, gravity).using(**options)

    return make

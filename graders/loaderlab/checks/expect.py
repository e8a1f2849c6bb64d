"""The words that a check judges with. Each raises `CheckFailure`, which a student can read.

An answer may return anything, so pass its values through one of these before using them.
"""

import math
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from loaderlab.checks.compare import Difference, difference, leaves, same_values, type_name
from loaderlab.checks.failure import AnswerRaised, CheckFailure, NotStarted
from loaderlab.checks.handle import Handle, read_items
from loaderlab.checks.show import show

__tracebackhide__ = True  # --pdb stops in the check, not here

MAX_SAMPLES = 2_000
_ONE_LINE = 70
_FALSE_ALARM = 1e-10


def fail(message: str, mistake: str | None = None) -> NoReturn:
    """Fail with a sentence that says what came back and what was expected."""
    raise CheckFailure(message, what="", mistake=mistake)


def equal(
    actual: Any,
    expected: Any,
    what: str | None = None,
    *,
    tolerance: float = 0,
    exact_types: bool = False,
    any_values: bool = False,
    looks_like: Mapping[str, Callable[[], Any]] | None = None,
    wrong_type: str | None = None,
    wrong_shape: str | None = None,
    wrong_dtype: str | None = None,
    wrong_value: str | None = None,
    any_form: bool = False,
) -> None:
    """Compare types, shapes, dtypes and values. `what` defaults to the last call.

    `looks_like` maps a mistake to a function giving the value that this mistake would produce.
    `any_values` lets tensors and scalars hold anything, so that only the form is checked.
    `any_form` looks through containers, spare axes and dtypes, so that only the values are.
    """
    found = difference(actual, expected, tolerance, exact_types)
    if found is None or (any_values and found.kind == "value"):
        return
    form_only = found.kind != "value" and same_values(actual, expected, tolerance)
    if any_form and form_only:
        return
    failure = mismatch(actual, expected, found, what, any_values)
    forms = {"type": wrong_type, "shape": wrong_shape, "dtype": wrong_dtype}
    recognised = _recognise(actual, looks_like or {}, tolerance)
    failure.mistake = recognised or forms.get(found.kind, wrong_value)
    if form_only or (any_values and len(leaves(actual)) == len(leaves(expected))):
        failure.gravity, failure.symptoms, failure.follows = "slip", {"form"}, {"form"}
    raise failure


def mismatch(
    actual: Any, expected: Any, found: Difference, what: str | None, any_values: bool = False
) -> CheckFailure:
    """The failure that tells of a difference."""
    got, wanted = _show_result(actual), show(expected)
    if any_values:
        wanted = f"the form of {wanted}"
    separator = ", " if len(got) + len(wanted) < _ONE_LINE else "\n  "
    detail = f"returned {got}{separator}expected {wanted}"
    if found.detail:
        detail += f"\n  {f'item {found.path}' if found.path else 'it'} {found.detail}"
    elif got == wanted and found.path:  # both were cut short before the difference
        detail += f"\n  item {found.path} differs"
    kind = f"wrong-{found.kind}" if found.kind in ("type", "shape", "dtype") else None
    return CheckFailure(detail, what, kind=kind)


def instance(value: Any, torch_class: str, what: str | None = None, mistake: str = "") -> Handle:
    """`value` is an object of a torch class, such as "Dataset" or "Sampler", or of a subclass."""
    if isinstance(value, Handle) and torch_class in value._remote.torch_classes:
        return value
    what = what or (repr(value) if isinstance(value, Handle) else None)
    detail = f"has type {type_name(value)}, which is not a {torch_class}"
    raise CheckFailure(detail, what, mistake or None, kind="wrong-class")


def length(
    sized: Any,
    expected: int,
    *,
    one_more: str | None = None,
    one_less: str | None = None,
    looks_like: Mapping[str, int] | None = None,
) -> None:
    """`len(sized)` is `expected`. `looks_like` maps a mistake to the length that it would give."""
    actual = len(as_object(sized))
    if actual != expected:
        named = (mistake for mistake, wrong in (looks_like or {}).items() if wrong == actual)
        mistake = next(named, {1: one_more, -1: one_less}.get(actual - expected))
        raise CheckFailure(f"returned {actual}, expected {expected}", mistake=mistake)


def read(dataset: Any, indices: Sequence[Any] | None = None) -> list[Any]:
    """The samples at `indices`, or all of them, unchecked."""
    if indices is None:
        count = len(as_object(dataset))
        if count > MAX_SAMPLES:
            raise CheckFailure(f"returned {count}, far more than expected")
        indices = range(count)
    return read_items(as_object(dataset), indices)


def samples(
    dataset: Any,
    expected: Sequence[Any],
    indices: Sequence[Any] | None = None,
    *,
    looks_like: Mapping[str, Callable[[int], Any]] | None = None,
    **options: Any,
) -> None:
    """`dataset[i]` is `expected[i]` for every `i`, or for `indices`. The length is not checked.

    Options are those of `equal`, except that the functions in `looks_like` are given the index.
    """
    indices = range(len(expected)) if indices is None else indices
    tolerance, exact_types = options.get("tolerance", 0), options.get("exact_types", False)
    for index, sample in zip(indices, read(dataset, indices), strict=True):
        if difference(sample, expected[index], tolerance, exact_types):
            wrong = {name: _bind(make, index) for name, make in (looks_like or {}).items()}
            equal(sample, expected[index], f"{dataset}[{show(index)}]", looks_like=wrong, **options)


def share(what: str, count: int, total: int, chance: float, mistake: str | None = None) -> None:
    """`count` of `total` tries is plausible, by the Chernoff bound on each tail of a binomial.

    A right answer fails one such comparison less than once in 1e10.
    """
    sides = [(count, total * chance), (total - count, total * (1 - chance))]
    surprise = sum(seen * math.log(seen / due) for seen, due in sides if seen and due)
    if surprise > math.log(2 / _FALSE_ALARM):
        fail(f"{what} {count} times out of {total}, expected about {total * chance:.0f}", mistake)


def raises(
    call: Callable[[], Any],
    *kinds: type[BaseException],
    returned: str | None = None,
    other_error: str | None = None,
) -> None:
    """`call()` raises one of `kinds`. The two options name the mistake when it does not."""
    wanted = " or ".join(kind.__name__ for kind in kinds)
    try:
        result = call()
    except AnswerRaised as error:
        if error.is_a(*kinds):
            return
        detail = "\n".join([f"raised {error.summary}", *error.frames, f"expected {wanted}"])
        raise CheckFailure(detail, mistake=other_error, kind="wrong-exception") from error
    if isinstance(result, Handle) and result._remote.made_by:
        result._remote.made_by.variable = None
        raise CheckFailure(f"raised nothing, expected {wanted}", mistake=returned)
    raise CheckFailure(f"returned {_show_result(result)}, expected {wanted}", mistake=returned)


def rejects(call: Callable[[], Any], mistake: str | None = None) -> None:
    """`call()` refuses its arguments, in the sense that the task texts give "rejects"."""
    raises(call, ValueError, AssertionError, returned=mistake)


@contextmanager
def blame(mistake: str, *errors: type[BaseException]) -> Iterator[None]:
    """Put an undiagnosed failure in the block down to `mistake`; given `errors`, only those."""
    try:
        yield
    except NotStarted:
        raise
    except CheckFailure as failure:
        matches = not errors or (isinstance(failure, AnswerRaised) and failure.is_a(*errors))
        if matches and failure.status == "failed" and failure.mistake is None:
            failure.mistake = mistake
        raise


@contextmanager
def picture(draw: Callable[[], str]) -> Iterator[None]:
    """Show `draw()` below a wrong result in the block, unless it is empty. See `checks.draw`."""
    try:
        yield
    except CheckFailure as failure:
        if type(failure) is CheckFailure and (drawing := draw()):
            failure.detail += "\n" + textwrap.indent(drawing, "  ")
        raise


def as_object(value: Any) -> Handle:
    """`value` is an object that can be asked for its length and indexed, whatever its class."""
    return value if isinstance(value, Handle) else instance(value, "Dataset")


def _show_result(value: Any) -> str:
    return f"a {type_name(value)}" if isinstance(value, Handle) else show(value)


def _bind(make: Callable[[int], Any], index: int) -> Callable[[], Any]:
    return lambda: make(index)


def _recognise(actual: Any, wrong: Mapping[str, Callable[[], Any]], tolerance: float) -> str | None:
    for mistake, make in wrong.items():
        with suppress(IndexError):  # the mistake has no value for this input
            if difference(actual, make(), tolerance) is None:
                return mistake
    return None

"""Holds a result to the expected one. Its length, its values and its form are judged apart."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from loaderlab.checks import expect
from loaderlab.checks.compare import same_values
from loaderlab.checks.failure import AnswerRaised, CheckFailure
from loaderlab.contracts.case import Case, Rule

__tracebackhide__ = True

Part = int | None  # an item of a returned tuple, or all of the result


class _Flaw(NamedTuple):
    sample: int  # its index, or 0 for a function's result
    part: Part
    in_form: bool  # the values are right


def _length(case: Case) -> None:
    if case.length != len(case.expected):
        detail = f"returned {case.length}, expected {len(case.expected)}"
        fitting = _look_alikes(case, _is_whole) or _look_alikes(case, _has_length)
        raise CheckFailure(detail, f"len({case.result})", next(iter(fitting), None))


def _values(case: Case) -> None:
    """Parts that look like different misconceptions are different failures."""
    flaws = [flaw for flaw in _flaws(case) if not flaw.in_form]
    parts = list(dict.fromkeys(flaw.part for flaw in flaws))
    # With samples missing or added, one part alone can fit a misconception by chance.
    whole = case.terms.is_dataset and case.length != len(case.expected)
    fitting = {part: _look_alikes(case, partial(_holds, None if whole else part)) for part in parts}
    votes = [mistake for mistakes in fitting.values() for mistake in mistakes]
    named = {part: max(fitting[part], key=votes.count, default=None) for part in parts}
    noun, failures = "samples" if case.terms.is_dataset else "values", []
    for mistake in sorted(dict.fromkeys(named.values()), key=lambda name: name is None):
        own = [part for part in parts if named[part] == mistake]
        failure = _failure(case, next(flaw for flaw in flaws if flaw.part in own))
        failure.gravity, failure.kind = None, None
        failure.symptoms = {f"{noun}[{part}]" for part in own}
        failure.follows = {noun} if None in own else {f"{noun}[None]", *failure.symptoms}
        if mistake is None:
            failure.follows.add("length")
        failure.mistake = mistake or case.terms.diagnoses.get("value")
        failures.append(failure)
    if failures:
        failures[0].others = failures[1:]
        raise failures[0]


def _form(case: Case) -> None:
    try:
        flaws = _flaws(case)
    except AnswerRaised as raised:  # the check of values may have stopped at an earlier input
        raised.follows = {"form", "samples", "values"}
        raise
    for flaw in flaws:
        if flaw.in_form:
            failure = _failure(case, flaw)
            general = case.terms.diagnoses.get((failure.kind or "").removeprefix("wrong-"))
            fitting = _look_alikes(case, partial(_holds, flaw.part, in_form_too=True), exact=True)
            failure.mistake = next(iter(fitting), general)
            failure.gravity, failure.symptoms = "slip", {"form"}
            noun = "samples" if case.terms.is_dataset else "values"
            failure.follows = {"form", f"{noun}[{flaw.part}]", f"{noun}[None]"}
            raise failure


_rule = partial(Rule, of_result=True)
_FORM = "the right values come in the stated types, shapes and dtypes"
OF_A_FUNCTION = [
    _rule("values", "it returns the stated values", _values, "core"),
    _rule("form", _FORM, _form, "slip", shared=True),
]
OF_A_DATASET = [
    _rule("length", "it has the stated number of samples", _length, "core"),
    _rule("samples", "each sample holds the stated values", _values, "core"),
    OF_A_FUNCTION[-1],
]


def _entries(case: Case, whole: Any) -> list[Any]:
    return list(whole) if case.terms.is_dataset else [whole]


def _own(case: Case) -> list[Any]:
    if case.terms.is_stream:
        return [case.samples]
    return case.samples if case.terms.is_dataset else [case.result]


def _pairs_up(got: Any, wanted: Any) -> bool:
    return type(wanted) is tuple and isinstance(got, tuple | list) and len(got) == len(wanted)


def _flaws(case: Case) -> list[_Flaw]:
    if "flaws" not in case.noted:
        case.noted["flaws"] = list(_find_flaws(case))
    return list(case.noted["flaws"])


def _find_flaws(case: Case) -> Iterator[_Flaw]:
    terms, expected = case.terms, _entries(case, case.expected)
    for index, (got, wanted) in enumerate(zip(_own(case), expected, strict=False)):
        if not terms.difference(got, wanted):
            continue
        items = list(enumerate(zip(got, wanted, strict=True))) if _pairs_up(got, wanted) else []
        wrong: list[tuple[Part, Any]] = [item for item in items if terms.difference(*item[1])]
        for part, (mine, right) in wrong or [(None, (got, wanted))]:
            found = terms.difference(mine, right)
            other_form = bool(found and found.kind != "value")
            yield _Flaw(index, part, other_form and same_values(mine, right, terms.tolerance))


def _failure(case: Case, flaw: _Flaw) -> CheckFailure:
    got, wanted = _own(case)[flaw.sample], _entries(case, case.expected)[flaw.sample]
    what = f"{case.result}[{flaw.sample}]" if case.terms.is_dataset else None
    found = case.terms.difference(_item(got, flaw.part), _item(wanted, flaw.part))
    assert found
    path = "" if flaw.part is None else f"[{flaw.part}]"
    failure = expect.mismatch(got, wanted, replace(found, path=path + found.path), what)
    failure.part = flaw.part
    return failure


def _item(value: Any, part: Part) -> Any:
    return value if part is None else value[part]


Fits = Callable[[Case, Any], bool]


def _look_alikes(case: Case, fits: Fits, exact: bool = False) -> list[str]:
    """The misconceptions that predict what came back, here and on the other examples."""

    def predicts(other: Case, function: Callable[..., Any]) -> bool:
        try:
            predicted = other.predict(function)
            if isinstance(predicted, bool):  # it describes the result, and predicts no value
                return predicted and not (exact or case.input.kind)
            return fits(other, predicted)
        except (IndexError, TypeError):  # it predicts nothing for such a result
            return False

    def confirmed(function: Callable[..., Any]) -> bool:
        for other in case.like_it:
            # An example on which the answer raises is no evidence either way.
            with case.aside(), suppress(AnswerRaised):
                if not predicts(other, function):
                    return False
        return True

    wrong = case.terms.looks_like
    return [name for name, function in wrong if predicts(case, function) and confirmed(function)]


def _has_length(case: Case, predicted: Any) -> bool:
    return type(predicted) is int and case.length == predicted


def _is_whole(case: Case, predicted: Any) -> bool:
    return case.length == len(predicted) and _holds(None, case, predicted)


def _holds(part: Part, case: Case, predicted: Any, in_form_too: bool = False) -> bool:
    pairs = list(zip(_own(case), _entries(case, predicted), strict=False))
    if not (pairs and all(part is None or _pairs_up(*pair) for pair in pairs)):
        return False
    items = [(_item(got, part), _item(wanted, part)) for got, wanted in pairs]
    if in_form_too:
        return not any(case.terms.difference(*item) for item in items)
    return all(same_values(*item, case.terms.tolerance) for item in items)

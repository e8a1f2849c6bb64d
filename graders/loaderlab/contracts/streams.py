"""The rules for an iterable dataset. Each compares one of its passes with another."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from loaderlab.checks import draw, expect
from loaderlab.checks.show import show
from loaderlab.contracts import shared
from loaderlab.contracts.case import Case, rule

__tracebackhide__ = True

_PASSING = ("again", "seed")
_MAX_COLUMNS = 8
_rule = partial(rule, shared=True)
_once = partial(_rule, once=True, crossed=False)


def expect_same_items(actual: Any, expected: Any, mistake: str | None, what: str = "that") -> None:
    """In any order."""
    got, wanted = Counter(map(show, actual)), Counter(map(show, expected))
    if got != wanted:
        item = next(iter((wanted - got) or (got - wanted)))
        counts = f"{item} came {got[item]} times, expected {wanted[item]}"
        expect.fail(f"{what} gave {show(actual)}\n  {counts}", mistake)


@_once("slip")
def is_stream(case: Case) -> None:
    """it is an IterableDataset"""
    expect.instance(case.result, "IterableDataset", mistake="not-iterable-dataset")


@_rule("core")
def again(case: Case) -> None:
    """every pass starts afresh and gives the same, even if the last one was left unfinished"""
    items = case.samples
    for count in (0, 1, 2):
        if count:
            case.answer.probe.abandon(case.result, count)
        with expect.blame("pass-not-fresh"):
            found = case.one_pass(case.result)
        is_reordered = sorted(map(show, found)) == sorted(map(show, items))
        expect.equal(
            found, items, wrong_value="order-not-repeatable" if is_reordered else "pass-not-fresh"
        )


@_once("core", follows=_PASSING)
def instances(case: Case) -> None:
    """two of them can be read side by side"""
    other = case.like_it[0]
    both = list(zip(case.samples, other.samples, strict=False))
    with expect.blame("state-carried-over"):
        expect.equal(case.answer.probe.side_by_side(case.result, other.result, len(both) + 1), both)


@_rule("edge", follows=_PASSING)
def pickles(case: Case) -> None:
    """a pickled copy, made before, during or after a pass, gives the same items"""
    probe = case.answer.probe
    with expect.blame("cannot-pickle"):
        copies = [probe.pickled(case.result)]
    items = case.samples
    with expect.blame("cannot-pickle"):
        copies.append(probe.pickled(case.result))
        probe.abandon(begun := case.call(), 1)
        copies.append(probe.pickled(begun))
    with expect.blame("lost-in-pickle"):
        for copy in copies:
            expect.equal(case.one_pass(copy), items)


def _shares(case: Case, workers: int) -> list[list[Any]]:
    task, limit = getattr(case.answer, case.terms.task), len(case.samples) + 1
    return list(case.answer.probe.shares(task, (*case.given.values(),), workers, limit))


def expect_shared_out(shares: list[list[Any]], items: list[Any], mistake: str = "") -> None:
    found = [item for share in shares for item in share]
    whole = len(shares) > 1 and len(found) == len(shares) * len(items)
    with expect.picture(partial(_draw_shares, shares, items)):
        expect_same_items(
            found, items, mistake or ("not-sharded" if whole else "shares-do-not-fit")
        )


@_rule("core", follows=(*_PASSING, "values"))
def sharded(case: Case) -> None:
    """with any number of workers, every item arrives exactly once"""
    with case.aside():
        items = case.samples
    for workers in (2, 3, 1, 5):
        case.answer.next_example()
        with expect.blame("shares-do-not-fit"):
            shares = _shares(case, workers)
        expect_shared_out(shares, items)


@_once("core", follows=(*_PASSING, "values", "sharded", "is_stream"))
def sharded_epochs(case: Case) -> None:
    """workers that last from epoch to epoch yield every item once in each"""
    items = case.samples
    for number, shares in enumerate(case.answer.probe.two_epochs(case.result, 2, 3 * len(items))):
        expect_shared_out(shares, items, "pass-not-fresh" * number)


@_once("core", follows=(*_PASSING, "is_stream"))
def not_sharded(case: Case) -> None:
    """it does no sharding, and its order is the same in every worker"""
    items = case.samples
    for shares in case.answer.probe.two_epochs(case.result, 2, 3 * len(items)):
        for number, share in enumerate(shares):
            expect_same_items(share, items, "sharded-again", f"worker {number}")
            expect.equal(share, items, f"worker {number}", wrong_value="order-not-repeatable")


@_once("core", follows=_PASSING)
def live_source(case: Case) -> None:
    """every pass goes through the source afresh, and keeps no items from the last"""
    name, items = case.first
    source = case.answer.probe.Source(items := case.answer.put("items", list(items)))
    case.one_pass(ds := case.call(**{name: source}))
    items.reverse()
    fresh = case.one_pass(case.call(**{name: source}))
    expect.equal(case.one_pass(ds), fresh, wrong_value="source-loaded")


def _draw_shares(shares: Sequence[Sequence[Any]], items: Sequence[Any]) -> str:
    """How often each worker yielded each item, around the first that came too often or too seldom.

    Equal items share a column.
    """
    places: dict[str, list[str]] = {}
    for number, item in enumerate(items, start=1):
        places.setdefault(show(item), []).append(str(number))
    counts = [Counter(map(show, share)) for share in shares]
    columns: list[list[Any]] = [
        ["&".join(equal), *(count[item] for count in counts), len(equal)]
        for item, equal in places.items()
    ]
    first = next((n for n, (_, *each, due) in enumerate(columns) if sum(each) != due), None)
    if first is None:
        return ""
    start = max(0, min(first - 3, len(columns) - _MAX_COLUMNS))
    labels = ["item", *(f"worker {number}" for number in range(len(shares))), "expected"]
    header, *lines = zip(labels, *columns[start : start + _MAX_COLUMNS], strict=True)
    return draw.grid(header, [[cell or "." for cell in line] for line in lines])


STREAM = (
    *(is_stream, again, instances, shared.unchanged.using(follows=["again"]), pickles),
    *(shared.keywords, shared.settings),
    shared.spawned.using(follows=[*_PASSING, "pickles", "instances"]),
)

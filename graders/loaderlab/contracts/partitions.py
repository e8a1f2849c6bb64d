"""The rules for a function that deals the positions of its first argument out into parts."""

from numbers import Integral
from typing import Any

from loaderlab.checks import expect
from loaderlab.checks.compare import leaves
from loaderlab.checks.show import show
from loaderlab.contracts.case import Case, rule

__tracebackhide__ = True


def parts_of(result: Any) -> list[list[Any]]:
    """Each part's positions, in a fixed order and whatever holds them."""
    if not isinstance(result, list | tuple):
        expect.fail("That is not a list of parts.")
    return [sorted(leaves(part), key=str) for part in result]


@rule("core", of_result=True, shared=True)
def covers(case: Case) -> None:
    """every position is in exactly one part"""
    found = sorted(leaves(parts_of(case.result)), key=str)
    every = sorted(range(len(case.first[1])), key=str)
    expect.equal(found, every, "all parts together", any_form=True, wrong_value="rows-lost")


@rule("slip", follows=("covers",), once=True, shared=True)
def flat(case: Case) -> None:
    """a part is a list of ints"""
    parts_of(case.result)
    for part in case.result:
        if not (isinstance(part, list | tuple) and all(isinstance(n, Integral) for n in part)):
            expect.fail(f"One part is {show(part)}, expected a list of ints.", "wrong-type")


@rule("core", follows=("covers", "seed"), once=True, shared=True, needs_inputs=True)
def seeds_differ(case: Case) -> None:
    """another seed puts other positions in each part"""
    if len({repr(parts_of(case.call(seed=seed))) for seed in (1, 2, 3)}) < 3:
        expect.fail("Two of those seeds put the same rows in each part.", "seed-ignored")

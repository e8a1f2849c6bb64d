"""The rules for a sampler. Most are for one that draws `len(its first argument)` positions."""

from itertools import chain
from typing import Any

import torch

from loaderlab.checks import expect
from loaderlab.checks.show import show
from loaderlab.contracts.case import MAX_ITEMS, Case, rule
from loaderlab.contracts.inputs import Beside

__tracebackhide__ = True

_DRAWING = ("length", "afresh")  # a contract's own rule on fresh draws takes the second id


def generator(seed: int) -> Beside:
    return Beside(seed, lambda answer: answer.probe.generator(seed))


def passes(case: Case) -> list[list[int]]:
    """Enough passes to tell a share that is off by a tenth, or by far less in a long list."""
    size = len(case.first[1])
    if "passes" not in case.noted:
        count = 24 if size > 400 else max(8, (600 if case.input.mistake else 2400) // max(size, 4))
        case.noted["passes"] = case.answer.probe.passes(case.result, count, 2 * size + 1)
        case.noted["strays"] = [
            draw
            for draw in chain(*case.noted["passes"])
            if type(draw) is not int or not 0 <= draw < size
        ]
    for position in case.noted["strays"]:
        message = f"it drew {show(position)}, expected a position from 0 to {size - 1}"
        expect.fail(message, "not-positions")
    return list(case.noted["passes"])


@rule("core", id="length", of_result=True, shared=True)
def whole_passes(case: Case) -> None:
    """every pass has one draw for each sample, and that is its length"""
    size = len(case.first[1])
    for number, draws in enumerate(passes(case)):
        if len(draws) != size:
            count = len(draws) if len(draws) <= 2 * size else "too many"
            mistake = "same-draws-every-pass" if number else "sampler-length"
            expect.fail(f"pass {number + 1} had {count} draws, expected {size}", mistake)
    if not isinstance(case.result, list):
        with expect.blame("sampler-length"):
            expect.length(case.result, size)


@rule("slip", id="class", once=True, crossed=False, shared=True)
def subclass(case: Case) -> None:
    """it is a Sampler"""
    expect.instance(case.result, "Sampler", mistake="not-a-sampler")


@rule("core", shared=True)
def again(case: Case) -> None:
    """every pass gives the same indices in the same order, even after one that stopped early"""
    first = case.answer.probe.positions(case.result, MAX_ITEMS)
    for _ in range(2):
        found = case.answer.probe.positions(case.result, MAX_ITEMS)
        expect.equal(found, first, wrong_value="passes-differ")
        case.answer.probe.abandon(case.result, 1)


@rule("slip", id="class", follows=_DRAWING, once=True, shared=True)
def is_sampler(case: Case) -> None:
    """it is a Sampler, and drives a DataLoader"""
    subclass.body(case)
    size = len(case.first[1])
    wanted = [[batch] for batch in torch.arange(size).split(2)]
    batches = case.answer.probe.batches(case.result, size)
    expect.equal(batches, wanted, any_values=True, wrong_shape="not-positions")


@rule("edge", follows=_DRAWING, once=True, shared=True, needs_inputs=True)
def interrupted(case: Case) -> None:
    """a pass is whole and fresh after one that was stopped early, or after another is made"""
    name, data = case.first
    size, stop = len(data), 5 * len(data) // 8
    first, second = case.answer.probe.passes(case.result, 2, stop)
    case.call(**{name: [*data, *data]})
    draws = case.answer.probe.positions(case.result, 3 * size)
    if len(draws) != size or len(second) != stop:
        told = f"after two passes that were stopped early, one had {len(draws)} draws"
        mistake = "state-carried-over" if len(draws) == 2 * size else "pass-resumed"
        expect.fail(f"{told}, expected {size}", mistake)
    if first == second and len(set(first)) > 1:
        told = f"two passes, both stopped after {stop} draws, were the same"
        expect.fail(told, "same-draws-every-pass")


@rule("core", id="generator", follows=_DRAWING, shared=True, needs_inputs=True)
def by_generator(case: Case) -> None:
    """the generator decides the draws, pass after pass, whatever the global state"""
    runs: list[Any] = []
    for state, seed in [(1, case.generator), (2, case.generator), (1, case.generator + 77)]:
        case.answer.probe.seed_globals(state)
        made = case.call(generator=case.answer.probe.generator(seed))
        runs.append(case.answer.probe.passes(made, 3, len(case.first[1])))
    if runs[0] != runs[1]:
        told = "the first two samplers drew differently, from equal generators"
        expect.fail(told, "generator-ignored")
    if runs[0] == runs[2] and len(set(chain(*runs[0]))) > 1:
        told = "the last sampler drew as the first did, from another generator"
        expect.fail(told, "generator-ignored")

"""The rules that many tasks share, as assignments/README.md states them.

Each compares the answer with itself, so that a wrong value does not fail it too.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import torch

from loaderlab.checks import expect, rules, survey
from loaderlab.checks.compare import difference, leaves
from loaderlab.checks.failure import AnswerRaised, CheckFailure
from loaderlab.checks.handle import Handle
from loaderlab.contracts import slips
from loaderlab.contracts.case import Case, Rule, rule
from loaderlab.contracts.inputs import Source

__tracebackhide__ = True

_MAX_LOOKED_AT = 100
_CHANGEABLE = (torch.Tensor, np.ndarray, list, tuple, dict, set)
# What a dataset must get right before its other ways of reading can be compared with indexing.
READING = ("length", "rereads", "samples[None]")


def contents(case: Case, value: Any) -> Any:
    """A result as plain data: what can be read of a dataset, or of any other iterable."""
    if isinstance(value, list | tuple):
        return type(value)(contents(case, part) for part in value)
    if not isinstance(value, Handle):
        return value
    if is_indexed(case, value):
        return _readable(value)
    with suppress(AnswerRaised):
        return case.answer.probe.first(value, _MAX_LOOKED_AT)
    return value


def is_indexed(case: Case, value: Handle) -> bool:
    classes = value._remote.torch_classes
    is_stream = case.terms.is_stream or "IterableDataset" in classes
    return case.terms.is_dataset or ("Dataset" in classes and not is_stream)


def _readable(dataset: Handle) -> list[Any]:
    """Its samples up to the first that raises, even if it has no length."""
    count, samples = 3, []
    with suppress(AnswerRaised):
        count = min(len(dataset), _MAX_LOOKED_AT)
        return expect.read(dataset, range(count))
    try:
        for index in range(count):
            samples += expect.read(dataset, [index])
    except AnswerRaised:
        if not samples:
            raise
    return samples


def growth(case: Case, indices: Sequence[int]) -> int:
    """The bytes that building a dataset and reading it add to its process, as seen from outside.

    The answer cannot misreport that, but it is only good to several megabytes.
    """
    _ = case.given
    before = case.answer.outside.memory()
    expect.read(case.result, indices)
    return int(case.answer.outside.memory() - before)


@rule("fatal", once=True, crossed=False, shared=True)
def attempted(case: Case) -> None:
    """it makes something of its input: no constant, and not the input as it came"""
    seen, error = {}, None
    for other in [*case.like_it, case]:
        case.answer.next_example()
        try:
            seen[other] = contents(other, other.result)
            _require_iterator(other, seen[other])
        except AnswerRaised as raised:
            seen.pop(other, None)
            error = raised
    if error and not seen:
        raise error
    if case.terms.expected and not all(difference(seen[c], c.expected) for c in seen):
        return
    # Positions, as a sampler gives them, are the same few values for many inputs.
    gather = set if case.terms.is_dataset or case.terms.expected else list
    held = [gather(map(_identity, leaves(value))) for value in seen.values()]
    firsts = [other.first[1] for other in seen]
    # The first argument holds the data, unless a single number comes of several, as a loss does.
    is_number = case.terms.expected and all(isinstance(c.expected, int | float) for c in seen)
    inputs = [other.expected for other in seen] if is_number else firsts
    if len(set(map(repr, inputs))) > 1 and all(values == held[0] for values in held):
        expect.fail(f"That gives the same values as {len(seen) - 1} other inputs do.")
    if not any(map(difference, seen.values(), firsts)):
        expect.fail("That gives its first argument back as it came.")


def _require_iterator(case: Case, unread: Any) -> None:
    """No loader can use an `__iter__` that gives none. Other errors may spare some of the job."""
    try:
        if isinstance(unread, Handle):
            case.answer.probe.first(unread, 1)
    except AnswerRaised as raised:
        if raised.summary.startswith("TypeError: iter() returned non-iterator"):
            raise


def _identity(leaf: Any) -> object:
    """Objects that cannot be copied may all differ."""
    return id(leaf) if isinstance(leaf, Handle) else repr(leaf)


@rule("slip", once=True, crossed=False, shared=True)
def is_dataset(case: Case) -> None:
    """it is a map-style Dataset"""
    rules.is_dataset(case.result)


@rule("core", follows=("length", "samples[None]"), shared=True, surveyed=True)
def rereads(case: Case) -> None:
    """an index gives the same sample however often, and in whatever order, it is read"""
    samples = case.samples
    with expect.blame("read-changes-state"):
        expect.samples(case.result, samples)
    rules.rereads(case.answer, case.result, samples)


@rule("edge", follows=READING, shared=True, surveyed=True)
def ends(case: Case) -> None:
    """every index from len(ds) on raises IndexError, so a for loop ends"""
    rules.ends(case.answer, case.result)


@rule("edge", follows=(*READING, "ends"), shared=True, surveyed=True)
def negative(case: Case) -> None:
    """a negative index counts from the end or raises IndexError"""
    rules.negative_indices(case.result, case.samples)


@rule("edge", follows=(*READING, "ends"), shared=True, surveyed=True)
def numpy_index(case: Case) -> None:
    """an np.int64 index works like an int"""
    rules.numpy_indices(case.result, case.samples)


@rule("core", follows=READING, shared=True, surveyed=True)
def loader(case: Case) -> None:
    """a DataLoader yields the samples that indexing does"""
    try:
        rules.loader(case.answer, case.result, case.samples)
    except CheckFailure as failure:
        if failure.status == "failed" and case.terms.expected and _loads_as_expected(case):
            failure.follows |= {"loader", "samples"}  # the fault may be in indexing
        raise


def _loads_as_expected(case: Case) -> bool:
    with case.aside(), suppress(AnswerRaised):
        loaded = case.answer.probe.through_loader(case.result, 3, 0, len(case.expected) + 1)
        return not difference(loaded, list(case.expected), case.terms.tolerance)
    return False


@rule("edge", follows=(*READING, "loader"), once=True, crossed=False, shared=True)
def workers(case: Case) -> None:
    """a DataLoader with workers yields those samples too"""
    probe, samples = case.answer.probe, case.samples
    with case.aside(), suppress(AnswerRaised):
        # A fork is the dearest step of all, so the second worker is first only pretended.
        seen = probe.through_loader(case.result, 3, 1, len(samples) + 1)
        pretended = probe.as_second_worker(case.result, len(samples) + 1)
        if case.length == len(samples) and not difference([seen, pretended], [samples, samples]):
            return
    rules.loader(case.answer, case.result, samples, workers=2)


@rule("edge", follows=READING[1:], shared=True, surveyed=True)
def pickles(case: Case) -> None:
    """a pickled copy, made before or after reading, holds the same samples"""
    with expect.blame("cannot-pickle"):
        unread = case.answer.probe.pickled(case.result)
    samples = case.samples
    with expect.blame("cannot-pickle"):
        copies = [unread, case.answer.probe.pickled(case.result)]
    with expect.blame("lost-in-pickle"):
        for copy in [*copies, case.result]:
            expect.length(copy, case.length)
            expect.samples(copy, samples)


@rule("edge", follows=(*READING, "pickles", "instances"), once=True, crossed=False, shared=True)
def spawned(case: Case) -> None:
    """a copy that is unpickled in a new process, as on Windows and macOS, holds them too"""
    before = contents(case, case.result)
    data = case.answer.probe.pickle_bytes(case.result)
    case.answer.outside.restart()
    with expect.blame("not-in-pickle"):
        copy = case.answer.probe.unpickled(data)
        expect.equal(contents(case, copy), before, f"reading all of {copy}")


@rule("core", follows=(*READING, "values"), once=True, crossed=False, shared=True)
def instances(case: Case) -> None:
    """making another does not change the first"""
    length, samples = case.length, case.samples
    for other in case.like_it[:2]:
        _ = other.samples
        with expect.blame("state-carried-over"):
            expect.length(case.result, length)
            expect.samples(case.result, samples)


@rule("core", follows=("rereads",), shared=True)
def unchanged(case: Case) -> None:
    """its arguments are left unchanged"""
    answer = case.answer
    for name, value in case.given.items():
        if isinstance(value, _CHANGEABLE):
            case.given[name] = answer.put(name, value)
    with suppress(AnswerRaised):  # that is another rule's failure
        contents(case, case.result)
    with expect.blame("input-changed"):
        for name, kept in case.given.items():
            before = case.arguments[name]
            if not (isinstance(kept, Handle) and isinstance(before, _CHANGEABLE)):
                continue
            if "Dataset" in kept._remote.torch_classes:
                expect.length(kept, len(before))
                expect.samples(kept, list(before), any_form=True)
            elif not isinstance(now := answer.fetch(kept), Handle):  # a `Beside` may be any object
                _expect_as_before(now, before)


def _expect_as_before(now: Any, before: Any) -> None:
    try:
        expect.equal(now, before)
    except CheckFailure as failure:
        # A changed shape is no slip. A list of names or numbers is a setting, and not the data.
        is_setting = isinstance(before, list | set) and all(
            isinstance(x, str | int | float) for x in before
        )
        failure.gravity = "edge" if is_setting else None
        failure.symptoms, failure.follows = set(), set()
        raise


@rule("edge", once=True, crossed=False, shared=True)
def keywords(case: Case) -> None:
    """its parameters have the names that the stub gives them"""
    _ = case.result
    with expect.blame("signature-changed", TypeError):
        getattr(case.answer, case.terms.task)(**case.given)


@rule("edge", follows=("seed", "global_state", "generator"), once=True, crossed=False, shared=True)
def settings(case: Case) -> None:
    """it leaves no global generator reseeded, and no global setting changed"""
    _ = case.given
    before = case.answer.probe.ProgramState()
    with suppress(AnswerRaised):  # that is another rule's failure
        contents(case, case.result)
    expect_unchanged(*case.answer.probe.changes_since(before))


def expect_unchanged(changed: list[str], reseeded: list[str]) -> None:
    for name in changed:
        expect.fail(f"After that, {name} gives something else.", "setting-changed")
    for name in reseeded:
        expect.fail(f"After that, the global generator of {name} is reseeded.", "global-reseeded")


def spot_check(inputs: Sequence[Source], **options: Any) -> Rule:
    """For datasets that are too long to be read whole."""

    def body(case: Case) -> None:
        expect.length(case.result, count := len(case.expected))
        indices = [*range(8), count // 2, count - 2, count - 1]
        expect.samples(case.result, case.expected, indices, tolerance=case.terms.tolerance)

    text, follows = "there may be many samples", ("length", "samples", "form")
    made = Rule("many", text, body, follows=follows, inputs=inputs, crossed=False, shared=True)
    return made.using(**options)


def default(name: str, value: Any, **options: Any) -> Rule:
    """For a parameter that may be left out."""

    def body(case: Case) -> None:
        slips.require_known([name], case.arguments, "`shared.default`")
        rest = {key: one for key, one in case.input.arguments.items() if key != name}
        with case.aside():
            first, again = (contents(case, case.call(**{name: value})) for _ in range(2))
        if not difference(first, again):  # or chance decides it, which is another rule's failure
            found = difference(contents(case, case.on(rest).result), first)
            if found:
                told = f"That differs from what {name}={value!r} gives"
                expect.fail(
                    f"{told}{f', at {found.path}' * bool(found.path)}.", "signature-changed"
                )

    text = f"{name} is {value!r} unless it is given"
    return Rule(f"default_{name}", text, body, follows=READING, once=True, shared=True).using(
        **options
    )


@rule("edge", follows=("values",), once=True, crossed=False, shared=True)
def datasets(case: Case) -> None:
    """each dataset that it returns obeys the rules for every dataset"""
    parts = case.result if isinstance(case.result, list | tuple) else [case.result]
    before = contents(case, parts)
    for other in case.like_it[:1]:
        other.call()  # must not disturb these
    for part, samples in zip(parts, before, strict=True):
        rules.is_dataset(part)
        with expect.blame("state-carried-over"):
            expect.samples(part, samples)
        with case.aside(), suppress(AnswerRaised):
            if survey.is_sound(case.answer, part):
                continue
        rules.ends(case.answer, part)
        rules.negative_indices(part, samples)
        rules.numpy_indices(part, samples)
        rules.loader(case.answer, part, samples)
        rules.pickles(case.answer, part, samples)


FUNCTION = (unchanged, keywords, settings)
DATASET = (
    *(is_dataset, rereads, unchanged, instances, ends, negative, numpy_index),
    *(loader, workers, pickles, keywords, settings, spawned),
)

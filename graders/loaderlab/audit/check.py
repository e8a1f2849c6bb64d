"""Chooses the rules for a dataset, runs them, and reports what they find."""

import random as python_random
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from torch.utils.data import Dataset, IterableDataset

from loaderlab.audit.indexed import Indexed
from loaderlab.audit.streamed import Streamed
from loaderlab.audit.subject import WorkerInit
from loaderlab.checks import state_probes
from loaderlab.checks.advice import load_advice
from loaderlab.checks.failure import CheckFailure
from loaderlab.checks.text import printable
from loaderlab.contracts import Rule, files, shared, streams

__tracebackhide__ = True

_WORDS_PER_VALUE, _WORDS_TO_SPARE, _MOST_WORDS = 8, 8_000_000, 40_000_000
_READINGS = 10  # how often the rules read each sample that they look at


def _rule(id: str, text: str) -> Rule:
    return shared.rereads.using(id=id, text=text)


_READABLE = _rule("readable", "every sample that it promises can be read")
_INDEXED = [
    *(_READABLE, shared.settings, shared.rereads, shared.ends, shared.negative, shared.numpy_index),
    *(
        shared.loader,
        files.own_handle,
        shared.workers,
        shared.pickles.using(text="a pickled copy holds the same samples"),
    ),
    _rule("fresh_draws", "random samples differ from worker to worker, and from epoch to epoch"),
]
_STREAMED = [
    *(_READABLE, shared.settings, streams.is_stream, streams.again),
    *(streams.pickles.using(text="a pickled copy gives the same items"), streams.sharded),
    _rule("ranks", "no two ranks yield the same items"),
]
# A fault in the first fails the others too.
_EXPLAINS = {
    "ends": {"negative"},
    "loader": {"workers"},
    "own_handle": {"workers"},
    "again": {"pickles", "sharded"},
}
# FakeData makes a new image of any index below its length. No loader asks for a negative one.
_EXEMPT = {"torchvision.datasets.fakedata.FakeData": {"negative"}}


@dataclass(frozen=True)
class Finding:
    rule: str  # its name, for `skip`
    text: str
    gravity: str
    evidence: str
    advice: str

    def __str__(self) -> str:
        body = textwrap.indent(f"{self.evidence}\n{self.advice}".rstrip(), "    ")
        return f"{self.rule} ({self.gravity}): {self.text}\n{body}"


class DatasetFindings(AssertionError):
    def __init__(self, name: str, findings: list[Finding]) -> None:
        count = f"{len(findings)} rule{'s' * (len(findings) > 1)}"
        super().__init__("\n\n".join([f"{name} breaks {count}.", *map(str, findings)]))
        self.findings = findings


def check_dataset(
    dataset: Any,
    *,
    random: bool = False,
    skip: Collection[str] = (),
    seconds: float = 3,
    worker_init_fn: WorkerInit | None = None,
    other_ranks: Sequence[Any] = (),
) -> None:
    """Raise `AssertionError`, with `.findings`, if the dataset breaks a rule that all should obey.

    Pass `random=True` if it gives other samples at each read, as with augmentation. `skip` names
    rules to leave out. The slower its samples, the fewer are read, to take about `seconds` in all.
    Pass the `worker_init_fn` of your loader, if it has one. If a stream is one rank's share,
    `other_ranks` has the streams that the other ranks would build.
    """
    rules = _rules_for(dataset, skip, other_ranks)
    _check(dataset, rules, random, seconds, worker_init_fn, other_ranks)


def parametrize_with_checks(
    datasets: Iterable[Any],
    *,
    random: bool = False,
    skip: Collection[str] = (),
    seconds: float = 3,
    worker_init_fn: WorkerInit | None = None,
) -> pytest.MarkDecorator:
    """A test for each dataset and rule. Decorate `def test(dataset, check): check(dataset)`."""
    check = partial(_check, random=random, seconds=seconds, worker_init_fn=worker_init_fn)
    cases = [
        pytest.param(one, partial(check, rules=[rule]), id=f"{type(one).__name__}-{rule.id}")
        for one in datasets
        for rule in _rules_for(one, skip)
    ]
    return pytest.mark.parametrize(("dataset", "check"), cases)


def _is_indexed(dataset: Any) -> bool:
    read = getattr(type(dataset), "__getitem__", Dataset.__getitem__)
    is_plain_stream = read is Dataset.__getitem__ and isinstance(dataset, Iterable)
    return not (isinstance(dataset, IterableDataset) or is_plain_stream)


def _rules_for(dataset: Any, skip: Collection[str], other_ranks: Sequence[Any] = ()) -> list[Rule]:
    if isinstance(dataset, type | str | Path | torch.utils.data.DataLoader) or not (
        hasattr(dataset, "__getitem__") or isinstance(dataset, Iterable)
    ):
        given = "a class" if isinstance(dataset, type) else f"a {type(dataset).__name__}"
        raise TypeError(f"This checks a dataset object, and was given {given}.")
    names = [*dict.fromkeys(rule.id for rule in _INDEXED + _STREAMED)]
    skipped = {skip} if isinstance(skip, str) else set(skip)
    for name in skipped.difference(names):
        hint = "".join(f"Did you mean {near!r}? " for near in get_close_matches(name, names, 1))
        raise ValueError(f"There is no rule {name!r}. {hint}The rules are {', '.join(names)}.")
    if _READABLE.id in skipped:
        raise ValueError("`readable` cannot be skipped, because every other rule reads samples.")
    if not isinstance(other_ranks, list | tuple):
        raise TypeError("`other_ranks` takes a list, with one stream for each of the other ranks.")
    if other_ranks and any(map(_is_indexed, [dataset, *other_ranks])):
        raise TypeError("`other_ranks` is for streams. Ranks share any other dataset by a sampler.")
    skipped |= set() if other_ranks else {"ranks"}
    for part in [dataset, *getattr(dataset, "__dict__", {}).values()]:
        for kind in type(part).__mro__:
            skipped |= _EXEMPT.get(f"{kind.__module__}.{kind.__qualname__}", set())
    return [r for r in (_INDEXED if _is_indexed(dataset) else _STREAMED) if r.id not in skipped]


def _check(
    dataset: Any,
    rules: list[Rule],
    random: bool,
    seconds: float,
    worker_init_fn: WorkerInit | None,
    other_ranks: Sequence[Any] = (),
) -> None:
    kind = Indexed if _is_indexed(dataset) else Streamed
    subject = kind(dataset, random, seconds / _READINGS, worker_init_fn, other_ranks=other_ranks)
    with _global_state_kept():
        findings = list(_findings(subject, {rule.id for rule in rules}))
    if findings:
        raise DatasetFindings(type(dataset).__name__, findings)


def _findings(subject: Indexed | Streamed, wanted: set[str]) -> Iterator[Finding]:
    """The first rules run even if they are not wanted, since the others rely on what they see."""
    advice = load_advice(Path(__file__).parent)
    own: dict[str, Callable[[], None]] = {
        "readable": subject.look,
        "settings": partial(_expect_as_found, subject, state_probes.settings()),
    }
    explained: set[str] = set()
    for rule in _INDEXED if isinstance(subject, Indexed) else _STREAMED:
        if rule.id in explained or rule.id not in {*wanted, "readable", "rereads", "again"}:
            continue
        try:
            (own.get(rule.id) or getattr(subject, rule.id))()
        except CheckFailure as failure:
            evidence = printable(f"{failure.what or ''} {failure.detail}".strip())
            if rule.id in wanted:
                told = advice.get(failure.mistake or "", "")
                yield Finding(rule.id, rule.text, rule.gravity, evidence, told)
            if rule is _READABLE:
                if rule.id not in wanted:  # it is a test of its own, which fails
                    pytest.skip("The dataset cannot be read.")
                return
            subject.is_unsteady |= rule.id in ("rereads", "again")
            explained |= _EXPLAINS.get(rule.id, set())


def _expect_as_found(subject: Indexed | Streamed, settings: dict[str, Any]) -> None:
    changed_earlier = state_probes.restore_settings(settings)
    before = state_probes.ProgramState()
    # Noise takes a few words of a generator's stream for each value, so look far enough along it.
    words = _WORDS_PER_VALUE * subject.read_one() + _WORDS_TO_SPARE
    changed, reseeded = state_probes.changes_since(before, min(words, _MOST_WORDS))
    shared.expect_unchanged(changed or changed_earlier, reseeded if words <= _MOST_WORDS else [])


@contextmanager
def _global_state_kept() -> Iterator[None]:
    states: Any = torch.get_rng_state(), np.random.get_state(), python_random.getstate()
    settings = state_probes.settings()
    try:
        yield
    finally:
        state_probes.restore_settings(settings)
        torch.set_rng_state(states[0])
        np.random.set_state(states[1])
        python_random.setstate(states[2])

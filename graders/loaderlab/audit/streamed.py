"""The rules for an iterable dataset, tried on the start of a pass."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from typing import Any

from torch.utils.data import IterableDataset

from loaderlab.audit.subject import (
    CAN_FORK,
    Subject,
    calling,
    count_values,
    fingerprint,
    pickled,
    snapshot,
)
from loaderlab.checks import expect
from loaderlab.checks.show import show

MAX_ITEMS = 2_000
_KEPT = 40  # of the rest, only fingerprints are
_BATCH, _PASSES = 8, 6
_REPEATS_TO_SPARE = 8  # for padding, and for equal items that fall in two ranks by chance


@dataclass
class Pass:
    first: list[Any]
    prints: list[int]
    is_whole: bool


@dataclass
class Streamed(Subject):
    @cached_property
    def start(self) -> Pass:
        found, deadline = Pass([], [], True), time.monotonic() + self.seconds
        with calling("a loop over ds", "unreadable-sample"):
            for item in map(snapshot, self.dataset):
                found.first += [item] * (len(found.first) < _KEPT)
                found.prints.append(fingerprint(item))
                count = len(found.prints)
                if count == MAX_ITEMS or (count >= _BATCH and time.monotonic() > deadline):
                    found.is_whole = False
                    break
        return found

    def look(self) -> None:
        _ = self.start

    def read_one(self) -> int:
        """Returns how many values it held."""
        with suppress(Exception):  # that is the failure of `again`
            return sum(count_values(snapshot(item)) for item in islice(self.dataset, 1))
        return 0

    def _expect_start(self, dataset: Any, what: str, mistake: str) -> None:
        first = self.start.first
        with calling(what, mistake):
            items = [*map(snapshot, islice(dataset, len(first)))]
        if len(items) < len(first) and not (self.was_called_random and items):
            expect.fail(f"{what} gave {len(items)} items, expected at least {len(first)}", mistake)
        for number, pair in enumerate(zip(items, first, strict=False)):
            self.expect_same(*pair, f"item {number} of {what}", mistake)

    def is_stream(self) -> None:
        if not isinstance(self.dataset, IterableDataset):
            told = f"ds has type {type(self.dataset).__name__}, which is not an IterableDataset"
            expect.fail(told, "not-iterable-dataset")

    def again(self) -> None:
        self._expect_start(self.dataset, "a second pass", "passes-differ")

    def pickles(self) -> None:
        self._expect_start(pickled(self.dataset), "a pickled copy", "lost-in-pickle")

    def sharded(self) -> None:
        prints = self.start.prints
        if not (CAN_FORK and isinstance(self.dataset, IterableDataset) and prints):
            return
        limit = (2 * len(prints) if self.start.is_whole else min(len(prints), _KEPT)) // _BATCH + 4
        shares = self.loaded(2, limit, batch_size=_BATCH)
        one, other = ([*map(fingerprint, share)] for share in shares)
        told, count = "a DataLoader with two workers", len(one + other)
        if not self.start.is_whole:
            shared = min(len(one), len(other))
            if one[:shared] == other[:shared] and len(set(one[:shared])) > _BATCH // 2:
                expect.fail(f"in {told}, both began with {show(shares[0][:3])}", "not-sharded")
        elif self.is_random and self._varies_in_length():
            return
        elif count == 2 * len(prints):
            expect.fail(f"{told} gave {count} items, expected {len(prints)}", "not-sharded")
        elif count != len(prints):
            expect.fail(f"{told} gave {count} items, expected {len(prints)}", "shares-do-not-fit")
        elif not self.is_random and Counter(one + other) != Counter(prints):
            expect.fail(f"{told} gave other items than a plain loop does", "shares-do-not-fit")

    def ranks(self) -> None:
        """Some streams look at their rank only in a worker, and some only outside one."""
        team = [self, *(replace(self, dataset=other) for other in self.other_ranks)]
        _expect_apart([rank.start.prints for rank in team], "In a plain loop")
        if CAN_FORK and all(isinstance(rank.dataset, IterableDataset) for rank in team):
            limit = len(self.start.prints) // _BATCH + 2
            loaded = (rank.loaded(2, limit, batch_size=_BATCH) for rank in team)
            # A rank whose two workers repeat each other is the failure of `sharded`.
            runs = (a if a == b else [*a, *b] for a, b in _prints(loaded))
            _expect_apart([*runs], "With two workers each")

    def _varies_in_length(self) -> bool:
        """As one does that keeps each item by chance. Then a loader's count shows nothing."""
        length = len(self.start.prints)
        with calling("a loop over ds", "passes-differ"):
            counts = (sum(1 for _ in islice(self.dataset, length + 1)) for _ in range(_PASSES))
            return any(count != length for count in counts)


def _prints(ranks: Iterable[list[list[Any]]]) -> Iterator[list[list[int]]]:
    return ([[*map(fingerprint, share)] for share in shares] for shares in ranks)


def _expect_apart(ranks: list[list[int]], how: str) -> None:
    """Data may hold equal items. Then a rank repeats itself about as often as it does another."""
    for (a, one), (b, other) in combinations(enumerate(ranks), 2):
        repeats = sum(len(prints) - len(set(prints)) for prints in (one, other))
        if (both := len(set(one) & set(other))) > _REPEATS_TO_SPARE + 2 * repeats:
            first = f"other_ranks[{a - 1}]" if a else "ds"
            told = f"{how}, {both} of the first {len(one)} items of {first}"
            expect.fail(f"{told} came from other_ranks[{b - 1}] too", "ranks-share-items")

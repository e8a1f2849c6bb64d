"""The rules for a dataset that is indexed, tried on a spread of its samples."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from loaderlab.audit.subject import (
    CAN_FORK,
    Subject,
    calling,
    count_values,
    fingerprint,
    pickled,
    snapshot,
)
from loaderlab.checks import expect, rules
from loaderlab.checks.compare import difference
from loaderlab.checks.failure import CheckFailure
from loaderlab.checks.file_probes import moved_by
from loaderlab.checks.show import show
from loaderlab.contracts import files

MAX_SAMPLES = 40
_DRAWS, _FEWEST_UNUSUAL = 32, 4


@dataclass
class Indexed(Subject):
    @cached_property
    def count(self) -> int:
        with calling("len(ds)"):
            return len(self.dataset)

    @cached_property
    def samples(self) -> dict[int, Any]:
        """Both ends come first, and then as many others as there is time for."""
        every, found = range(self.count), {}
        spread = random.Random(0).sample(every, min(self.count, MAX_SAMPLES))
        deadline = time.monotonic() + self.seconds
        for index in [*dict.fromkeys([*every[:1], *every[-1:], *every[1:2], *spread])][
            :MAX_SAMPLES
        ]:
            found[index] = self.read(index, "unreadable-sample")
            if len(found) > 1 and time.monotonic() > deadline:
                break
        return found

    def read(self, index: Any, mistake: str | None = None, copy: Any = None) -> Any:
        with calling(f"{'ds' if copy is None else 'copy'}[{show(index)}]", mistake):
            return snapshot((self.dataset if copy is None else copy)[index])

    def outcome(self, index: int, *allowed: type[Exception], mistake: str) -> list[Any]:
        """The sample in a list, or nothing if one of those errors was raised."""
        with calling(f"ds[{index}]", mistake):
            try:
                return [snapshot(self.dataset[index])]
            except allowed:
                return []

    def look(self) -> None:
        _ = self.samples

    def read_one(self) -> int:
        """Returns how many values it held."""
        return sum(count_values(self.read(index)) for index in [*self.samples][:1])

    def rereads(self) -> None:
        with calling("ds[0]"):
            held = [(index, self.dataset[index]) for index in [*self.samples][:1]]
            before = [snapshot(sample) for _, sample in held]
        for index, sample in reversed(self.samples.items()):
            with expect.blame("reads-differ"):
                self.expect_same(self.read(index), sample, f"a second ds[{index}]", "reads-differ")
        for index in [*self.samples][1:2]:
            self.read(index)
        if difference([snapshot(sample) for _, sample in held], before):
            told = "changed when later samples were read"
            raise CheckFailure(told, "the sample from ds[0]", "samples-share-a-buffer")

    def ends(self) -> None:
        for index in rules.past_the_end(self.count):
            for sample in self.outcome(index, IndexError, mistake="no-index-error"):
                told = f"gave {show(sample)}, expected IndexError, since len(ds) is {self.count}"
                raise CheckFailure(told, f"ds[{index}]", "no-index-error")

    def negative(self) -> None:
        for index in [*self.samples][:4]:
            for sample in self.outcome(
                back := index - self.count, IndexError, mistake="negative-index"
            ):
                self.expect_same(sample, self.samples[index], f"ds[{back}]", "negative-index")
        for index in rules.below_the_start(self.count):
            for sample in self.outcome(index, IndexError, ValueError, mistake="index-below-start"):
                told = f"gave {show(sample)}, expected IndexError, since len(ds) is {self.count}"
                raise CheckFailure(told, f"ds[{index}]", "index-below-start")

    def numpy_index(self) -> None:
        for index in [*self.samples][:4]:
            found = self.read(np.int64(index), "numpy-index")
            self.expect_same(found, self.samples[index], f"ds[np.int64({index})]", "numpy-index")

    def loader(self, workers: int = 0) -> None:
        indices = [*self.samples, *[*self.samples][:1]]
        halves = [indices[::2], indices[1::2]] if indices else []
        if self._gives_finished_batches():
            return
        shares = self.loaded(workers, 2, batch_sampler=halves)
        found = [sample for share in shares for sample in share]
        if len(found) != len(indices):
            told = f"gave {len(found)} samples for {len(indices)} indices"
            raise CheckFailure(told, f"a DataLoader with num_workers={workers}", "loader-differs")
        for index, sample in zip([i for half in halves for i in half], found, strict=True):
            what = f"sample {index} from a DataLoader with num_workers={workers}"
            self.expect_same(sample, self.samples[index], what, "loader-differs")

    def _gives_finished_batches(self) -> bool:
        """As `__getitems__` may for a collate function of its own: a part for each field."""
        if not (self.samples and getattr(self.dataset, "__getitems__", None)):
            return False
        fields = len(self.samples[0]) if isinstance(self.samples[0], tuple | dict) else 0
        with calling("ds.__getitems__", "loader-differs"):
            batch = self.dataset.__getitems__([0] * (fields + 1))
        is_one_block = not isinstance(batch, list | tuple | Iterator)
        return is_one_block or (not isinstance(batch, Iterator) and 0 < fields == len(batch))

    def own_handle(self) -> None:
        """The main process reads one end of the data, and a worker the other."""
        ends = [*self.samples][:2] if CAN_FORK else []
        for here, there in zip(ends, reversed(ends), strict=True):
            self.read(here)
            files.expect_unmoved(moved_by(partial(self._read_in_worker, there)))

    def _read_in_worker(self, index: int) -> None:
        with suppress(CheckFailure):  # that is the failure of `workers`
            self.loaded(1, 1, batch_sampler=[[index]])

    def workers(self) -> None:
        if CAN_FORK:
            self.loader(workers=2)

    def pickles(self) -> None:
        copy = pickled(self.dataset)
        with calling("len(copy)", "lost-in-pickle"):
            expect.equal(len(copy), self.count, "len(copy)", wrong_value="lost-in-pickle")
        for index, sample in self.samples.items():
            found = self.read(index, "lost-in-pickle", copy)
            self.expect_same(found, sample, f"sample {index} of a pickled copy", "lost-in-pickle")

    def fresh_draws(self) -> None:
        if not (self.was_called_random and CAN_FORK and self.samples):
            return
        batches = [[0] * min(_DRAWS, max(8, len(self.samples)))] * 2
        runs = [run for _ in range(2) for run in self.loaded(2, 2, batch_sampler=batches)]
        # Field by field, since one that is drawn afresh would hide another that is not.
        columns = [zip(*map(_field_prints, run), strict=False) for run in runs]
        for a, b, c, d in zip(*columns, strict=False):
            # Runs that are nearly constant, as those of a rare augmentation are, agree by chance.
            if len(a) - max(Counter(a).values()) < _FEWEST_UNUSUAL:
                continue
            if (a, c) == (b, d) or (a, b) == (c, d):
                both = "workers" if a == b else "epochs"
                expect.fail(
                    f"{len(a)} reads of ds[0] drew the same in both {both}.", "draws-repeat"
                )


def _field_prints(sample: Any) -> list[int]:
    fields = sample.values() if isinstance(sample, dict) else sample
    return [
        fingerprint(sample),
        *map(fingerprint, fields if isinstance(sample, tuple | dict) else ()),
    ]

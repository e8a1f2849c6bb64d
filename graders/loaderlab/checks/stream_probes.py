"""Probes for a dataset that is iterated, and not indexed."""

import builtins
import multiprocessing
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from torch.utils.data import DataLoader, get_worker_info
from torch.utils.data._utils import worker

from loaderlab.checks.probes import epoch, probe, through_loader


@probe("stream_of({items})", name="source")
class Source:
    """It has no length and takes no index."""

    def __init__(self, items: Sequence[Any]) -> None:
        self.items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)


@probe("failing_stream({items}, {error})", name="source")
class FailingSource(Source):
    """After its items it raises the built-in exception that `error` names."""

    def __init__(self, items: Sequence[Any], error: str) -> None:
        super().__init__(items)
        self.error = error

    def __iter__(self) -> Iterator[Any]:
        yield from self.items
        raise getattr(builtins, self.error)("could not read the next item")


@probe("iter({dataset}); list(zip(range({count}), {unfinished}))", name="unfinished")
def abandon(dataset: Any, count: int) -> Any:
    iterator = iter(dataset)
    list(islice(iterator, count))
    return iterator


@probe("{sampler}.state_dict({consumed})", name="state")
def state_of(sampler: Any, consumed: int) -> Any:
    """The state itself, since a copy would hide that it changes later."""
    return sampler.state_dict(consumed)


@probe("iter({items})", name="iterator")
def one_shot(items: Any) -> Any:
    return iter(items)


@probe("list(zip({one}, {other}))")
def side_by_side(one: Any, other: Any, limit: int) -> list[Any]:
    return list(islice(zip(one, other, strict=False), limit))


def as_worker(dataset: Any, number: int, workers: int) -> AbstractContextManager[Any]:
    """Has `get_worker_info` answer as it does in that worker, without the cost of a fork."""
    info = SimpleNamespace(id=number, num_workers=workers, seed=7 + number, dataset=dataset)
    return patch.object(worker, "_worker_info", info) if workers else nullcontext()


@probe("in_worker({dataset}, {number}, workers={workers})")
def in_worker(dataset: Any, number: int, workers: int, limit: int = 10_000) -> list[Any]:
    """What that worker of a loader would yield."""
    with as_worker(dataset, number, workers):
        return list(islice(dataset, limit))


@probe("")
def as_second_worker(dataset: Any, limit: int) -> list[Any]:
    """What a loader would read there from a dataset that is indexed."""
    with as_worker(dataset, 1, 2):
        return through_loader(dataset, 3, 0, limit)


@probe("<what each of {workers} workers yields, from its own {build}{arguments}>")
def shares(
    build: Callable[..., Any], arguments: Sequence[Any], workers: int, limit: int
) -> list[list[Any]]:
    return [in_worker(build(*arguments), number, workers, limit) for number in range(workers)]


def _signed(batch: list[Any]) -> bytes:
    return pickle.dumps([(getattr(get_worker_info(), "id", 0), sample) for sample in batch])


@probe("<two epochs of DataLoader({dataset}, num_workers={workers}, persistent_workers=True)>")
def two_epochs(dataset: Any, workers: int, limit: int) -> list[list[list[Any]]]:
    """What each real worker yields in each epoch, or no epochs where workers cannot be forked."""
    if "fork" not in multiprocessing.get_all_start_methods():
        return []
    warnings.filterwarnings("ignore", "This DataLoader will create")  # more workers than cores
    options: Any = {"multiprocessing_context": "fork", "persistent_workers": True}
    loader = DataLoader(dataset, 10, num_workers=workers, collate_fn=_signed, **options)
    with epoch(iter(loader)) as first:  # given the loader, it would leave these workers running
        passes = (chain.from_iterable(map(pickle.loads, batches)) for batches in (first, loader))
        epochs = [list(islice(signed, limit)) for signed in passes]
    return [[[x for by, x in signed if by == n] for n in range(workers)] for signed in epochs]

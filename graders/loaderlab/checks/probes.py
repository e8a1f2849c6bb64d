"""Probes that every exercise can use.

A probe runs beside the answer, to see what a copied value cannot show. It returns observations,
never a verdict, and holds no expected value: the answer can read it.
"""

import builtins
import copy
import hashlib
import io
import multiprocessing
import operator
import pickle
import random
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, Subset, TensorDataset

from loaderlab.checks.memory import MemoryMeter

Function = TypeVar("Function", bound=Callable[..., Any])


def probe(shown: str, name: str | None = None, code: str = "") -> Callable[[Function], Function]:
    """Make a function or class callable as `answer.probe.<its name>(...)`.

    `shown` is how the call reads in a failure, with arguments in braces; "" hides it. With a
    `name`, the result stays beside the answer under that name, and the check gets a handle to it.
    Where `shown` is not code that runs, `code` takes its place in a finding's example.
    """

    def mark(function: Function) -> Function:
        function.probe_display = (shown, name)  # type: ignore[attr-defined]
        function.probe_code = code or shown  # type: ignore[attr-defined]
        return function

    return mark


@probe("<a dataset of {samples}>", name="base", code="dataset_of({samples})")
class Base(Dataset[Any]):
    """A base dataset that hands out its stored samples and notes each load in `.loads`."""

    def __init__(self, samples: Sequence[Any]) -> None:
        self._samples = samples
        self.loads: list[int] = []
        self.error: str | None = None

    def __len__(self) -> int:
        return len(self._samples)

    def __getitem__(self, index: int) -> Any:
        # The least that the rules promise of a base: no slices, and no counting from the end.
        if not 0 <= index < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} samples")
        if self.error:
            error, self.error = self.error, None
            raise getattr(builtins, error)(f"could not load sample {index}")
        self.loads.append(int(index))
        return self._samples[index]


@probe("<a dataset of {samples}, whose labels were once .targets = {targets}>", name="base")
class Relabelled(Base):
    """Like a torchvision dataset with a target_transform."""

    def __init__(self, samples: Any, targets: list[int]) -> None:
        super().__init__(samples)
        self.targets = targets


@probe("damageable({samples})", name="base")
class Damageable(Base):
    damaged = -1

    def __getitem__(self, index: int) -> Any:
        self.error = self.kind if index == self.damaged >= 0 else None
        return super().__getitem__(index)

    def damage(self, index: int, kind: str) -> None:
        """From now on, loading that sample raises the built-in exception that `kind` names."""
        self.damaged, self.kind = index, kind


@probe("{base}.damage({index}, {kind})")
def damage(base: Damageable, index: int, kind: str) -> None:
    base.damage(index, kind)


@probe("TensorDataset({x}, {y})", name="data")
def tensor_dataset(x: torch.Tensor, y: torch.Tensor) -> TensorDataset:
    return TensorDataset(x, y)


@probe("take_loads({base})")
def take_loads(base: Base) -> list[int]:
    """Empties `base.loads`, and returns what it held."""
    loads = base.loads.copy()
    base.loads.clear()  # in place, since a shallow copy of the base shares the list
    return loads


@probe("fail_next_load({base}, {error})")
def fail_next_load(base: Base, error: str) -> None:
    """`error` names a built-in exception."""
    base.error = error


@probe("{dataset}[{index}]", name="sample")
def hold(dataset: Any, index: int) -> Any:
    """The sample itself, not a copy."""
    return dataset[index]


@probe("change_in_place({sample})  # adds 1 to each tensor, and an entry to each list and dict")
def change_in_place(sample: Any) -> None:
    if isinstance(sample, torch.Tensor):
        sample.logical_not_() if sample.dtype == torch.bool else sample.add_(1)
    elif isinstance(sample, list | tuple | dict):
        for part in sample.values() if isinstance(sample, dict) else sample:
            change_in_place(part)
    if isinstance(sample, list):
        sample.append("new")
    elif isinstance(sample, dict):
        sample["new"] = 1


@probe("{container}[{index}] = {value}")
def set_item(container: Any, index: Any, value: Any) -> None:
    container[index] = value


@probe("{table}[1:, 1]", name="view")
def inner_column(table: torch.Tensor) -> torch.Tensor:
    """It has an offset and a stride, which a copied tensor never has."""
    return table[1:, 1]


@probe("Subset({base}, {indices})", name="subset")
def subset(base: Any, indices: Sequence[int]) -> Any:
    return Subset(base, indices)


@probe("lambda x: x + {amount}", name="transform")
class Add:
    def __init__(self, amount: float) -> None:
        self.amount = amount

    def __call__(self, x: Any) -> Any:
        return x + self.amount


@probe("<an object that adds {amount} when called, and whose len() is 0>", name="transform")
class FalsyAdd(Add):
    def __len__(self) -> int:
        return 0


@probe("lambda x: {result}", name="transform")
class Constant:
    def __init__(self, result: Any) -> None:
        self.result = result

    def __call__(self, x: Any) -> Any:
        return self.result


@probe("<a function that adds 1000 at its first call, 2000 at its second...>", name="transform")
class Changing:
    def __init__(self) -> None:
        self.calls = 0

    def __call__(self, x: Any) -> Any:
        self.calls += 1
        return x + 1000 * self.calls


@probe("<a function that returns x, and notes it in .seen>", name="transform")
class Recorder:
    def __init__(self) -> None:
        self.seen: list[Any] = []

    def __call__(self, x: Any) -> Any:
        self.seen.append(copy.deepcopy(x))
        return x


@probe("lambda x: float('1.2.3')", name="transform")
class Failing:
    def __call__(self, x: Any) -> Any:
        return float("1.2.3")


@probe("nn.Dropout().train({training})", name="transform")
def dropout(training: bool) -> torch.nn.Dropout:
    return torch.nn.Dropout().train(training)


@probe("list({iterable})")
def first(iterable: Iterable[Any], limit: int) -> list[Any]:
    """Iterate, but never for ever: ask for one more item than you expect."""
    return list(islice(iterable, limit))


@probe(
    "list(DataLoader({dataset}, batch_size={batch_size}, num_workers={workers}))",
    code="sum(DataLoader({dataset}, batch_size={batch_size}, num_workers={workers}, "
    "collate_fn=list), [])",
)
def through_loader(dataset: Any, batch_size: int, workers: int, limit: int) -> list[Any]:
    """The samples that a loader yields, uncollated."""
    # Spawned workers take seconds to start. `pickled` tests what they would need.
    can_fork = workers > 0 and "fork" in multiprocessing.get_all_start_methods()
    loader = DataLoader(
        dataset,
        batch_size=batch_size,
        collate_fn=pickle.dumps if can_fork else copy.deepcopy,
        num_workers=workers if can_fork else 0,
        multiprocessing_context="fork" if can_fork else None,
    )
    with epoch(loader) as batches:
        return list(
            islice(chain.from_iterable(map(pickle.loads, batches) if can_fork else batches), limit)
        )


@probe("next(iter(DataLoader({dataset}, batch_sampler=[{indices}], collate_fn=list)))")
def one_batch(dataset: Any, indices: list[int]) -> Any:
    return next(iter(DataLoader(dataset, batch_sampler=[indices], collate_fn=list)))


@probe("next(iter(DataLoader({dataset}, collate_fn=list)))[0]")
def first_in_batch(dataset: Any) -> Any:
    return next(iter(DataLoader(dataset, collate_fn=list)))[0]


@probe("next(iter({dataset}))")
def first_in_loop(dataset: Any) -> Any:
    return next(iter(dataset))


@contextmanager
def epoch(loader: Iterable[Any]) -> Iterator[Iterator[Any]]:
    """One pass over a loader. Left to the garbage collector, ending a worker can stall for 5 s."""
    batches = iter(loader)
    try:
        yield batches
    finally:
        if not getattr(loader, "persistent_workers", False):
            getattr(batches, "_shutdown_workers", lambda: None)()


@probe("", name="torch")
def torch_module() -> Any:
    """Builds torch's own objects beside the answer: `torch_module().nn.Linear(2, 1)`."""
    return torch


@probe("pickle.loads(pickle.dumps({value}))", name="copy")
def pickled(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


@probe("pickle.dumps({value})")
def pickle_bytes(value: Any) -> Any:
    return np.frombuffer(pickle.dumps(value), np.uint8)


@probe("<those bytes, unpickled in a new process>", name="copy")
def unpickled(data: Any) -> Any:
    return pickle.loads(data.tobytes())


@probe("len(pickle.dumps({value}))")
def pickled_size(value: Any) -> int:
    """Views of one tensor count once, since a loader sends its workers their shared memory."""
    storages = {}

    class Pickler(pickle.Pickler):
        def persistent_id(self, item: Any) -> int | None:
            if not torch.is_tensor(item):
                return None
            storage = item.untyped_storage()
            storages[storage.data_ptr()] = storage.nbytes()
            return 0

    Pickler(data := io.BytesIO()).dump(value)
    return data.tell() + sum(storages.values())


@probe("list(DataLoader({samples}, batch_size={batch_size}, collate_fn={collate}))")
def collated(samples: Any, batch_size: int, collate: Callable[..., Any]) -> list[Any]:
    return list(DataLoader(samples, batch_size, collate_fn=collate))


@probe("<the file {name}, holding {text}>", name="path", code="file_holding({text}, {name})")
def write_file(name: str, text: str, as_str: bool = False) -> Path | str:
    path = Path(tempfile.gettempdir(), name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return str(path) if as_str else path


@probe("<a Path to a file holding {text}>", name="path", code="file_holding({text})")
def new_file(text: str) -> Path:
    """Each file has its own name, so that caching by path fails only the check meant for it."""
    with tempfile.NamedTemporaryFile(suffix=".csv", delete=False) as file:
        file.write(text.encode())
    return Path(file.name)


@probe("str({path})", name="name")
def as_str(path: Path) -> str:
    return str(path)


@probe("os.remove({path})")
def remove_file(path: Path | str) -> None:
    Path(path).unlink()


@probe("torch.manual_seed({seed}); np.random.seed({seed}); random.seed({seed})")
def seed_globals(seed: int) -> None:
    torch.default_generator.manual_seed(seed)  # torch.manual_seed also queues work for CUDA
    np.random.seed(seed)
    random.seed(seed)


@probe("torch.rand(1); np.random.rand(); random.random()")
def draw_from_globals() -> None:
    """After this, no reseeding can put the generators back as they were."""
    torch.rand(1)
    np.random.rand()
    random.random()


@probe("torch.Generator().manual_seed({seed})", name="generator")
def generator(seed: int) -> torch.Generator:
    return torch.Generator().manual_seed(seed)


@probe("list({sampler})")
def positions(sampler: Any, limit: int) -> list[Any]:
    """One pass, with an int for each draw that works as one."""
    return [_position(draw) for draw in islice(sampler, limit)]


@probe("[list({sampler}) for _ in range({count})]")
def passes(sampler: Any, count: int, limit: int) -> list[list[Any]]:
    return [positions(sampler, limit) for _ in range(count)]


@probe("list(DataLoader(TensorDataset(torch.arange({size})), batch_size=2, sampler={sampler}))")
def batches(sampler: Any, size: int) -> list[Any]:
    loader = DataLoader(TensorDataset(torch.arange(size)), batch_size=2, sampler=sampler)
    return list(islice(loader, size))


def _position(draw: Any) -> Any:
    try:
        return operator.index(draw)
    except TypeError:
        return draw


@probe("")
def global_random_state() -> dict[str, str]:
    states = {
        "torch": torch.get_rng_state().numpy(),
        "NumPy": np.random.get_state(),
        "random": random.getstate(),
    }
    return {name: hashlib.sha256(pickle.dumps(state)).hexdigest() for name, state in states.items()}


@probe("ds = {build}{arguments}; [ds[i] for i in range({count})]")
def memory_growth(build: Any, arguments: tuple[Any, ...], count: int) -> tuple[int, int]:
    """Bytes at the peak of building a dataset and reading two samples, and those the rest add."""
    with MemoryMeter() as building:
        dataset = build(*arguments)
        dataset[0], dataset[1]
    with MemoryMeter() as reading:
        for index in range(count):
            dataset[index]
    return building.peak, reading.held


@probe("ds = {build}{arguments}; [ds[i] for i in {indices}]")
def memory_use(build: Any, arguments: tuple[Any, ...], indices: Sequence[int]) -> tuple[int, int]:
    """Bytes at the peak of building a dataset and reading it, and bytes still held after."""
    with MemoryMeter() as meter:
        dataset = build(*arguments)
        for index in indices:
            dataset[index]
    return meter.peak, meter.held

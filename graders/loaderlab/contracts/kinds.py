"""The kinds of input that many tasks share. Each takes the name of the argument that it varies."""

from collections.abc import Sequence
from typing import Any

import torch

from loaderlab.checks.compare import difference
from loaderlab.contracts.inputs import Beside, Kind, Vary

MAX_SEED = 2**32 - 1


def dtypes(name: str) -> Kind:
    """For a float32 tensor of whole numbers. Wide dtypes get values that float32 cannot hold."""
    changes = [
        lambda values: values.long(),
        lambda values: values.double() + 1 / 3,
        lambda values: values.long() + 2**53,
        lambda values: values.int(),
        lambda values: values.half(),
        lambda values: values % 3 == 0,
    ]
    rule = f"{name} may have any dtype, and its values keep theirs"
    return Kind("dtype", rule, {"dtype-forced": [Vary(name, change) for change in changes]})


def views(name: str) -> Kind:
    rule = f"{name} may be a view of a larger tensor"
    return Kind("views", rule, {"assumes-contiguous": [Vary(name, view)]})


def view(values: torch.Tensor) -> Beside:
    """The same values, with an offset and gaps between them in memory."""
    table = torch.zeros(len(values) + 1, 2, *values.shape[1:], dtype=values.dtype)
    table[1:, 1] = values
    return Beside(values, lambda answer: answer.probe.inner_column(table))


def bases(name: str, **options: Any) -> Kind:
    """For a list of samples. The options are those of `Kind`."""
    groups = {
        "assumes-tensor-dataset": [Vary(name, strict), Vary(name, table)],
        "looks-through-subset": [Vary(name, subset), Vary(name, nested_subset)],
    }
    rule = f"{name} may be a list or any dataset, such as a Subset or a Subset of one"
    return Kind("any_base", rule, groups, **options)


def strict(samples: Sequence[Any]) -> Beside:
    """A dataset that takes no slice and no negative index, and lists its loads in `.loads`."""
    return Beside(samples, lambda answer: answer.probe.Base(samples))


def table(samples: Sequence[Any]) -> Beside:
    """A TensorDataset if the samples are pairs of tensors of one form, and else a list."""
    pairs = all(type(s) is tuple and [*map(torch.is_tensor, s)] == [True, True] for s in samples)
    forms = (difference(sample, samples[0]) for sample in samples)
    if not (samples and pairs) or any(found and found.kind != "value" for found in forms):
        return Beside(samples, lambda answer: answer.put("data", samples))
    x, y = map(torch.stack, zip(*samples, strict=True))
    return Beside(samples, lambda answer: answer.probe.tensor_dataset(x, y))


def subset(samples: Sequence[Any]) -> Beside:
    """Its parent holds them backwards, after a sample that must not be reached."""
    parent, indices = _hidden_in(samples)
    return Beside(samples, lambda answer: answer.probe.subset(strict(parent).make(answer), indices))


def nested_subset(samples: Sequence[Any]) -> Beside:
    middle, inner = _hidden_in(samples)
    parent, outer = _hidden_in(middle, 2)

    def make(answer: Any) -> Any:
        return answer.probe.subset(answer.probe.subset(table(parent).make(answer), outer), inner)

    return Beside(samples, make)


def _hidden_in(samples: Sequence[Any], outliers: int = 1) -> tuple[list[Any], list[int]]:
    parent = [shifted(sample) for sample in samples[:1]] * outliers + list(reversed(samples))
    return parent, [len(parent) - 1 - n for n in range(len(samples))]


def shifted(value: Any) -> Any:
    """The sample, with 1000 added to its floating-point tensors."""
    if isinstance(value, tuple):
        return tuple(map(shifted, value))
    return value + 1000 if torch.is_tensor(value) and value.is_floating_point() else value


def file(text: str) -> Beside:
    """A `Path` to a new file that holds the text."""
    return Beside(text, lambda answer: answer.probe.new_file(text))


def numbered_lines(count: int, width: int) -> Beside:
    """A `Path` to a file too large to show. Each line is its number, padded to `width` bytes."""
    return Beside(count, lambda answer: answer.probe.numbered_lines(count, width))


def paths(name: str) -> Kind:
    """For a `file`."""

    def as_str(text: str) -> Beside:
        return Beside(text, lambda answer: answer.probe.as_str(file(text).make(answer)))

    return Kind("str_path", f"{name} may be a str", {"path-type": [Vary(name, as_str)]})


def seeds(name: str = "seed") -> Kind:
    rule = f"{name} may be any integer from 0 to 2**32 - 1"
    return Kind("any_seed", rule, [Vary(name, 0), Vary(name, MAX_SEED)])

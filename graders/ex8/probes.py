"""Probes for ex8. An answer can read this file."""

from typing import Any

import torch
from torch import nn
from torch.utils.data import DataLoader

from loaderlab.checks.probes import probe


@probe("[(torch.tensor([i]), torch.tensor([10 * i])) for i in range({count})]", name="data")
def numbered(count: int) -> list[Any]:
    return [(torch.tensor([i]), torch.tensor([10 * i])) for i in range(count)]


@probe("DataLoader({data}, **{options})", name="loader")
def loader(data: Any, options: dict[str, Any]) -> DataLoader[Any]:
    return DataLoader(data, **options)


@probe("<an nn.Linear with no bias and the weight {weight}>", name="model")
def linear(weight: torch.Tensor) -> nn.Linear:
    model = nn.Linear(weight.shape[1], weight.shape[0], bias=False)
    model.weight = nn.Parameter(weight)
    return model


@probe("nn.Sequential({model}, nn.Dropout(1.0)).train({training})", name="net")
def with_dropout(model: nn.Module, training: bool) -> nn.Module:
    """Its output shows the mode of each forward pass: all zeros in training mode."""
    return nn.Sequential(model, nn.Dropout(1.0)).train(training)


@probe("{net}[1].train({training})")
def set_dropout_mode(net: nn.Sequential, training: bool) -> None:
    net[1].train(training)


@probe("getattr(nn, {name})()", name="loss_fn")
def loss(name: str) -> Any:
    return getattr(nn, name)()


@probe("torch.optim.SGD({model}.parameters(), **{options})", name="optimizer")
def sgd(model: nn.Module, options: dict[str, float]) -> torch.optim.SGD:
    return torch.optim.SGD(model.parameters(), **options)


@probe("{model}.weight.grad = {gradient}")
def leave_gradient(model: nn.Linear, gradient: torch.Tensor) -> None:
    model.weight.grad = gradient


@probe("<a list of output.requires_grad for each call of {model}>", name="recorded")
def watch_gradients(model: nn.Module) -> list[bool]:
    recorded: list[bool] = []
    model.register_forward_hook(lambda _, __, output: recorded.append(output.requires_grad))
    return recorded

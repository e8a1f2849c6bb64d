"""A test and its implementation share changes in place, however many calls lie between."""

from types import SimpleNamespace

import pytest
import torch

from loaderlab.wire import trial
from loaderlab.wire.outside import BorrowedBase
from loaderlab.wire.transport import LocalTransport


@pytest.fixture
def run(monkeypatch):
    def run(test, implementation):
        transport = LocalTransport()
        transport.supply = None
        monkeypatch.setattr(BorrowedBase, "ask", lambda m: transport.supply(m), raising=False)
        answer = SimpleNamespace(transport=transport, test=test)
        answer.operate = lambda _, step, *arguments: trial.run_test(*arguments)
        assert trial.rejection(answer, "test", implementation, "name") is None

    return run


def pairs():
    return [[torch.zeros(2), {"n": [n]}] for n in range(200)]


@pytest.mark.parametrize(
    "keep",
    [lambda x: x, lambda x: x[:1], torch.Tensor.detach],
    ids=["the tensor", "a view", "a detached tensor"],
)
def test_a_change_arrives_through_whatever_the_test_has_kept(run, keep):
    stored = pairs()

    def test(make):
        ds = make()
        tensor, numbers = keep(ds[0][0]), ds[1][1]["n"]
        for index in range(2, 200):
            ds[index][0].add_(2)  # and dropped at once
        tensor.add_(1)
        numbers.append(0.5)
        len(ds)

    run(test, lambda: torch.utils.data.Subset(stored, range(200)))
    assert [x[0].item() for x, _ in stored] == [1, 0, *[2] * 198]
    assert stored[1][1] == {"n": [1, 0.5]}


def test_what_neither_side_uses_is_not_kept(run):
    sizes = []

    def test(make):
        for _ in range(300):
            ds = make(torch.zeros(3))
            ds[0]
            with pytest.raises(IndexError):
                ds[3]
            sizes.append(len(ds._mirror._objects))

    run(test, torch.utils.data.TensorDataset)
    assert max(sizes) < 300  # of the 900 that were passed


def test_an_implementations_reads_do_not_use_up_the_tests_calls(run):
    sums = []
    rows = torch.utils.data.Subset([1], [0] * (trial.MAX_CALLS + 1))
    run(lambda total: sums.append(total(rows)), sum)
    assert sums == [trial.MAX_CALLS + 1]

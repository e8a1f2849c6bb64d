"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex12")

from functools import wraps
from unittest.mock import patch

import pytest
import torch

from loaderlab.checks import expect
from loaderlab.checks.handle import Handle
from loaderlab.checks.show import show
from loaderlab.wire.transport import LocalTransport

ANSWER_FILE = "gpu_transfer.py"

X, Y = torch.tensor([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]), torch.tensor([7, 8, 9])
SAMPLES = list(zip(X, Y, strict=True))


def without_gpu(test):
    """The grader hides any GPU from this check, so hide yours too."""

    @wraps(test)
    def run(answer):
        if not (isinstance(answer.transport, LocalTransport) and torch.cuda.device_count()):
            return test(answer)
        with patch.multiple(torch.cuda, is_available=lambda: False, device_count=lambda: 0):
            answer.load()  # the file may have asked while it was imported
            return test(answer)

    return run


def expect_batch(value, what, mistake="not-a-batch"):
    if not isinstance(value, Handle):
        expect.fail(f"{what} is {show(value)}, expected a Batch", mistake)
    return value


def expect_batches(actual, expected, what):
    if len(actual) != len(expected):
        message = f"{what} yielded {len(actual)} batches, expected {len(expected)}"
        expect.fail(message, "wrong-batches")
    for number, (batch, (x, y)) in enumerate(zip(actual, expected, strict=True)):
        expect_batch(batch, f"batch {number}")
        with expect.blame("wrong-batches"):
            expect.equal(batch.x, x, f"x of batch {number}")
            expect.equal(batch.y, y, f"y of batch {number}")


def expect_on_meta(value, what):
    """A tensor on the meta device has no values, so it reaches a check as a handle."""
    if not (isinstance(value, Handle) and value.is_meta is True):
        expect.fail(f"{what} is {show(value)}, expected a tensor on the meta device", "not-moved")


@pytest.mark.check(task="Batch", points=1, gravity="slip")
@without_gpu
def test_holds_two_tensors(answer):
    """Batch(x, y) is an object with the attributes x and y"""
    batch = expect_batch(answer.Batch(X, Y), "Batch(x, y)", "batch-is-a-tuple")
    expect.equal(batch.x, X)
    expect.equal(batch.y, Y)


@pytest.mark.check(task="Batch", points=1, needs="holds_two_tensors", gravity="core")
@without_gpu
def test_batch_to_meta(answer):
    """to() returns a Batch with both tensors on the device"""
    moved = answer.rename(answer.rename(answer.Batch(X, Y), "batch").to("meta"), "moved")
    expect_batch(moved, "the result", "result-dropped")
    expect_on_meta(moved.x, "moved.x")
    expect_on_meta(moved.y, "moved.y")


@pytest.mark.check(task="collate_batch", points=1, gravity="core", follows="Batch")
@without_gpu
def test_collate_three(answer):
    """three pairs become one Batch of three rows"""
    batch = expect_batch(answer.rename(answer.collate_batch(SAMPLES), "batch"), "the result")
    expect.equal(batch.x, X, wrong_shape="not-stacked", wrong_type="not-stacked")
    expect.equal(batch.y, Y, wrong_shape="not-stacked", wrong_type="not-stacked")


@pytest.mark.check(task="make_loader", points=1, gravity="core", follows=["Batch", "collate_batch"])
@without_gpu
def test_loader_batches(answer):
    """the loader yields Batches that hold every sample, in order"""
    loader = expect.instance(answer.make_loader(answer.probe.Base(SAMPLES), 2, "cpu"), "DataLoader")
    expect_batches(answer.probe.first(loader, 3), [(X[:2], Y[:2]), (X[2:], Y[2:])], "The loader")


@pytest.mark.check(task="make_loader", points=1, gravity="edge")
@without_gpu
def test_pins_for_cuda(answer):
    """pin_memory is set for "cuda" and not for "cpu", even on a machine without a GPU"""
    for device, pins, mistake in [("cuda", True, "not-pinning"), ("cpu", False, "always-pinning")]:
        answer.next_example()
        loader = answer.make_loader(answer.probe.Base(SAMPLES), 2, device)
        if bool(expect.instance(loader, "DataLoader").pin_memory) != pins:
            expect.fail(f"loader.pin_memory is {not pins}, expected {pins}", mistake)


@pytest.mark.check(task="move_to", points=1, gravity="core")
@without_gpu
def test_move_a_list(answer):
    """the tensors in a list are moved, and other values stay as they are"""
    moved = answer.move_to([X, "label", Y], "meta")
    if not (type(moved) is list and len(moved) == 3):
        expect.fail(f"The result is {show(moved)}, expected a list of three", "form-changed")
    expect_on_meta(moved[0], "Item 0")
    expect.equal(moved[1], "label", "Item 1", wrong_type="form-changed")
    expect_on_meta(moved[2], "Item 2")


@pytest.mark.check(task="move_to", points=1, gravity="slip")
@without_gpu
def test_move_a_nest(answer):
    """a tuple inside a dict comes back as a tuple inside a dict"""
    nest = {"pair": (X, Y), "step": 3}
    with expect.blame("form-changed"):
        expect.equal(answer.move_to(nest, "cpu"), nest, exact_types=True)


@pytest.mark.check(task="Prefetcher", points=1, gravity="core")
@without_gpu
def test_prefetch_on_cpu(answer):
    """on the CPU it yields the loader's batches in order, in every epoch"""
    prefetcher = answer.rename(answer.Prefetcher(SAMPLES, "cpu"), "prefetcher")
    for mistake in ["wrong-batches", "one-epoch-only"]:
        batches = answer.probe.first(prefetcher, 4)
        with expect.blame(mistake):
            expect.equal(batches, SAMPLES)


@pytest.mark.check(task="Prefetcher", points=1, gravity="core")
@without_gpu
def test_prefetcher_length(answer):
    """it has the loader's length"""
    prefetcher = answer.rename(answer.Prefetcher(SAMPLES, "cpu"), "prefetcher")
    with expect.blame("wrong-length"):
        expect.length(prefetcher, 3)


@pytest.mark.check(task="Prefetcher", points=1, gpu=True, gravity="edge", follows="move_to")
def test_prefetch_on_gpu(answer):
    """on "cuda" it puts the loader's batches on the GPU, in order"""
    cuda = answer.probe.torch_module().cuda
    expected = [(X[:count], Y[:count]) for count in (1, 2, 3)]
    loader = [answer.rename(answer.Batch(x, y), "batch") for x, y in expected]
    with expect.blame("device-has-no-index", ValueError):
        prefetcher = answer.rename(answer.Prefetcher(loader, "cuda"), "prefetcher")
        batches = answer.probe.first(prefetcher, 4)
    cuda.synchronize()
    expect_batches(batches, expected, "The prefetcher")
    if not cuda.memory_allocated():
        expect.fail("Nothing is on the GPU.", "not-moved")

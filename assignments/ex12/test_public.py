"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex12")

import inspect
import warnings
from functools import partial, wraps
from unittest.mock import patch

import pytest
import torch

from loaderlab.checks import expect
from loaderlab.checks.handle import Handle
from loaderlab.checks.show import show
from loaderlab.checks.transcript import Step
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


# Some checks run your code on a stand-in for CUDA, which works on any machine and notes what you
# ask of torch. `start_stand_in` and the functions named `watch_...` run beside your code.


def start_stand_in(task, watch, *arguments):
    import linecache
    import sys
    from contextlib import suppress

    from loaderlab.cuda.names import standing_in
    from loaderlab.wire.host import run_module

    yours = first = sys.modules["submitted_answer"]
    try:
        with standing_in() as gpu:
            with suppress(Exception):  # import your file again, since it may ask about GPUs
                source = "".join(linecache.getlines(first.__file__))
                yours = run_module(first.__name__, first.__file__, source.encode())
            sys.modules[first.__name__] = yours
            return watch(gpu, yours, *arguments)
    finally:
        sys.modules[first.__name__] = first


def on_stand_in(answer, task, shown, watch, *arguments):
    """What `watch` saw of the task. A failure shows the call as `shown`."""
    handles = []
    for function in (start_stand_in, watch):
        answer.operate("run", Step(str), inspect.getsource(function))
        handles.append(answer.operate("run", Step(str), function.__name__))
    answer.next_example()
    step = Step(lambda: f"<on a stand-in for CUDA>\n{shown}")
    return answer.call(step, handles[0], (task, handles[1], *arguments), {})


def watch_call(gpu, yours, batch, call, parts, x, y):
    names = vars(yours) | {"x": x.clone(), "y": y.clone()}
    names["batch"] = eval(batch, names)
    gpu.default_stream.after.add("an earlier step")
    names["result"] = eval(call, names)
    if names["result"] is None:
        return None
    tensors = [eval(part, names) for part in parts]
    return {
        "waited": bool(gpu.awaited),
        "non_blocking": [bool(copy.non_blocking) for copy in gpu.copies],
        "from pinned": [copy.from_pinned for copy in gpu.copies],
        "pinned": [tensor.is_pinned() for tensor in tensors],
        "devices": [str(tensor.device) for tensor in tensors],
        "values": [tensor.cpu().clone() for tensor in tensors],
    }


def call_on_stand_in(answer, task, batch, call, parts, device):
    """The result's `parts` must be x and y, as they were, on `device`."""
    x, y = torch.tensor([0.1, 2.5], dtype=torch.float64), torch.tensor([7.5, 8.5])
    shown = f"x, y = {show(x)}, {show(y)}\nbatch = {batch}\nresult = {call}"
    seen = on_stand_in(answer, task, shown, watch_call, batch, call, parts, x, y)
    if seen is None:
        expect.fail("The result is None.", "result-dropped")
    for part, place, got, given in zip(parts, seen["devices"], seen["values"], (x, y), strict=True):
        if place != device:
            expect.fail(f"{part} is on {place}, expected {device}", "not-moved")
        with expect.blame("values-changed"):
            expect.equal(got, given, part)
    return seen


@pytest.mark.check(task="Batch", points=0.5, gravity="slip")
@without_gpu
def test_holds_two_tensors(answer):
    """Batch(x, y) is an object with the attributes x and y"""
    batch = expect_batch(answer.Batch(X, Y), "Batch(x, y)", "batch-is-a-tuple")
    expect.equal(batch.x, X)
    expect.equal(batch.y, Y)


@pytest.mark.check(task="Batch", points=0.5, needs="holds_two_tensors", gravity="core")
@without_gpu
def test_batch_to_meta(answer):
    """to() returns a Batch with both tensors on the device"""
    moved = answer.rename(answer.rename(answer.Batch(X, Y), "batch").to("meta"), "moved")
    expect_batch(moved, "the result", "result-dropped")
    expect_on_meta(moved.x, "moved.x")
    expect_on_meta(moved.y, "moved.y")


@pytest.mark.check(task="Batch", points=0.5, needs="holds_two_tensors", gravity="core")
def test_batch_pins(answer):
    """pin_memory() returns a Batch with both tensors pinned"""
    parts = ["result.x", "result.y"]
    seen = call_on_stand_in(answer, answer.Batch, "Batch(x, y)", "batch.pin_memory()", parts, "cpu")
    for part, is_pinned in zip(parts, seen["pinned"], strict=True):
        if not is_pinned:
            expect.fail(f"{part} is not pinned.", "not-pinned")


@pytest.mark.check(
    task="Batch", points=0.5, needs="holds_two_tensors", gravity="core", follows="batch_to_meta"
)
def test_batch_to_cuda(answer):
    """to() passes non_blocking on for both tensors, and alters neither"""
    for flag in (True, False):
        call, parts = f"batch.to('cuda:0', non_blocking={flag})", ["result.x", "result.y"]
        seen = call_on_stand_in(answer, answer.Batch, "Batch(x, y)", call, parts, "cuda:0")
        if (not flag) in seen["non_blocking"]:
            expect.fail(f"A tensor was copied with non_blocking={not flag}.", "flag-not-passed-on")


@pytest.mark.check(task="collate_batch", points=1, gravity="core", follows="Batch")
@without_gpu
def test_collate_three(answer):
    """three pairs become one Batch of three rows"""
    batch = expect_batch(answer.rename(answer.collate_batch(SAMPLES), "batch"), "the result")
    expect.equal(batch.x, X, wrong_shape="not-stacked", wrong_type="not-stacked")
    expect.equal(batch.y, Y, wrong_shape="not-stacked", wrong_type="not-stacked")


@pytest.mark.check(
    task="make_loader", points=0.5, gravity="core", follows=["Batch", "collate_batch"]
)
@without_gpu
def test_loader_batches(answer):
    """the loader yields Batches that hold every sample, in order"""
    loader = expect.instance(answer.make_loader(answer.probe.Base(SAMPLES), 2, "cpu"), "DataLoader")
    expect_batches(answer.probe.first(loader, 3), [(X[:2], Y[:2]), (X[2:], Y[2:])], "The loader")


@pytest.mark.check(
    task="make_loader",
    points=0.5,
    gravity="core",
    follows=["Batch", "collate_batch", "loader_batches"],
)
@without_gpu
def test_loader_for_cuda(answer):
    """a loader for "cuda" yields the same Batches in every epoch, and leaves them on the CPU"""
    loader = answer.make_loader(answer.probe.Base(SAMPLES), 2, "cuda")
    for _ in range(3):
        with (
            warnings.catch_warnings(),
            expect.blame("cuda-in-the-loader", RuntimeError, AssertionError),
        ):
            warnings.simplefilter("ignore")  # torch says that it cannot pin without a GPU
            batches = answer.probe.first(expect.instance(loader, "DataLoader"), 3)
        expect_batches(batches, [(X[:2], Y[:2]), (X[2:], Y[2:])], "The loader")


@pytest.mark.check(task="make_loader", points=0.5, gravity="edge")
@without_gpu
def test_pins_for_cuda(answer):
    """pin_memory is set for "cuda" and not for "cpu", even on a machine without a GPU"""
    for device, pins, mistake in [("cuda", True, "not-pinning"), ("cpu", False, "always-pinning")]:
        answer.next_example()
        loader = answer.make_loader(answer.probe.Base(SAMPLES), 2, device)
        if bool(expect.instance(loader, "DataLoader").pin_memory) != pins:
            expect.fail(f"loader.pin_memory is {not pins}, expected {pins}", mistake)


@pytest.mark.check(task="make_loader", points=0.5, gravity="edge", follows="pins_for_cuda")
@without_gpu
def test_numbered_gpu_and_workers(answer):
    """pin_memory is set for "cuda:0" too, and the workers are kept between epochs"""
    for device, mistake in [("cuda", "not-pinning"), ("cuda:0", "cuda-not-recognised")]:
        answer.next_example()
        loader = answer.make_loader(answer.probe.Base(SAMPLES), 2, device, num_workers=1)
        if not expect.instance(loader, "DataLoader").pin_memory:
            expect.fail("loader.pin_memory is False, expected True", mistake)
    if loader.num_workers != 1 or not loader.persistent_workers:
        expect.fail("It does not have one worker that lasts between epochs.", "workers-wrong")


@pytest.mark.check(task="move_to", points=0.5, gravity="core")
@without_gpu
def test_move_a_list(answer):
    """the tensors in a list are moved, and other values stay as they are"""
    moved = answer.move_to([X, "label", Y], "meta")
    if not (type(moved) is list and len(moved) == 3):
        expect.fail(f"The result is {show(moved)}, expected a list of three", "form-changed")
    expect_on_meta(moved[0], "Item 0")
    expect.equal(moved[1], "label", "Item 1", wrong_type="form-changed")
    expect_on_meta(moved[2], "Item 2")


@pytest.mark.check(task="move_to", points=0.25, gravity="slip")
@without_gpu
def test_move_a_nest(answer):
    """a tuple inside a dict comes back as a tuple inside a dict"""
    nest = {"pair": (X, Y), "step": 3}
    with expect.blame("form-changed"):
        expect.equal(answer.move_to(nest, "cpu"), nest, exact_types=True)


@pytest.mark.check(
    task="move_to", points=0.375, gravity="core", follows=["move_a_list", "move_a_nest"]
)
@without_gpu
def test_move_deep_inside(answer):
    """a tensor is moved at any depth, and the containers that were passed in are unchanged"""
    nest = answer.put("nest", {"inputs": [(X, Y)]})
    match answer.move_to(nest, "meta"):
        case {"inputs": [[x, y]]}:
            expect_on_meta(x, "The first tensor")
            expect_on_meta(y, "The second tensor")
        case moved:
            expect.fail(f"The result is {show(moved)}, expected the same nesting", "form-changed")
    with expect.blame("argument-changed"):
        expect.equal(answer.fetch(nest), {"inputs": [(X, Y)]})


@pytest.mark.check(task="move_to", points=0.375, gravity="core", follows=["Batch", "move_a_list"])
@without_gpu
def test_move_a_batch(answer):
    """a lone tensor or Batch is moved, and the Batch that was passed in is unchanged"""
    expect_on_meta(answer.move_to(X, "meta"), "The result")
    answer.next_example()
    batch = answer.rename(answer.Batch(X, Y), "batch")
    moved = expect_batch(answer.rename(answer.move_to(batch, "meta"), "moved"), "the result")
    expect_on_meta(moved.x, "moved.x")
    expect_on_meta(moved.y, "moved.y")
    with expect.blame("argument-changed"):
        expect.equal(batch.x, X)
        expect.equal(batch.y, Y)


@pytest.mark.check(
    task="move_to", points=0.5, gravity="core", follows=["Batch", "move_a_list", "move_a_batch"]
)
def test_move_without_waiting(answer):
    """pinned tensors go straight to the GPU with non_blocking=True, and Python does not wait"""
    for batch, parts in [
        ("[x.pin_memory(), y.pin_memory()]", ["result[0]", "result[1]"]),
        ("[Batch(x.pin_memory(), y.pin_memory())]", ["result[0].x", "result[0].y"]),
    ]:
        call = "move_to(batch, 'cuda:0')"
        seen = call_on_stand_in(answer, answer.move_to, batch, call, parts, "cuda:0")
        if not all(seen["non_blocking"]):
            expect.fail("A tensor was copied with non_blocking=False.", "copy-blocks")
        if seen["waited"]:
            expect.fail("That waited for the work on the GPU.", "host-waits")
        if not all(seen["from pinned"]):
            expect.fail("A copy to the GPU was made from pageable memory.", "pinning-lost")


@pytest.mark.check(task="Prefetcher", points=0.25, gravity="core")
@without_gpu
def test_prefetch_on_cpu(answer):
    """on the CPU it yields the loader's batches in order, in every epoch"""
    prefetcher = answer.rename(answer.Prefetcher(SAMPLES, "cpu"), "prefetcher")
    for mistake in ["wrong-batches", "one-epoch-only"]:
        batches = answer.probe.first(prefetcher, 4)
        with expect.blame(mistake):
            expect.equal(batches, SAMPLES)


@pytest.mark.check(task="Prefetcher", points=0.125, gravity="core")
@without_gpu
def test_prefetcher_length(answer):
    """it has the loader's length"""
    prefetcher = answer.rename(answer.Prefetcher(SAMPLES, "cpu"), "prefetcher")
    with expect.blame("wrong-length"):
        expect.length(prefetcher, 3)


@pytest.mark.check(task="Prefetcher", points=0.25, gravity="core", follows="prefetch_on_cpu")
@without_gpu
def test_prefetch_starts_again(answer):
    """every loop is a new pass over the loader, even after a loop that ended early"""
    loader = answer.put("loader", SAMPLES)
    prefetcher = answer.rename(answer.Prefetcher(loader, "cpu"), "prefetcher")
    answer.probe.abandon(prefetcher, 1)
    with expect.blame("one-epoch-only"):
        expect.equal(answer.probe.first(prefetcher, 4), SAMPLES)
    loader.reverse()
    with expect.blame("epoch-replayed"):
        expect.equal(answer.probe.first(prefetcher, 4), SAMPLES[::-1])


def watch_loops(gpu, yours, limits):
    """What was true of each batch in each loop. Every value in batch n is n."""
    from itertools import islice

    from loaderlab.cuda.watcher import storage_of

    def pinned(number):
        return torch.tensor([number]).pin_memory()

    def copies(number):
        with torch._C.DisableTorchFunction():
            return {copy for copy in gpu.copies[start:] if copy.source.flatten()[0] == number}

    loader = [{"a": pinned(n), "b": yours.Batch(pinned(n), pinned(n))} for n in range(8)]
    prefetcher, caller, loops = yours.Prefetcher(loader, "cuda:0"), gpu.default_stream, []
    for limit in limits:
        start, step, loop, kept = len(gpu.copies), object(), [], []
        for n, batch in enumerate(islice(prefetcher, limit)):
            awaited, ended = caller.after | gpu.awaited, caller.after | gpu.ended
            ahead = n >= 7 or gpu.comes_true(lambda n=n: bool(copies(n + 1)))
            own = copies(n)
            loop.append({
                "caller-on-side-stream": gpu.current_stream() is not caller,
                "no-side-stream": any(copy.stream is caller for copy in own),
                "copy-blocks": any(not (copy.non_blocking or copy.in_background) for copy in own),
                "not-ahead": not ahead,
                "no-overlap": bool(copies(n + 1) & awaited),
                "used-before-copied": not own <= ended,
            })  # fmt: skip
            caller.after.add(step)
            kept.append(([batch["a"], batch["b"].x, batch["b"].y], [copy.target for copy in own]))
        in_turn = step in gpu.ended or any(step in copy.after for copy in gpu.copies[start:])
        for seen, groups in zip(loop, kept, strict=True):
            held = any(all((storage_of(t), caller) in gpu.recorded for t in ts) for ts in groups)
            seen["memory-reused"] = not (in_turn or held)
            seen["not-moved"] = not all(tensor.is_cuda for tensor in groups[0])
            with torch._C.DisableTorchFunction():
                seen["values"] = [tensor.tolist() for tensor in groups[0]]
        loops.append(loop)
    return loops


def watch_failure(gpu, yours, device):
    from itertools import islice

    from loaderlab.checks.stream_probes import FailingSource

    class Loader(FailingSource):
        def __len__(self):
            return 4

    return len(list(islice(yours.Prefetcher(Loader([torch.ones(1)] * 2, "OSError"), device), 5)))


def expect_loops(answer, faults, limits=(9, 9)):
    """`faults` has a sentence about a batch for each diagnosis to look for."""
    shown = "prefetcher = Prefetcher(<8 pinned batches like {'a': t, 'b': Batch(t, t)}>, 'cuda:0')"
    for limit in limits:
        shown += f"\nfor batch in prefetcher: {'break' if limit == 1 else '<work on it>'}"
    loops = on_stand_in(answer, answer.Prefetcher, shown, watch_loops, limits)
    for mistake, sentence in faults.items():
        for number, loop in enumerate(loops, start=1):
            for n, seen in enumerate(loop):
                if seen[mistake]:
                    expect.fail(sentence.format(f"batch {n} of loop {number}"), mistake)
    return loops


def cuda_check(points, *follows, gravity="core"):
    follows = ["Batch", "move_to", "prefetch_on_cpu", "prefetch_starts_again", *follows]
    return pytest.mark.check(task="Prefetcher", points=points, gravity=gravity, follows=follows)


@cuda_check(0.25)
def test_all_batches_on_cuda(answer):
    """on CUDA, every loop yields all the batches in order, on the GPU"""
    first, _, last = expect_loops(answer, {"not-moved": "A tensor of {} is on the CPU."}, (9, 1, 9))
    for loop, mistake in [(first, "wrong-batches"), (last, "one-epoch-only")]:
        if [seen["values"] for seen in loop] != [[[n], [n], [n]] for n in range(8)]:
            numbers = show([seen["values"][0] for seen in loop])
            expect.fail(f"A whole loop gave the batches {numbers}, expected [0] to [7]", mistake)


@cuda_check(0.25, "all_batches_on_cuda")
def test_copies_on_the_side(answer):
    """the copies run on a side stream without blocking, and the caller's code stays off it"""
    faults = {
        "caller-on-side-stream": "The caller had {} with another stream current.",
        "no-side-stream": "The copy of {} ran on the caller's stream.",
        "copy-blocks": "A tensor of {} was copied with non_blocking=False.",
    }
    expect_loops(answer, faults)


@cuda_check(0.25, "all_batches_on_cuda", "copies_on_the_side")
def test_one_batch_ahead(answer):
    """the next copy has begun when a batch is handed over, and the caller does not wait for it"""
    faults = {
        "not-ahead": "The caller had {}, and the copy of the next one had not begun.",
        "no-overlap": "The caller's work on {} waits for the copy of the next one.",
    }
    expect_loops(answer, faults)


@cuda_check(0.25, "all_batches_on_cuda", "copies_on_the_side")
def test_copy_ends_first(answer):
    """a batch's copy finishes before the caller's stream uses it"""
    expect_loops(
        answer, {"used-before-copied": "The caller had {}, and had not waited for its copy."}
    )


@cuda_check(0.25, "all_batches_on_cuda", "copies_on_the_side")
def test_memory_is_held(answer):
    """a batch's memory is not reused while the caller's work on it is queued"""
    expect_loops(answer, {"memory-reused": "A later copy could overwrite a tensor of {}."})


@cuda_check(0.125, "all_batches_on_cuda", gravity="edge")
def test_loader_fails(answer):
    """an error that the loader raises reaches the caller"""
    for device in ("cpu", "cuda"):
        shown = f"len(list(Prefetcher(<a loader that raises after 2 batches>, {device!r})))"
        call = partial(on_stand_in, answer, answer.Prefetcher, shown, watch_failure, device)
        expect.raises(call, Exception, returned="error-swallowed")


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

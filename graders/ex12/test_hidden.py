"""Hidden checks for ex12. docs/gpu.md explains the stand-in for CUDA, and the GPU checks."""

import itertools
import re
from contextlib import contextmanager, suppress
from functools import partial
from unittest.mock import patch

import pytest
import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.compare import difference, leaves, same_values
from loaderlab.checks.failure import AnswerRaised, CheckFailure
from loaderlab.checks.show import show
from loaderlab.contracts import Contract, Kind, Vary, errors
from loaderlab.wire.transport import LocalTransport

on_gpu = partial(pytest.mark.check, gpu=True, gravity="core")


class Code(str):
    """Source text for a probe, which a failure shows without quotes."""

    __repr__ = str.__str__


def numbered(nest, start=1):
    """Each `T` in a nest becomes a tensor with values of its own. Their dtypes take turns."""
    numbers = itertools.count(start)
    kinds = ["tensor({})", "tensor([{}.5])", "tensor([[{}.1]], dtype=torch.float64)"]
    return Code(re.sub(r"\bT\b", lambda _: kinds[(n := next(numbers)) % 3].format(n), nest))


def wrap(parts):
    several = st.lists(parts, min_size=1, max_size=3)
    return st.one_of(
        several.map(lambda items: f"[{', '.join(items)}]"),
        several.map(lambda items: f"({', '.join(items)},)"),
        several.map(lambda items: "{" + ", ".join(map("'{}': {}".format, "abc", items)) + "}"),
        st.tuples(parts, parts).map(lambda items: f"Pair({', '.join(items)})"),
    )


nests = wrap(st.recursive(st.sampled_from(["T", "Batch(T, T)", "7"]), wrap, max_leaves=4))
ON_A_GPU = ["Batch(T.to('cuda:0'), T.to('cuda:0'))", "Batch(T.to('cuda:1'), T)"]
KINDS = ["T", "Batch(T, T)", "(T, T)", "{'x': [T, 'word'], 'y': Pair(Batch(T, T), None)}", "[T]"]


@contextmanager
def without_gpu(answer):
    """The sandbox hides any GPU from the CPU checks. Under pytest's transport, this does."""
    if not (isinstance(answer.transport, LocalTransport) and torch.cuda.device_count()):
        yield
        return
    with patch.multiple(torch.cuda, is_available=lambda: False, device_count=lambda: 0):
        answer.load()  # the file may have asked while it was imported
        yield


def observing(probe, task):
    """What a contract takes for its result: all that the probe saw of one call."""

    def call(answer, **given):
        with without_gpu(answer):
            return getattr(answer.probe, probe)(getattr(answer, task), *given.values())

    return call


def described(form, *values):
    return {"form": form, "values": list(values)}


def expect_same(actual, expected, what, form="form-changed", values="values-changed"):
    """Two descriptions from a probe have one form, and equal tensors."""
    pairs = zip(actual["values"], expected["values"], strict=False)
    if actual["form"] != expected["form"]:
        message = f"{what} is {actual['form']}, expected {expected['form']}"
        failure = CheckFailure(message + " (T is a tensor)" * ("T" in message[1:]), "", form)
    elif wrong := next(((got, wanted) for got, wanted in pairs if difference(got, wanted)), None):
        failure = CheckFailure(
            f"{what} holds {show(wrong[0])}, expected {show(wrong[1])}", "", values
        )
    else:
        return
    if same_values(actual["values"], expected["values"]) and form != "result-dropped":
        failure.gravity, failure.symptoms, failure.follows = "slip", {"form"}, {"form"}
    raise failure


def expect_on(actual, device, what):
    for place, value in zip(actual["devices"], actual["values"], strict=True):
        if place != device:
            mistake = "not-moved" if place == "cpu" else "wrong-device"
            expect.fail(f"In {what}, {show(value)} is on {place}, expected {device}", mistake)


def expect_moved(seen, device, form="form-changed"):
    expect_on(seen["result"], device, "the result")
    expect_same(seen["result"], seen["before"], "The result", form)


def expect_epochs(epochs, expected, device, values="wrong-batches", form="form-changed"):
    for number, epoch in enumerate(epochs, start=1):
        mistake = values if number == 1 else "one-epoch-only"
        if len(epoch) != len(expected):
            count = len(epoch) if len(epoch) < len(expected) else f"at least {len(epoch)}"
            expect.fail(f"Epoch {number} had {count} batches, expected {len(expected)}", mistake)
        for n, (batch, wanted) in enumerate(zip(epoch, expected, strict=True)):
            expect_on(batch, device, f"batch {n} of epoch {number}")
            expect_same(batch, wanted, f"Batch {n} of epoch {number}", form, mistake)


def applying(call, nest="Batch(T, T)", gpus=2):
    return {"batch": numbered(nest), "call": Code(call), "gpus": gpus}


def target_of(call):
    return "cuda:1" if re.search(r"cuda.{1,3}1", call) else "cuda:0" if "cuda" in call else "cpu"


PIN = "batch.pin_memory()"
HALF_PINNED = ["Batch(T.pin_memory(), T)", "Batch(T, T.pin_memory())"]

pin = Contract(
    "Batch", id="pin", points=3, rules=[], call=observing("apply", "Batch"),
    inputs=[applying(PIN), applying(PIN, "Batch(T[None], T)")],
    kinds=[Kind("half", "either tensor may be pinned already",
                [applying(PIN, n) for n in HALF_PINNED])],
)  # fmt: skip


@pin.result("core")
def both(case):
    """pin_memory() returns a Batch with both tensors pinned"""
    for name, pinned in zip("xy", case.result["result"]["pinned"], strict=False):
        if not pinned:
            expect.fail(f"The result's {name} is not pinned.", "not-pinned")
    expect_moved(case.result, "cpu", form="result-dropped")


to = Contract(
    "Batch", id="to", points=3, rules=[], call=observing("apply", "Batch"),
    inputs=[applying("batch.to('cuda', non_blocking=True)"),
            applying("batch.to('cuda:0', non_blocking=False)")],
    kinds=[
        Kind("any_device", "to() goes to the very device that it is given, from any other", [
            *(applying(f"batch.to({d}, False)")
              for d in ("'cuda:1'", "torch.device('cuda', 1)", "'cpu'")),
            *(applying("batch.to('cuda:1', False)", nest) for nest in ON_A_GPU)]),
        Kind("default", "non_blocking is False unless it is given",
             [applying("batch.to('cuda:0')")]),
    ],
)  # fmt: skip


@to.result("core")
def device(case):
    """to() returns a Batch with both tensors moved, and alters neither"""
    expect_moved(case.result, target_of(case.arguments["call"]), form="result-dropped")


@to.result("core")
def flag(case):
    """to() passes non_blocking on for both tensors"""
    wanted = "True" in case.arguments["call"]
    if any(bool(asked) != wanted for asked, _ in case.result["copies"]):
        message = f"A tensor was copied with non_blocking={not wanted}, expected {wanted}"
        expect.fail(message, "flag-not-passed-on")


def stacking(count, x_shape, y_axes=0):
    shape = torch.Size([count, *x_shape])
    x = torch.arange(shape.numel(), dtype=torch.float64).reshape(shape) / 10
    y = torch.arange(count, 0, -1, dtype=torch.int32).reshape(count, *[1] * y_axes)
    return {"samples": list(zip(x, y, strict=True))}


shapes = st.integers(1, 4), st.lists(st.integers(1, 3), max_size=2), st.integers(0, 1)
collate = Contract(
    "collate_batch", id="collate", points=3, rules=[],
    call=observing("collated_batch", "collate_batch"),
    inputs=[stacking(3, [2]), stacking(2, [2, 3])],
    kinds=[Kind("shapes", "there may be one sample, and a tensor may have any shape",
                [stacking(1, [1]), stacking(2, [2], 1), st.builds(stacking, *shapes)])],
)  # fmt: skip


@collate.rule("fatal", once=True, crossed=False)
def returns(case):
    """it returns something"""
    with suppress(AnswerRaised):  # that is another rule's failure, or Batch's
        if case.answer.collate_batch(case.arguments["samples"]) is None:
            expect.fail("That returned None, expected a Batch.", "not-a-batch")


@collate.result("core", follows=["Batch"])
def stacks(case):
    """stacking adds one axis in front, and keeps the order and each tensor's shape and dtype"""
    expected = described(
        "Batch(T, T)", *map(torch.stack, zip(*case.arguments["samples"], strict=True))
    )
    expect_same(case.result, expected, "The result", form="not-a-batch", values="not-stacked")


def table(count, batch_size):
    """A dataset, and the batches that it makes."""
    x, y = torch.arange(2.0 * count).reshape(count, 2), 10 + torch.arange(count)
    parts = zip(x.split(batch_size), y.split(batch_size), strict=True)
    return list(zip(x, y, strict=True)), [described("Batch(T, T)", *part) for part in parts]


def setting(device, gpus=2, **options):
    return {
        "dataset": table(2, 2)[0],
        "size": 2,
        "device": Code(device),
        "options": options,
        "gpus": gpus,
    }


SPELLINGS = ["'cuda:0'", "torch.device('cuda')", "torch.device('cuda', 1)", "torch.device('cpu')"]
loader = Contract(
    "make_loader", id="loader", points=6, rules=[],
    call=observing("loader_settings", "make_loader"),
    inputs=[setting("'cuda'"), setting("'cpu'", num_workers=1), setting("'cuda'", num_workers=2),
            setting("'cpu'", 0, num_workers=0)],
    kinds=[
        Kind("any_machine", "pin_memory does not depend on whether the machine has a GPU",
             [setting("'cuda'", 0)]),
        Kind("any_device", "the device may be a str or a torch.device, with or without a number", {
            "cuda-not-recognised": [setting(d, gpus) for gpus in (2, 0) for d in SPELLINGS],
            "always-pinning": [setting("'meta'", gpus) for gpus in (2, 0)],
        }, follows=["any_machine"]),
    ],
)  # fmt: skip


@loader.rule("fatal", once=True, crossed=False)
def is_loader(case):
    """it returns a DataLoader"""
    with suppress(AnswerRaised):  # that is another rule's failure
        made = case.answer.make_loader(case.answer.probe.Base(case.dataset), 2, "cpu")
        expect.instance(made, "DataLoader")


@loader.result("core")
def pins(case):
    """pin_memory is set exactly when the device is a CUDA device"""
    if "type" in case.result:
        expect.fail(f"loader has type {case.result['type']}, expected a DataLoader", "wrong-class")
    if case.result["pin_memory"] != (wanted := "cuda" in case.device):
        mistake = "not-pinning" if wanted else "always-pinning"
        expect.fail(f"loader.pin_memory is {not wanted}, expected {wanted}", mistake)


@loader.result("edge")
def workers(case):
    """it has the workers asked for, none by default, and keeps them between epochs"""
    count = case.options.get("num_workers", 0)
    if (found := case.result.get("num_workers", count)) != count:
        expect.fail(f"loader.num_workers is {found}, expected {count}", "workers-wrong")
    if count and not case.result.get("persistent_workers", True):
        expect.fail("Its workers end with each epoch.", "workers-wrong")


@loader.rule("core", once=True, follows=["Batch", "collate_batch"])
def epochs(case):
    """every epoch has every sample in order, on the CPU, with and without workers"""
    answer, (samples, expected) = case.answer, table(11, 3)
    for device, count in [("cpu", 0), ("cuda", 0), ("cpu", 1)]:
        answer.next_example()
        with without_gpu(answer):
            made = answer.make_loader(answer.probe.Base(samples), 3, device, num_workers=count)
            with expect.blame("cuda-in-the-loader", RuntimeError, AssertionError):
                found = answer.probe.loader_epochs(expect.instance(made, "DataLoader"), 2, 5)
        expect_epochs(found, expected, "cpu", form="not-a-batch")


@on_gpu(
    task="make_loader",
    points=2,
    follows=["Batch", "collate_batch", "loader_pins", "loader_any_device", "loader_epochs"],
)
def test_really_pinned(answer):
    """on a GPU machine the loader's batches really are pinned, with and without workers"""
    for workers in (0, 2):
        answer.next_example()
        samples, expected = table(5, 2)
        loader = answer.make_loader(answer.probe.Base(samples), 2, "cuda:0", num_workers=workers)
        with expect.blame("cuda-in-the-loader", RuntimeError):
            epochs = answer.probe.loader_epochs(expect.instance(loader, "DataLoader"), 2, 4)
        expect_epochs(epochs, expected, "cpu")
        if not all(all(batch["pinned"]) for epoch in epochs for batch in epoch):
            expect.fail("A batch holds a tensor that is not pinned.", "not-pinned")


def moving(nest, device="'cuda:0'", gpus=2):
    return applying(f"move_to(batch, {device})", nest, gpus)


ODD_NESTS = [
    "(T,)",
    "Single(T)",
    "[(), [], {}]",
    "{1: T, (2, 3): [T]}",
    "[{'a': (Pair(T, [Batch(T, T)]),)}]",
]
ODD_NESTS += ["[None, 'word', b'bytes', 2.5, range(2), np.array([1, 2])]"]
TRANSPOSED = "tensor([[1., 2.], [3., 4.]]).pin_memory().t()"

move = Contract(
    "move_to", id="move", points=8, rules=[], call=observing("apply", "move_to"),
    inputs=[*map(moving, ["T", "[T, T]", "(T, T)", "{'a': T}", "Batch(T, T)",
                          "({'a': [T, Batch(T, T)]},)"]),
            moving("[T.pin_memory(), Batch(T.pin_memory(), T.pin_memory())]")],
    kinds=[
        Kind("any_nest", "any nesting keeps its types, and other values stay as they are",
             {"form-changed": [
            *map(moving, ["Pair(T, T)", *ODD_NESTS]), moving(KINDS[3], "'cpu'", 0),
            nests.map(moving)]}),
        Kind("any_device", "it goes to the very device that it is given, from any other", [
            moving("T", "'cuda:1'"), moving("T.to('cuda:0')", "'cuda:1'"),
            moving("Batch(T, T)", "torch.device('cuda:1')"),
            moving(f"[{', '.join(ON_A_GPU)}]", "'cuda:1'"),
        ], follows=["Batch"]),
        Kind("any_layout", "a pinned tensor need not be contiguous", [moving(TRANSPOSED)]),
    ],
)  # fmt: skip


def move_rule(body):
    """What goes wrong only with a Batch may be the fault of its own methods."""

    def judge(case):
        try:
            body(case)
        except CheckFailure as failure:
            if "Batch" in case.batch and body is not unchanged:
                failure.follows = {*(failure.follows or [body.__name__]), "Batch"}
            raise

    move.result("core", id=body.__name__, text=body.__doc__)(judge)
    return body


@move_rule
def everything(case):
    """every tensor and Batch is moved, at any depth, and every container keeps its type"""
    expect_moved(case.result, target_of(case.arguments["call"]))


@move_rule
def without_blocking(case):
    """every copy is made with non_blocking=True, and Python does not wait for the GPU"""
    if not all(non_blocking for non_blocking, _ in case.result.get("copies", ())):
        expect.fail("A tensor was copied with non_blocking=False.", "copy-blocks")
    if case.result.get("waited"):
        expect.fail("That waited for the work on the GPU.", "host-waits")


@move_rule
def from_pinned(case):
    """a pinned tensor is copied straight from its pinned memory"""
    sources = [pinned for _, pinned in case.result.get("copies", ())]
    if all(case.result["before"]["pinned"]) and not all(sources):
        expect.fail("A copy to the GPU was made from pageable memory.", "pinning-lost")


@move_rule
def unchanged(case):
    """the argument is left unchanged, and so is every container and Batch in it"""
    before, after, changed = case.result["before"], case.result["after"], "argument-changed"
    if after["devices"] != before["devices"]:
        expect.fail(f"Afterwards, the tensors in batch itself are on {after['devices']}.", changed)
    expect_same(after, before, "Afterwards, batch", changed, changed)


@move.rule("fatal", once=True)
def attempted(case):
    """it moves something"""
    results = (case.on(moving(nest)).result["result"] for nest in ("[T]", "Batch(T, T)", "T"))
    if not any("cuda:0" in result["devices"] for result in results):
        expect.fail("None of those moved a tensor.", "not-moved")


def stamps(*shape):
    """Whole numbers above 0, which differ between any two rows of 256."""
    rows = torch.arange(1.0, torch.Size(shape).numel() + 1).reshape(*shape, 1)
    return 1000 * rows + torch.arange(256)


@on_gpu(
    task="move_to",
    points=1,
    follows=["Batch", "move_everything", "move_from_pinned", "move_any_layout"],
)
def test_copies_from_pinned(answer):
    """on a GPU, a pinned tensor is copied straight from its pinned memory"""
    seen = answer.probe.gpu_sources(answer.move_to, stamps(3, 2))  # arrive transposed
    expect_moved(seen, "cuda:0")
    if not all(seen["from pinned"]):
        expect.fail("A copy to the GPU was made from pageable memory.", "pinning-lost")


@on_gpu(
    task="move_to",
    points=1,
    follows=[
        "Batch",
        "move_everything",
        "move_without_blocking",
        "move_from_pinned",
        "move_any_layout",
    ],
)
def test_host_not_blocked(answer):
    """on a GPU, it returns without waiting for the work that is queued there"""
    seen = answer.probe.gpu_returns_early(answer.move_to, stamps(3))
    expect_moved(seen, "cuda:0")
    if not seen["early"]:
        expect.fail("The call returned only after the GPU had finished.", "host-waits")


def of_each_kind(count, leaf="T"):
    nests = itertools.islice(itertools.cycle(KINDS), count)
    return [numbered(re.sub(r"\bT\b", leaf, nest), start=10 * n) for n, nest in enumerate(nests)]


def prefetching(count, device, gpus=2):
    return {"batches": of_each_kind(count), "device": Code(device), "gpus": gpus}


BUILT_ON = ["Batch", "move_to"]
prefetch = Contract(
    "Prefetcher", id="prefetch", points=7, rules=[], call=observing("prefetch", "Prefetcher"),
    inputs=[prefetching(3, "'cpu'", 0), prefetching(3, "'cuda'")],
    kinds=[
        Kind("any_batches", "there may be any number of batches, of any kind", [
            prefetching(count, *where) for count in (1, 0, 2, 5)
            for where in [("torch.device('cpu')", 0),
                          ("torch.device('cuda')" if count % 2 else "'cuda:0'", 2)]]),
        Kind("any_machine", "it stays on the CPU when asked to, even beside a GPU",
             [prefetching(2, "'cpu'")]),
    ],
)  # fmt: skip


@prefetch.result("core")
def all_batches(case):
    """every loop yields all the batches in order, on the device, even after one that ended early"""
    try:
        expect_epochs(case.result["epochs"], case.result["loader"], target_of(case.device))
    except CheckFailure as failure:
        counts = {len(epoch) for epoch in case.result["epochs"]} if "result" in vars(case) else None
        if counts in (None, {len(case.batches)}):  # what is in a batch may be another task's doing
            failure.follows = {*(failure.follows or ["all_batches"]), *BUILT_ON}
        raise


@prefetch.rule("core", once=True, follows=["all_batches"])
def new_pass(case):
    """it has the loader's length, and every loop over it is a new pass over the loader"""
    answer, earlier = case.answer, []
    with without_gpu(answer):
        prefetcher = answer.rename(answer.Prefetcher(answer.probe.Passes(3), "cpu"), "prefetcher")
        with expect.blame("wrong-length"):
            expect.length(prefetcher, 4)
        for limit in (5, 2, 5):
            answer.note("a loop that ends after two batches" if limit == 2 else "a whole loop")
            batches = answer.probe.first(prefetcher, limit)
            number = [*leaves(batches), 0][0]
            expected = [[number, n] for n in range(min(limit, 4))]
            expect.equal(batches, expected, any_form=True, wrong_value="one-epoch-only")
            if number in earlier:
                expect.fail(f"These are the batches of pass {number} again.", "epoch-replayed")
            earlier.append(number)


@prefetch.rule("edge", once=True, follows=["all_batches", "new_pass"], id="errors")
def loader_errors(case):
    """an error that the loader raises reaches the caller"""
    call = partial(observing("prefetch_failing", "Prefetcher"), case.answer)
    for (error, count), device in itertools.product(
        [("OSError", 2), ("RuntimeError", 0)], ["cpu", "cuda"]
    ):
        case.answer.next_example()
        errors.expect_error(partial(call, count=count, error=error, device=device))


order = Contract(
    "Prefetcher", id="cuda", points=8, rules=[], call=observing("prefetch_order", "Prefetcher"),
    inputs=[{"batches": of_each_kind(8, leaf), "own_stream": False}
            for leaf in ("T.pin_memory()", "T")],
    kinds=[Kind("own_stream", "the caller may work on a stream of its own",
                [Vary("own_stream", True)])],
)  # fmt: skip
LOOPING = ["prefetch_all_batches", "prefetch_any_batches"]


def order_rule(id, text, *faults, follows=()):
    """Each fault is the probe's name for it, a sentence about a batch, and a diagnosis."""

    def judge(case):
        try:
            seen = case.result
        except CheckFailure as failure:
            failure.follows = {*LOOPING, *BUILT_ON}
            raise
        for (name, told, mistake), (epoch, broken) in itertools.product(faults, enumerate(seen, 1)):
            for number in broken[name][:1]:
                expect.fail(told.format(f"batch {number} of epoch {epoch}"), mistake)

    order.result("core", id=id, text=text, follows=follows)(judge)


order_rule(
    "side_stream",
    "the copies run on a side stream, and the caller's code does not",
    ("caller on side", "The caller had {} with another stream current.", "caller-on-side-stream"),
    ("copied in line", "The copy of {} ran on the caller's stream.", "no-side-stream"),
    follows=LOOPING,
)
order_rule(
    "no_blocking",
    "the copies are made with non_blocking=True",
    ("blocking", "A tensor of {} was copied with non_blocking=False.", "copy-blocks"),
    follows=BUILT_ON,
)
order_rule(
    "overlap",
    "the next copy has begun when a batch is handed over, and the caller does not wait for it",
    ("behind", "The caller had {}, and the copy of the next one had not begun.", "not-ahead"),
    ("held up", "The caller's work on {} waits for the copy of the next one.", "no-overlap"),
    follows=["side_stream", "no_blocking", *LOOPING, *BUILT_ON],
)
order_rule(
    "complete",
    "a batch's copy finishes before the caller's stream uses it",
    ("early", "The caller had {}, and nothing had waited for its copy.", "used-before-copied"),
    follows=["side_stream"],
)
order_rule(
    "memory",
    "a batch's memory is not reused while the caller's work on it is queued",
    (
        "unprotected",
        "Nothing waits for the caller's stream after {}, and a tensor of it is not recorded there.",
        "memory-reused",
    ),
    follows=["side_stream"],
)
ON_THE_CPU = [*BUILT_ON, *LOOPING, "prefetch_new_pass", "cuda_side_stream", "cuda_own_stream"]


@on_gpu(task="Prefetcher", points=1, follows=ON_THE_CPU)
def test_arrives_intact(answer):
    """on a GPU, batches that are not pinned arrive intact too, and the caller may keep them"""
    nest = (
        "(Batch(tensor([[{0}., 1], [2, 3]]).T, tensor({0})), tensor([{0}.1], dtype=torch.float64))"
    )
    batches = [Code(nest.format(10 + n)) for n in range(4)]
    seen = answer.probe.gpu_prefetch(answer.Prefetcher, batches, Code("'cuda:0'"))
    expect_epochs(seen["epochs"], seen["loader"], "cuda:0", values="buffer-overwritten")


@on_gpu(task="Prefetcher", points=2, follows=[*ON_THE_CPU, "cuda_overlap", "cuda_no_blocking"])
def test_really_overlaps(answer):
    """on a GPU, work on a batch can finish while the next batch is being copied"""
    if not answer.probe.gpu_overlaps(answer.Prefetcher):
        expect.fail("Work on batch 1 did not overlap the copy of batch 2.", "no-overlap")


def expect_no_race(answer, count, slow, mistake):
    values = stamps(2, count, 3)
    for own_stream in (False, True):
        answer.next_example()
        answer.note(f"the {slow} slowed down" + ", on a stream of the caller's own" * own_stream)
        reads = answer.probe.gpu_race(answer.Prefetcher, values, slow, own_stream)
        if len(reads) != 2 * count:
            message = f"Two epochs had {len(reads)} batches, expected {2 * count}"
            expect.fail(message, "wrong-batches")
        for number, (read, rows) in enumerate(zip(reads, values.flatten(0, 1), strict=True)):
            what = f"batch {number % count} of epoch {number // count + 1}"
            if len(read) != 3:
                expect.fail(f"In {what}, {len(read)} tensors are on the GPU, not 3", "not-moved")
            for name, got, wanted in zip(["'a'", "x", "y"], read, rows, strict=True):
                if difference(got, wanted):
                    message = f"In {what}, {name} was read as {show(got)}, expected {show(wanted)}"
                    expect.fail(message, mistake)


@on_gpu(task="Prefetcher", points=2, follows=[*ON_THE_CPU, "cuda_complete"])
def test_complete_before_use(answer):
    """on a GPU, a batch's copy finishes before the caller's stream reads it"""
    expect_no_race(answer, 3, "copies", "used-before-copied")


@on_gpu(
    task="Prefetcher",
    points=2,
    follows=[*ON_THE_CPU, "cuda_complete", "complete_before_use", "cuda_memory"],
)
def test_memory_not_reused(answer):
    """on a GPU, a batch's memory is not reused while the caller's work on it is queued"""
    expect_no_race(answer, 8, "work", "memory-reused")

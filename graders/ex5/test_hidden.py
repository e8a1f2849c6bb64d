"""Hidden checks for ex5.

Each statistical bound fails real Gaussian noise less than once in 10**8 tries, and all of them
together less than once in a million.
"""

from collections import UserList
from dataclasses import replace
from itertools import accumulate, chain, combinations, pairwise, product

import numpy as np
import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.compare import leaves
from loaderlab.checks.show import show
from loaderlab.contracts import Beside, Contract, DatasetContract, Kind, Vary
from loaderlab.contracts.transforms import adding, giving

from loaderlab.contracts import errors, kinds, shared, transforms, wrappers  # isort: skip

ADD = adding(100)


def labelled(labels):
    return [(torch.tensor([10.0 + i]), y) for i, y in enumerate(labels)]


def pairs(count):
    return labelled(range(count))


def transformed(base, transform):
    return [(transform(x), y) for x, y in base]


def pick(samples, indices):
    return [tuple(samples[i]) for i in indices]


def any_base(name="base", *own):
    """`own` are inputs whose base is one of the answer's wrappers, or has misleading attributes."""
    lists = Vary(name, lambda samples: [[x.repeat(2, 2), y] for x, y in samples])
    tensors = Vary(name, lambda samples: [(x, torch.tensor(y)) for x, y in samples])
    return [
        kinds.bases(name, gravity="core"),
        Kind("any_pairs", "a sample may be a list, x a table, and y a tensor", [lists, tensors],
             gravity="core"),
        *[Kind("any_wrapper", "a base is known only by its length and its samples",
               {"base-unwrapped": own}, follows=["any_base", "is_dataset"],
               crossed=False)] * bool(own),
    ]  # fmt: skip


def made_by(task, samples, *arguments):
    """One of the answer's own wrappers, which should hold `samples`."""

    def make(answer):
        made = (a.make(answer) if isinstance(a, Beside) else a for a in arguments)
        return getattr(answer, task)(*made)

    return Beside(samples, make)


FETCHES = wrappers.reads_through.using(
    follows=[*wrappers.reads_through.follows, "lazy", "each_read"]
)
FROM_BASE = [FETCHES, errors.of_base]
WRAPPER = [*shared.DATASET, wrappers.lazy]
ODD_PAIRS = [("cat", torch.tensor(1.5)), (np.ones(2), "b")]

transform_task = DatasetContract(
    "TransformDataset", id="transform", points=8,
    inputs=[{"base": pairs(count), "transform": ADD} for count in (3, 5)],
    expected=transformed, diagnoses={"value": "transform-misapplied"},
    says={"length": "there is one sample for each of the base's",
          "samples": "a sample is (transform(x), y)"},
    looks_like={"wrapper-length": [lambda base, **_: len(base) - 1, lambda **_: 2]},
    kinds=[
        Kind("any_size", "the base may be empty or long",
             [Vary("base", pairs(n)) for n in (0, 1, 130)]),
        *any_base(),
        transforms.any_transform(),
        Kind("any_sample", "x and y may be anything", {"transform-result-altered": [
            {"base": ODD_PAIRS, "transform": giving(0)},
            {"base": [(torch.tensor([1]), 0), (0.5, 1)], "transform": adding(1)},
        ]}, follows=["any_transform"], crossed=False),
    ],
    rules=[*WRAPPER, *transforms.rules(follows=["lazy", "any_sample"]), *FROM_BASE],
)  # fmt: skip


def parents(case):
    """Datasets like torchvision's, without and with a transform of their own, and their samples."""
    for own in (0, 5):
        case.answer.next_example()
        parent = case.answer.probe.Parent(pairs(4), case.answer.probe.Add(own) if own else None)
        yield parent, transformed(pairs(4), adding(own).value)


@transform_task.rule("core", follows=[*shared.READING, "samples", "any_base"], once=True)
def independent(case):
    """wrappers change neither their base, nor its parent, nor each other"""
    for parent, samples in parents(case):
        parts = [case.answer.probe.subset(parent, indices) for indices in ([2, 0], [1])]
        made = [
            case.call(base=b, transform=adding(n))
            for b, n in zip([*parts, parent], [100, 200, 300], strict=True)
        ]
        wanted = [(pick(samples, [2, 0]), 100), (samples[1:2], 200), (samples, 300), (samples, 0)]
        for ds, (held, amount) in zip([*made, parent], wanted, strict=True):
            with expect.blame("base-changed"):
                expect.samples(ds, transformed(held, adding(amount).value), any_form=True)


@transform_task.rule(
    "edge", follows=["samples", "independent", "any_transform", "any_sample"], once=True
)
def stacked(case):
    """one TransformDataset may wrap another"""
    inner = case.call(transform=giving(5))  # additions alone cannot tell first from last
    expect.samples(
        case.call(base=inner), [(105, y) for _, y in case.base], wrong_value="base-unwrapped"
    )


def ramps(low, high, size, count):
    samples = [(torch.linspace(low, high, size), 7)] * count
    return Beside(samples, lambda answer: answer.probe.ramps(low, high, size, count))


def noisy(base, sigma=1.0):
    return {"base": base, "sigma": sigma}


ANY_LABELS = labelled([torch.tensor([0.5]), 1.5, "cat"])
noise_task = DatasetContract(
    "NoisyDataset", id="noisy", points=10,
    inputs=[noisy(pairs(3), 0.5), noisy([(torch.full((3,), i / 8), i) for i in range(5)], 0.1)],
    kinds=[Kind("any_size", "the base may be empty", [Vary("base", []), Vary("base", pairs(1))]),
           Kind("any_label", "y may be anything", [noisy(ANY_LABELS)], crossed=False), *any_base()],
    rules=[shared.unchanged],
)  # fmt: skip


@noise_task.result("core")
def length(case):
    """there is one sample for each of the base's"""
    with expect.blame("wrapper-length"):
        expect.length(case.result, len(case.base))


@noise_task.result("core", follows=["length"])
def samples(case):
    """x gets some noise and keeps its shape and dtype, and y comes back as it was"""
    for i, (sample, (x, y)) in enumerate(zip(case.samples, case.base, strict=False)):
        noise = noise_in([sample], x, f"{case.result}[{i}]")
        with expect.blame("label-changed"):
            expect.equal(sample[1], y, f"{case.result}[{i}][1]")
        with expect.blame("noise-form"):
            expect.equal(sample, (x, sample[1]), f"{case.result}[{i}]", any_values=True)
        if not noise.abs().max() > 0:
            told = f"{case.result}[{i}][0] is {show(sample[0])}"
            expect.fail(f"{told}, expected {show(x)} plus noise", "no-noise")


def noise_in(samples, x, what):
    """What was added to x in each, whatever its dtype and spare axes."""
    for sample in samples:
        is_pair = isinstance(sample, tuple | list) and len(sample) == 2
        if not (is_pair and torch.is_tensor(sample[0]) and sample[0].numel() == x.numel()):
            with expect.blame("noise-form"):
                expect.equal(sample, (x, 7), what, any_values=True)
    return torch.stack([sample[0].double().reshape(x.shape) for sample in samples]) - x.double()


def read_noise(case, indices, ds=None):
    ds = ds or case.result
    case.answer.note(f"noise: what {len(indices)} reads of {ds} added to x")
    return noise_in(expect.read(ds, indices), case.base[0][0], f"{ds}[{indices[0]}]")


def expect_size(noise, sigma, mistake="noise-size"):
    """Seven standard errors each. Written so that NaN fails."""
    mean, deviation, error = noise.mean(), noise.std(), 7 / noise.numel() ** 0.5
    if not mean.abs() < error * max(sigma, deviation):
        expect.fail(f"the noise has mean {mean:.3g}, expected about 0", "noise-not-centred")
    if not abs(deviation / sigma - 1) < error / 2**0.5:
        expect.fail(f"the noise has deviation {deviation:.3g}, expected about {sigma}", mistake)


def noise_rule(gravity, *inputs, follows=()):
    return noise_task.rule(
        gravity, inputs=inputs, crossed=False, follows=["length", "samples", *follows]
    )


@noise_rule("core", noisy([(torch.full((2, 2, 2), 0.5), 7)] * 2, 0.1), follows=["unchanged"])
def independent_noise(case):
    """the noise is independent between elements, between samples and between reads"""
    ds, noise = case.result, read_noise(case, [0, 1, 0] * 200)
    if len(noise.unique(dim=0)) < 600:
        expect.fail("two of those reads got the same noise, expected fresh noise", "noise-frozen")
    reads = [f"{ds}[0]", f"the {ds}[1] after it", f"the next {ds}[0]"]
    places = [f"element {e} of {read}" for read in reads for e in product((0, 1), repeat=3)]
    columns = noise.reshape(200, 24) - noise.mean()
    # One mean for all, so that fixed offsets show. Each of 276 pairs exceeds 0.47 once in 10**11.
    unit = columns / columns.norm(dim=0)
    for (a, b), r in np.ndenumerate((unit.T @ unit).triu(1).numpy()):
        if not abs(r) < 0.47:
            found = f"{places[a]} and {places[b]} have noise with a correlation of {r:.2f}"
            expect.fail(f"{found}, expected about 0", "noise-correlated")


@noise_rule(
    "core",
    *(noisy(ramps(-3, 5, 4000, 2), s) for s in (0.3, 2, 0.001)),
    follows=["independent_noise"],
)
def size(case):
    """the noise has mean 0 and deviation sigma"""
    expect_size(read_noise(case, [0, 1]), case.sigma)


SIZED = ["unchanged", "independent_noise", "size"]


@noise_rule("core", noisy(ramps(0, 0, 4000, 10)), follows=SIZED)
def gaussian(case):
    """the noise is Gaussian"""
    noise = read_noise(case, range(10)).flatten().sort().values
    # By the Dvoretzky-Kiefer-Wolfowitz bound, a gap of 0.016 has a chance of 3e-9.
    shares, normal = torch.arange(1, 40_001) / 40_000, torch.special.ndtr(noise)
    at = (shares - normal).abs().argmax()
    if abs(shares[at] - normal[at]) > 0.016:
        found = f"{shares[at]:.1%} of the noise is at most {noise[at]:.2f}"
        expect.fail(f"{found}, expected about {normal[at]:.1%}", "noise-not-gaussian")
    if not 25 < (far := int((noise.abs() > 3.1).sum())) < 145:  # a chance below 1e-9
        found = f"{far} of the 40,000 noise values are more than 3.1 from 0"
        expect.fail(f"{found}, expected about 77", "noise-not-gaussian")


@noise_rule("edge", noisy(ramps(0, 0, 4000, 1), 3.0), follows=SIZED)
def any_sigma(case):
    """sigma is 0.05 by default, and is each dataset's own"""
    outer, default = case.call(base=case.result, sigma=4.0), case.on({"base": case.given["base"]})
    expect_size(read_noise(case, [0, 0], default.result), 0.05, "default-changed")
    expect_size(read_noise(case, [0]), 3.0, "state-carried-over")
    expect_size(read_noise(case, [0], outer), 5.0, "base-unwrapped")


@noise_rule("edge", noisy(pairs(2), 0.0), follows=["size"])
def zero_sigma(case):
    """sigma may be 0"""
    with expect.blame("zero-sigma"):
        expect.samples(case.result, case.base, any_form=True)


ODD_X = [
    torch.ones(2, 1, 250, dtype=torch.float16),
    torch.full((500,), 1e9 + 7, dtype=torch.float64),
]
ODD_X += [torch.tensor(3.0), torch.tensor([3.0], dtype=torch.float16), torch.tensor([3.0, -1.0])]


@noise_rule("edge", *(noisy([(x, 7)]) for x in ODD_X), follows=SIZED)
def any_x(case):
    """x may have any shape and precision, keeps them, and gets the full noise"""
    ((x, _),) = case.base
    with expect.blame("noise-form"):
        noise_in([sample := case.result[0]], x, None)
        expect.equal(sample, (x, sample[1]), any_values=True)
        noise = read_noise(case, [0] * {1: 150, 2: 300}.get(x.numel(), 2))
    expect_size(noise, 1.0)


@noise_rule("core", noisy(ramps(0, 0, 200, 4)), follows=[*SIZED, "any_base"])
def workers(case):
    """a loader yields fresh noise in every epoch and in every worker"""
    ds, seen = case.call(base=case.answer.probe.subset(case.given["base"], [3, 2, 1, 0])), []
    for number, workers in enumerate((0, 0, 2, 2), start=1):
        loaded = case.answer.probe.through_loader(ds, 1, workers, 5)
        noise = noise_in(loaded or [None], torch.zeros(200), None)
        expect_size(noise, 1.0, "noise-size" if noise.any() else "loader-differs")
        seen += [(f"sample {i} of epoch {number}", row) for i, row in enumerate(noise)]
        for (one, a), (other, b) in combinations(seen, 2):
            if torch.equal(a, b):
                message = f"{one} and {other} got the same noise, expected fresh noise"
                expect.fail(message, "workers-repeat-noise" if workers else "noise-frozen")
    copy = case.answer.probe.pickled(case.result)
    expect_size(read_noise(case, [0], copy), 1.0, "lost-in-pickle")


@noise_rule("edge", noisy(pairs(2)), follows=["unchanged", "workers"])
def repeats(case):
    """seeding torch, NumPy and random before building and reading repeats the noise"""
    probe = case.answer.probe
    for seed, read in [(0, expect.read), (2**32 - 1, lambda ds: probe.through_loader(ds, 1, 1, 3))]:
        case.answer.next_example()
        first, second = ((probe.seed_globals(seed), read(case.call()))[1] for _ in range(2))
        expect.equal(second, first, "the second run", wrong_value="noise-not-repeatable")


# float32 absorbs this noise, so that one read can be compared with another.
FAINT = [noisy(pairs(count), 1e-30) for count in (3, 5)]
for each in (
    rule for rule in WRAPPER + FROM_BASE if rule not in (shared.unchanged, shared.workers)
):
    follows = (
        [*each.follows, "size", "samples"] if each is not shared.settings else ["independent_noise"]
    )
    noise_task.add(each.using(inputs=FAINT, follows=follows))


def parts(*sizes):
    samples = pairs(sum(sizes))
    return {"datasets": [samples[a:b] for a, b in pairwise(accumulate([0, *sizes]))]}


def each_as(make):
    def vary(lists):
        return Beside(Parts(lists), lambda a: [make(p).make(a) for p in lists])

    return Vary("datasets", vary)


class Parts(UserList):
    """Not a list, since the answer's copy holds datasets, which cannot be compared."""


def first_part(part):
    return {"datasets": Beside(Parts([part.value, pairs(1)]), lambda a: [part.make(a), pairs(1)])}


STACKED = Beside([(5, 0), (6, 1)], lambda answer: answer.probe.stacked([5, 6], [0, 1]))
EMPTY = [[1, 0, 1], [0, 1], [1, 0], [0], [0, 0], [0, 0, 2, 0, 0, 0, 1, 0, 0]]

chain_task = DatasetContract(
    "ChainedDataset", id="chained", points=6,
    inputs=[parts(2, 3), parts(2, 1, 3), parts(1, 1, 1), parts(2, 3, 1, 2),
            st.lists(st.integers(1, 4), min_size=2, max_size=5).map(lambda sizes: parts(*sizes))],
    expected=lambda datasets: [*chain(*datasets)], diagnoses={"value": "seam"},
    says={"samples": "it holds the samples of every part, end to end"},
    looks_like={"chain-length": lambda datasets: len(datasets)}, errors={"IndexError": "seam"},
    kinds=[
        Kind("any_count", "there may be one part or many, and one may be listed twice", [
            parts(1), parts(*[1, 3, 2] * 45),
            {"datasets": Beside(Parts([pairs(2)] * 2), lambda a: [a.probe.Base(pairs(2))] * 2)},
        ]),
        Kind("empty", "any of the parts may be empty, or all of them",
             {"empty-part": [parts(*sizes) for sizes in EMPTY]}, follows=["any_count"]),
        Kind("any_sample", "a sample may hold anything",
             [{"datasets": [[(torch.full((2,), n), "cat")] for n in (1.0, 2.0, 1.0)]}]),
        Kind("any_part", "a part may be any dataset", {
            "assumes-tensor-dataset": [each_as(kinds.strict)],
            "looks-through-subset": [each_as(kinds.subset)],
        }, gravity="core"),
        Kind("any_wrapper", "a part is known only by its length and its samples",
             {"base-unwrapped": [
            first_part(STACKED),
            first_part(made_by("ChainedDataset", pairs(3), [pairs(3)[:1], pairs(3)[1:]])),
        ]}, follows=["any_part", "any_count", "is_dataset"], crossed=False),
    ],
)  # fmt: skip


@chain_task.rule("fatal", once=True, inputs=[parts(2, 2, 2)])
def own_work(case):
    """it neither calls nor subclasses ConcatDataset"""
    for count, make in product((1, 2, 3), (case.answer.probe.Base, list)):
        case.answer.next_example()
        given = [make(part) for part in case.datasets[:count]]
        if used := case.answer.probe.concat_use(case.answer.ChainedDataset, given):
            expect.fail(f"that {used[0]}, expected no use of it", "uses-concat")
    _ = case.result


chain_of_bases = DatasetContract(
    "ChainedDataset", id="chained_parts", points=1,
    rules=[r.using(follows=[*r.follows, "chained_any_count"]) for r in [wrappers.lazy, *FROM_BASE]],
    inputs=[{"base": pairs(3)}, {"base": pairs(2)}],
    call=lambda answer, base: answer.ChainedDataset([base, base]),
)  # fmt: skip


def filtering(labels, keep):
    return {"base": labelled(labels), "keep_labels": keep}


def kept(base, keep_labels):
    return [(x, y) for x, y in base if int(y) in keep_labels]


def tensors(dtype, label, other=-1):
    labels = torch.tensor([label, label + 1, other], dtype=dtype)
    return [filtering(labels, kind([-1, label])) for kind in (set, list)]


label_lists = st.lists(st.integers(0, 4), min_size=3, max_size=8)
RELABELLED = Beside(pairs(4), lambda answer: answer.probe.Relabelled(pairs(4), [1, 2, 3, 0]))

filter_task = DatasetContract(
    "FilteredDataset", id="filtered", points=7,
    inputs=[filtering([3, 0, 1, 3], {1, 3}), filtering([2, 1, 0, 7, 2], [2, 0, 9]),
            label_lists.map(lambda labels: filtering(labels, {labels[0], labels[-1], 5}))],
    expected=kept, diagnoses={"value": "filter-wrong"},
    says={"length": "it keeps each sample whose label is wanted, and no other",
          "samples": "the samples are in the base's order, and unchanged"},
    kinds=[
        Kind("any_labels", "labels may be negative or listed twice, and samples may be many",
             {"filter-wrong": [filtering([3, -1, 0, 3], [-1, 3, 3, 9]),
                               filtering([2, 1, 0, 7, 7] * 60, [0])]}),
        Kind("none", "it is empty if no label is wanted, or none of the wanted ones occurs",
             {"nothing-kept": [*(filtering([0, 1], k) for k in ([2], {2}, [], set())),
                               filtering([], [1])]}),
        Kind("tensor_labels", "a label may be a 0-d integer tensor, which stays one",
             {"tensor-label": [*tensors(torch.int64, 0), *tensors(torch.int32, 0)]},
             gravity="core"),
        # From 2**24 on, float32 cannot tell neighbours apart, and from 2**53 on float64 cannot.
        Kind("exact_labels", "a label is compared exactly, whatever its size and dtype", {
            "label-rounded": [*tensors(torch.int32, 2**24), *tensors(torch.int64, 2**53)],
            "label-wrapped": tensors(torch.uint8, 0, 255),
        }, follows=["tensor_labels", "any_labels"], crossed=False),
        *(replace(kind, follows=[*kind.follows, "tensor_labels"]) for kind in any_base(
            "base", Vary("base", made_by("FilteredDataset", pairs(2), pairs(4), {0, 1})),
            Vary("base", RELABELLED))),
    ],
    rules=[*shared.DATASET, *FROM_BASE],
)  # fmt: skip


@filter_task.rule("edge", follows=["any_base"], crossed=False)
def loads(case):
    """the constructor loads each sample of the base exactly once"""
    case.call(base=(base := case.answer.outside.base(case.base)))
    if (seen := sorted(base.loads)) != [*range(len(case.base))]:
        expect.fail(f"that loaded samples {show(seen)}, expected each once", "loads-not-once")


@filter_task.rule(
    "edge", follows=["length", "samples", "any_base", "reads_through", "loads"], once=True
)
def own_sample(case):
    """a read loads no sample but its own"""
    ds = case.call(base=(base := case.answer.outside.base(case.base)))
    positions = [n for n, sample in enumerate(case.base) if kept([sample], case.keep_labels)]
    for index, position in enumerate(positions):
        before, _ = len(base.loads), ds[index]
        if set(seen := base.loads[before:]) != {position}:
            told = f"that read loaded samples {show(seen)}, expected only {position}"
            expect.fail(told, "read-not-fetched")


def splitting(first, second, count=6):
    return {"dataset": pairs(count), "train_indices": first, "val_indices": second, "augment": ADD}


def two_parts(result):
    if not isinstance(result, tuple | list) or len(result) != 2:
        expect.fail(f"that returned {show(result)}, expected a pair (train, val)", "wrong-type")
    return result


def train_of(result):
    return expect.as_object(two_parts(result)[0])


def samples_of(part):
    return part if isinstance(part, list) else expect.read(part)


ODD_POSITIONS = [([1, 1], [0, 0]), ([], [1]), ([1], []), ([0, 1], [1, 2])]
BUILT_ON = ["TransformDataset"]

split_task = Contract(
    "split_and_augment", id="split", points=8,
    inputs=[splitting([2, 0], [3, 1], 4), splitting([0, 2, 3], [5, 1, 4])],
    kinds=[
        Kind("any_positions", "the lists may be empty, repeat positions or share them",
             {"positions-wrong": [splitting(*lists) for lists in ODD_POSITIONS]}),
        *(replace(kind, follows=BUILT_ON) for kind in any_base("dataset")),
        transforms.any_transform("augment", follows=BUILT_ON, crossed=False),
    ],
    rules=[r.using(follows=[*r.follows, *BUILT_ON, "positions"]) for r in (
        *shared.FUNCTION, errors.of_base, *transforms.rules("augment", train_of, ["train"]),
        shared.datasets.using(once=False, crossed=True),
    )],
)  # fmt: skip


def expect_part(case, which, wanted, **options):
    part = two_parts(case.result)[which]
    if isinstance(part, list):
        expect.equal(part, wanted, f"part {which} of that", any_form=True)
    else:
        expect.samples(part, wanted, **options)


def expect_positions(part, indices):
    found = [leaves(sample)[-1:] for sample in samples_of(part)]
    if found not in ([[i] for i in indices], [[i + 100] for i in indices]):  # even if transformed
        told = f"{show(part)} has the labels {show(leaves(found))}, expected {indices}"
        expect.fail(told, "positions-wrong")


@split_task.result("core")
def positions(case):
    """val holds exactly the positions in val_indices, in that order"""
    expect_positions(two_parts(case.result)[1], case.val_indices)


@split_task.result("core", follows=["positions"])
def val(case):
    """val's samples are as the dataset gives them, and are not augmented"""
    wanted = pick(case.dataset, case.val_indices)
    augmented = {"validation-augmented": lambda i: transformed(wanted, case.augment)[i]}
    expect_part(case, 1, wanted, looks_like=augmented)


@split_task.result("core", follows=["positions", *BUILT_ON])
def train(case):
    """train holds exactly the positions in train_indices, in order, and each x is augmented"""
    expect_positions(two_parts(case.result)[0], case.train_indices)
    wanted = transformed(pick(case.dataset, case.train_indices), case.augment)
    expect_part(case, 0, wanted, wrong_value="transform-misapplied")


@split_task.rule(
    "core",
    id="independent",
    follows=["positions", "val", "train", "any_base", *BUILT_ON],
    once=True,
)
def parent_left_alone(case):
    """the dataset is left as it was, and a transform of its own still applies to both parts"""
    for through_subset in (False, True):
        for parent, samples in parents(case):
            dataset = case.answer.probe.subset(parent, [3, 2, 1, 0]) if through_subset else parent
            samples = samples[:: -1 if through_subset else 1]
            train, val = two_parts(case.call(dataset=dataset))
            wanted = transformed(pick(samples, [2, 0]), case.augment), pick(samples, [3, 1])
            for ds, held in [
                (dataset, samples),
                (train, wanted[0]),
                (val, wanted[1]),
                (dataset, samples),
            ]:
                with expect.blame("base-changed"):
                    expect.samples(ds, held, any_form=True)

"""Hidden checks for ex7. Each x is its own position in the base."""

import math
from collections import Counter
from itertools import chain, pairwise, product

import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.compare import leaves
from loaderlab.checks.draw import bars
from loaderlab.checks.show import show
from loaderlab.contracts import Beside, Contract, DatasetContract, Kind, Vary

from loaderlab.contracts import errors, kinds, samplers, seeded, shared, wrappers  # isort: skip

# Small ones first: an answer that counts up to the largest label should fail, not run for ever.
ODD_LABELS = [(1, 2, 3), (7, 0, 3), (0, -1, 1), (-2, -1, -300), (5, 2**50 + 5, -(2**50))]
ODD_LABELS += [(2**62, 2**62 + 1, 2**62 - 1)]
ODD_LISTS = [labels for a, b, c in ODD_LABELS for labels in ([a, b, a, c], [a])]
ODD, FROM_ZERO = "labels may have gaps, and be negative or huge", "assumes-labels-from-zero"
DTYPES = [torch.int64, torch.int32, torch.uint8]
SIZES = [[0], [0, 0], [0, 1], [1, 0, 1, 0], [1, 2, 0, 2, 1], [0] * 40 + [1]]
SIZES += [[0] * 98 + [1] * 2]  # in floats, 49 * (2 / 98) is just under 1

class_counts = st.lists(st.integers(1, 7), min_size=2, max_size=4).map(lambda n: [*n, max(n) + 1])
label_lists = class_counts.map(lambda counts: [y for y, n in enumerate(counts) for _ in range(n)])
labels_and_seed = label_lists.flatmap(st.permutations), st.integers(1, 9999)


def over(labels, seed=1):
    return {"base": [(torch.tensor([float(i)]), y) for i, y in enumerate(labels)], "seed": seed}


def tensor_labels(dtype=torch.int64):
    return lambda base: [(x, torch.tensor(y, dtype=dtype)) for x, y in base]


def relabelled(base):
    return Beside(base, lambda answer: answer.probe.Relabelled(base, list(range(len(base)))))


# It leaves so many ways to pick the extra repeats that two unseeded picks never agree.
ROOMY = [over([0, 0, 0, 1, 1, 2, 2] * 10)]

balanced = DatasetContract(
    "BalancedDataset", id="", points=23,
    inputs=[
        *map(over, [[0, 1, 0, 1, 0], [1, 0, 2, 2, 2, 1], [1, 1] + [0] * 5, [0] * 9 + [1] * 5]),
        *map(over, [[0, 1] * 12 + [0] * 11, [0, 1] * 20 + [0] * 21, [0, 1] * 130 + [0] * 9]),
        st.builds(over, *labels_and_seed),
    ],
    kinds=[
        Kind("any_sizes", "there may be one class, a tie, or a rare class", [*map(over, SIZES)]),
        Kind("tensor_labels", "a label may be a 0-d integer tensor", {
            "tensor-labels": [*(Vary("base", tensor_labels(dtype)) for dtype in DTYPES),
                              over([0, torch.tensor(1), torch.tensor(0)])],
        }, gravity="core"),
        Kind("odd_labels", ODD, {FROM_ZERO: [*map(over, ODD_LISTS)]}, follows=["any_sizes"]),
        kinds.bases("base", gravity="core"),
        Kind("any_label_source", "a label is the y that reading the base gives", {
            FROM_ZERO: [over(torch.tensor(labels)) for labels in ODD_LISTS],
            "looks-through-subset": [
                Vary("base", lambda base: kinds.nested_subset(tensor_labels()(base)))],
            "trusts-targets": [Vary("base", relabelled)],
        }, follows=["any_sizes", "tensor_labels", "odd_labels", "any_base"]),
        kinds.seeds(),
    ],
    rules=[*(r for r in shared.DATASET if r is not shared.settings),
           seeded.seed.using(inputs=ROOMY), seeded.global_state, shared.settings,
           shared.default("seed", 0, inputs=ROOMY), errors.of_base,
           wrappers.reads_through.using(inputs=[over([1, 0, 0])], id="fetches_each_read")],
)  # fmt: skip


def positions(case):
    """Where in the base each sample comes from."""
    set_of_rows = set(range(len(case.base)))
    found = [leaves(sample)[:1] for sample in case.samples]
    for index, x in enumerate(found):
        if not (x and isinstance(x[0], int | float) and x[0] in set_of_rows):
            message = f"{case.result}[{index}] returned {show(case.samples[index])}"
            expect.fail(f"{message}, which is not in the base", "sample-altered")
    return [int(x) for (x,) in found]


def lengths(base):
    """The right length, under None, and what each misconception gives."""
    sizes = Counter(int(y) for _, y in base).values()
    return {
        None: len(sizes) * (largest := max(sizes)),
        "not-oversampled": len(base),
        "undersampled": len(sizes) * min(sizes),
        "remainder-dropped": sum(largest // size * size for size in sizes),
        "class-overshoots": sum(-(-largest // size) * size for size in sizes),
    }


@balanced.result("core")
def length(case):
    """its length is the number of classes times the size of the largest"""
    wrong = lengths(case.base)
    if case.length != (wanted := wrong.pop(None)):
        with case.aside():  # one length can fit by chance
            seen = [(other.length, lengths(other.base)) for other in case.like_it]
        fitting = {why: wrong[why] for why in wrong if all(n == due[why] for n, due in seen)}
        with expect.blame("classes-unequal"):
            expect.length(case.result, wanted, looks_like=fitting)


@balanced.result("core", follows=["length"])
def class_sizes(case):
    """every class appears exactly as often as the largest"""
    sizes = Counter(int(y) for _, y in case.base)
    counts = Counter(int(case.base[i][1]) for i in positions(case))
    if any(counts[y] != max(sizes.values()) for y in sizes):
        shown = {y: counts[y] for y in sorted(sizes)}
        told = f"the classes of {case.result} have the sizes {shown}"
        with expect.picture(lambda: bars({f"class {y}": count for y, count in shown.items()})):
            expect.fail(f"{told}, expected {max(sizes.values())} each", "classes-unequal")


@balanced.result("core", follows=["length", "class_sizes"])
def even_repeats(case):
    """every sample appears, and within a class the numbers of repeats differ by at most one"""
    repeats, labels = Counter(positions(case)), [int(y) for _, y in case.base]
    for label in sorted(set(labels)):
        members = sorted((i for i, y in enumerate(labels) if y == label), key=repeats.__getitem__)
        least, most = members[0], members[-1]
        if not repeats[least] or repeats[most] - repeats[least] > 1:
            with case.aside():
                roomy = set(positions(case.on(ROOMY[0])))
            lost = not repeats[least] or len(roomy) < len(ROOMY[0]["base"])
            told = f"{case.result} gives base[{most}] {repeats[most]} times and base[{least}]"
            told += f" {repeats[least]}, both of class {label}"
            expect.fail(told, "sample-left-out" if lost else "repeats-uneven")


@balanced.result("core", follows=["class_sizes"])
def samples_unaltered(case):
    """x and y come back as the base gives them"""
    for index, position in enumerate(positions(case)):
        with expect.blame("sample-altered"):
            expect.equal(case.samples[index], case.base[position], f"{case.result}[{index}]")


@balanced.rule("edge", follows=["length", "samples_unaltered"], once=True)
def any_x(case):
    """x may be anything, and equal samples are still separate samples"""
    for common, rare in [("a", None), (torch.ones(2, dtype=torch.float64), torch.arange(3))]:
        case.answer.next_example()
        with expect.blame("sample-altered"):
            ds = case.call(base=[(common, 0), (rare, 1), (common, 0)])
            expect.length(ds, 4)
            for index, sample in enumerate(expect.read(ds)):
                wanted = (rare, 1) if leaves(sample)[-1:] == [1] else (common, 0)
                expect.equal(sample, wanted, f"{ds}[{index}]")


def drawing(labels, seed=1):
    return {"labels": labels, "generator": samplers.generator(seed)}


MIXED = [[0, 0, 1, 0, 0, 0, 1, 0, 0, 0], [2, 0, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1], [1, 0, 1, 1] * 10]
MIXED += [[0, 1, 0, 0, 1, 0, 1, 0]]  # no class is a whole multiple of another
LONG = [[0] * 499 + [1], [y for y in range(20) for _ in range(1 + 3 * (y % 2))], [0, 1, 0, 0, 1]]
FORTY = [drawing(MIXED[2]), drawing([0] * 40, 0)]  # two runs never agree by chance

sampler = Contract(
    "make_balanced_sampler", id="sampler", points=20,
    inputs=[*map(drawing, MIXED), st.builds(drawing, *labels_and_seed)],
    kinds=[
        Kind("any_sizes", "there may be one class or many, and few labels or many",
             [*map(drawing, [[0, 0], [0], [0, 1], *LONG])]),
        Kind("no_generator", "the generator may be left out", [{"labels": MIXED[1]}]),
        Kind("tensor_labels", "labels may be a 1-D integer tensor, not always int64", {
            "tensor-labels": [Vary("labels", lambda y, d=d: torch.tensor(y).to(d)) for d in DTYPES]
        }, gravity="core"),
        Kind("odd_labels", ODD, {FROM_ZERO: [*map(drawing, ODD_LISTS)]}, follows=["any_sizes"]),
        Kind("odd_tensor_labels", "tensor labels may be negative or huge too",
             {FROM_ZERO: [drawing(torch.tensor(y)) for y in ODD_LISTS[4::2]]},
             follows=["any_sizes", "tensor_labels", "odd_labels"]),
    ],
    rules=[samplers.whole_passes, *shared.FUNCTION, samplers.is_sampler,
           samplers.interrupted.using(inputs=FORTY), samplers.by_generator.using(inputs=FORTY)],
)  # fmt: skip


@sampler.result("core", follows=["length"])
def afresh(case):
    """each pass draws afresh"""
    # With eight labels or more, a right answer's passes are this alike less than once in 1e9.
    held = {tuple(sorted(draws)) for draws in samplers.passes(case)}
    if len(held) < 3 and len(case.labels) >= 8:
        every = held == {tuple(range(len(case.labels)))}
        message = f"pass after pass held the positions {show(list(min(held)))}"
        expect.fail(message, "without-replacement" if every else "same-draws-every-pass")


@sampler.result("core", follows=["length", "afresh"])
def classes(case):
    """each class is equally likely, and so is each sample within a class"""
    labels, draws = leaves(case.labels), list(chain(*samplers.passes(case)))
    seen, counts, present = Counter(draws), Counter(labels[i] for i in draws), sorted(set(labels))
    only_first = max(draws, default=0) < len(present) < len(labels)
    with expect.blame("weights-per-class" if only_first else "classes-not-equally-likely"):
        for label in present:
            expect.share(f"class {label} was drawn", counts[label], len(draws), 1 / len(present))
    for i, label in list(enumerate(labels))[:40]:
        what = f"among the draws of class {label}, position {i} came up"
        expect.share(what, seen[i], counts[label], 1 / labels.count(label), "uneven-within-class")


EIGHT = {"inputs": [drawing([0, 1] * 4), drawing([0] * 8)], "crossed": False}


@sampler.rule("core", follows=["length", "afresh", "classes", "any_sizes"], **EIGHT)
def replacement(case):
    """it draws with replacement: one draw has no effect on the next"""
    drawn = samplers.passes(case)
    starts = Counter(tuple(i % 2 for i in draws[:2]) for draws in drawn)
    halves = sum(sum(i % 2 for i in draws) == 4 for draws in drawn)
    repeats = [a == b for draws in drawn for a, b in pairwise(draws)]
    with expect.blame("draws-not-independent"):
        for start in product(range(2), repeat=2):
            what = f"the first two draws left the remainders {start} when halved"
            expect.share(what, starts[start], len(drawn), 1 / 4)
        expect.share("a pass held four odd positions", halves, len(drawn), math.comb(8, 4) / 2**8)
        expect.share("a draw repeated the one before it", sum(repeats), len(repeats), 1 / 8)

"""Hidden checks for ex7."""

import math
from collections import Counter
from functools import partial
from itertools import pairwise, product

import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.draw import bars
from loaderlab.checks.show import show

# Each task has one lenient first check, so that handing the input back earns nothing.
dataset_check = partial(pytest.mark.check, task="BalancedDataset", needs="rare_class_grows")
sampler_check = partial(pytest.mark.check, task="make_balanced_sampler", needs="sampler_draws")

SEEDS = [0, 1, 2**32 - 1]
# Small ones first: an answer that counts up to the largest label should fail, not run for ever.
ODD_LABELS = [
    (1, 2, 3),
    (7, 0, 3),
    (0, -1, 1),
    (-2, -1, -300),
    (5, 2**50 + 5, -(2**50)),
    (2**62, 2**62 + 1, 2**62 - 1),
]
DTYPES = ["int64", "int32", "uint8"]
# Leaves so many ways to pick the extra repeats that two unseeded picks never agree.
ROOMY = [0, 0, 0, 1, 1, 2, 2] * 12
FALSE_ALARM = 1e-10  # per count compared; under 1,000 are, so 1e-7 for the whole file


def label_lists(test):
    for labels in [
        [0],
        [0, 0],
        [0, 1],
        [0, 1, 1],
        [1, 0, 1, 0],
        [0, 1, 2, 2],
        [0, 1, 0, 1, 0],
        [1, 2, 0, 2, 1],
        [1, 1] + [0] * 5,
        [2, 1, 1, 0, 2, 2, 1, 2, 2, 2, 2, 2],
        [0] * 9 + [1] * 5,
        [0, 1] * 12 + [0] * 11,
        [0] * 40 + [1],
        [0, 1] * 130 + [0] * 9,
    ]:
        test = example(labels=labels, seed=0)(test)
    sizes = st.lists(st.integers(1, 7), min_size=2, max_size=4)
    labels = sizes.flatmap(
        lambda sizes: st.permutations([y for y, size in enumerate(sizes) for _ in range(size)])
    )
    return settings(max_examples=6)(given(labels=labels, seed=st.integers(0, 2**32 - 1))(test))


def pairs(labels):
    """Each x is its own position."""
    return [(torch.tensor([float(i)]), label) for i, label in enumerate(labels)]


def build(answer, labels, seed=0):
    base = pairs(labels)
    return answer.BalancedDataset(answer.probe.Base(base), seed=seed), base


def positions(ds, base):
    """Where in `base` each sample of `ds` comes from. Only x is looked at."""
    found = []
    for index, sample in enumerate(expect.read(ds)):
        match sample:
            case (torch.Tensor() as x, _) if x.numel() == 1 and x.item() in range(len(base)):
                found.append(int(x))
            case _:
                message = f"{ds}[{index}] returned {show(sample)}, which is not in the base"
                expect.fail(message, "sample-altered")
    return found


def expect_balanced(ds, base, mistake=None):
    sizes = Counter(int(y) for _, y in base)
    counts = Counter(int(base[i][1]) for i in positions(ds, base))
    largest = max(sizes.values())
    if any(counts[y] != largest for y in sizes):
        whole_repeats = all(counts[y] == largest // size * size for y, size in sizes.items())
        # With more classes, one that was never topped up can look the same.
        if whole_repeats and len(sizes) == 2:
            mistake = mistake or "remainder-dropped"
        elif max(counts.values(), default=0) > largest:
            mistake = mistake or "class-overshoots"
        shown = {y: counts[y] for y in sorted(sizes)}
        message = f"the classes of {ds} have the sizes {shown}, expected {largest} each"
        with expect.picture(lambda: bars({f"class {y}": count for y, count in shown.items()})):
            expect.fail(message, mistake or "classes-unequal")


def expect_same_order(first, second, names, mistake):
    if first != second:
        at = next((i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
        how = (
            "in length" if at is None else f"at index {at}: positions {first[at]} and {second[at]}"
        )
        expect.fail(f"{names} differ {how}. Expected the same from both", mistake)


def draw(answer, sampler, size, count=1):
    """`count` passes, each a list of positions below `size`."""
    passes = answer.probe.passes(sampler, count, 2 * size + 1)
    for draws in passes:
        if not draws:
            expect.fail(f"a pass was empty, expected {size} draws", "same-draws-every-pass")
        for position in draws:
            if type(position) is not int or not 0 <= position < size:
                message = f"it drew {show(position)}, expected a position from 0 to {size - 1}"
                expect.fail(message, "not-positions")
    return passes


def flat(passes):
    return [position for draws in passes for position in draws]


def expect_share(what, count, total, chance, mistake):
    """`count` is plausible for a binomial, by the Chernoff bound on each tail."""
    sides = [(count, total * chance), (total - count, total * (1 - chance))]
    surprise = sum(seen * math.log(seen / due) for seen, due in sides if seen and due)
    if surprise > math.log(2 / FALSE_ALARM):
        expect.fail(
            f"{what} {count} times out of {total}, expected about {total * chance:.0f}", mistake
        )


def expect_even_classes(labels, draws, mistake="classes-not-equally-likely"):
    counts, classes = Counter(labels[i] for i in draws), sorted(set(labels))
    for label in classes:
        what = f"class {label} was drawn"
        expect_share(what, counts[label], len(draws), 1 / len(classes), mistake)


def seeded_sampler(answer, labels, seed=1):
    return answer.make_balanced_sampler(labels, generator=answer.probe.generator(seed))


@dataset_check(points=1, needs=())
def test_rare_class_grows(answer):
    """a rare class gets a larger share than it has in the base"""
    ds, base = build(answer, [0] * 8 + [1] * 2)
    found = positions(ds, base)
    rare = sum(i >= 8 for i in found)
    if 5 * rare <= len(found):
        message = f"class 1 has {rare} of the {len(found)} samples of {ds}, expected half"
        expect.fail(message, "not-oversampled")


@dataset_check(points=3)
@label_lists
def test_class_sizes(answer, labels, seed):
    """every class appears exactly as often as the largest, also with one class or a tie"""
    expect_balanced(*build(answer, labels, seed))


@dataset_check(points=2)
@label_lists
def test_every_sample(answer, labels, seed):
    """every sample of the base appears at least once"""
    ds, base = build(answer, labels, seed)
    missing = set(range(len(base))) - set(positions(ds, base))
    if missing:
        expect.fail(f"{ds} never gives base[{min(missing)}]", "sample-left-out")


@dataset_check(points=2)
@label_lists
@example(labels=[0, 1] * 20 + [0] * 21, seed=0)  # two whole rounds and one more
@example(labels=[0] * 98 + [1] * 2, seed=0)  # in floats, 49 * (2 / 98) is just under 1
def test_even_repeats(answer, labels, seed):
    """within a class, the numbers of repeats differ by at most one"""
    ds, base = build(answer, labels, seed)
    repeats = Counter(positions(ds, base))
    for label in sorted(set(labels)):
        members = sorted((i for i, y in enumerate(labels) if y == label), key=repeats.__getitem__)
        least, most = members[0], members[-1]
        if repeats[most] - repeats[least] > 1:
            found = f"{ds} gives base[{most}] {repeats[most]} times and base[{least}] "
            wanted = f"{repeats[least]}, both of class {label}. Expected a difference of at most 1"
            expect.fail(found + wanted, "repeats-uneven")


@dataset_check(points=2)
def test_tensor_labels(answer):
    """a label may be a 0-d integer tensor"""
    lists = [list(torch.tensor([0, 1, 0], dtype=getattr(torch, name))) for name in DTYPES]
    for labels in [*lists, [0, torch.tensor(1), torch.tensor(0)]]:
        answer.next_example()
        with expect.blame("tensor-labels"):
            expect_balanced(*build(answer, labels), "tensor-labels")


@dataset_check(points=2)
def test_odd_labels(answer):
    """labels may have gaps between them, and be negative or huge"""
    for a, b, c in ODD_LABELS:
        for labels in ([a], [a, b, a, c]):
            answer.next_example()
            with expect.blame("assumes-labels-from-zero"):
                expect_balanced(*build(answer, labels), "assumes-labels-from-zero")


@dataset_check(points=1, needs=["tensor_labels", "odd_labels"])
def test_odd_tensor_labels(answer):
    """tensor labels may be negative or huge too"""
    for a, b, c in ODD_LABELS:
        answer.next_example()
        labels = list(torch.tensor([a, b, a, c]))
        with expect.blame("assumes-labels-from-zero"):
            expect_balanced(*build(answer, labels), "assumes-labels-from-zero")


@dataset_check(points=1)
def test_samples_unaltered(answer):
    """x and y come back as the base gives them, whatever x is"""
    for labels in ([3, 1, 3], list(torch.tensor([3, 1, 3], dtype=torch.int32))):
        answer.next_example()
        ds, base = build(answer, labels)
        with expect.blame("sample-altered"):
            expect.samples(ds, [base[i] for i in positions(ds, base)])
    # Equal samples are still separate samples, and these cannot be stacked into one tensor.
    for common, rare in [("a", None), (torch.ones(2, dtype=torch.float64), torch.arange(3))]:
        answer.next_example()
        with expect.blame("sample-altered"):
            ds = answer.BalancedDataset([(common, 0), (rare, 1), (common, 0)])
            expect.length(ds, 4)
            for index in range(4):
                match sample := ds[index]:
                    case (_, int(1)):
                        expect.equal(sample, (rare, 1))
                    case _:
                        expect.equal(sample, (common, 0))


@dataset_check(points=2)
def test_fetches_each_read(answer):
    """every read fetches its sample from the base, even a repeat or a second read"""
    for labels in ([0, 0, 1], [0, 1]):
        answer.next_example()
        base = answer.probe.Stamped(labels)
        ds = answer.BalancedDataset(base)
        for index in sorted(2 * list(range(len(expect.read(ds))))):
            before = base.loads
            sample = ds[index]
            if base.loads == before:
                expect.fail(f"{ds}[{index}] loaded nothing from {base}", "samples-stored")
            match sample:
                case (torch.Tensor() as x, _) if x.shape == (2,) and x[1] > before:
                    continue
            message = f"the last read gave {show(sample)}, expected a load after number {before}"
            expect.fail(message, "samples-stored")
    before = base.loads
    answer.probe.one_batch(ds, [0, 0])
    if base.loads < before + 2:
        expect.fail(f"that loaded fewer than 2 samples from {base}", "samples-stored")
    answer.next_example()
    base = answer.put("base", [(torch.tensor([0.0]), 0)])
    ds = answer.BalancedDataset(base)
    newer = (torch.tensor([1.0]), 0)
    answer.probe.refill(base, [newer])
    expect.equal(ds[0], newer, wrong_value="samples-stored")


@dataset_check(points=2)
def test_same_seed(answer):
    """the same seed gives the same dataset whatever the global state, and the default is 0"""
    samples = pairs(ROOMY)
    for seed in SEEDS:
        answer.next_example()
        base = answer.probe.Base(samples)
        answer.probe.stir_globals(5)
        ds = answer.BalancedDataset(base, seed)
        first = positions(ds, samples)
        answer.probe.stir_globals(6)
        again = answer.BalancedDataset(base=base, seed=seed)
        expect_same_order(first, positions(again, samples), f"{ds} and {again}", "seed-ignored")
        if seed == 0:
            default = answer.BalancedDataset(base)
            second = positions(default, samples)
            expect_same_order(first, second, f"{ds} and {default}", "default-seed-changed")


@dataset_check(points=1)
def test_global_state(answer):
    """building and reading leave the global random state as it was"""
    for seed in SEEDS:
        answer.next_example()
        answer.probe.stir_globals(5)
        rules.leaves_global_state(
            answer, lambda seed=seed: expect.read(build(answer, [0, 1, 0, 1, 0], seed)[0])
        )


@dataset_check(points=1)
def test_index_range(answer):
    """IndexError from len(ds) on, and a negative index counts from the end or raises"""
    for labels in ([0], [0, 0, 1], [0, 1, 0, 1, 0]):
        answer.next_example()
        ds, _ = build(answer, labels)
        rules.ends(answer, ds)
        rules.negative_indices(ds, expect.read(ds))


@dataset_check(points=1)
def test_pure(answer):
    """reading changes nothing: not later reads, not the base, not another dataset"""
    values = pairs([1, 0, 1, 0, 1, 2, 1, 1])
    base = answer.put("base", values)
    ds = answer.BalancedDataset(base)
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(base), values)
    samples = [values[i] for i in positions(ds, values)]
    rules.rereads(answer, ds, samples)
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(base), values)
    with expect.blame("state-carried-over"):
        expect_balanced(*build(answer, [0, 1, 1], seed=3), "state-carried-over")
        expect.length(ds, len(samples))
        expect.samples(ds, samples)


@dataset_check(points=2)
def test_loader(answer):
    """over a Subset or any base, it is a Dataset that takes np.int64 indices, pickles and loads"""
    # The largest class has four samples in the parent and in the subset.
    parent, order = pairs([1, 1, 0, 1, 0, 0, 0, 1]), [6, 3, 2, 5, 0, 4]
    ds = answer.BalancedDataset(answer.probe.subset(answer.probe.Base(parent), order))
    rules.is_dataset(ds)
    found = positions(ds, parent)
    if set(found) - set(order):
        message = f"{ds} gives base[{min(set(found) - set(order))}], which is not in the subset"
        expect.fail(message, "subset-bypassed")
    expect_balanced(ds, parent)
    samples = expect.read(ds)
    rules.numpy_indices(ds, samples)
    with expect.blame("loader-differs", IndexError):
        rules.loader(answer, ds, samples)
    rules.pickles(answer, ds, samples)
    rules.loader(answer, ds, samples, workers=2)
    answer.next_example()
    ds = answer.BalancedDataset(answer.probe.subset(answer.probe.subset(parent, order), [0, 1]))
    if (found := sorted(positions(ds, parent))) != [3, 6]:
        expect.fail(f"{ds} gives the list's samples {found}, expected [3, 6]", "subset-bypassed")
    answer.next_example()
    table = answer.probe.tensor_dataset(torch.arange(4.0)[:, None], torch.tensor([0, 0, 0, 1]))
    nested = answer.probe.subset(answer.probe.subset(table, [3, 2, 1, 0]), [0, 1, 2])
    ds = answer.BalancedDataset(nested)
    if (found := sorted(positions(ds, range(4)))) != [1, 2, 3, 3]:
        expect.fail(f"{ds} gives the rows {found}, expected [1, 2, 3, 3]", "subset-bypassed")
    answer.next_example()
    base = answer.probe.Relabelled(samples := pairs([0, 0, 1]), [0, 1, 2])
    expect_balanced(answer.BalancedDataset(base), samples, "trusts-targets")


@sampler_check(points=1, needs=())
def test_sampler_draws(answer):
    """a pass yields positions, drawn at random"""
    labels = answer.probe.mixed_labels({0: 30, 1: 10})
    (draws,) = draw(answer, answer.make_balanced_sampler(labels), 40)
    # A right answer does either with a chance under 1e-40.
    if draws in (list(range(40)), answer.fetch(labels)):
        expect.fail(f"it gave {show(draws)}, expected random positions", "not-positions")


@sampler_check(points=2)
def test_sampler_length(answer):
    """it is a Sampler of length len(labels), and every pass yields that many positions"""
    for labels in ([0], [0, 1], [0, 0], [0, 0, 1], [2, 0, 1, 0, 0, 0, 1], [0, 1, 1] * 43):
        for argument in (labels, torch.tensor(labels)):
            answer.next_example()
            sampler = answer.make_balanced_sampler(argument)
            expect.instance(sampler, "Sampler", mistake="not-a-sampler")
            with expect.blame("sampler-length"):
                expect.length(sampler, len(labels))
            for draws in draw(answer, sampler, len(labels), 2):
                if len(draws) != len(labels):
                    count = len(draws) if len(draws) <= 2 * len(labels) else "too many"
                    message = f"a pass had {count} draws, expected {len(labels)}"
                    expect.fail(message, "sampler-length")
            answer.probe.passes(sampler, 1, 1)
            answer.note("that pass was abandoned after one draw")
            (draws,) = answer.probe.passes(sampler, 1, 2 * len(labels))
            if len(draws) != len(labels):
                message = f"the next pass had {len(draws)} draws, expected {len(labels)}"
                expect.fail(message, "pass-resumed")


@sampler_check(points=3)
def test_sampler_classes(answer):
    """each class is equally likely"""
    for counts in ({0: 300, 1: 100}, {2: 40, 0: 1, 1: 359}, {1: 1900, 3: 90, 0: 9, 2: 1}):
        answer.next_example()
        labels = answer.probe.mixed_labels(counts)
        sampler = seeded_sampler(answer, labels)
        expect_even_classes(answer.fetch(labels), *draw(answer, sampler, sum(counts.values())))


@sampler_check(points=2)
def test_sampler_afresh(answer):
    """each pass draws afresh, with or without a generator"""
    for make in (answer.make_balanced_sampler, partial(seeded_sampler, answer)):
        answer.next_example()
        sampler = make(answer.probe.mixed_labels({0: 60, 1: 30}))
        passes = draw(answer, sampler, 90, 4)
        # Two right passes hold the same positions with a chance under 1e-20.
        if len({tuple(sorted(draws)) for draws in passes}) < 4:
            message = "two of those passes drew the same positions, expected a new draw each time"
            expect.fail(message, "same-draws-every-pass")
        first, second = answer.probe.passes(sampler, 2, 45)
        if first == second:
            message = "both passes, stopped after 45 draws, were the same. Expected a new draw"
            expect.fail(message, "same-draws-every-pass")


@sampler_check(points=2, needs="sampler_afresh")
def test_sampler_within_class(answer):
    """within a class each sample is equally likely, with or without a generator"""
    for labels, count in [([0, 0], 100), ([0, 1, 0, 0, 1], 300), ([1, 0, 1, 1] * 10, 60)]:
        for make in (answer.make_balanced_sampler, partial(seeded_sampler, answer)):
            answer.next_example()
            draws = flat(draw(answer, make(labels), len(labels), count))
            seen, classes = Counter(draws), Counter(labels[i] for i in draws)
            for i, label in enumerate(labels):
                what = f"among the draws of class {label}, position {i} came up"
                chance = 1 / labels.count(label)
                expect_share(what, seen[i], classes[label], chance, "uneven-within-class")


@sampler_check(points=1, needs=["sampler_classes", "sampler_afresh"])
def test_sampler_long_run(answer):
    """classes stay equally likely over many passes, however few or many there are"""
    many = {label: 1 + 3 * (label % 2) for label in range(20)}
    for counts, count in [({0: 3, 1: 2}, 800), (many, 60), ({0: 499, 1: 1}, 24)]:
        answer.next_example()
        labels = answer.probe.mixed_labels(counts)
        sampler, size = answer.make_balanced_sampler(labels), sum(counts.values())
        # Several calls, so that none is slow.
        draws = flat(flat(draw(answer, sampler, size, count // 4)) for _ in range(4))
        expect_even_classes(answer.fetch(labels), draws)


@sampler_check(points=2, needs="sampler_afresh")
def test_sampler_replacement(answer):
    """it draws with replacement: one draw has no effect on the next"""
    mistake = "draws-not-independent"
    for labels in ([0, 1], [0, 0]):
        answer.next_example()
        seen = Counter(tuple(d[:2]) for d in draw(answer, seeded_sampler(answer, labels), 2, 300))
        for start in product(range(2), repeat=2):
            expect_share(f"a pass began {list(start)}", seen[start], 300, 1 / 4, mistake)
    answer.next_example()
    labels = [0, 1] * 4
    passes = draw(answer, answer.make_balanced_sampler(labels), 8, 200)
    halves = sum(sum(labels[i] for i in draws[:8]) == 4 for draws in passes)
    expect_share("a pass held four of each class", halves, 200, math.comb(8, 4) / 2**8, mistake)
    repeats = sum(a == b for draws in passes for a, b in pairwise(draws))
    steps = sum(len(draws) - 1 for draws in passes)
    expect_share("a draw repeated the one before it", repeats, steps, 1 / 8, mistake)


@sampler_check(points=2)
def test_sampler_tensor_labels(answer):
    """labels may be a 1-D integer tensor, not always int64"""
    for dtype in DTYPES:
        answer.next_example()
        labels = answer.probe.mixed_labels({0: 360, 1: 40})
        with expect.blame("tensor-labels"):
            sampler = seeded_sampler(answer, answer.probe.label_tensor(labels, dtype))
            expect_even_classes(answer.fetch(labels), *draw(answer, sampler, 400), "tensor-labels")


@sampler_check(points=2)
def test_sampler_odd_labels(answer):
    """labels may have gaps between them, and be negative or huge"""
    mistake = "assumes-labels-from-zero"
    for (a, b, c), as_tensor in product(ODD_LABELS, (False, True)):
        with expect.blame(mistake):
            for labels in ([a], [a, b, a, c]):
                answer.next_example()
                values = torch.tensor(labels) if as_tensor else labels
                argument = answer.put("labels", values)
                draw(answer, seeded_sampler(answer, argument), len(labels))
                if min(labels) < 0:  # tempting to shift in place
                    expect.equal(answer.fetch(argument), values, wrong_value="input-changed")
            answer.next_example()
            labels = answer.probe.mixed_labels({a: 340, b: 50, c: 10})
            argument = answer.probe.label_tensor(labels, "int64") if as_tensor else labels
            (draws,) = draw(answer, seeded_sampler(answer, argument), 400)
            expect_even_classes(answer.fetch(labels), draws, mistake)


@sampler_check(points=2)
def test_sampler_generator(answer):
    """the generator decides the draws, pass after pass, whatever the global state"""
    for seed, labels in zip(SEEDS, [[0, 0, 1] * 4, [0] * 12, torch.arange(12) % 2], strict=True):
        answer.next_example()
        answer.probe.stir_globals(5)
        first = answer.make_balanced_sampler(labels, answer.probe.generator(seed))
        answer.probe.stir_globals(6)
        second = answer.make_balanced_sampler(labels=labels, generator=answer.probe.generator(seed))
        draws = [flat(draw(answer, sampler, 12, 3)) for sampler in (first, second)]
        expect_same_order(*draws, "the two samplers' draws", "generator-ignored")
    # Two right passes agree with a chance of 40**-40.
    answer.next_example()
    passes = [draw(answer, seeded_sampler(answer, [0, 1] * 20, seed), 40) for seed in (1, 2)]
    if passes[0] == passes[1]:
        message = "the two samplers drew the same positions, expected the generator to decide them"
        expect.fail(message, "generator-ignored")


@sampler_check(points=1)
def test_sampler_in_loader(answer):
    """it leaves the labels unchanged, ignores other samplers, and drives a DataLoader"""
    for values in ([2, 1, 2, 2], torch.tensor([2, 1, 2, 2])):
        answer.next_example()
        labels = answer.put("labels", values)
        sampler = answer.make_balanced_sampler(labels)
        draw(answer, sampler, 4)
        with expect.blame("input-changed"):
            expect.equal(answer.fetch(labels), values)
    answer.next_example()
    sampler = answer.make_balanced_sampler([0, 1, 0, 0])
    batches = answer.probe.batches(sampler, 4)
    expect.equal(
        batches, [[torch.tensor([0, 3])]] * 2, any_values=True, wrong_shape="not-positions"
    )
    answer.make_balanced_sampler([0, 0, 1] * 4)
    answer.note("the first sampler, after another has been made")
    for draws in answer.probe.passes(sampler, 10, 5):
        if len(draws) != 4 or not all(type(i) is int and 0 <= i < 4 for i in draws):
            message = f"a pass gave {show(draws)}, expected four positions from 0 to 3"
            expect.fail(message, "state-carried-over")

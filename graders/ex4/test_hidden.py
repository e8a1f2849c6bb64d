"""Hidden checks for ex4. A table is a tensor with a row per sample: features, then target."""

from collections import Counter
from contextlib import nullcontext
from functools import partial
from itertools import chain, combinations

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.show import show

split_check = partial(pytest.mark.check, task="split_dataset")
stats_check = partial(pytest.mark.check, task="fit_stats")
normalized_check = partial(pytest.mark.check, task="NormalizedDataset")
denormalize_check = partial(pytest.mark.check, task="denormalize")
prepare_check = partial(pytest.mark.check, task="prepare_splits")
series_check = partial(pytest.mark.check, task="split_series")
few = partial(settings, max_examples=6)

FORMULA = 1e-4  # the tolerance where the statistics are given
FITTED = 1e-3  # and where the answer sums them up, in any order, perhaps in float32
MAX_SEED = 2**32 - 1
EITHER = "the deviation may divide by n or by n - 1"
# (value, count). Summed in float32, most leave a deviation above 0, and none one above 5e-7.
CONSTANTS = [(5.0, 2), (0.0, 3), (0.1, 3), (0.1, 7), (0.1, 10), (0.7, 7), (-0.3, 11), (0.9, 12)]
# Real deviations that a careless test takes for none: just over 1e-3, small beside the mean, or
# due to a single row.
NEARLY_CONSTANT = [
    [0.0, 0.00223, 0.0, 0.00223],
    [2001.0, 2002.0, 2000.5, 2001.25],
    [0.5, 0.5031, 0.5012, 0.5007],
    [3.0, 3.0, 4.0, 3.0],
    [-3.0, -3.0, -3.0, -4.0],
    [-1.5, 1.5, 1.5, -1.5],
]
# Each sums to at most 1, with or without the compensated `sum` of Python 3.12.
FRACTIONS = [
    [0.5, 0.5],
    [0.8, 0.2],
    [0.25, 0.75],
    [0.7, 0.2, 0.1],
    [0.2, 0.5, 0.3],
    [1 / 3, 1 / 3, 1 / 3],
    [0.875, 0.125],
    [0.25, 0.25, 0.25, 0.25],
]

seeds = st.integers(0, MAX_SEED)
widths = st.integers(1, 4)


def rough(count, features, salt=0):
    """A table of uneven values, with a different centre and spread in each column."""
    generator = torch.Generator().manual_seed(salt)
    shapes = [(1.0, 3), (0.25, -2), (30.0, 100), (2.0, 0)][:features]
    columns = [
        (torch.randperm(count + 5, generator=generator)[:count] - 4) * spread + centre
        for spread, centre in [*shapes, (5.0, 50)]
    ]
    return torch.stack(columns, dim=1)


def numbered(count, features=2, salt=0):
    """A table whose first feature is the row's number."""
    table = rough(count, features, salt)
    table[:, 0] = torch.arange(count)
    return table


def altered(values, index, value):
    """A copy, so that a failure still shows the earlier calls as they were made."""
    values = values.clone()
    values[index] = value
    return values


def pairs(table):
    return [(row[:-1], row[-1:]) for row in table]


def tensor_dataset(answer, table):
    return answer.probe.tensor_dataset(table[:, :-1], table[:, -1:])


def pair_list(answer, table):
    return answer.probe.pair_list(table[:, :-1], table[:, -1:])


def every_base(answer, table):
    """Each kind of dataset in turn, with the table of its samples. `table` has 8 rows or more."""
    answer.next_example()
    yield pair_list(answer, table), table
    answer.next_example()
    answer.note("base takes only an integer from 0 to len - 1 as an index")
    yield answer.probe.Base(pairs(table)), table
    answer.next_example()
    yield answer.probe.Doubling(table[:, :-1] / 2, table[:, -1:] / 2), table
    # Rows 2 to 7, then 3 to 6: `identify` needs unbroken runs.
    outer, inner = [6, 2, 4, 7, 3, 5], [5, 0, 4, 2]
    for build in (tensor_dataset, pair_list):
        answer.next_example()
        subset = answer.probe.subset(build(answer, table), outer)
        yield subset, table[outer]
        yield answer.probe.subset(subset, inner), table[outer][inner]


def expect_unchanged(dataset, table):
    with expect.blame("input-changed"):
        expect.length(dataset, len(table))
        expect.samples(dataset, pairs(table))


def moments(values, correction=1):
    """The mean and the scale along the first axis, in float64."""
    values = values.double()
    constant = (values == values[0]).all(dim=0)
    return values.mean(dim=0), torch.where(constant, 1.0, values.std(dim=0, correction=correction))


def standardized(values, train, like):
    """`values` on `train`'s scale. Each column divides by n or n - 1, as `like` appears to.

    `like` is what the answer made of `train`.
    """
    (mean, by_n), (_, by_less) = moments(train, 0), moments(train, 1)
    spread = like.double().std(dim=0, correction=0)
    used_n = (spread - 1).abs() < (spread - by_n / by_less).abs()
    return ((values - mean) / torch.where(used_n, by_n, by_less)).float()


def close(actual, expected):
    return torch.allclose(actual, expected, rtol=FITTED, atol=FITTED)


# split_dataset


def expect_parts(parts, fractions):
    if not isinstance(parts, list | tuple):
        expect.equal(parts, [], any_values=True, wrong_type="not-one-part-per-fraction")
    if len(parts) != len(fractions):
        message = f"that returned {len(parts)} parts, expected {len(fractions)}"
        expect.fail(message, "not-one-part-per-fraction")
    return parts


def expect_partition(members, count):
    """`members`, the row numbers in each part, hold each of `count` rows once."""
    seen = Counter(chain.from_iterable(members))
    held = f"the parts hold rows {show(members)}"
    for row in seen:
        if seen[row] > 1:
            expect.fail(f"{held}\nrow {row} is there {seen[row]} times", "rows-shared")
    for row in range(count):
        if row not in seen:
            expect.fail(f"{held}\nrow {row} is in none of them", "rows-lost")
    if len(seen) > count:
        expect.fail(f"{held}\nexpected only rows 0 to {count - 1}")


def split(answer, data, fractions, seed):
    exact = sum(fractions) == np.sum(fractions) == 1
    with nullcontext() if exact else expect.blame("sum-rounded", AssertionError, ValueError):
        return expect_parts(answer.split_dataset(data, fractions, seed), fractions)


def split_rows(answer, data, fractions, seed):
    """The row numbers in each part of a split."""
    return answer.probe.row_numbers(split(answer, data, fractions, seed))


def awkward_sizes(test):
    """Counts that rounding down, up or to the nearest gets wrong, and parts that may be empty."""
    for count, fractions in [
        (2, [1.0]),
        (3, [0.8, 0.1, 0.1]),
        (5, [0.5, 0.5]),
        (7, [0.5, 0.5]),
        (7, [1 / 3, 1 / 3, 1 / 3]),
        (10, [0.7, 0.2, 0.1]),
        (10, [0.25, 0.25, 0.25, 0.25]),
        (20, [0.2, 0.8]),
        (23, [0.125] * 8),
        (100, [0.29, 0.57, 0.14]),
        (1201, [0.125, 0.871, 0.004]),
        (1201, [1 / 3, 2 / 3]),
    ]:
        test = example(count=count, fractions=fractions, seed=0)(test)
    drawn = given(count=st.integers(10, 60), fractions=st.sampled_from(FRACTIONS), seed=seeds)
    return few()(drawn(test))


@split_check(points=2)
@awkward_sizes
def test_split_covers(answer, count, fractions, seed):
    """every row is in exactly one part, however the sizes round"""
    expect_partition(split_rows(answer, answer.probe.numbered(count), fractions, seed), count)


@split_check(points=1)
@awkward_sizes
def test_split_sizes(answer, count, fractions, seed):
    """each part is about its fraction of the rows, in the order of the fractions"""
    parts = split(answer, answer.probe.numbered(count), fractions, seed)
    for part, fraction in zip(parts, fractions, strict=True):
        size = len(part) if isinstance(part, list) else len(expect.instance(part, "Dataset"))
        if abs(size - fraction * count) >= len(fractions):
            wanted = f"less than {len(fractions)} away from {fraction * count:g}"
            expect.fail(f"the part for {fraction:g} has {size} rows, expected {wanted}", "size-off")


@split_check(points=1)
def test_split_subsets(answer):
    """the result is a list of Subsets of any dataset or list, which is left as it was"""
    table = numbered(8)
    data = tensor_dataset(answer, table)
    shares = [0.2, 0.7, 0.1]  # in no order, and as floats their sum is not quite 1
    fractions = answer.put("fractions", shares)
    parts = answer.split_dataset(dataset=data, fractions=fractions, seed=MAX_SEED)
    if not isinstance(expect_parts(parts, shares), list):
        expect.fail("that returned a tuple, expected a list", "wrong-type")
    for part in parts:
        expect.instance(part, "Subset", mistake="not-subsets")
        expect.equal(answer.probe.points_into(part, data), True, wrong_value="not-subsets")
    expect.equal(answer.fetch(fractions), shares, wrong_value="input-changed")
    for data, rows in every_base(answer, table):
        parts = split(answer, data, [0.5, 0.5], 1)
        members = answer.probe.row_numbers(parts)
        expect_unchanged(data, rows)
        wanted = sorted(rows[:, 0].int().tolist())
        if sorted(chain.from_iterable(members)) != wanted:
            message = f"the parts hold rows {show(members)}, expected {wanted} between them"
            expect.fail(message, "looks-through-subset")
        for part, numbers in zip(parts, members, strict=True):
            expect.samples(part, pairs(table[numbers]))


@split_check(points=2)
def test_split_random(answer):
    """chance decides which rows go to which part, not their place in the dataset"""
    # Hoeffding: each of the 106 shares below strays by 0.2 with a chance under 2 * exp(-24), so
    # the false-alarm rate is below 1e-8.
    count, fractions, trials, slack = 12, [1 / 3, 1 / 3, 1 / 3], 300, 0.2
    data = answer.probe.numbered(count)
    splits = []
    for start in range(0, trials, 100):
        splits += answer.probe.many_splits(
            answer.split_dataset, data, fractions, start, start + 100
        )
    part_of, sizes = np.zeros((trials, count)), np.zeros((trials, len(fractions)))
    for seed, members in enumerate(splits):
        if len(members) != len(fractions) or sorted(chain(*members)) != list(range(count)):
            answer.note(f"with seed {seed}")
            expect_partition(expect_parts(members, fractions), count)
        for part, rows in enumerate(members):
            part_of[seed, rows], sizes[seed, part] = part, len(rows)

    def expect_share(event, happened, chance):
        if abs(happened.mean() - chance) > slack:
            seen = f"{event} for {happened.sum()} of {trials} seeds"
            wanted = f"expected about {chance * trials:.0f}"
            expect.fail(f"{seen}, {wanted}\nseed 0 gave rows {splits[0]}", "split-not-random")

    for part, chance in enumerate(sizes.mean(axis=0) / count):
        for row in range(count):
            expect_share(f"row {row} was in part {part}", part_of[:, row] == part, chance)
    chance = (sizes * (sizes - 1)).sum(axis=1).mean() / (count * (count - 1))
    for a, b in combinations(range(count), 2):
        expect_share(f"rows {a} and {b} shared a part", part_of[:, a] == part_of[:, b], chance)

    answer.next_example()
    first, _ = split_rows(answer, answer.probe.numbered(1200), [0.5, 0.5], 5)
    for start in range(0, 1200, 300):
        taken = sum(start <= row < start + 300 for row in first)
        if abs(taken / 300 - len(first) / 1200) > slack:
            seen = f"the first part has {taken} of rows {start} to {start + 299}"
            expect.fail(f"{seen}, expected about {len(first) // 4}", "split-not-random")


@split_check(points=2)
def test_split_seed(answer):
    """the seed alone decides the split, and another seed gives another split"""
    # Two of these seeds pick the same half of 60 rows with a chance below 1e-14.
    seen = {}
    for seed in (0, 1, 2, 42, 123, 2**16, 2**31 - 1, 2**31, MAX_SEED):
        answer.next_example()
        data = answer.probe.numbered(60)
        answer.probe.seed_globals(1)
        members = split_rows(answer, data, [0.5, 0.5], seed)
        answer.probe.seed_globals(2)
        again = split_rows(answer, data, [0.5, 0.5], seed)
        if again != members:
            slip = "seed-zero-ignored" if seed == 0 and repeats(answer, data) else "not-repeatable"
            expect.fail(f"seed {seed} gave rows {show(members)}\nand then {show(again)}", slip)
        earlier = seen.setdefault(frozenset(members[0]), seed)
        if earlier != seed:
            message = f"seeds {earlier} and {seed} put the same rows in each part"
            expect.fail(message, "seeds-collide")


def repeats(answer, data):
    """Whether a seed other than 0 gives one split twice."""
    return split_rows(answer, data, [0.5, 0.5], 1) == split_rows(answer, data, [0.5, 0.5], 1)


@split_check(points=1)
def test_split_global_state(answer):
    """splitting neither draws from the global generators nor reseeds them"""
    for seed, fractions in [(0, [0.5, 0.5]), (7, [0.5, 0.25, 0.25]), (MAX_SEED, [0.8, 0.2])]:
        answer.next_example()
        data = answer.probe.numbered(11)
        answer.probe.draw_from_globals()
        rules.leaves_global_state(answer, partial(split_rows, answer, data, fractions, seed))


# fit_stats


def stats_of(table, correction=1):
    mean, scale = (moment.float() for moment in moments(table, correction))
    return mean[:-1], scale[:-1], mean[-1:], scale[-1:]


def expect_stats(stats, table, mistake=None):
    """Means are judged against their column's spread, so that a small column counts as much."""
    wanted, by_n = stats_of(table), stats_of(table, 0)
    expect.equal(stats, wanted, any_values=True, wrong_shape="stats-shape")
    mean, scale = torch.cat([stats[0], stats[2]]), torch.cat([stats[1], stats[3]])
    true_mean, by_less = moments(table)
    spread = table.double().std(dim=0)
    mean_ok = (mean - true_mean).abs() <= FITTED * spread + 1e-6 * (1 + true_mean.abs())
    scale_ok = ((scale / torch.stack([by_less, moments(table, 0)[1]]) - 1).abs() <= FITTED).any(0)
    features = table.shape[1] - 1
    for offset, ok in enumerate([mean_ok, scale_ok]):
        for column in (~ok).nonzero().flatten().tolist():
            item, at = (offset, column) if column < features else (2 + offset, 0)
            name = ("x_mean", "x_std", "y_mean", "y_std")[item]
            right = " or ".join(dict.fromkeys(f"{s[item][at]:.7g}" for s in (wanted, by_n)))
            found = f"{name}[{at}] is {stats[item][at]:.7g}, expected {right}"
            expect.fail(f"that returned {show(stats)}\n{found}", mistake)


@stats_check(points=2)
@few()
@given(count=st.integers(2, 8), features=widths, salt=st.integers(0, 99))
@example(count=2, features=1, salt=0)
@example(count=2, features=2, salt=0)
@example(count=3, features=3, salt=0)
@example(count=2, features=4, salt=1)
def test_stats_values(answer, count, features, salt):
    """each feature, and the target, gets its own float32 mean and standard deviation"""
    table = rough(count, features, salt)
    expect_stats(answer.fit_stats(tensor_dataset(answer, table)), table, "stats-wrong")


@stats_check(points=1, needs="stats_values")
def test_stats_pure(answer):
    """fitting leaves the dataset as it was, remembers nothing, and returns a tuple"""
    table = rough(4, 2)
    for build in (tensor_dataset, pair_list):
        answer.next_example()
        data = build(answer, table)
        stats = answer.fit_stats(dataset=data)
        expect_stats(stats, table, "state-carried-over")
        expect_unchanged(data, table)
    table = table + torch.tensor([[40.0], [0.0], [0.0], [0.0]])
    answer.probe.replace(data, 0, pairs(table)[0])
    expect_stats(stats := answer.fit_stats(data), table, "state-carried-over")
    if not isinstance(stats, tuple):
        expect.fail("that returned a list, expected a tuple", "stats-not-a-tuple")


@stats_check(points=2, needs="stats_values")
def test_stats_any_dataset(answer):
    """exactly the given samples count, in a list, any dataset, a Subset or a Subset of one"""
    table = rough(8, 2)
    for data, rows in every_base(answer, table):
        nested = len(rows) < len(table)
        with expect.blame("looks-through-subset" if nested else "assumes-tensor-dataset"):
            expect_stats(answer.fit_stats(data), rows)
    answer.next_example()
    repeated = answer.probe.subset(tensor_dataset(answer, table), [2, 2, 2, 5])
    expect_stats(answer.fit_stats(repeated), table[[2, 2, 2, 5]], "rows-weighted-unequally")


@stats_check(points=1, needs="stats_values")
def test_stats_many_rows(answer):
    """every row counts equally, however many there are"""
    for count in (35, 301, 10_397):
        answer.next_example()
        x = torch.arange(float(count))
        stats = answer.fit_stats(answer.probe.numbered(count))
        expect_stats(stats, torch.stack([x, x * x], dim=1), "rows-weighted-unequally")


@stats_check(points=2, needs="stats_values")
def test_stats_constant(answer):
    """a feature or target whose values are all equal keeps its mean and gets a scale of 1"""
    for value, count in CONSTANTS:
        for features, columns in [(2, [1]), (1, [1]), (1, [0, 1])]:
            answer.next_example()
            table = rough(count, features)
            table[:, columns] = value
            stats = answer.fit_stats(tensor_dataset(answer, table))
            slip = "constant-mishandled" if value.is_integer() else "constant-rounding"
            expect_stats(stats, table, slip)
    answer.next_example()
    table = torch.tensor([[5.0, 2.0], [9.0, 7.0], [5.0, 2.0]])
    subset = answer.probe.subset(tensor_dataset(answer, table), [0, 2])
    expect_stats(answer.fit_stats(subset), table[[0, 2]], "constant-mishandled")


@stats_check(points=1, needs="stats_values")
def test_stats_nearly_constant(answer):
    """a real deviation is kept, even a small one or one beside a large mean"""
    for values in NEARLY_CONSTANT:
        for column in (1, 2):
            answer.next_example()
            table = rough(len(values), 2)
            table[:, column] = torch.tensor(values)
            stats = answer.fit_stats(tensor_dataset(answer, table))
            expect_stats(stats, table, "large-mean" if values[0] > 1000 else "small-spread-lost")


# NormalizedDataset and denormalize


def some_stats(features, y_mean=30.0, y_std=8.0):
    """Statistics that fit none of the tables, as a training set's do not fit validation."""
    x_mean, x_std = torch.tensor([[1.0, -3.0, 50.0, 0.0], [2.0, 0.5, 1e3, 1.0]])[:, :features]
    return x_mean, x_std, torch.tensor([y_mean]), torch.tensor([y_std])


def normalized(table, stats):
    x_mean, x_std, y_mean, y_std = stats
    return [((x - x_mean) / x_std, (y - y_mean) / y_std) for x, y in pairs(table)]


@normalized_check(points=2)
@few()
@given(count=st.integers(1, 6), features=widths, salt=st.integers(0, 99))
@example(count=1, features=1, salt=0)
@example(count=2, features=2, salt=0)
@example(count=3, features=4, salt=0)
@example(count=300, features=3, salt=0)
def test_normalized_samples(answer, count, features, salt):
    """x and y are each shifted by their mean, then divided by their deviation"""
    table, stats = rough(count, features, salt), some_stats(features)
    ds = answer.NormalizedDataset(tensor_dataset(answer, table), stats)
    samples = normalized(table, stats)
    expect.length(ds, count)
    raw_target = {"target-not-scaled": lambda i: (samples[i][0], table[i, -1:])}
    expect.samples(ds, samples, tolerance=FORMULA, looks_like=raw_target)


@normalized_check(points=1, needs="normalized_samples")
def test_normalized_pure(answer):
    """reading changes nothing: not later reads, not the base, not stats, not another dataset"""
    table, values = rough(3, 2), some_stats(2)
    for build in (tensor_dataset, pair_list):
        answer.next_example()
        base, stats = build(answer, table), answer.put("stats", values)
        ds = answer.NormalizedDataset(base, stats)
        rules.rereads(answer, ds, normalized(table, values), tolerance=FORMULA)
        expect_unchanged(base, table)
        expect.equal(answer.fetch(stats), values, wrong_value="input-changed")
    other_table, other_stats = rough(2, 1), some_stats(1, -4.0, 0.5)
    other = answer.NormalizedDataset(pair_list(answer, other_table), other_stats)
    with expect.blame("state-carried-over"):
        expect.samples(other, normalized(other_table, other_stats), tolerance=FORMULA)
        expect.length(ds, 3)
        expect.samples(ds, normalized(table, values), tolerance=FORMULA)


@normalized_check(points=1, needs="normalized_samples")
def test_normalized_any_input(answer):
    """the formula holds for any base, for small deviations, and for values far from the mean"""
    stats = some_stats(2)
    for base, rows in every_base(answer, rough(8, 2)):
        with expect.blame("looks-through-subset" if len(rows) < 8 else "assumes-tensor-dataset"):
            ds = answer.NormalizedDataset(base, stats)
            rules.loader(answer, ds, normalized(rows, stats), tolerance=FORMULA)
    answer.next_example()
    inner = answer.NormalizedDataset(pair_list(answer, rough(2, 2)), stats)
    once = torch.stack([torch.cat(sample) for sample in normalized(rough(2, 2), stats)])
    with expect.blame("looks-through-subset"):
        ds = answer.NormalizedDataset(inner, stats)
        expect.samples(ds, normalized(once, stats), tolerance=FORMULA)
    answer.next_example()
    table = torch.tensor([[0.004, 7.0, 0.003], [-90.0, -2e5, 500.0], [0.0, 0.0, 0.0]])
    stats = tuple(map(torch.tensor, ([0.001, 5.0], [0.0012, 1.0], [-0.002], [0.0015])))
    ds = answer.NormalizedDataset(base=tensor_dataset(answer, table), stats=stats)
    expect.samples(ds, normalized(table, stats), tolerance=FORMULA, wrong_value="formula-altered")


@normalized_check(points=1, needs="normalized_samples")
def test_normalized_on_read(answer):
    """each read standardizes one sample, x and y together, as the base gives it at that moment"""
    table, stats = rough(2, 2), some_stats(2)
    base = pair_list(answer, table)
    ds = answer.NormalizedDataset(base, stats)
    for mistake in ("computed-up-front", "samples-kept"):
        table = table + torch.tensor([[0.0], [16.0]])
        answer.probe.replace(base, 1, pairs(table)[1])
        expect.equal(ds[1], normalized(table, stats)[1], tolerance=FORMULA, wrong_value=mistake)
    answer.next_example()
    stats = tuple(torch.tensor([value]) for value in (0.0, 1.0, 0.0, 1.0))
    sample = answer.NormalizedDataset(answer.probe.changing(), stats)[0]
    expect.equal(sample, stats[:2], any_values=True)
    expect.equal(sample, (sample[0], sample[0]), tolerance=FORMULA, wrong_value="base-read-twice")


@normalized_check(points=1, needs="normalized_samples")
def test_normalized_indices(answer):
    """np.int64 works, the end raises IndexError, and a negative index counts back or raises"""
    for count in (1, 4):
        answer.next_example()
        table, stats = rough(count, 2), some_stats(2)
        ds = answer.NormalizedDataset(pair_list(answer, table), stats)
        samples = normalized(table, stats)
        rules.ends(answer, ds)
        rules.negative_indices(ds, samples, tolerance=FORMULA)
        rules.numpy_indices(ds, samples, tolerance=FORMULA)


@normalized_check(points=1, needs="normalized_samples")
def test_normalized_loader(answer):
    """it is a Dataset that pickles, and works in a DataLoader over a Subset"""
    table, stats, rows = rough(6, 2), some_stats(2), [4, 0, 5, 2]
    ds = answer.NormalizedDataset(answer.probe.subset(tensor_dataset(answer, table), rows), stats)
    samples = normalized(table[rows], stats)
    rules.is_dataset(ds)
    rules.pickles(answer, ds, samples, tolerance=FORMULA)
    rules.loader(answer, ds, samples, workers=2, tolerance=FORMULA)


@denormalize_check(points=2)
@few()
@given(
    values=st.lists(st.integers(-40, 40).map(lambda n: n / 8), min_size=1, max_size=6),
    features=widths,
    y_stats=st.tuples(st.integers(-50, 50).map(float), st.sampled_from([0.25, 1.0, 3.0])),
)
@example(values=[2.0], features=1, y_stats=(30.0, 8.0))
@example(values=[2.0, -1.0], features=2, y_stats=(30.0, 8.0))
@example(values=[2.0, -1.0], features=2, y_stats=(5.0, 1.0))
@example(values=[-900.0, 0.0, 0.3], features=3, y_stats=(0.0, 0.0012))
@example(values=[-7.5, 0.0, 40.0], features=4, y_stats=(5e5, 2e5))
@example(values=[n / 7 for n in range(-99, 200)], features=1, y_stats=(-2.0, 0.3))
def test_denormalize_values(answer, values, features, y_stats):
    """a batch (B, 1) comes back in the original units, with its shape and dtype"""
    y, stats = torch.tensor(values)[:, None], some_stats(features, *y_stats)
    x_mean, x_std, y_mean, y_std = stats
    expect.equal(
        answer.denormalize(y, stats),
        y * y_std + y_mean,
        tolerance=FORMULA,
        looks_like={
            "undone-in-wrong-order": lambda: (y + y_mean) * y_std,
            "feature-stats-used": lambda: y * x_std + x_mean,
        },
    )


@denormalize_check(points=1, needs="denormalize_values")
def test_denormalize_pure(answer):
    """y and stats are left unchanged"""
    for batch in (torch.tensor([[2.0]]), torch.tensor([[2.0], [-1.0], [0.5]])):
        answer.next_example()
        y, stats = answer.put("y", batch), answer.put("stats", some_stats(2))
        expect.equal(answer.denormalize(y=y, stats=stats), batch * 8 + 30, tolerance=FORMULA)
        expect.equal(answer.fetch(y), batch, wrong_value="input-changed")
        expect.equal(answer.fetch(stats), some_stats(2), wrong_value="input-changed")


# prepare_splits


def read_parts(parts, fractions, table):
    """Each part as a table."""
    tables = []
    for part in expect_parts(parts, fractions):
        samples = expect.read(part)
        for index, sample in enumerate(samples):
            expect.equal(sample, pairs(table[:1])[0], f"{part}[{index}]", any_values=True)
        rows = [torch.cat(list(sample)) for sample in samples]
        tables.append(torch.stack(rows) if rows else table[:0])
    return tables


def identify(tables, table):
    """The rows of `table` that each part holds, judged by the order of their first features.

    This asks nothing of `split_dataset`, so that a slip there is not paid for twice.
    """
    sizes = [len(part) for part in tables]
    if sum(sizes) != len(table) or sizes[0] < 2:
        wanted = f"expected them to share out the {len(table)} rows by the fractions"
        expect.fail(f"the parts have sizes {sizes}, {wanted}", "not-the-same-split")
    firsts = torch.cat(tables)[:, 0]
    gaps = firsts.sort().values.diff()
    if not (gaps.min() > 0 and gaps.max() < 1.05 * gaps.min()):
        held = "\n".join(f"  {show(part[:, 0].sort().values)}" for part in tables)
        message = (
            f"x[0] was evenly spaced, and stays so if all parts get one shift and one scale."
            f" Sorted, the parts now hold\n{held}"
        )
        expect.fail(message, "parts-scaled-differently")
    ranks = firsts.argsort().argsort().split(sizes)
    return [table[table[:, 0].argsort()][rank] for rank in ranks]


def expect_prepared(answer, parts, fractions, table, mistake="not-training-stats"):
    """Every part is on the first one's scale. Returns the parts' rows, raw and standardized."""
    tables = read_parts(parts, fractions, table)
    raw, whole = identify(tables, table), torch.cat(tables)
    wanted = [standardized(rows, raw[0], tables[0]) for rows in raw]
    if close(whole, torch.cat(wanted)):
        return raw, wanted
    rows = torch.cat(raw)
    if close(whole, standardized(rows, rows, whole)):
        mistake = "fitted-before-split"
    elif any(
        len(source) > 1 and close(whole, standardized(rows, source, like))
        for source, like in zip(raw[1:], tables[1:], strict=True)
    ):
        mistake = "fitted-on-other-part"
    elif close(whole[:, -1], rows[:, -1]):
        mistake = "target-not-scaled"
    answer.note(f"the first part holds the rows whose x[0] is {show(raw[0][:, 0])}; {EITHER}")
    for part, rows in zip(parts, wanted, strict=True):
        expect.samples(part, pairs(rows), tolerance=FITTED, wrong_value=mistake)
    return expect.fail("the parts gave other samples when read again", "read-changes-state")


def prepare(answer, table, fractions, seed, mistake="not-training-stats"):
    """Check one call, and return the row numbers in each part."""
    parts = answer.prepare_splits(tensor_dataset(answer, table), fractions, seed)
    return row_numbers(expect_prepared(answer, parts, fractions, table, mistake)[0])


def row_numbers(raw):
    return [rows[:, 0].int().tolist() for rows in raw]


# Here and below, the first part has two rows or more, however its size is rounded.
@prepare_check(points=2)
@settings(max_examples=4)
@given(count=st.integers(20, 30), features=widths, fractions=st.sampled_from(FRACTIONS), seed=seeds)
@example(count=3, features=1, fractions=[1.0], seed=0)
@example(count=6, features=1, fractions=[0.5, 0.5], seed=0)
@example(count=6, features=2, fractions=[0.9, 0.05, 0.05], seed=0)
@example(count=8, features=2, fractions=[0.5, 0.25, 0.25], seed=1)
@example(count=10, features=1, fractions=[0.7, 0.2, 0.1], seed=0)
@example(count=12, features=1, fractions=[0.25, 0.75], seed=2)
@example(count=20, features=2, fractions=[0.2, 0.5, 0.3], seed=MAX_SEED)
@example(count=400, features=2, fractions=[0.8, 0.2], seed=3)
def test_prepare_values(answer, count, features, fractions, seed):
    """every part is standardized with the first part's statistics, whichever is the largest"""
    prepare(answer, numbered(count, features), fractions, seed)


@prepare_check(points=2)
def test_prepare_no_leak(answer):
    """an outlier outside the first part has no effect on the statistics"""
    fractions = [0.5, 0.25, 0.25]
    for changed, column in [(1, 1), (2, 2)]:
        answer.next_example()
        table = numbered(12)
        members = prepare(answer, table, fractions, 0)
        for row in members[changed][:1]:
            table = altered(table, (row, column), 1e6)
            answer.note(f"now with 1e6 in row {row}, which went to part {changed}")
        prepare(answer, table, fractions, 0, "validation-leaks")


@prepare_check(points=1, needs="prepare_no_leak")
def test_prepare_constant(answer):
    """a column that is constant in the first part gets a scale of 1, whatever the others hold"""
    for value, slip in [(5.0, "constant-mishandled"), (0.1, "constant-rounding")]:
        for column in (1, 2):
            answer.next_example()
            table = numbered(10)
            members = prepare(answer, table, [0.7, 0.3], 0)
            table = altered(table, (members[0], column), value)
            answer.note(f"now with {value} in one column of the first part's rows")
            prepare(answer, table, [0.7, 0.3], 0, slip)


@prepare_check(points=1, needs="prepare_no_leak")
def test_prepare_same_split(answer):
    """the parts hold the rows that split_dataset gives them, and a seed repeats them"""
    for count, fractions, seed in [
        (11, [0.5, 0.5], 0),
        (13, [0.6, 0.2, 0.2], 7),
        (23, [0.2, 0.5, 0.3], MAX_SEED),
    ]:
        answer.next_example()
        table = numbered(count, 1)
        data, runs = tensor_dataset(answer, table), []
        for state in (1, 2):
            answer.probe.seed_globals(state)
            parts = answer.prepare_splits(dataset=data, fractions=fractions, seed=seed)
            runs.append(row_numbers(expect_prepared(answer, parts, fractions, table)[0]))
        if runs[0] != runs[1]:
            message = f"the parts held rows {show(runs[0])}\nand then {show(runs[1])}"
            expect.fail(message, "not-repeatable")
        got = [sorted(rows) for rows in runs[0]]
        wanted = [sorted(rows) for rows in split_rows(answer, data, fractions, seed)]
        if got != wanted:
            message = f"prepare_splits gave rows {show(got)}\nsplit_dataset gave {show(wanted)}"
            expect.fail(message, "not-the-same-split")


@prepare_check(points=1, needs="prepare_no_leak")
def test_prepare_datasets(answer):
    """any dataset can be prepared and is left unchanged, and each part obeys the shared rules"""
    table, fractions = numbered(8), [0.75, 0.25]
    for data, rows in every_base(answer, table):
        parts = answer.prepare_splits(data, fractions, 1)
        expect_prepared(answer, parts, fractions, rows, "looks-through-subset")
        expect_unchanged(data, rows)
    answer.next_example()
    data = tensor_dataset(answer, table)
    parts = answer.prepare_splits(data, fractions, 2)
    _, wanted = expect_prepared(answer, parts, fractions, table)
    expect_unchanged(data, table)
    prepare(answer, numbered(6, 1), [0.5, 0.5], 3)  # must not disturb the earlier parts
    for part, rows in zip(parts, wanted, strict=True):
        rules.is_dataset(part)
        with expect.blame("state-carried-over"):
            expect.samples(part, pairs(rows), tolerance=FITTED)
        rules.ends(answer, part)
        rules.negative_indices(part, pairs(rows), tolerance=FITTED)
        rules.numpy_indices(part, pairs(rows), tolerance=FITTED)
        rules.loader(answer, part, pairs(rows), tolerance=FITTED)
        rules.pickles(answer, part, pairs(rows), tolerance=FITTED)


# split_series


def expect_series_form(result, series, w, n_val):
    cut = len(series) - n_val
    form = (series[:cut], series[cut - w :])
    if isinstance(result, list | tuple) and all(torch.is_tensor(part) for part in result):
        shapes = [tuple(part.shape) for part in result]
        if len(shapes) == 2 and shapes != [(cut,), (w + n_val,)]:
            slip = "no-history" if shapes == [(cut,), (n_val,)] else "cut-misplaced"
            message = f"train and val have shapes {shapes[0]} and {shapes[1]}"
            expect.fail(f"{message}, expected ({cut},) and ({w + n_val},)", slip)
    expect.equal(result, form, any_values=True)
    return form


def expect_series(result, series, w, n_val, mistake=None):
    train, val = expect_series_form(result, series, w, n_val)
    got_train, got_val = result
    wanted = standardized(train, train, got_train), standardized(val, train, got_train)
    whole = torch.cat([got_train, got_val[w:]])
    wrong = {
        "fitted-before-split": lambda: tuple(standardized(v, series, whole) for v in (train, val)),
        "parts-scaled-differently": lambda: (wanted[0], standardized(val, val, got_val)),
    }
    expect.equal(result, wanted, tolerance=FITTED, looks_like=wrong, wrong_value=mistake)


def series_sizes(test):
    """`spare` is how many more training values there are than `w`."""
    for w, spare, n_val in [(1, 1, 1), (2, 1, 1), (1, 2, 2), (3, 2, 1), (2, 1, 7), (40, 4200, 300)]:
        test = example(w=w, spare=spare, n_val=n_val)(test)
    sizes = st.integers(1, 7)
    return few()(given(w=sizes, spare=sizes, n_val=sizes)(test))


def uneven_series(count):
    steps = torch.arange(float(count))
    return (steps * 7) % 11 + steps - 4


@series_check(points=1)
@series_sizes
def test_series_lengths(answer, w, spare, n_val):
    """train stops n_val values early, and val has those and the w before them"""
    series = uneven_series(w + spare + n_val)
    expect_series_form(answer.split_series(series, w=w, n_val=n_val), series, w, n_val)


@series_check(points=3, needs="series_lengths")
@series_sizes
def test_series_values(answer, w, spare, n_val):
    """both parts keep their order, and are standardized with train's mean and deviation"""
    series = uneven_series(w + spare + n_val)
    answer.note(EITHER)
    expect_series(answer.split_series(series, w, n_val), series, w, n_val, "series-misscaled")
    series = altered(series, -1, 1e6)
    expect_series(answer.split_series(series, w, n_val), series, w, n_val, "validation-leaks")


@series_check(points=1, needs="series_values")
def test_series_constant(answer):
    """equal training values get a scale of 1, whatever follows them"""
    for value, count in CONSTANTS:
        for later in ([value], [value + 2, -1.0]):
            answer.next_example()
            series = torch.tensor([value] * count + later)
            result = answer.split_series(series, w=1, n_val=len(later))
            slip = "constant-mishandled" if value.is_integer() else "constant-rounding"
            expect_series(result, series, 1, len(later), slip)


@series_check(points=1, needs="series_values")
def test_series_nearly_constant(answer):
    """a real deviation is kept, even a small one or one beside a large mean"""
    for values in NEARLY_CONSTANT:
        answer.next_example()
        answer.note(EITHER)
        series = torch.tensor([*values, values[0] + 1])
        slip = "large-mean" if values[0] > 1000 else "small-spread-lost"
        expect_series(answer.split_series(series, w=2, n_val=1), series, 2, 1, slip)


@series_check(points=1, needs="series_values")
def test_series_pure(answer):
    """the caller's series is left unchanged"""
    for values in (uneven_series(6), torch.tensor([5.0, 5.0, 5.0, 5.0, 7.0, 1.0])):
        answer.next_example()
        series = answer.put("series", values)
        expect_series_form(answer.split_series(series=series, w=2, n_val=2), values, 2, 2)
        expect.equal(answer.fetch(series), values, wrong_value="input-changed")

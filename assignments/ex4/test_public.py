"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex4")

from itertools import chain

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect, rules

ANSWER_FILE = "splits.py"
BUILT_ON = ["split_dataset", "fit_stats", "NormalizedDataset"]

# x_mean, x_std, y_mean, y_std
STATS = (
    torch.tensor([1.0, 20.0]),
    torch.tensor([2.0, 5.0]),
    torch.tensor([100.0]),
    torch.tensor([10.0]),
)


def rows(count):
    """A list of samples. Row i has x = [i] and y = [10 * i]."""
    return [(torch.tensor([float(i)]), torch.tensor([10.0 * i])) for i in range(count)]


def read_parts(parts, count, column=0):
    """The x values, or with column=1 the y values, in each of `count` datasets of such samples."""
    if not isinstance(parts, list | tuple) or len(parts) != count:
        expect.fail(f"expected a list of {count} datasets", "not-one-part-per-fraction")
    held = [expect.read(part) for part in parts]
    for sample in chain(*held):
        expect.equal(sample, rows(1)[0], any_values=True)
    return [[sample[column].item() for sample in samples] for samples in held]


def expect_each_row_once(parts, count):
    if (held := sorted(chain(*parts))) != list(range(count)):
        mistake = "rows-lost" if len(held) < count else "rows-shared"
        expect.fail(f"the parts hold rows {parts}, expected each row once", mistake)


def other_bases(answer, samples):
    """Two datasets that hold the samples and are no lists, each with the fault that it shows."""
    yield answer.probe.Base(samples), "assumes-tensor-dataset"
    answer.next_example()
    outlier = tuple(value + 1000 for value in samples[0])
    parent = answer.probe.Base([outlier, outlier, *samples])
    inner = answer.probe.subset(parent, list(range(1, len(samples) + 2)))
    yield answer.probe.subset(inner, list(range(1, len(samples) + 1))), "looks-through-subset"


@pytest.mark.check(task="split_dataset", points=0.25, gravity="core")
@given(count=st.integers(4, 12), seed=st.integers(0, 99))
@example(count=5, seed=0)
def test_split_in_two(answer, count, seed):
    """two parts hold every row once between them"""
    parts = answer.split_dataset(rows(count), [0.5, 0.5], seed)
    expect_each_row_once(read_parts(parts, 2), count)


@pytest.mark.check(task="split_dataset", points=0.125, gravity="core", follows="split_in_two")
def test_split_in_three(answer):
    """three parts have about their fractions of the rows, in the order of the fractions"""
    parts = read_parts(answer.split_dataset(rows(34), [0.125, 0.625, 0.25], seed=1), 3)
    expect_each_row_once(parts, 34)
    first, second, third = sizes = [len(part) for part in parts]
    if not (2 <= first <= 7 and 19 <= second <= 24 and 6 <= third <= 11):
        expect.fail(f"the parts have sizes {sizes}, expected about 4, 21 and 9", "size-off")


@pytest.mark.check(task="split_dataset", points=0.125, gravity="core", follows="split_in_two")
def test_split_is_shuffled(answer):
    """chance decides which part a row goes to, and its neighbours do not"""
    first = read_parts(answer.split_dataset(rows(100), [0.5, 0.5], seed=1), 2)[0]
    together = sum((row in first) == (row + 1 in first) for row in range(99))
    if not 20 <= together <= 80:  # a real shuffle fails this less than once in 10**8 tries
        told = f"{together} of the 99 pairs of neighbouring rows share a part"
        expect.fail(f"{told}, expected about half of them", "split-not-random")


@pytest.mark.check(
    task="split_dataset", points=0.25, gravity="core", follows=["split_in_two", "split_is_shuffled"]
)
def test_split_follows_seed(answer):
    """the same seed gives the same parts, and another seed gives others"""

    def halves(seed, global_seed):
        answer.probe.seed_globals(global_seed)
        return read_parts(answer.split_dataset(rows(40), [0.5, 0.5], seed), 2)

    first = halves(seed=1, global_seed=10)
    if halves(seed=1, global_seed=20) != first:
        expect.fail("seed 1 gave two different splits, expected the same one", "not-repeatable")
    if halves(seed=2, global_seed=10) == first:  # by chance, less than once in 10**11 tries
        expect.fail("seeds 1 and 2 gave the same split, expected different ones", "seed-ignored")


@pytest.mark.check(task="split_dataset", points=0.125, gravity="edge", follows="split_follows_seed")
def test_split_spares_generators(answer):
    """splitting neither draws from the global random generators nor reseeds them"""
    answer.probe.draw_from_globals()
    rules.leaves_global_state(answer, lambda: answer.split_dataset(rows(4), [0.5, 0.5], seed=1))


@pytest.mark.check(task="split_dataset", points=0.125, gravity="core", follows="split_in_two")
def test_split_other_datasets(answer):
    """a list is left in its order, and any other dataset, such as a Subset, can be split too"""
    answer.split_dataset(data := answer.put("data", rows(8)), [0.5, 0.5], seed=1)
    expect.equal(answer.fetch(data), rows(8), wrong_value="input-changed")
    for data, mistake in other_bases(answer, rows(4)):
        with expect.blame(mistake):
            held = chain(*read_parts(answer.split_dataset(data, [0.5, 0.5], seed=1), 2))
            expect.equal(sorted(held), [0.0, 1.0, 2.0, 3.0], "the list of the parts' rows")


TWO_ROWS = [
    (torch.tensor([1.0, 10.0]), torch.tensor([100.0])),
    (torch.tensor([3.0, 30.0]), torch.tensor([108.0])),
]


def expect_stats_of_two_rows(stats, mistake):
    x_mean, x_std = torch.tensor([2.0, 20.0]), torch.tensor([1.0, 10.0])
    y_mean, y_std = torch.tensor([104.0]), torch.tensor([4.0])
    expect.equal(stats, (x_mean, x_std, y_mean, y_std), any_values=True, wrong_shape="stats-shape")
    # Dividing by n - 1 makes the deviation of two values sqrt(2) times larger. Both are right.
    x_std *= 2**0.5 if stats[1][0] > 1.2 else 1
    y_std *= 2**0.5 if stats[3][0] > 4.8 else 1
    expect.equal(stats, (x_mean, x_std, y_mean, y_std), tolerance=1e-3, wrong_value=mistake)


@pytest.mark.check(task="fit_stats", points=0.25, gravity="core")
def test_stats_of_two_rows(answer):
    """each column has its own mean and deviation"""
    expect_stats_of_two_rows(answer.fit_stats(TWO_ROWS), "stats-wrong")


@pytest.mark.check(task="fit_stats", points=0.25, gravity="core", follows="stats_of_two_rows")
def test_stats_of_subset(answer):
    """any dataset can be fitted, and the rows that a Subset leaves out do not count"""
    for data, mistake in other_bases(answer, TWO_ROWS):
        with expect.blame(mistake):
            expect_stats_of_two_rows(answer.fit_stats(data), mistake)


@pytest.mark.check(
    task="fit_stats", points=0.125, gravity="core", follows=["stats_of_two_rows", "stats_of_subset"]
)
def test_stats_of_many_rows(answer):
    """every row counts equally: 9,000 zeros and then 3,000 fours have a mean of 1"""
    column = torch.tensor([[0.0]] * 9000 + [[4.0]] * 3000)
    stats = answer.fit_stats(answer.probe.tensor_dataset(column, -column))
    wanted = tuple(torch.tensor([[1.0], [1.732], [-1.0], [1.732]]))
    expect.equal(
        stats, wanted, tolerance=3e-3, any_form=True, wrong_value="rows-weighted-unequally"
    )


@pytest.mark.check(task="fit_stats", points=0.125, gravity="core", follows="stats_of_two_rows")
def test_stats_leave_no_trace(answer):
    """fitting leaves the data unchanged, and remembers nothing for the next call"""
    other = torch.tensor([7.0, 50.0]), torch.tensor([200.0])
    answer.fit_stats(data := answer.put("data", [TWO_ROWS[0], other]))
    expect.equal(answer.fetch(data), [TWO_ROWS[0], other], wrong_value="input-changed")
    answer.probe.set_item(data, 1, TWO_ROWS[1])
    expect_stats_of_two_rows(answer.fit_stats(data), "state-carried-over")


@pytest.mark.check(task="fit_stats", points=0.125, gravity="edge", follows="stats_of_two_rows")
def test_stats_of_constants(answer):
    """a column whose values are all equal keeps its mean and gets a scale of 1"""
    for value, mistake in [(5.0, "constant-mishandled"), (0.1, "constant-rounding")]:
        answer.next_example()
        stats = answer.fit_stats([(torch.tensor([value]), torch.tensor([value])) for _ in range(7)])
        wanted = tuple(torch.tensor([[value], [1.0], [value], [1.0]]))
        expect.equal(stats, wanted, tolerance=1e-3, any_form=True, wrong_value=mistake)


@pytest.mark.check(task="fit_stats", points=0.125, gravity="edge", follows="stats_of_two_rows")
def test_stats_of_damaged_data(answer):
    """an error that loading a sample raises reaches the caller"""
    answer.probe.damage(data := answer.probe.Damageable(rows(4)), 3, "OSError")
    expect.raises(lambda: answer.fit_stats(data), Exception, returned="error-swallowed")


@pytest.mark.check(task="NormalizedDataset", points=0.25, gravity="core")
def test_normalized_sample(answer):
    """a sample is standardized with the given statistics"""
    ds = answer.NormalizedDataset([(torch.tensor([5.0, 15.0]), torch.tensor([130.0]))], STATS)
    x = torch.tensor([2.0, -1.0])
    expect.equal(
        ds[0],
        (x, torch.tensor([3.0])),
        tolerance=1e-4,
        looks_like={"target-not-scaled": lambda: (x, torch.tensor([130.0]))},
    )


RAW = [
    (torch.tensor([5.0, 15.0]), torch.tensor([130.0])),
    (torch.tensor([1.0, 30.0]), torch.tensor([90.0])),
    (torch.tensor([-19.0, 20.0]), torch.tensor([100.0])),
]
SCALED = [
    (torch.tensor([2.0, -1.0]), torch.tensor([3.0])),
    (torch.tensor([0.0, 2.0]), torch.tensor([-1.0])),
    (torch.tensor([-10.0, 0.0]), torch.tensor([0.0])),
]
READING = ["normalized_sample", "normalized_twice"]


@pytest.mark.check(
    task="NormalizedDataset", points=0.125, gravity="core", follows="normalized_sample"
)
def test_normalized_twice(answer):
    """every sample can be read again, and neither reading nor a second dataset changes anything"""
    base, stats = answer.put("base", RAW), answer.put("stats", STATS)
    ds = answer.NormalizedDataset(base, stats)
    expect.length(ds, 3)
    rules.rereads(answer, ds, SCALED, tolerance=1e-4)
    expect.equal(answer.fetch(base), RAW, wrong_value="input-changed")
    expect.equal(answer.fetch(stats), STATS, wrong_value="input-changed")
    answer.NormalizedDataset(RAW[1:], tuple(2 * value for value in STATS))[0]
    expect.samples(ds, SCALED, tolerance=1e-4, wrong_value="state-carried-over")


@pytest.mark.check(task="NormalizedDataset", points=0.25, gravity="core", follows=READING)
def test_normalized_subset(answer):
    """the base may be any dataset, such as a Subset, and a loader yields what indexing gives"""
    for base, mistake in other_bases(answer, RAW):
        with expect.blame(mistake):
            rules.loader(answer, answer.NormalizedDataset(base, STATS), SCALED, tolerance=1e-4)


@pytest.mark.check(task="NormalizedDataset", points=0.25, gravity="core", follows=READING)
def test_normalized_at_each_read(answer):
    """a read standardizes what one read of the base gives at that moment"""
    ds = answer.NormalizedDataset(base := answer.put("base", RAW), STATS)
    for row, mistake in [(1, "computed-up-front"), (2, "samples-kept")]:
        answer.probe.set_item(base, 0, RAW[row])
        expect.equal(ds[0], SCALED[row], tolerance=1e-4, wrong_value=mistake)
    unscaled = tuple(torch.tensor([[0.0], [1.0], [0.0], [1.0]]))
    for read in (lambda ds: ds[0], answer.probe.first_in_batch):
        answer.next_example()
        sample = read(answer.NormalizedDataset(answer.probe.changing(), unscaled))
        expect.equal(sample, (sample[0], sample[0]), any_form=True, wrong_value="base-read-twice")


@pytest.mark.check(
    task="NormalizedDataset",
    points=0.125,
    gravity="edge",
    follows=[*READING, "normalized_at_each_read"],
)
def test_normalized_loop(answer):
    """a loop ends after the last sample, and an error of the base reaches the caller"""
    ds = answer.NormalizedDataset(base := answer.probe.Damageable(RAW), STATS)
    rules.ends(answer, ds)
    ds = answer.NormalizedDataset(base, STATS)
    answer.probe.damage(base, 1, "OSError")
    expect.raises(lambda: answer.probe.first(ds, 4), Exception, returned="error-swallowed")


@pytest.mark.check(task="denormalize", points=0.75, gravity="core")
def test_denormalize_batch(answer):
    """0 becomes the mean, and 3 becomes three deviations above it"""
    y = torch.tensor([[0.0], [3.0]])
    expect.equal(
        answer.denormalize(y, STATS),
        torch.tensor([[100.0], [130.0]]),
        tolerance=1e-4,
        looks_like={
            "undone-in-wrong-order": lambda: torch.tensor([[1000.0], [1030.0]]),
            "feature-stats-used": lambda: torch.tensor([[1.0, 20.0], [7.0, 35.0]]),
        },
    )


@pytest.mark.check(task="denormalize", points=0.25, gravity="core")
def test_denormalize_changes_nothing(answer):
    """the batch and the statistics are left unchanged"""
    y, stats = answer.put("y", torch.tensor([[3.0]])), answer.put("stats", STATS)
    answer.denormalize(y, stats)
    expect.equal(answer.fetch(y), torch.tensor([[3.0]]), wrong_value="input-changed")
    expect.equal(answer.fetch(stats), STATS, wrong_value="input-changed")


@pytest.mark.check(task="prepare_splits", points=0.25, gravity="core", follows=BUILT_ON)
def test_prepare_centres_training(answer):
    """the first part has a mean of 0"""
    data = [(x**3, y) for x, y in rows(7)]
    train, val = read_parts(answer.prepare_splits(data, [0.6, 0.4], seed=0), 2)
    if not train or not abs(sum(train)) < 1e-3:
        mistake = "fitted-before-split" if abs(sum(train + val)) < 1e-3 else None
        shown = [round(x, 3) for x in train]
        expect.fail(f"the first part's x values are {shown}, expected a mean of 0", mistake)


PREPARED = [*BUILT_ON, "prepare_centres_training", "prepare_one_scale"]


@pytest.mark.check(task="prepare_splits", points=0.25, gravity="core", follows=PREPARED[:-1])
def test_prepare_one_scale(answer):
    """x and y are on the first part's scale in every part, even if another part is larger"""
    parts = answer.prepare_splits(data := answer.put("data", rows(20)), [0.25, 0.5, 0.25], seed=3)
    for column, name in enumerate("xy"):
        train, val, test = map(torch.tensor, read_parts(parts, 3, column))
        values = torch.cat([train, val, test]).sort().values
        if len(values) != 20:
            expect.fail(f"the parts hold {len(values)} rows, expected 20", "not-the-same-split")
        if not values.diff().max() < 1.05 * values.diff().min():
            told = f"the {name} values were evenly spaced, and the parts now hold {values}"
            expect.fail(f"{told}, expected even spaces", "parts-scaled-differently")
        if not (abs(train.mean()) < 1e-3 and 0.999 < train.std() < 1.25):
            mistake = "fitted-on-other-part" if abs(val.mean()) < 1e-3 else "not-training-stats"
            mistake = "target-not-scaled" if values[-1] == 190 else mistake
            told = f"the first part's {name} values are {train}"
            expect.fail(f"{told}, expected a mean of 0 and a deviation of 1", mistake)
    expect.equal(answer.fetch(data), rows(20), wrong_value="input-changed")


def rows_behind(parts):
    """The rows in each of two scaled parts. Scaling keeps the order of their x values."""
    train, val = read_parts(parts, 2)
    return [sorted(sorted(train + val).index(x) for x in part) for part in (train, val)]


@pytest.mark.check(task="prepare_splits", points=0.25, gravity="core", follows=PREPARED)
def test_prepare_same_rows(answer):
    """the parts hold the rows that split_dataset gives them, also for a Subset"""
    bases = chain([(rows(12), "not-the-same-split")], other_bases(answer, rows(12)))
    for data, mistake in bases:
        with expect.blame(mistake):
            held = rows_behind(answer.prepare_splits(data, [0.5, 0.5], seed=7))
            wanted = rows_behind(answer.split_dataset(data, [0.5, 0.5], seed=7))
            expect.equal(held, wanted, "listing the rows in each prepared part")


@pytest.mark.check(
    task="prepare_splits", points=0.25, gravity="core", follows=[*PREPARED, "prepare_same_rows"]
)
def test_prepare_spoilt_row(answer):
    """spoiling a validation row moves no training sample"""
    data = rows(8)
    parts = answer.prepare_splits(data, [0.5, 0.5], seed=1)
    held_out = rows_behind(parts)[1]
    before = expect.read(parts[0])
    outlier = torch.tensor([1e6]), torch.tensor([1e6])
    spoilt = [outlier if row in held_out[:1] else sample for row, sample in enumerate(data)]
    read_parts(parts := answer.prepare_splits(spoilt, [0.5, 0.5], seed=1), 2)
    expect.samples(parts[0], before, tolerance=1e-3, wrong_value="validation-leaks")


@pytest.mark.check(task="split_series", points=0.5, gravity="core")
def test_series_example(answer):
    """val starts w values before the cut, and is on train's scale"""
    result = answer.split_series(torch.tensor([8.0, 10.0, 12.0, 16.0, 20.0]), w=2, n_val=2)
    train, val = torch.tensor([-1.0, 0.0, 1.0]), torch.tensor([0.0, 1.0, 3.0, 5.0])
    short = isinstance(result, list | tuple) and [getattr(r, "shape", 0) for r in result]
    slip = "no-history" if short == [(3,), (2,)] else "cut-misplaced"
    expect.equal(result, (train, val), any_values=True, wrong_shape=slip)
    # The deviation of 8, 10, 12 is 2, or a little less if you divide by n. Both are right.
    factor = 1.5**0.5 if result[0][2] > 1.1 else 1
    leaked = abs(result[0].sum() + result[1][2:].sum()) < 1e-3
    slip = "fitted-before-split" if leaked else "series-misscaled"
    expect.equal(result, (train * factor, val * factor), tolerance=1e-3, wrong_value=slip)


@pytest.mark.check(task="split_series", points=0.25, gravity="core", follows="series_example")
def test_series_outlier(answer):
    """a held-out outlier has no effect on train, and the series is left unchanged"""
    values = torch.tensor([3.0, 3.0, 3.0, 7.0, 1004.0])
    result = answer.split_series(series := answer.put("series", values.clone()), w=3, n_val=1)
    train, val = torch.tensor([-0.5, -0.5, -0.5, 1.5]), torch.tensor([-0.5, -0.5, 1.5, 500.0])
    expect.equal(result, (train, val), any_values=True, wrong_shape="cut-misplaced")
    factor = (4 / 3) ** 0.5 if result[0][3] > 1.6 else 1  # if you divide by n
    wanted = train * factor, val * factor
    expect.equal(result, wanted, tolerance=1e-3, wrong_value="validation-leaks")
    expect.equal(answer.fetch(series), values, wrong_value="input-changed")


@pytest.mark.check(task="split_series", points=0.25, gravity="edge", follows="series_example")
def test_series_flat(answer):
    """training values that are all equal keep their mean and get a scale of 1"""
    result = answer.split_series(torch.tensor([5.0, 5.0, 5.0, 7.0]), w=1, n_val=1)
    wanted = torch.tensor([0.0, 0.0, 0.0]), torch.tensor([0.0, 2.0])
    expect.equal(result, wanted, tolerance=1e-3, any_form=True, wrong_value="constant-mishandled")

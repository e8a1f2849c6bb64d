"""Hidden checks for ex4. A table is a tensor with a row per sample: features, then target."""

from collections import Counter
from contextlib import nullcontext, suppress
from functools import partial
from itertools import chain, combinations, product

import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.compare import difference, leaves, same_values
from loaderlab.checks.failure import AnswerRaised, NotStarted
from loaderlab.checks.show import show
from loaderlab.contracts import Beside, Contract, DatasetContract, Kind, Vary

from loaderlab.contracts import errors, kinds, seeded, shared, wrappers  # isort: skip

FORMULA = 1e-4  # the tolerance where the statistics are given
FITTED = 1e-3  # and where the answer sums them up, in any order, perhaps in float32
# Summed in float32, the rounded ones leave a deviation above 0, and none one above 5e-7.
CONSTANTS = {
    "constant-mishandled": [[5.0] * 2, [0.0] * 3],
    "constant-rounding": [[0.1] * 3, [0.1] * 7, [0.1] * 10, [0.7] * 7, [-0.3] * 11, [0.9] * 12],
}
NEARLY_CONSTANT = {
    "large-mean": [[2001.0, 2002.0, 2000.5, 2001.25]],
    "small-spread-lost": [
        *([0.0, 0.00223, 0.0, 0.00223], [0.5, 0.5031, 0.5012, 0.5007]),
        *([3.0, 3.0, 4.0, 3.0], [-3.0, -3.0, -3.0, -4.0], [-1.5, 1.5, 1.5, -1.5]),
    ],
}
CONSTANT = "a column whose values are all equal keeps its mean and gets a scale of 1"
NEARLY = "a real deviation is kept, even a small one or one beside a large mean"


def rows(count, features=2, salt=0, column=None, values=None):
    """Samples of uneven values. x[0] is the row's number, unless `column` is given `values`."""
    order = partial(torch.randperm, count + 5, generator=torch.Generator().manual_seed(salt))
    shapes = [*[(0.25, -2), (30.0, 100), (2.0, 0)][: features - 1], (5.0, 50)]
    uneven = [(order()[:count] - 4) * scale + shift for scale, shift in shapes]
    table = torch.stack([torch.arange(float(count)), *uneven], dim=1)
    if values:
        table[:, column] = torch.tensor(values)[:, None]
    return pairs(table)


def pairs(table):
    return [(row[:-1], row[-1:]) for row in table]


def as_table(samples):
    return torch.tensor(list(map(leaves, samples)), dtype=torch.float64)


def numbered(count):
    """A long list, which is made beside the answer."""
    return Beside(range(count), lambda answer: answer.probe.numbered(count))


def moments(values, correction):
    values = values.double()
    constant = (values == values[0]).all(dim=0)
    return values.mean(dim=0), torch.where(constant, 1.0, values.std(dim=0, correction=correction))


def numbers_in(value, count):
    """As a tensor, if there are that many."""
    found = leaves(value)
    if len(found) == count and all(type(n) is float or n in range(-999, 999) for n in found):
        return torch.tensor(found, dtype=torch.float64)
    return None


def spreads(make, after):
    """The kinds of column that a scale can go wrong on. `make` gives the inputs that hold one."""
    constant, nearly = (
        {why: [one for values in cases[why] for one in make(values)] for why in cases}
        for cases in (CONSTANTS, NEARLY_CONSTANT)
    )
    yield Kind("constant", CONSTANT, constant, follows=[after])
    yield Kind("nearly_constant", NEARLY, nearly, follows=[after, "constant"])


def to_split(count, fractions, seed=1, features=1):
    dataset = numbered(count) if count > 40 else rows(count, features)
    return {"dataset": dataset, "fractions": fractions, "seed": seed}


shares = st.sampled_from([[0.5, 0.5], [0.75, 0.25], [0.25, 0.75], [0.25, 0.5, 0.25]])
splits = st.builds(to_split, st.integers(20, 30), shares, st.integers(1, 9999))
ANY_FRACTIONS = Kind("any_fractions", "there may be one fraction or many, even tiny ones", {
    "sum-rounded": [to_split(10, [0.7, 0.2, 0.1]), to_split(20, [0.2, 0.7, 0.1])],
    None: [to_split(3, [1.0]), to_split(6, [0.9, 0.05, 0.05]), to_split(39, [0.125] * 8)],
})  # fmt: skip
SIZES = [to_split(7, [1 / 3] * 3), to_split(100, [0.29, 0.57, 0.14])]
SIZES += [to_split(1201, [0.125, 0.871, 0.004])]
HALVES = [to_split(40, [0.5, 0.5])]  # two seeds shuffle them alike with a chance below 1e-11

split = Contract(
    "split_dataset", id="split", points=8,
    inputs=[to_split(5, [0.5, 0.5]), to_split(7, [0.5, 0.25, 0.25]), to_split(20, [0.2, 0.8]),
            splits],
    kinds=[ANY_FRACTIONS, Kind("any_size", "the dataset may have many rows", SIZES,
                               follows=["any_fractions"]),
           kinds.bases("dataset", gravity="core"), kinds.seeds()],
    rules=[seeded.seed.using(inputs=HALVES), seeded.global_state, *shared.FUNCTION],
)  # fmt: skip


def parts_of(result, fractions):
    if not isinstance(result, list | tuple) or len(result) != len(fractions):
        message = f"that returned {show(result)}, expected a list of {len(fractions)} parts"
        expect.fail(message, "not-one-part-per-fraction")
    return result


def members(case, **changes):
    result = case.call(**changes) if changes else case.result
    return case.answer.probe.row_numbers(parts_of(result, case.fractions))


@split.result("core")
def covers(case):
    """every row is in exactly one part, however the sizes round"""
    held = members(case)
    seen, told = Counter(chain(*held)), f"the parts hold rows {show(held)}"
    for row in sorted({*seen, *range(len(case.dataset))}):
        if seen[row] != (row in range(len(case.dataset))):
            mistake = "rows-shared" if seen[row] > 1 else None if seen[row] else "rows-lost"
            expect.fail(f"{told}, so row {row} is there {seen[row]} times", mistake)


@split.result("core", follows=["covers"])
def sizes(case):
    """each part is about its fraction of the rows, in the order of the fractions"""
    for part, fraction in zip(members(case), case.fractions, strict=True):
        if abs(len(part) - (due := fraction * len(case.dataset))) >= len(case.fractions):
            message = f"the part for {fraction:g} has {len(part)} rows, expected about {due:g}"
            expect.fail(message, "size-off")


@split.rule("slip", follows=["covers", "any_fractions"])
def subsets(case):
    """the result is a list of Subsets of the dataset"""
    if isinstance(case.given["dataset"], list):
        case.given["dataset"] = case.answer.put("data", case.dataset)
    if not isinstance(parts_of(case.result, case.fractions), list):
        expect.fail("that returned a tuple, expected a list", "wrong-type")
    for part in case.result:
        expect.instance(part, "Subset", mistake="not-subsets")
        if case.answer.probe.points_into(part, case.given["dataset"]) is not True:
            expect.fail(f"{part} is not a Subset of the dataset that was given", "not-subsets")


@split.rule("core", follows=["covers"], inputs=[to_split(12, [0.5, 0.25, 0.25])], once=True)
def random(case):
    """chance decides which rows go to which part, not their place in the dataset"""
    probe, task, first = case.answer.probe, case.answer.split_dataset, members(case)
    with case.aside():
        some = partial(probe.many_splits, task, probe.numbered(12), case.fractions)
        runs = [[*map(set, held)] for n in (1, 101, 201) for held in some(n, n + 100)]
        taken = members(case, dataset=probe.numbered(1200))[0]
    fixed = runs.count(runs[0]) == 300 and max(runs[0][0]) - min(runs[0][0]) >= len(first[0])
    told, sizes = f"that gave {first}. Over 300 seeds,", [*map(len, first)]
    with expect.blame("seeds-collide" if fixed else "split-not-random"):
        for part, row in product(range(3), range(12)):
            count = sum(row in run[part] for run in runs)
            expect.share(f"{told} row {row} was in part {part}", count, 300, sizes[part] / 12)
        together = sum(size * (size - 1) for size in sizes) / (12 * 11)
        for pair in combinations(range(12), 2):
            count = sum(held.issuperset(pair) for run in runs for held in run)
            expect.share(f"{told} rows {pair} shared a part", count, 300, together)
        for n in range(0, 1200, 300):
            what = f"of 1200 rows, the first part took one of the 300 from row {n} on"
            expect.share(what, sum(n <= row < n + 300 for row in taken), 300, len(taken) / 1200)


split.add(seeded.seeds_differ.using(inputs=HALVES, follows=["covers", "random", "seed"]))


def statistics(dataset, got, power=1):
    """Where `got` is near enough, whether it divides by n or by n - 1, that is what is expected."""
    if isinstance(dataset, range):
        table = torch.arange(len(dataset)).double()[:, None] ** torch.tensor([1, 2])
    else:
        table = dataset if torch.is_tensor(dataset) else as_table(dataset)
    width = table.shape[1] - 1
    (mean, scale), (_, by_n) = moments(table, 1), moments(table, 0)
    scale, by_n = scale**power, by_n**power
    if (seen := numbers_in(got, 2 * width + 2)) is not None:
        x_mean, x_std, y_mean, y_std = seen.split([width, width, 1, 1])
        means, scales = torch.cat([x_mean, y_mean]), torch.cat([x_std, y_std])
        # A mean is judged against its column's spread, so that a small column counts as much.
        slack = FITTED * table.std(dim=0) + 1e-6 * (1 + mean.abs())
        mean = torch.where((means - mean).abs() <= slack, means, mean)
        near = ((scales / torch.stack([scale, by_n]) - 1).abs() <= FITTED).any(dim=0)
        scale = torch.where(near, scales, scale)
    return tuple(part.float() for part in (mean[:-1], scale[:-1], mean[-1:], scale[-1:]))


def with_column(values):
    columns = [(2, [1]), (1, [1]), (1, [0, 1])]
    return [{"dataset": rows(len(values), f, column=c, values=values)} for f, c in columns]


def doubling(samples):
    x, y = (torch.stack(part) / 2 for part in zip(*samples, strict=True))
    return Beside(samples, lambda answer: answer.probe.Doubling(x, y))


def repeating(samples):
    return Beside([*samples[:1] * 3, samples[1]], lambda a: a.probe.subset(samples, [0, 0, 0, 1]))


def any_base(name):
    inputs = {"assumes-tensor-dataset": [Vary(name, doubling)]}
    rule = "the samples are what indexing gives, whatever the dataset stores"
    subclass = Kind("subclass", rule, inputs, follows=["any_base"])
    return kinds.bases(name, gravity="core"), subclass


tables = st.builds(rows, st.integers(3, 8), st.integers(2, 4), st.integers(0, 99))
MANY = [{"dataset": dataset} for dataset in (rows(35), numbered(301), numbered(10_397))]
YEARS = torch.tensor([[4000.3, 0.0], [4001.3, 1.0]]).repeat(1500, 1).double()

stats = Contract(
    "fit_stats", id="stats", points=5,
    inputs=[{"dataset": rows(3)}, {"dataset": rows(4, 3)}, st.builds(dict, dataset=tables)],
    expected=statistics, exact_types=True, diagnoses={"shape": "stats-shape"},
    says={"values": "each feature, and the target, gets its own mean and standard deviation"},
    looks_like={"stats-wrong": lambda **given: statistics(**given, power=2),
                "stats-not-a-tuple": lambda **given: list(statistics(**given))},
    kinds=[
        Kind("smallest", "two rows of one feature are enough", [{"dataset": rows(2, 1)}]),
        *any_base("dataset"),
        Kind("many_rows", "every row counts equally, however many there are",
             {"rows-weighted-unequally": [Vary("dataset", repeating), *MANY]},
             gravity="core", follows=["any_base", "smallest"]),
        *spreads(with_column, "smallest"),
        Kind("long_sums", "sums stay accurate over many rows with a large mean", {
            "sum-drifts": [
                {"dataset": Beside(YEARS, lambda answer: answer.probe.years(len(YEARS)))}]
        }, follows=["many_rows", "nearly_constant"], crossed=False),
    ],
    rules=[*shared.FUNCTION, errors.of_base],
)  # fmt: skip


@stats.rule("core", follows=["values", "unchanged"], once=True)
def afresh(case):
    """each call fits the data as it is then, and remembers nothing of earlier calls"""
    data = case.answer.put("data", case.dataset)
    case.call(dataset=data)
    case.answer.probe.set_item(data, 0, changed := tuple(part + 40 for part in case.dataset[0]))
    got = case.call(dataset=data)
    wanted = statistics([changed, *case.dataset[1:]], got)
    expect.equal(got, wanted, any_form=True, wrong_value="state-carried-over")


def some_stats(features, y_mean=30.0, y_std=8.0):
    """Statistics that fit none of the tables, as a training set's do not fit validation."""
    x_mean, x_std = torch.tensor([[1.0, -3.0, 50.0, 0.0], [2.0, 0.5, 1e3, 1.0]])[:, :features]
    return x_mean, x_std, torch.tensor([y_mean]), torch.tensor([y_std])


def normalized(base, stats):
    return [((x - stats[0]) / stats[1], (y - stats[2]) / stats[3]) for x, y in base]


def to_normalize(base):
    return {"base": base, "stats": some_stats(len(base[0][0]))}


FAR = pairs(torch.tensor([[0.004, 7.0, 0.003], [-90.0, -2e5, 500.0], [0.0, 0.0, 0.0]]))
SMALL = tuple(map(torch.tensor, ([0.001, 5.0], [0.0012, 1.0], [-0.002], [0.0015])))

scaled = DatasetContract(
    "NormalizedDataset", id="normalized", points=4,
    inputs=[to_normalize(rows(3)), to_normalize(rows(2, 3)), tables.map(to_normalize)],
    expected=normalized, tolerance=FORMULA,
    says={"samples": "x and y are each shifted by their mean, then divided by their deviation"},
    looks_like={"target-not-scaled": lambda base, stats: normalized(base, (*stats[:2], 0, 1))},
    kinds=[Kind("any_input", "the formula holds for any size, small deviations and far values", {
        None: [to_normalize(rows(1, 1)), to_normalize(rows(300, 3))],
        "formula-altered": [{"base": FAR, "stats": SMALL}],
    }), *any_base("base")],
    rules=[*shared.DATASET, wrappers.reads_through.using(id="on_read"), errors.of_base],
)  # fmt: skip


@scaled.rule("core", follows=[*shared.READING, "loader", "on_read"], once=True)
def one_read(case):
    """x and y come from one read of the base"""
    make = partial(case.call, stats=tuple(torch.tensor([[0.0], [1.0], [0.0], [1.0]])))
    with case.aside():
        same = [make(base=pairs(torch.full((1, 2), n)))[0] for n in (1.0, 2.0, 3.0, 4.0)]
    for read in wrappers.ways_to_read_first(case.answer):
        got = read(make(base=case.answer.probe.changing()))
        if all(difference(got, other, FORMULA) for other in same):
            expect.equal(got, same[0], tolerance=FORMULA, wrong_value="base-read-twice")


def to_undo(values, features=2, y_mean=30.0, y_std=8.0):
    return {"y": torch.tensor(values)[:, None], "stats": some_stats(features, y_mean, y_std)}


batches = st.lists(st.integers(-24, 24).map(lambda n: n / 8), min_size=2, max_size=6)
ODD_BATCHES = [([2.0], 1), ([-900.0, 0.0, 0.3], 3, 0.0, 0.0012), ([-7.5, 0.0, 40.0], 4, 5e5, 2e5)]
ODD_BATCHES += [([n / 7 for n in range(-99, 200)], 1, -2.0, 0.3), ([2.0, -1.0], 2, 5.0, 1.0)]

undo = Contract(
    "denormalize", points=4,
    inputs=[to_undo([2.0, -1.0]), to_undo([0.0, 1.0, 0.5], 3, -4.0, 0.5), batches.map(to_undo)],
    expected=lambda y, stats: y * stats[3] + stats[2], tolerance=FORMULA,
    says={"values": "a batch (B, 1) comes back in the original units"},
    looks_like={"undone-in-wrong-order": lambda y, stats: (y + stats[2]) * stats[3],
                "feature-stats-used": lambda y, stats: y * stats[1] + stats[0]},
    kinds=[Kind("any_input", "any batch size and scale work", [to_undo(*b) for b in ODD_BATCHES])],
)  # fmt: skip


def with_constant(value):
    tables = (rows(10, 2, column=[c], values=[value] * 10) for c in (1, 2))
    return [{"dataset": table, "fractions": [0.75, 0.25], "seed": 1} for table in tables]


EARLIER = ["split_dataset", "fit_stats", "NormalizedDataset"]
prepare = Contract(
    "prepare_splits", id="prepare", points=15,
    # The first part has two rows or more, however its size is rounded.
    inputs=[to_split(6, [0.5, 0.5]), to_split(12, [0.25, 0.75], 2),
            to_split(12, [0.5, 0.25, 0.25], 7, 2), splits],
    kinds=[ANY_FRACTIONS,
           Kind("constant", CONSTANT, {k: with_constant(v[0][0]) for k, v in CONSTANTS.items()}),
           kinds.bases("dataset", gravity="core"), kinds.seeds()],
    rules=[shared.unchanged.using(follows=EARLIER), shared.keywords,
           errors.of_base.using(follows=[*EARLIER, "values", "seed"]),
           seeded.seed.using(follows=["split_dataset", "same_split"]),
           shared.datasets.using(follows=["values", *EARLIER])],
)  # fmt: skip


def own_steps(case):
    """The parts that the answer's other functions give, raw and normalized, or None for either."""
    answer, raw = case.answer, None
    with case.aside(), suppress(AnswerRaised, NotStarted):
        answer.probe.seed_globals(1)
        parts = answer.split_dataset(*case.on(case.input.arguments).given.values())
        if isinstance(parts, list | tuple) and parts:
            raw, fitted = shared.contents(case, parts), answer.fit_stats(parts[0])
            return raw, shared.contents(case, [answer.NormalizedDataset(p, fitted) for p in parts])
    return raw, None


def prepared(case):
    """The samples of each part, or None if the fault lies with an earlier function."""
    if "parts" not in case.noted:
        case.noted["raw"], own = own_steps(case)
        case.answer.probe.seed_globals(1)
        parts = own
        with suppress(AnswerRaised) if own is None and case.input.kind else nullcontext():
            parts = shared.contents(case, case.result)
        alike = not difference(own, parts and list(as_list(parts)), FITTED)
        unsteady = case.input.kind and not alike and difference(own, own_steps(case)[1], FITTED)
        case.noted["parts"] = None if alike or unsteady else parts
    return case.noted["parts"]


def as_list(parts):
    return parts if isinstance(parts, list | tuple) else [parts]


def identify(case, parts):
    """The parts as tables, and the rows behind them, judged by the order of their x[0]."""
    whole, counts = as_table(case.dataset), [len(as_list(part)) for part in parts]
    seen = numbers_in(parts, whole.numel())
    if seen is None or sum(counts) != len(whole) or counts[0] < 2:
        wanted = f"expected them to share out the {len(whole)} rows by the fractions"
        expect.fail(f"the parts have sizes {counts}, {wanted}", "not-the-same-split")
    seen = seen.view_as(whole)
    gaps = seen[:, 0].sort().values.diff()
    if not (gaps.min() > 0 and gaps.max() < 1.05 * gaps.min()):
        held = "\n".join(f"  {show(part.float())}" for part in seen[:, 0].split(counts))
        message = "x[0] was evenly spaced, and stays so if all parts get one shift and one scale."
        expect.fail(f"{message} The parts now hold\n{held}", "parts-scaled-differently")
    return seen.split(counts), whole[seen[:, 0].argsort().argsort()].split(counts)


def standardized(values, train, like):
    """Each column divides by n or n - 1, as `like`, the answer's version of `train`, appears to."""
    (mean, by_n), (_, by_less) = moments(train, 0), moments(train, 1)
    spread = like.double().std(dim=0, correction=0)
    used_n = (spread - 1).abs() < (spread - by_n / by_less).abs()
    return ((values - mean) / torch.where(used_n, by_n, by_less)).float()


@prepare.result("core", id="values")
def on_one_scale(case):
    """every part is standardized with the first part's statistics, whichever is the largest"""
    if (parts := prepared(case)) is None:
        return
    seen, raw = identify(case, parts_of(parts, case.fractions))
    whole, all_rows = torch.cat(seen), torch.cat(raw)
    fits = [(all_rows, whole), *zip(raw[1:2], seen[1:2], strict=True)]
    named = [
        why
        for why, on in zip(["fitted-before-split", "fitted-on-other-part"], fits, strict=False)
        if len(on[0]) > 1 and same_values(whole, standardized(all_rows, *on), FITTED)
    ]
    named += ["target-not-scaled"] * same_values(whole[:, -1], all_rows[:, -1], FITTED)
    case.answer.note(f"the first part holds the rows whose x[0] is {show(raw[0][:, 0].float())}")
    for part, table in zip(case.result, raw, strict=True):
        with expect.blame([*named, "not-training-stats"][0]):
            expect.samples(part, pairs(standardized(table, raw[0], seen[0])), tolerance=FITTED)


@prepare.result("core", follows=["values"])
def same_split(case):
    """the parts hold the rows that split_dataset gives them"""
    parts, raw = prepared(case), case.noted["raw"]
    if parts and raw:
        got = [sorted(table[:, 0].int().tolist()) for table in identify(case, parts)[1]]
        wanted = [sorted(int(leaves(sample)[0]) for sample in part) for part in raw]
        if got != wanted and not any(difference(raw, own_steps(case)[0]) for _ in range(6)):
            message = f"the parts hold rows {show(got)}, and those of split_dataset {show(wanted)}"
            expect.fail(message, "not-the-same-split")


SPOILT = [to_split(8, [0.5, 0.25, 0.25], features=2), with_constant(5.0)[0]]


@prepare.rule("core", follows=["values", "same_split", "constant"], inputs=SPOILT, crossed=False)
def no_leak(case):
    """a row outside the first part has no effect on the first part"""
    answer, table = case.answer, as_table(case.dataset).float()
    spoilt = [pairs(table + 1e6 * row[:, None]) for row in torch.eye(len(table))]
    parts, raw = prepared(case), case.noted["raw"] or [[]]  # a dataset may hide some of its rows
    size = max(len(expect.read([*as_list(case.result), None][0])), len(as_list(raw[0])))

    def training(dataset):
        answer.probe.seed_globals(1)
        return shared.contents(case, as_list(case.call(dataset=dataset))[:1])

    with case.aside():
        clean, again, *others = map(training, [case.dataset, case.dataset, *spoilt])
        moving = [n for n, other in enumerate(others) if not same_values(other, clean, FITTED)]
        if len(moving) <= size or not same_values(clean, again, FITTED):
            return
        inner = (answer.probe.subset(data, [1, 2, 3]) for data in (spoilt[0], case.dataset))
        through = parts is None and not same_values(*map(answer.fit_stats, inner))
    told = f"an outlier in any of the rows {moving} changes the first part, which holds {size}"
    expect.fail(told, "looks-through-subset" if through else "validation-leaks")


def cut_series(series, w, n_val, got, fit_all=False):
    """With whichever of n and n - 1 the answer appears to divide by."""
    train, val = series[: len(series) - n_val], series[-n_val - w :]
    fits = [moments(series if fit_all else train, correction) for correction in (1, 0)]
    options = [tuple(((v - mean) / scale).float() for v in (train, val)) for mean, scale in fits]
    start = leaves(got)[: len(train)]
    return next((o for o in options if same_values(start, o[0], FITTED)), options[0])


def well_cut(series, w, n_val, got):
    return [len(leaves(part)) for part in as_list(got)] == [len(series) - n_val, w + n_val]


def to_cut(w, spare, n_val):
    """`spare` is how many more training values there are than `w`."""
    steps = torch.arange(float(w + spare + n_val))
    return {"series": (steps * 7) % 11 + steps - 4, "w": w, "n_val": n_val}


def followed(values):
    later = ([values[0]], [values[0] + 2, -1.0])
    return [{"series": torch.tensor(values + end), "w": 1, "n_val": len(end)} for end in later]


series_task = Contract(
    "split_series", id="series", points=6,
    inputs=[to_cut(2, 2, 3), to_cut(3, 3, 2), st.builds(to_cut, *[st.integers(2, 7)] * 3)],
    expected=cut_series, tolerance=FITTED,
    says={"values": "val starts w values before the cut, and both parts are on train's scale"},
    looks_like={
        "no-history": lambda w, **rest: cut_series(w=0, **rest),
        "fitted-before-split": lambda **given: cut_series(**given, fit_all=True),
        "parts-scaled-differently": lambda series, w, n_val, got: (
            cut_series(series, w, n_val, got)[0],
            cut_series(series[-n_val - w :], w, 0, as_list(got)[1])[0]),
        "cut-misplaced": lambda **given: not well_cut(**given),
        "series-misscaled": well_cut,
    },
    kinds=[
        Kind("any_size", "w and n_val may be 1 or large",
             [to_cut(1, 1, 1), to_cut(2, 1, 1), to_cut(2, 1, 7), to_cut(40, 4200, 300)]),
        Kind("no_leak", "a held-out value has no effect on train", {
            "validation-leaks": [Vary("series", lambda s: torch.cat([s[:-1], torch.tensor([1e6])]))]
        }, gravity="core"),
        *spreads(followed, "any_size"),
    ],
)  # fmt: skip

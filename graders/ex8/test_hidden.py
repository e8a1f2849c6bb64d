"""Hidden checks for ex8. Here `csv_path` is the text of the file."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import torch
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.compare import leaves, same_values
from loaderlab.checks.failure import CheckFailure
from loaderlab.checks.show import show
from loaderlab.contracts import Beside, Contract, Kind, Vary

from loaderlab.contracts import errors, kinds, loops, shared  # isort: skip

CLOSE = 2e-5
SEEDS = [0, 1, 42, 2**31, 2**32 - 1]


def counting(n, batch_size, drop_last=False):
    return {"n": n, "batch_size": batch_size, "drop_last": drop_last}


def both_ways(*sizes):
    return [counting(*pair, drop_last) for pair in sizes for drop_last in (False, True)]


count = Contract(
    "count_batches", id="count", points=3,
    inputs=[*both_ways((5, 2), (4, 2), (7, 4), (5, 4)),
            st.builds(counting, st.integers(10, 40), st.integers(2, 9), st.booleans())],
    expected=lambda n, batch_size, drop_last: n // batch_size if drop_last else -(-n // batch_size),
    says={"values": "the count is a DataLoader's length"},
    diagnoses={"value": "batches-miscounted", "type": "not-an-int"},
    kinds=[Kind("any_size", "n may be 0, below batch_size, or large",
                {"batches-miscounted": both_ways((0, 1), (0, 3), (1, 1), (1, 2), (50_001, 1000))})],
    rules=[shared.keywords],
)  # fmt: skip


def numbered(count):
    return Beside(range(count), lambda answer: answer.probe.numbered(count))


def loading(n_train, n_val, batch_size, seed=1):
    return {
        "train": numbered(n_train),
        "val": numbered(n_val),
        "batch_size": batch_size,
        "seed": seed,
    }


def as_base(make):
    """A Subset, for instance, of the same numbered rows."""
    return lambda rows: make([(torch.tensor([i]), torch.tensor([10 * i])) for i in rows])


ROOMY = loading(51, 3, 8)  # its shuffles never agree by chance
AS_LISTS = [
    {
        k: as_base(list)(v.value) if k in ("train", "val") else v
        for k, v in loading(12, 9, 2).items()
    }
]

loaders = Contract(
    "make_loaders", id="loaders", points=8,
    inputs=[loading(7, 11, 2), loading(9, 30, 3), loading(4, 16, 2)],
    kinds=[
        Kind("any_size", "either dataset may be smaller than a batch, or large",
             [loading(1, 1, 1), loading(2, 5, 3), loading(7, 5, 1), loading(203, 203, 50)]),
        Kind("any_base", "train and val may be any datasets", {"looks-through-subset": [
            Vary(name, as_base(kinds.subset)) for name in ("train", "val")]}, gravity="core"),
    ],
    rules=[shared.unchanged.using(inputs=AS_LISTS), shared.keywords],
)  # fmt: skip


def unpack(result):
    if not isinstance(result, list | tuple) or len(result) != 2:
        expect.fail("The result is not a pair, expected two DataLoaders.", "not-two-loaders")
    return [expect.instance(part, "DataLoader", mistake="not-two-loaders") for part in result]


def epoch(case, loader):
    """The batches' sizes, and a table of all their rows. Dtypes and axes are left to `form`."""
    features = len(header(case)) - 1 if "csv_path" in case.arguments else 1
    match case.answer.probe.joined(loader, 300):
        case (list(sizes), x, y) if len(x) == features * sum(sizes):
            expect.length(loader, len(sizes))
            return sizes, torch.cat([x.reshape(len(y), features), y[:, None]], 1).double()
    wanted = f"tensors of shapes (B, {features}) and (B, 1)"
    batch = show(case.answer.probe.first(loader, 1))
    raise CheckFailure(
        f"began with {batch}, expected batches of {wanted}", f"{loader}", "batch-shape"
    )


def numbers(case, loader):
    """Which rows one epoch gives. A coded table's signs spell that, however it is standardized."""
    rows = epoch(case, loader)[1]
    if "csv_path" in case.arguments:
        return ((rows[:, :-1] > 0) * 2 ** torch.arange(6)).sum(1).tolist()
    return rows[:, 0].long().tolist()


def expect_train_sizes(case, loader, count):
    sizes, rows = epoch(case, loader)
    if sizes != (wanted := [case.batch_size] * (count // case.batch_size)):
        short = sizes and sizes[-1] < case.batch_size
        told = f"{loader} gave batches of sizes {sizes}, expected {wanted}"
        expect.fail(told, "short-batch-kept" if short else "train-batch-size")
    return rows


def expect_val_sizes(case, loader, count):
    wanted = [len(part) for part in torch.arange(count).split(4 * case.batch_size)]
    if (sizes := epoch(case, loader)[0]) != wanted:
        told = f"{loader} gave batches of sizes {sizes}, expected {wanted}"
        expect.fail(told, "val-samples-dropped" if sum(sizes) < count else "val-batch-size")


@loaders.result("core")
def train_batches(case):
    """the training loader yields full batches of distinct samples, and drops a short last one"""
    train = unpack(case.result)[0]
    rows = [*map(tuple, expect_train_sizes(case, train, len(case.train)).long().tolist())]
    if len(set(rows) & {(i, 10 * i) for i in range(len(case.train))}) < len(rows):
        message = f"{train} gave {rows[:12]}, expected samples of train, each at most once"
        expect.fail(message, "samples-repeated")


@loaders.result("core")
def val_batches(case):
    """the validation loader yields every sample in order, in batches of 4 * batch_size"""
    expect_val_sizes(case, val := unpack(case.result)[1], len(case.val))
    order, what = numbers(case, val), f"the order of {val}"
    expect.equal(order, list(range(len(case.val))), what, wrong_value="val-shuffled")


X, Y = torch.tensor([[1.0], [2], [-1], [3], [1]]), torch.tensor([[2.0], [1], [4], [0], [30]])
WEIGHT, WIDE = torch.tensor([[1.0]]), torch.tensor([[1.0, 0.5], [-1, 2]])
# Options of a DataLoader, and the rows of each batch that it yields.
WHOLE = {"batch_size": 8}, [[0, 1, 2, 3, 4]]
SINGLES = {"batch_size": 1}, [[0], [1], [2], [3], [4]]
UNEVEN = {"batch_size": 2}, [[0, 1], [2, 3], [4]]
DROPPING = {"batch_size": 2, "drop_last": True}, [[0, 1], [2, 3]]
SAMPLED = [
    ({"batch_size": 2, "sampler": [4, 0, 4]}, [[4, 0], [4]]),
    ({"batch_sampler": [[4], [0, 1, 2], [3, 4]]}, [[4], [0, 1, 2], [3, 4]]),
]
PROBLEMS = [
    (WIDE, 10 * torch.cat([X, -X + 1], 1), torch.tensor([0, 1, 1, 0, 1]), "CrossEntropyLoss"),
    (WIDE.double(), torch.cat([X, X * X], 1).double(), torch.cat([Y, X], 1).double(), "L1Loss"),
]


@dataclass
class Batches:
    x: torch.Tensor
    y: torch.Tensor
    rows: list


def looping(batching, weight=WEIGHT, x=X, y=Y, loss="MSELoss", **sgd):
    def make(answer):
        return answer.probe.loader(answer.probe.tensor_dataset(x, y), batching[0])

    loader = Beside(Batches(x, y, batching[1]), make)
    given = {"model": loops.model(weight), "loader": loader, "loss_fn": loops.loss(loss)}
    return given | ({"optimizer": loops.sgd(**sgd)} if sgd else {})


@torch.enable_grad()
def descend(model, loader, loss_fn, optimizer=None, epochs=1):
    """The weight after SGD, and each batch's loss before its step and after it."""
    lr, momentum = ((optimizer or {}).get(name, 0) for name in ("lr", "momentum"))
    weight, loss, velocity, before, after = model, getattr(torch.nn, loss_fn)(), 0, [], []
    for x, y in ((loader.x[rows], loader.y[rows]) for rows in epochs * loader.rows):
        weight = weight.detach().requires_grad_()
        value = loss(x @ weight.T, y)
        velocity = momentum * velocity + torch.autograd.grad(value, weight)[0]
        weight = weight.detach() - lr * velocity
        before.append(value.item())
        after.append(loss(x @ weight.T, y).item())
    return weight, before, after


def mean_loss(when=1, count=None, **given):
    sizes = [len(rows) for rows in given["loader"].rows]
    losses = descend(**given)[when]
    return sum(size * loss for size, loss in zip(sizes, losses, strict=True)) / (
        count or sum(sizes)
    )


def loop_contract(task, id, points, rules, moving, still):
    """Only a single batch moves the weight here, so that a wrong step spoils no mean."""
    contract = Contract(
        task, id=id, points=points, rules=rules,
        inputs=[looping(WHOLE, **moving),
                *(looping(b, **still) for b in (UNEVEN, DROPPING, SINGLES))],
        expected=mean_loss, tolerance=CLOSE,
        says={"values": "it returns the mean loss per sample yielded",
              "form": "it returns a float"},
        diagnoses={"value": "loss-miscounted", "type": "not-a-float"},
        looks_like={
            "batch-means-averaged": lambda **given: sum(losses := descend(**given)[1]) / len(
                losses),
            "divided-by-dataset-length": lambda **given: mean_loss(count=len(X), **given),
            "loss-rounded": [lambda n=n, **given: round(mean_loss(**given), n) for n in (1, 2, 3)],
            "loss-after-step": lambda **given: mean_loss(when=2, **given),
        },
        kinds=[
            Kind("any_loader", "the loader may have a sampler, and batches of any sizes",
                 {"loss-miscounted": [looping(batching, **still) for batching in SAMPLED]}),
            Kind("any_loss", "any model and loss will do, with x and y as they come",
                 {"assumes-one-problem": [looping(UNEVEN, *problem, **still)
                                          for problem in PROBLEMS]}),
        ],
    )  # fmt: skip
    tiny = [looping(WHOLE, WEIGHT, X / 10_000, Y / 10_000, **still)]

    @contract.rule("edge", follows=["values"], inputs=tiny, once=True)
    def unrounded(case):
        """a tiny loss keeps its digits"""
        options = {"tolerance": 1e-3 * case.expected, "wrong_value": "loss-rounded"}
        expect.equal([*leaves(case.result), None][0], case.expected, **options)

    return contract


train = loop_contract("train_epoch", "train", 9, loops.TRAINING, {"lr": 0.05}, {"lr": 0.0})
MOMENTUM = {"lr": 0.05, "momentum": 0.5}


def expect_steps(case, mistake):
    for epochs in (1, 2):
        _ = case.given, case.call()
        weight = descend(**case.arguments, epochs=epochs)[0]
        expect.equal(case.given["model"].weight, weight, tolerance=CLOSE, wrong_value=mistake)


STEPS = [looping(SINGLES, lr=0.05), *(looping(b, **MOMENTUM) for b in (UNEVEN, DROPPING, WHOLE))]


@train.rule("core", inputs=STEPS, crossed=False)
def steps(case):
    """the given optimizer takes one step for each batch, on that batch's gradient alone"""
    with case.aside():
        single, twice = (case.on(looping(({}, []), x=X[:n], y=Y[:n], lr=0.05)) for n in (1, 2))
        weights = [leaves((one.result, one.given["model"].weight)[1]) for one in (single, twice)]
    # The first gradient is -2 and the second 4.8, which makes 2.8 with the first.
    piles_up = same_values(weights, [1.1, 0.96], CLOSE)
    try:
        expect_steps(case, "gradients-pile-up" if piles_up else "wrong-steps")
    except CheckFailure as failure:
        failure.follows = set() if piles_up else {"values"}  # a skipped batch spoils both
        raise


ODD_STEPS = [looping(batching, **MOMENTUM) for batching in SAMPLED]
ODD_STEPS += [looping(UNEVEN, *problem, lr=0.05) for problem in PROBLEMS]
ODD_STEPS += [looping(WHOLE, y=100_000 * Y, lr=1e-6)]  # a huge gradient is used as it is
# Momentum moves the weight even when a batch's loss is 0.
ODD_STEPS += [
    looping(({}, [[0], [1]]), WEIGHT, torch.eye(2)[:, :1], 3 * torch.eye(2)[:, :1], **MOMENTUM)
]


@train.rule("edge", follows=["steps", "any_loader", "any_loss"], inputs=ODD_STEPS, crossed=False)
def any_step(case):
    """each step is taken as it comes, whatever the loss and however large or small the gradient"""
    expect_steps(case, "wrong-steps")


@train.rule("edge", follows=["steps"], inputs=STEPS, once=True)
def stale_gradient(case):
    """a gradient left from before the call plays no part"""
    case.answer.probe.leave_gradient(case.given["model"], torch.tensor([[100.0]]))
    expect_steps(case, "stale-gradient")


evaluate = loop_contract("evaluate", "evaluate", 6, loops.EVALUATION, {}, {})


def piping(columns, batch_size=1, seed=0):
    rows = [columns, *zip(*columns.values(), strict=True)]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    return {"csv_path": kinds.file(text), "batch_size": batch_size, "seed": seed}


def header(case):
    return case.csv_path.partition("\n")[0].split(",")


def columns_of(case):
    rows = [map(float, line.split(",")) for line in case.csv_path.splitlines()[1:]]
    return dict(zip(header(case), map(list, zip(*rows, strict=True)), strict=True))


def rough(count, step=7):
    """Distinct values in no order, such that no two groups of rows are likely to look alike."""
    return [(i * step % 31) ** 2 + i for i in range(1, count + 1)]


def prices(count):
    return [round(100 * 1.25**i) for i in range(count)]


def constants(count, price):
    return {
        "id": prices(count),
        "tax": [0.1] * count,
        "share": [0.7] * count,
        "floors": [2] * count,
        "price": price,
    }


# 64 rows, and the signs in row i spell i in binary.
CODED = {f"bit{b}": [1 if i >> b & 1 else -1 for i in range(64)] for b in range(6)} | {
    "price": range(64)
}
MIXED = {
    "year": [1920 + v % 101 for v in rough(20)],
    "price_2019": rough(20, 5),
    "price": prices(20),
}
MIXED |= {
    "crime": [v / 50_000 for v in rough(20, 11)],
    "id": range(20),
    "height": [-v / 8 for v in rough(20, 13)],
}
CONSTANTS = [piping(constants(10, prices(10))), piping(constants(19, [0.1] * 19))]
DAMAGED = [piping({"area": [*rough(5), "1.2.3", *rough(6)], "price": prices(12)})]

pipeline = Contract(
    "build_pipeline", id="pipeline", points=10,
    inputs=[piping({"rooms": rough(20, 3), "area": rough(20), "price": prices(20)}),
            piping({"area": rough(13), "price": prices(13)}, seed=3)],
    kinds=[
        Kind("any_columns", "the price may stand anywhere, beside any other columns",
             [piping({"price": prices(20), "rooms": rough(20, 3), "area": range(50, 70)}, seed=1),
              piping(MIXED, seed=2)], crossed=False),
        Kind("outlier", "an outlier is kept as it is",
             [piping({"acres": [500, *(i % 3 for i in range(39))], "price": range(40)}, seed=3)],
             crossed=False),
        Kind("constant", "a column that is constant in the training rows gets a scale of 1",
             {"constant-column": CONSTANTS}, crossed=False),
        kinds.paths("csv_path"),
    ],
    rules=[shared.keywords,
           errors.of_file("a damaged number, such as 1.2.3, raises an error", DAMAGED)],
)  # fmt: skip


def parts_of(case):
    """The training rows and the validation rows."""
    if "parts" not in case.noted:
        case.noted["parts"] = [epoch(case, loader)[1] for loader in unpack(case.result)]
    train, val = map(len, case.noted["parts"])
    if train + val != (count := case.csv_path.count("\n") - 1) or abs(5 * train - 4 * count) > 5:
        expect.fail(f"The loaders gave {train} and {val} of the {count} rows.", "split-sizes")
    return case.noted["parts"]


@pipeline.result("core", follows=["make_loaders"])
def split(case):
    """the rows are split 80/20, and each is in exactly one part"""
    parts_of(case)


def in_file_order(case):
    """Each column as it came out, and which rows were for training. `id` or the price increases."""
    names = [*(name for name in header(case) if name != "price"), "price"]
    train, val = parts_of(case)
    if val.mean(0).abs().max() < 1e-5:  # no rows of these tables do so by chance
        expect.fail("Every column of the validation rows averages exactly 0.", "val-own-statistics")
    rows = torch.cat([train, val])
    order = rows[:, names.index("id" if names[0] == "id" else "price")].argsort()
    return dict(zip(names, rows[order].T, strict=True)), order < len(train)


def scalings(values, fitted):
    """`values` standardized with the statistics of the rows `fitted`, by n - 1 and by n."""
    values = torch.tensor(values, dtype=torch.float64)
    rows = values[fitted]
    scales = [1 if rows.min() == rows.max() else rows.std(correction=c) for c in (1, 0)]
    return [(values - rows.mean()) / scale for scale in scales]


@pipeline.result("core", follows=["split"])
def standardized(case):
    """features, in file order, and price are standardized with the training rows' statistics"""
    columns, (found, is_train) = columns_of(case), in_file_order(case)

    def matches(name, options):
        return any(torch.allclose(found[name], one, rtol=2e-3, atol=2e-3) for one in options)

    for name in found:
        if matches(name, wanted := scalings(columns[name], is_train)):
            continue
        guesses = {
            "not-standardized": [torch.tensor(columns[name], dtype=torch.float64)],
            "validation-leaks": scalings(columns[name], torch.ones_like(is_train)),
        }
        guess = next((g for g, options in guesses.items() if matches(name, options)), None)
        others = (scalings(c, is_train)[0] for other, c in columns.items() if other != name)
        is_another = any(
            torch.corrcoef(torch.stack([found[name].sort().values, c.sort().values]))[0, 1]
            > 1 - 1e-6
            for c in others
        )
        got, right = ([round(v, 3) for v in column.tolist()] for column in (found[name], wanted[0]))
        expect.fail(
            f"Your validation rows are {(~is_train).nonzero().flatten().tolist()}, counting from 0."
            f" In file order, {name} came out as\n  {got}\n  expected {right}, or the same by n",
            guess or ("columns-mixed-up" if is_another else "wrong-statistics"),
        )


def pipeline_rule(gravity, *inputs, follows=(), **options):
    return pipeline.rule(
        gravity, inputs=inputs, crossed=False, follows=["split", *follows], **options
    )


@pipeline_rule(
    "slip",
    *(
        piping(c | {"price": prices(10)}, len(c))
        for c in ({"a": rough(10)}, {"a": rough(10), "b": [v / 4 for v in rough(10, 3)]})
    ),
)
def form(case):
    """every batch is float32, of shapes (B, F) and (B, 1), even where B or F is 1"""
    for loader in unpack(case.result):
        forms = [
            (torch.zeros(n, case.batch_size), torch.zeros(n, 1)) for n in epoch(case, loader)[0]
        ]
        batches = case.answer.probe.first(loader, 300)
        expect.equal(batches, forms, any_values=True, wrong_shape="batch-shape")


@pipeline_rule(
    "edge",
    *(piping({"a": [1, 2] * n, "price": [1, 2] * n}) for n in (5, 12, 127)),
    follows=["make_loaders"],
)
def equal_rows(case):
    """equal rows are still rows, and there may be many"""
    parts_of(case)


@pipeline_rule("core", piping(CODED), follows=["standardized", "make_loaders"])
def random(case):
    """chance decides each row's part, and each seed decides it differently"""
    seen = {}
    # False alarms: under 1e-7 that some validation part is two runs of rows, or that two are equal.
    for seed in SEEDS:
        train, val = (numbers(case, loader) for loader in unpack(case.call(seed=seed)))
        held = f"With seed {seed} the validation rows are {sorted(val)}"
        if sorted(train + val) != list(range(64)):
            expect.fail(f"{held}, and the training rows are not exactly the rest.", "split-sizes")
        gaps = [b - a for a, b in pairwise(sorted(val))]
        if sum(gap > 1 for gap in gaps) < 2 or len(set(gaps)) == 1:
            expect.fail(f"{held}, expected a random choice.", "split-not-random")
        if (other := seen.setdefault(frozenset(val), seed)) != seed:
            expect.fail(f"{held}, as they are with seed {other}.", "seed-ignored")
        case.answer.next_example()


@pipeline_rule("core", piping(CODED, 8), follows=["make_loaders", "standardized"])
@loaders.rule("core", inputs=[ROOMY], once=True, follows=["train_batches"])
def shuffle(case):
    """every epoch shuffles all the training samples anew"""
    train = unpack(case.result)[0]
    orders = [list(range(64)), *(numbers(case, train) for _ in range(4))]
    # False alarms: over 12 shared neighbours, or over 2 shared batches, each under 1e-9.
    for (i, a), (j, b) in combinations(enumerate(orders), 2):
        batches = [{frozenset(rows[k : k + 8]) for k in range(0, 48, 8)} for rows in (a, b)]
        if len(set(pairwise(a)) & set(pairwise(b))) > 12 or len(batches[0] & batches[1]) > 2:
            other = f"those of epoch {i}, {a[:10]}" if i else "their stored order"
            message = f"In epoch {j}, {train} began with the rows {b[:10]}."
            mistake = "same-shuffle-every-epoch" if i else "not-shuffled"
            expect.fail(f"{message} Its batches are far too like {other}.", mistake)
    # False alarms: 4 epochs leave out the same 3 of 51 rows 1e-13 of the time.
    if "train" in case.arguments and len(left := set(range(51)).difference(*orders[1:])) >= 3:
        expect.fail(f"The rows {sorted(left)[:12]} were in none of 4 epochs.", "same-rows-dropped")


@pipeline_rule("core", piping(CODED, 8), follows=["make_loaders"])
@loaders.rule("core", inputs=[ROOMY], once=True, follows=["val_batches"])
def seed(case):
    """the seed alone fixes every epoch, whatever the global state and other loaders do"""
    for seed in (1, 0, 2**32 - 1):
        case.answer.next_example()
        runs = []
        for global_seed in (1, 2):
            case.answer.probe.seed_globals(global_seed)
            train, val = unpack(case.call(seed=seed))
            if global_seed == 2:
                case.call(seed=7)
            runs.append([numbers(case, loader) for loader in (train, train, val)])
        for label, a, b in zip(["epoch 1", "epoch 2", "validation"], *runs, strict=True):
            if a != b:
                message = f"In {label}, equal seeds gave the rows {a[:10]}... and {b[:10]}..."
                mistake = "not-repeatable" if seed else "seed-zero-ignored"
                expect.fail(f"{message}, expected the same", mistake)


@pipeline_rule("edge", piping(CODED, 8), follows=["make_loaders", "shuffle", "random", "seed"])
@loaders.rule("edge", inputs=[ROOMY], once=True, follows=["shuffle", "seed"])
def seeds_differ(case):
    """other seeds give other shuffles"""
    moves = {}
    # Parts differ by seed, so compare where each row of epoch 2 stood in epoch 1.
    for seed in SEEDS:
        train = unpack(case.call(seed=seed))[0]
        places = {row: place for place, row in enumerate(numbers(case, train))}
        move = tuple(places.get(row, -1) for row in numbers(case, train))
        moves.setdefault(move, []).append(seed)
    for first, second, *_ in (alike for alike in moves.values() if alike[1:]):
        # False alarms: 10 in 45 factorial.
        told = f"The seeds {first} and {second} gave the same shuffles."
        failure = CheckFailure(told, "", "seeds-collide" if len(moves) > 1 else "seed-ignored")
        failure.gravity = "edge" if len(moves) > 1 else "core"
        raise failure


@pipeline_rule("edge", piping(CODED), follows=["make_loaders", "seed"])
@loaders.rule("edge", inputs=[ROOMY], once=True, follows=["seed"])
def global_state(case):
    """building the loaders leaves the global random state as it was"""
    _ = case.given, case.answer.probe.draw_from_globals()
    rules.leaves_global_state(case.answer, case.call)


loaders.add(shared.settings)
pipeline.add(shared.settings.using(follows=["make_loaders", "seed", "global_state"]))


@pipeline_rule(
    "core",
    piping({"id": prices(20), "area": rough(20), "price": prices(20)}),
    follows=["standardized", "seed", "make_loaders"],
)
def no_leak(case):
    """changing a validation row moves no training sample"""
    columns, (before, is_train) = columns_of(case), in_file_order(case)
    row = int((~is_train).nonzero()[0])
    columns["area"][row], columns["price"][row] = -9000, 50_000
    case.answer.note(f"row {row} went to validation; now its area and price are changed")
    after, _ = in_file_order(case.on(piping(columns)))
    for name in columns:
        what = f"In the training rows, the second pipeline's {name}"
        old, new = (table[name][is_train].float() for table in (before, after))
        expect.equal(new, old, what, tolerance=1e-3, wrong_value="validation-leaks")


@pipeline_rule("edge", *CONSTANTS, follows=["standardized", "constant", "seed", "make_loaders"])
def constant_in_training(case):
    """a column that varies only in the validation rows gets a scale of 1 too"""
    columns, row = columns_of(case), int((~in_file_order(case)[1]).nonzero()[0])
    for name in [*columns][1:]:
        columns[name][row] += 3
    case.answer.note(f"row {row} went to validation; now 3 is added to all but its id")
    try:
        standardized(case.on(piping(columns)))
    except AssertionError as failure:
        failure.mistake = failure.mistake and "constant-column"
        raise


@pipeline_rule(
    "core", *(piping(CODED, size) for size in (2, 7)), follows=["make_loaders"], id="loaders"
)
def set_up(case):
    """the loaders are set up as make_loaders does"""
    with case.aside():
        n_train, n_val = map(len, parts_of(case.on(piping(CODED))))
    train, val = unpack(case.result)
    expect_train_sizes(case, train, n_train)
    expect_val_sizes(case, val, n_val)
    first = numbers(case, val)
    expect.equal(numbers(case, val), first, f"pass 2 of {val}", wrong_value="val-shuffled")


pipeline_rule(
    "edge",
    piping(CODED, 60),
    follows=["make_loaders", "loaders"],
    id="large_batch",
    text="a batch may be larger than the training part",
)(set_up)


@pipeline_rule(
    "edge",
    piping({"area": range(100), "price": range(100)}, 64, 42),
    follows=["make_loaders", "seed"],
)
def defaults(case):
    """batch_size is 64 and seed is 42 unless they are given"""
    left_out = unpack(case.on({"csv_path": case.given["csv_path"]}).result)
    for loader, explicit in zip(left_out, unpack(case.result), strict=True):
        with expect.blame("defaults-changed"):
            expect.equal(
                epoch(case, loader), epoch(case, explicit), f"the sizes and rows of {loader}"
            )


def houses():
    area, year, noise = torch.rand(3, 200, generator=torch.Generator().manual_seed(0))
    price = 300_000 * area + 400_000 * year + 125_000 * noise
    columns = {"area": 50 + 200 * area, "year": 1920 + 100 * year, "price": price}
    return piping({name: column.int().tolist() for name, column in columns.items()}, 16)


@pipeline_rule(
    "core", houses(), follows=["make_loaders", "train_epoch", "evaluate", "standardized", "form"]
)
def learns(case):
    """with your train_epoch and evaluate, a linear model gets near the noise floor"""
    answer, (train, val) = case.answer, unpack(case.result)
    model, loss_fn = answer.probe.linear(torch.zeros(1, 2)), answer.probe.loss("MSELoss")
    optimizer = answer.probe.sgd(model, {"lr": 0.05})
    with expect.blame("does-not-learn"):
        for _ in range(4):
            answer.evaluate(model, val, loss_fn)
            answer.train_epoch(model, train, loss_fn, optimizer)
        loss = [*leaves(answer.evaluate(model, val, loss_fn)), None][0]
    # The noise is bounded: no row's adds over 0.18 to the loss, and the mean is 0.06 +- 0.01.
    if not (isinstance(loss, float) and 0.01 < loss < 0.2):
        message = f"The last validation loss is {loss!r:.40}, expected about 0.06, the noise floor."
        expect.fail(message, "does-not-learn")

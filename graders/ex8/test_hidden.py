"""Hidden checks for ex8."""

from functools import partial
from itertools import combinations, pairwise

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.show import show

count_check = partial(pytest.mark.check, task="count_batches")
loaders_check = partial(pytest.mark.check, task="make_loaders")
train_check = partial(pytest.mark.check, task="train_epoch")
evaluate_check = partial(pytest.mark.check, task="evaluate")
pipeline_check = partial(pytest.mark.check, task="build_pipeline")

CLOSE = 2e-5
SEEDS = [0, 1, 42, 2**31, 2**32 - 1]
X, Y = torch.tensor([[1.0], [2], [-1], [3], [1]]), torch.tensor([[2.0], [1], [4], [0], [30]])
WEIGHT = torch.tensor([[1.0]])
# Options of a DataLoader, and the rows of each batch that it yields.
SINGLES = {"batch_size": 1}, [[0], [1], [2], [3], [4]]
UNEVEN = {"batch_size": 2}, [[0, 1], [2, 3], [4]]
BATCHINGS = [
    UNEVEN,
    ({"batch_size": 2, "drop_last": True}, [[0, 1], [2, 3]]),
    ({"batch_size": 8}, [[0, 1, 2, 3, 4]]),
    ({"batch_size": 2, "sampler": [4, 0, 4]}, [[4, 0], [4]]),
    ({"batch_sampler": [[4], [0, 1, 2], [3, 4]]}, [[4], [0, 1, 2], [3, 4]]),
]
SMALL = {"x": X / 10_000, "y": Y / 10_000}  # losses of about 2e-6
WIDE = torch.tensor([[1.0, 0.5], [-1, 2]])
PROBLEMS = [
    (WIDE, torch.cat([X, -X + 1], 1), torch.tensor([0, 1, 1, 0, 1]), "CrossEntropyLoss"),
    (WIDE.double(), torch.cat([X, X * X], 1).double(), torch.cat([Y, X], 1).double(), "L1Loss"),
]


def unpack(answer, result):
    if not isinstance(result, list | tuple) or len(result) != 2:
        expect.fail("The result is not a pair, expected two DataLoaders.", "not-two-loaders")
    return [expect.instance(part, "DataLoader", mistake="not-two-loaders") for part in result]


def epoch(answer, loader, features=1):
    """One pass, as tables `(x, y)`. Dtypes and axes of length 1 are left to one check."""
    batches = []
    for batch in answer.probe.first(loader, 300):
        parts = batch if isinstance(batch, list | tuple) else []
        counts = [part.numel() if torch.is_tensor(part) else 0 for part in parts]
        if len(counts) != 2 or not 0 < counts[0] == features * counts[1]:
            wanted = f"tensors of shapes (B, {features}) and (B, 1)"
            expect.fail(f"{loader} gave the batch {show(batch)}, expected {wanted}", "batch-shape")
        batches.append([part.double().reshape(counts[1], -1) for part in parts])
    expect.length(loader, len(batches))
    return batches


def expect_sizes(loader, batches, wanted, mistake):
    if (sizes := [len(x) for x, _ in batches]) != wanted:
        expect.fail(f"{loader} gave batches of sizes {sizes}, expected {wanted}", mistake)


def expect_val_sizes(loader, batches, count, batch_size):
    wanted = [len(part) for part in torch.arange(count).split(4 * batch_size)]
    lost = sum(len(x) for x, _ in batches) < count
    expect_sizes(loader, batches, wanted, "val-samples-dropped" if lost else "val-batch-size")


def expect_train_sizes(loader, batches, count, batch_size):
    short = batches and len(batches[-1][0]) < batch_size
    mistake = "short-batch-kept" if short else "train-batch-size"
    expect_sizes(loader, batches, [batch_size] * (count // batch_size), mistake)


def expect_reshuffles(loader, orders):
    """`orders` is the stored order, then epochs of at least 48 rows in batches of 8."""
    # False alarms: over 12 shared neighbours, or over 2 shared batches, each under 1e-9.
    for (i, a), (j, b) in combinations(enumerate(orders), 2):
        batches = [{frozenset(rows[k : k + 8]) for k in range(0, 48, 8)} for rows in (a, b)]
        if len(set(pairwise(a)) & set(pairwise(b))) > 12 or len(batches[0] & batches[1]) > 2:
            other = f"those of epoch {i}, {a[:10]}" if i else "their stored order"
            message = f"In epoch {j}, {loader} began with the rows {b[:10]}."
            mistake = "same-shuffle-every-epoch" if i else "not-shuffled"
            expect.fail(f"{message} Its batches are far too like {other}.", mistake)


def expect_seeded(answer, build, read):
    """`build(seed)` gives two loaders, and `read(loader)` the row numbers of one epoch."""
    for seed in (0, 2**32 - 1):
        answer.next_example()
        runs = []
        for global_seed in (1, 2):
            answer.probe.seed_globals(global_seed)
            train, val = build(seed)
            runs.append([read(train), read(train), read(val)])
        for label, a, b in zip(["epoch 1", "epoch 2", "validation"], *runs, strict=True):
            if a != b:
                message = f"In {label}, equal seeds gave the rows {a[:10]}... and {b[:10]}..."
                expect.fail(f"{message}, expected the same", "not-repeatable")


def expect_own_generator(answer, build, read):
    answer.next_example()
    answer.probe.draw_from_globals()
    rules.leaves_global_state(answer, partial(build, 7))
    answer.next_example()
    states = []
    for global_seed in (1, 2):
        answer.probe.seed_globals(global_seed)
        read(build(7)[0])
        states.append(answer.probe.global_random_state())
    for library in states[0]:
        if states[0][library] == states[1][library]:
            message = f"Both epochs left {library}'s global generator in one state: they reseed it."
            expect.fail(message, "global-state-changed")


@count_check(points=2)
@given(n=st.integers(0, 40), batch_size=st.integers(1, 9))
@example(n=0, batch_size=1)
@example(n=0, batch_size=3)
@example(n=1, batch_size=1)
@example(n=1, batch_size=2)
@example(n=4, batch_size=2)
@example(n=5, batch_size=4)
@example(n=7, batch_size=4)
@example(n=50_001, batch_size=1000)
def test_count_any(answer, n, batch_size):
    """the count is the loader's length, as an int, for any n from 0 up"""
    kept, dropped = len(range(0, n, batch_size)), n // batch_size
    with expect.blame("batches-miscounted"):
        expect.equal(answer.count_batches(n, batch_size, False), kept, wrong_type="not-an-int")
        count = answer.count_batches(n=n, batch_size=batch_size, drop_last=True)
        expect.equal(count, dropped, wrong_type="not-an-int")


def numbered_loaders(answer, seed, n_train=51, n_val=3, batch_size=8):
    train = answer.rename(answer.probe.numbered(n_train), "train")
    val = answer.rename(answer.probe.numbered(n_val), "val")
    return unpack(answer, answer.make_loaders(train, val, batch_size, seed))


def numbers(answer, loader):
    return [row for x, _ in epoch(answer, loader) for row in x.long().flatten().tolist()]


@loaders_check(points=2)
def test_loaders_train_batches(answer):
    """the training loader yields full batches of distinct samples, and drops a short last one"""
    for count, batch_size in [(1, 1), (3, 2), (4, 2), (2, 3), (7, 1), (203, 50)]:
        answer.next_example()
        train, _ = numbered_loaders(answer, 0, count, 1, batch_size)
        batches = epoch(answer, train)
        expect_train_sizes(train, batches, count, batch_size)
        pairs = [tuple(row) for batch in batches for row in torch.cat(batch, 1).long().tolist()]
        if len(set(pairs) & {(i, 10 * i) for i in range(count)}) < len(pairs):
            message = f"{train} gave {pairs[:12]}, expected samples of train, each at most once"
            expect.fail(message, "samples-repeated")


@loaders_check(points=2)
def test_loaders_val_batches(answer):
    """the validation loader yields every sample in order, in batches of 4 * batch_size"""
    for count, batch_size in [(1, 1), (5, 1), (16, 2), (30, 3), (203, 50)]:
        answer.next_example()
        _, val = numbered_loaders(answer, 0, 2, count, batch_size)
        expect_val_sizes(val, epoch(answer, val), count, batch_size)
        order, what = numbers(answer, val), f"the order of {val}"
        expect.equal(order, list(range(count)), what, wrong_value="val-shuffled")


@loaders_check(points=2)
def test_loaders_shuffle(answer):
    """every epoch shuffles all the training samples anew"""
    train, _ = numbered_loaders(answer, seed=0, n_train=51)
    orders = [numbers(answer, train) for _ in range(4)]
    expect_reshuffles(train, [list(range(51)), *orders])
    # False alarms: 4 epochs leave out the same 3 of 51 rows 1e-13 of the time.
    if len(left_out := set(range(51)).difference(*orders)) >= 3:
        message = f"The rows {sorted(left_out)[:12]} were in none of 4 epochs."
        expect.fail(message, "same-rows-dropped")


@loaders_check(points=2)
def test_loaders_seed(answer):
    """the seed alone fixes the sequence of shuffles, and other seeds give other ones"""
    expect_seeded(answer, partial(numbered_loaders, answer), partial(numbers, answer))
    answer.next_example()
    # All are built before any is read, so they cannot share a generator. False alarms: 1e-60.
    data = answer.probe.numbered(51)
    loaders = [unpack(answer, answer.make_loaders(data, data, 8, s))[0] for s in [*SEEDS, SEEDS[0]]]
    orders = [numbers(answer, loader) for loader in loaders]
    if orders[0] != orders[-1]:
        message = f"{loaders[0]} and {loaders[-1]} have one seed, and gave different orders."
        expect.fail(message, "not-repeatable")
    for (a, first), (b, second) in combinations(zip(SEEDS, orders, strict=False), 2):
        if first == second:
            expect.fail(f"The seeds {a} and {b} gave the same order.", "seed-ignored")


@loaders_check(points=1)
def test_loaders_leave_state(answer):
    """the global random state and the datasets, of whatever kind, are left as they were"""
    expect_own_generator(answer, partial(numbered_loaders, answer), partial(numbers, answer))
    answer.next_example()
    samples = [(torch.tensor([i]), torch.tensor([10 * i])) for i in range(12)]
    rows = answer.probe.numbered(12)
    part = answer.probe.subset(answer.probe.Base(samples), [9, 2, 5, 4])
    holds = {rows: list(range(12)), part: [9, 2, 5, 4]}
    for train, val in [(rows, part), (part, rows)]:
        result = answer.make_loaders(train=train, val=val, batch_size=2, seed=3)
        for loader, data in zip(unpack(answer, result), (train, val), strict=True):
            found = sorted(numbers(answer, loader))
            expect.equal(answer.fetch(rows), samples, wrong_value="input-changed")
            if not found or not set(found) <= set(holds[data]):
                expect.fail(f"{loader} gave the rows {found}, expected those of {data}")


def set_up(answer, options, weight=WEIGHT, x=X, y=Y, loss="MSELoss"):
    model = answer.probe.linear(weight)
    loader = answer.probe.loader(answer.probe.tensor_dataset(x, y), options)
    return model, loader, answer.probe.loss(loss)


def dropout_net(answer, model, training, layer_training):
    net = answer.probe.with_dropout(model, training)
    if layer_training != training:
        answer.probe.set_dropout_mode(net, layer_training)
    return net


@torch.enable_grad()
def descend(batches, weight=WEIGHT, x=X, y=Y, loss="MSELoss", lr=0.0, momentum=0.0):
    """The weight after SGD, and each batch's loss before its step and after it."""
    loss_fn, velocity, before, after = getattr(torch.nn, loss)(), 0, [], []
    for rows in batches:
        weight = weight.detach().requires_grad_()
        value = loss_fn(x[rows] @ weight.T, y[rows])
        velocity = momentum * velocity + torch.autograd.grad(value, weight)[0]
        weight = weight.detach() - lr * velocity
        before.append(value.item())
        after.append(loss_fn(x[rows] @ weight.T, y[rows]).item())
    return weight, before, after


def expect_mean(result, batches, losses, later_losses, mistake="loss-miscounted"):
    sizes = [len(rows) for rows in batches]

    def total(values):
        return sum(size * value for size, value in zip(sizes, values, strict=True))

    wrong = {
        "batch-means-averaged": lambda: sum(losses) / len(losses),
        "divided-by-dataset-length": lambda: total(losses) / len(X),
        "loss-after-step": lambda: total(later_losses) / sum(sizes),
    }
    options = {"wrong_type": "not-a-float", "wrong_value": mistake}
    expect.equal(result, total(losses) / sum(sizes), tolerance=CLOSE, looks_like=wrong, **options)


def expect_unrounded(result):
    """`result` is the loss of one batch of all of SMALL."""
    _, (loss,), _ = descend(BATCHINGS[2][1], **SMALL)
    expect.equal(result, loss, tolerance=1e-3 * loss, wrong_value="loss-rounded")


@train_check(points=3)
def test_train_steps(answer):
    """the given optimizer takes one step for each batch, on that batch's gradient alone"""
    for options, batches in [SINGLES, *BATCHINGS]:
        answer.next_example()
        model, loader, loss_fn = set_up(answer, options)
        settings = {"lr": 0.05} if options is SINGLES[0] else {"lr": 0.05, "momentum": 0.5}
        optimizer = answer.probe.sgd(model, settings)
        for epochs in (1, 2):
            answer.train_epoch(model, loader, loss_fn, optimizer)
            weight, _, _ = descend(epochs * batches, **settings)
            expect.equal(model.weight, weight, tolerance=CLOSE, wrong_value="wrong-steps")
    answer.next_example()
    options, batches = BATCHINGS[2]
    far = 100_000 * Y  # a huge gradient is used as it is, too
    model, loader, loss_fn = set_up(answer, options, y=far)
    answer.train_epoch(model, loader, loss_fn, answer.probe.sgd(model, {"lr": 1e-6}))
    weight, _, _ = descend(batches, y=far, lr=1e-6)
    expect.equal(model.weight, weight, tolerance=CLOSE, wrong_value="wrong-steps")
    answer.next_example()  # momentum moves the weight even when the second batch's loss is 0
    rows = {"x": torch.tensor([[1.0], [0]]), "y": torch.tensor([[3.0], [0]])}
    model, loader, loss_fn = set_up(answer, SINGLES[0], **rows)
    answer.train_epoch(model, loader, loss_fn, answer.probe.sgd(model, settings))
    weight, _, _ = descend([[0], [1]], **rows, **settings)
    expect.equal(model.weight, weight, tolerance=CLOSE, wrong_value="wrong-steps")


@train_check(points=1, needs="train_steps")
def test_train_stale_gradient(answer):
    """a gradient left from before the call plays no part"""
    model, loader, loss_fn = set_up(answer, UNEVEN[0])
    optimizer = answer.probe.sgd(model, {"lr": 0.05})
    answer.probe.leave_gradient(model, torch.tensor([[100.0]]))
    answer.train_epoch(model=model, loader=loader, loss_fn=loss_fn, optimizer=optimizer)
    weight, _, _ = descend(UNEVEN[1], lr=0.05)
    expect.equal(model.weight, weight, tolerance=CLOSE, wrong_value="stale-gradient")


@train_check(points=2)
def test_train_mean_loss(answer):
    """it returns a float: the mean loss per sample yielded, each taken before its step"""
    for options, batches in BATCHINGS:
        answer.next_example()
        model, loader, loss_fn = set_up(answer, options)
        # Only a single batch moves the weight here, so that a wrong step costs no points twice.
        lr = 0.05 if len(batches) == 1 else 0.0
        result = answer.train_epoch(model, loader, loss_fn, answer.probe.sgd(model, {"lr": lr}))
        expect_mean(result, batches, *descend(batches, lr=lr)[1:])
    answer.next_example()
    model, loader, loss_fn = set_up(answer, BATCHINGS[2][0], **SMALL)
    optimizer = answer.probe.sgd(model, {"lr": 0.0})
    expect_unrounded(answer.train_epoch(model, loader, loss_fn, optimizer))


@train_check(points=1, needs=["train_steps", "train_mean_loss"])
def test_train_any_loss(answer):
    """any model and loss will do: it uses loss_fn(model(x), y), with x and y as they come"""
    for problem in PROBLEMS:
        answer.next_example()
        model, loader, loss_fn = set_up(answer, UNEVEN[0], *problem)
        weight, *losses = descend(UNEVEN[1], *problem, lr=0.05)
        with expect.blame("assumes-one-problem"):
            optimizer = answer.probe.sgd(model, {"lr": 0.05})
            result = answer.train_epoch(model, loader, loss_fn, optimizer)
            expect_mean(result, UNEVEN[1], *losses, mistake=None)
            expect.equal(model.weight, weight, tolerance=CLOSE)


@train_check(points=1)
def test_train_mode(answer):
    """every batch runs in training mode, whichever mode the model arrives in"""
    for training, layer_training in [(False, False), (True, True), (True, False)]:
        answer.next_example()
        model, loader, loss_fn = set_up(answer, UNEVEN[0])
        net = dropout_net(answer, model, training, layer_training)
        answer.note("in training mode net outputs 0, so its weight gets no gradient")
        answer.train_epoch(net, loader, loss_fn, answer.probe.sgd(net, {"lr": 0.05}))
        expect.equal(model.weight, WEIGHT, wrong_value="not-training-mode")
    answer.next_example()
    model, loader, loss_fn = set_up(answer, BATCHINGS[2][0])
    answer.train_epoch(model, loader, loss_fn, answer.probe.sgd(model, {"lr": 0.05}))
    if torch.equal(model.weight, WEIGHT):
        expect.fail("The weight of a model without dropout did not move either.", "wrong-steps")


@evaluate_check(points=3)
def test_evaluate_mean_loss(answer):
    """it returns a float: the mean loss per sample yielded, whatever the batch sizes"""
    for options, batches in [SINGLES, *BATCHINGS]:
        answer.next_example()
        expect_mean(answer.evaluate(*set_up(answer, options)), batches, *descend(batches)[1:])
    for problem in PROBLEMS:
        answer.next_example()
        with expect.blame("assumes-one-problem"):
            result = answer.evaluate(*set_up(answer, UNEVEN[0], *problem))
            expect_mean(result, UNEVEN[1], *descend(UNEVEN[1], *problem)[1:], None)
    answer.next_example()
    expect_unrounded(answer.evaluate(*set_up(answer, BATCHINGS[2][0], **SMALL)))


@evaluate_check(points=1)
def test_evaluate_mode(answer):
    """every batch runs in evaluation mode, whichever mode the model arrives in"""
    for training, layer_training in [(True, True), (False, False), (False, True)]:
        answer.next_example()
        # Equal rows, so that any way of averaging gives the same loss.
        ones = torch.ones(2, 1)
        model, loader, loss_fn = set_up(answer, {"batch_size": 1}, x=3 * ones, y=2 * ones)
        net = dropout_net(answer, model, training, layer_training)
        answer.note("net outputs x in evaluation mode, and 0 in training mode")
        result = answer.evaluate(model=net, loader=loader, loss_fn=loss_fn)
        result = result.item() if torch.is_tensor(result) and result.numel() == 1 else result
        expect.equal(result, 1.0, tolerance=CLOSE, wrong_value="not-evaluation-mode")


@evaluate_check(points=1)
def test_evaluate_learns_nothing(answer):
    """the model runs with no gradients recorded, and its weights do not change"""
    model, loader, loss_fn = set_up(answer, UNEVEN[0])
    recorded = answer.probe.watch_gradients(model)
    answer.evaluate(model, loader, loss_fn)
    if not (calls := answer.fetch(recorded)) or any(calls):
        message = f"recorded is {calls}, expected False for every batch"
        expect.fail(message, "gradients-recorded" if calls else "loss-miscounted")
    expect.equal(model.weight, WEIGHT, wrong_value="gradients-recorded")


def write_table(answer, columns, as_str=False):
    rows = [columns, *zip(*columns.values(), strict=True)]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    return answer.probe.write_file("houses.csv", text, as_str)


def coded_table(answer):
    """64 rows that spell their numbers in signs, which survive any standardizing."""
    bits = {f"bit{b}": [1 if i >> b & 1 else -1 for i in range(64)] for b in range(6)}
    answer.note("the file has 64 rows, and the signs in row i spell i in binary")
    return write_table(answer, bits | {"price": range(64)})


def coded_loaders(answer, seed):
    return unpack(answer, answer.build_pipeline(coded_table(answer), 8, seed))


def decode(answer, loader):
    signs = [row > 0 for x, _ in epoch(answer, loader, 6) for row in x]
    return [int((row * 2 ** torch.arange(6)).sum()) for row in signs]


def run_table(answer, columns, key="price", seed=0, as_str=False):
    """Each column as it came out, in the file's row order, and which rows were for training.

    Rows are told apart by the column `key`, which must be increasing.
    """
    path = write_table(answer, columns, as_str)
    loaders = unpack(answer, answer.build_pipeline(path, batch_size=1, seed=seed))
    names = [*(name for name in columns if name != "price"), "price"]
    epochs = (epoch(answer, loader, len(names) - 1) for loader in loaders)
    train, val = ([row for batch in part for row in torch.cat(batch, 1)] for part in epochs)
    count = len(columns[key])
    if len(train) + len(val) != count or len(train) < 2 or not val:
        message = f"The loaders gave {len(train)} and {len(val)} of the {count} rows."
        expect.fail(message, "split-sizes")
    rows = torch.stack(train + val)
    if rows[len(train) :].mean(0).abs().max() < 1e-5:  # no rows of these tables do so by chance
        expect.fail("Every column of the validation rows averages exactly 0.", "val-own-statistics")
    order = rows[:, names.index(key)].argsort()
    return dict(zip(names, rows[order].T, strict=True)), order < len(train)


def scalings(values, fitted):
    """`values` standardized with the statistics of the rows `fitted`, by n - 1 and by n."""
    values = torch.tensor(values, dtype=torch.float64)
    rows = values[fitted]
    scales = [1 if rows.min() == rows.max() else rows.std(correction=c) for c in (1, 0)]
    return [(values - rows.mean()) / scale for scale in scales]


def expect_standardized(columns, found, is_train, mistake=None):
    def matches(name, options):
        return any(torch.allclose(found[name], one, rtol=2e-3, atol=2e-3) for one in options)

    for name in found:
        wanted = scalings(columns[name], is_train)
        if matches(name, wanted):
            continue
        guesses = {
            "not-standardized": [torch.tensor(columns[name], dtype=torch.float64)],
            "validation-leaks": scalings(columns[name], torch.ones_like(is_train)),
            "columns-mixed-up": [one for c in columns.values() for one in scalings(c, is_train)],
        }
        guess = next((g for g, options in guesses.items() if matches(name, options)), None)
        got, right = ([round(v, 3) for v in column.tolist()] for column in (found[name], wanted[0]))
        expect.fail(
            f"Your validation rows are {(~is_train).nonzero().flatten().tolist()}, counting from 0."
            f" In file order, {name} came out as\n  {got}\n  expected {right}, or the same by n",
            mistake or guess or "wrong-statistics",
        )


def rough(count, step=7):
    """Distinct values in no order, such that no two groups of rows are likely to look alike."""
    return [(i * step % 31) ** 2 + i for i in range(1, count + 1)]


def prices(count):
    return [round(100 * 1.25**i) for i in range(count)]


@pipeline_check(points=1)
def test_pipeline_form(answer):
    """every batch is float32, of shapes (B, F) and (B, 1), even where B or F is 1"""
    for features in ({"area": rough(10)}, {"a": rough(10), "b": [v / 4 for v in rough(10, 3)]}):
        answer.next_example()
        path = write_table(answer, features | {"price": prices(10)})
        for loader in unpack(answer, answer.build_pipeline(path, len(features))):
            sizes = [len(x) for x, _ in epoch(answer, loader, len(features))]
            forms = [(torch.zeros(size, len(features)), torch.zeros(size, 1)) for size in sizes]
            batches = answer.probe.first(loader, 300)
            expect.equal(batches, forms, any_values=True, wrong_shape="batch-shape")


@pipeline_check(points=2)
def test_pipeline_split(answer):
    """the rows are split 80/20 at random by the seed, and each is in exactly one part"""
    for count in (10, 13, 24, 253):
        answer.next_example()
        repeating = [i % 4 for i in range(count)]  # equal rows are still rows
        path = write_table(answer, {"area": repeating, "price": repeating})
        loaders = unpack(answer, answer.build_pipeline(path, 1, 0))
        train, val = (sum(len(x) for x, _ in epoch(answer, part)) for part in loaders)
        if train + val != count or abs(5 * train - 4 * count) > 5:
            expect.fail(f"The loaders gave {train} and {val} of the {count} rows.", "split-sizes")
    answer.next_example()
    path, seen = coded_table(answer), {}
    # False alarms: under 1e-7 that some validation part is two runs of rows, or that two are equal.
    for seed in SEEDS:
        loaders = unpack(answer, answer.build_pipeline(path, 1, seed))
        train, val = (decode(answer, loader) for loader in loaders)
        held = f"With seed {seed} the validation rows are {sorted(val)}"
        if sorted(train + val) != list(range(64)):
            expect.fail(f"{held}, and the training rows are not exactly the rest.", "split-sizes")
        gaps = [b - a for a, b in pairwise(sorted(val))]
        if sum(gap > 1 for gap in gaps) < 2 or len(set(gaps)) == 1:
            expect.fail(f"{held}, expected a random choice.", "split-not-random")
        if (other := seen.setdefault(frozenset(val), seed)) != seed:
            expect.fail(f"{held}, as they are with seed {other}.", "seed-ignored")


@pipeline_check(points=3)
def test_pipeline_standardized(answer):
    """features, in file order, and price are standardized with the training rows' statistics"""
    years, rates = [1920 + v % 101 for v in rough(20)], [v / 50_000 for v in rough(20, 11)]
    tables = [
        {"area": rough(20), "price": prices(20)},
        {"price": prices(20), "rooms": rough(20, 3), "area": range(50, 70)},
        {"year": years, "price_2019": rough(20, 5), "price": prices(20), "crime": rates}
        | {"id": list(range(20)), "height": [-v / 8 for v in rough(20, 13)]},
        {"acres": [500, *(i % 3 for i in range(39))], "price": list(range(40))},  # an outlier
    ]
    for number, columns in enumerate(tables):
        answer.next_example()
        expect_standardized(columns, *run_table(answer, columns, seed=number, as_str=number == 1))


@pipeline_check(points=1)
def test_pipeline_no_leak(answer):
    """changing a validation row moves no training sample"""
    columns = {"age": prices(20), "area": rough(20), "price": prices(20)}
    before, is_train = run_table(answer, columns, key="age")
    row = int((~is_train).nonzero()[0])
    columns["area"][row], columns["price"][row] = -9000, 50_000
    answer.note(f"row {row} went to validation; now its area and price are changed")
    after, _ = run_table(answer, columns, key="age")
    for name in columns:
        what = f"In the training rows, the second pipeline's {name}"
        old, new = (table[name][is_train].float() for table in (before, after))
        expect.equal(new, old, what, tolerance=1e-3, wrong_value="validation-leaks")


@pipeline_check(points=1, needs="pipeline_standardized")
def test_pipeline_constant(answer):
    """a feature or price that is constant in the training rows gets a scale of 1"""
    for count, price in [(10, prices(10)), (19, [0.1] * 19)]:
        answer.next_example()
        constants = {"tax": [0.1] * count, "share": [0.7] * count, "floors": [2] * count}
        columns = {"id": prices(count), **constants, "price": price}
        found, is_train = run_table(answer, columns, key="id")
        expect_standardized(columns, found, is_train, "constant-column")
        row = int((~is_train).nonzero()[0])
        for name in [*constants, "price"]:
            columns[name][row] += 3
        answer.note(f"row {row} went to validation; now 3 is added to all but its id")
        expect_standardized(columns, *run_table(answer, columns, key="id"), "constant-column")


@pipeline_check(points=2)
def test_pipeline_loaders(answer):
    """the loaders are set up as make_loaders does, and the defaults are 64 and 42"""
    path = coded_table(answer)
    train, val = unpack(answer, answer.build_pipeline(path, 1))
    n_train, held_out = len(decode(answer, train)), decode(answer, val)
    for batch_size in (2, 60, 7):
        train, val = unpack(answer, answer.build_pipeline(path, batch_size))
        expect_train_sizes(train, epoch(answer, train, 6), n_train, batch_size)
        expect_val_sizes(val, epoch(answer, val, 6), len(held_out), batch_size)
    first = decode(answer, val)
    expect.equal(decode(answer, val), first, f"pass 2 of {val}", wrong_value="val-shuffled")
    train, _ = unpack(answer, answer.build_pipeline(path, 8))
    expect_reshuffles(train, [list(range(64)), decode(answer, train), decode(answer, train)])
    answer.next_example()
    path = write_table(answer, {"area": range(100), "price": range(100)})
    explicit = unpack(answer, answer.build_pipeline(csv_path=path, batch_size=64, seed=42))
    for left_out, wanted in zip(unpack(answer, answer.build_pipeline(path)), explicit, strict=True):
        found, batches = epoch(answer, left_out), epoch(answer, wanted)
        with expect.blame("defaults-changed"):
            expect.equal(found, batches, f"list({left_out})")


@pipeline_check(points=1)
def test_pipeline_seed(answer):
    """the seed alone fixes the split and the shuffles, and the global state is left as it was"""
    build, read = partial(coded_loaders, answer), partial(decode, answer)
    expect_seeded(answer, build, read)
    expect_own_generator(answer, build, read)
    # The parts differ by seed, so compare where each row of epoch 2 stood in epoch 1.
    answer.next_example()
    path, moves = coded_table(answer), []
    for seed in (1, 2):
        train, _ = unpack(answer, answer.build_pipeline(path, 1, seed))
        places = {row: place for place, row in enumerate(read(train))}
        moves.append([places.get(row, -1) for row in read(train)])
    # False alarms: 1 in 50 factorial. Other checks judge a loader that does not reshuffle.
    if moves[0] == moves[1] != sorted(moves[0]):
        message = "With both seeds, epoch 2 took the rows of epoch 1 in the order"
        expect.fail(f"{message} {moves[0][:10]}..., expected different shuffles", "seed-ignored")


@pipeline_check(points=1)
def test_pipeline_learns(answer):
    """trained with your loop on your loaders, a linear model gets near the noise floor"""
    area, year, noise = torch.rand(3, 200, generator=torch.Generator().manual_seed(0))
    price = 300_000 * area + 400_000 * year + 125_000 * noise
    columns = {"area": 50 + 200 * area, "price": price, "year": 1920 + 100 * year}
    path = write_table(answer, {name: column.int().tolist() for name, column in columns.items()})
    train, val = unpack(answer, answer.build_pipeline(path, batch_size=16))
    model, loss_fn = answer.probe.linear(torch.zeros(1, 2)), answer.probe.loss("MSELoss")
    optimizer = answer.probe.sgd(model, {"lr": 0.05})
    with expect.blame("does-not-learn"):
        for _ in range(4):
            answer.evaluate(model, val, loss_fn)
            answer.train_epoch(model, train, loss_fn, optimizer)
        loss = answer.evaluate(model, val, loss_fn)
    # The noise is bounded: no row's adds over 0.18 to the loss, and the mean is 0.06 +- 0.01.
    loss = loss.item() if torch.is_tensor(loss) and loss.numel() == 1 else loss
    if not (isinstance(loss, float) and 0.01 < loss < 0.2):
        message = f"The last validation loss is {loss!r:.40}, expected about 0.06, the noise floor."
        expect.fail(message, "does-not-learn")

"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex8")

from functools import partial
from itertools import chain, pairwise

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from torch.utils.data import DataLoader

from loaderlab.checks import expect, rules
from loaderlab.checks.show import show

ANSWER_FILE = "pipeline.py"

loaders_check = partial(pytest.mark.check, task="make_loaders", gravity="core")
train_check = partial(pytest.mark.check, task="train_epoch", gravity="core")
evaluate_check = partial(pytest.mark.check, task="evaluate", gravity="core")
pipeline_check = partial(pytest.mark.check, task="build_pipeline", gravity="core")
LOADING = ["loader_lengths", "loader_samples", "new_shuffles", "same_seed"]
STEPS = ["two_steps", "given_optimizer"]
PIPING = ["make_loaders", "first_batch", "split_sizes", "training_statistics"]


@pytest.mark.check(task="count_batches", points=1, gravity="core")
@given(n=st.integers(1, 20), batch_size=st.integers(1, 6), drop_last=st.booleans())
@example(n=5, batch_size=2, drop_last=False)
@example(n=5, batch_size=2, drop_last=True)
@example(n=4, batch_size=2, drop_last=False)
@example(n=4, batch_size=2, drop_last=True)
@example(n=7, batch_size=4, drop_last=True)
def test_count_like_loader(answer, n, batch_size, drop_last):
    """the count is the length of a real DataLoader"""
    expect.equal(
        answer.count_batches(n, batch_size, drop_last),
        len(DataLoader(range(n), batch_size=batch_size, drop_last=drop_last)),
        wrong_type="not-an-int",
        wrong_value="batches-miscounted",
    )


def two_loaders(result):
    if not isinstance(result, list | tuple) or len(result) != 2:
        expect.fail("The result is not a pair, expected two DataLoaders.", "not-two-loaders")
    return [expect.instance(part, "DataLoader", mistake="not-two-loaders") for part in result]


def numbered(count):
    return [(torch.tensor([i]), torch.tensor([i])) for i in range(count)]


def batches(answer, loader):
    """One epoch. Each batch is a list of rows, and a row is a sample's x followed by its y."""
    found = []
    for batch in answer.probe.first(loader, 100):
        match batch:
            case [torch.Tensor() as x, torch.Tensor() as y] if x.shape[:1] == (y.numel(),) != (0,):
                found.append(torch.cat([x.reshape(len(x), -1), y.reshape(-1, 1)], 1).tolist())
            case _:
                expect.fail(f"{loader} gave {show(batch)}, expected x and y", "batch-shape")
    return found


def order(answer, loader):
    """The y of each sample in one epoch."""
    return [row[-1] for row in chain(*batches(answer, loader))]


# Each of the next three helpers fails a right answer less than once in 1e12 runs.
def expect_new_shuffles(answer, train):
    first, second = order(answer, train), order(answer, train)
    for a, b, other, mistake in [
        (first, sorted(first), "the stored order", "not-shuffled"),
        (second, first, "the epoch before it", "same-shuffle-every-epoch"),
    ]:
        if len(set(pairwise(a)) & set(pairwise(b))) > 18:
            expect.fail(f"An epoch gave the targets {show(a)}, much like {other}.", mistake)


def expect_repeatable(answer, build):
    runs = []
    for state in (1, 2):
        answer.probe.seed_globals(state)
        train, val = two_loaders(build(seed=5))
        runs.append([order(answer, loader) for loader in (train, train, val)])
    if runs[0] != runs[1]:
        expect.fail("The two calls gave different batches from one seed.", "not-repeatable")


def expect_seed_used(answer, build):
    moves = []  # where each sample of the second epoch stood in the first
    for seed in (1, 2):
        train, _ = two_loaders(build(seed=seed))
        places = {y: place for place, y in enumerate(order(answer, train))}
        moves.append([places.get(y) for y in order(answer, train)])
    if moves[0] == moves[1]:
        expect.fail("The seeds 1 and 2 gave the same shuffles.", "seed-ignored")


@loaders_check(points=0.125)
def test_loader_lengths(answer):
    """with a batch_size of 2, nine samples make 4 training batches, or 2 validation batches"""
    samples = answer.put("samples", numbered(9))
    train, val = two_loaders(answer.make_loaders(samples, samples, batch_size=2, seed=0))
    with expect.blame("train-batch-size"):
        expect.length(train, 4, one_more="short-batch-kept")
    with expect.blame("val-batch-size"):
        expect.length(val, 2, one_less="val-samples-dropped")


@loaders_check(points=0.125, follows=LOADING[:1])
def test_loader_samples(answer):
    """each loader yields its own Subset's samples once, and validation keeps their order"""
    data = answer.put("samples", numbered(26))
    parts = [answer.probe.subset(data, [*rows]) for rows in (range(12), range(12, 26))]
    train, val = two_loaders(answer.make_loaders(*parts, batch_size=3, seed=0))
    seen = sorted(order(answer, train))
    mistake = "looks-through-subset" if max(seen, default=0) > 11 else "samples-repeated"
    expect.equal(
        seen, [*range(12)], f"sorting the y of {train}", any_form=True, wrong_value=mistake
    )
    sizes = [len(batch) for batch in batches(answer, val)]
    expect.equal(sizes, [12, 2], f"counting each batch of {val}", wrong_value="val-batch-size")
    seen, what = order(answer, val), f"reading the y of {val}"
    expect.equal(seen, [*range(12, 26)], what, any_form=True, wrong_value="val-shuffled")


@loaders_check(points=0.25, follows=LOADING[:2])
def test_new_shuffles(answer):
    """every epoch shuffles all the training samples anew"""
    train, _ = two_loaders(answer.make_loaders(numbered(51), numbered(2), batch_size=8, seed=1))
    expect_new_shuffles(answer, train)
    # Four epochs leave out the same 3 of 51 samples about once in 1e13 runs.
    seen = {y for _ in range(4) for y in order(answer, train)}
    if len(missing := sorted(set(range(51)) - seen)) >= 3:
        expect.fail(f"The samples {missing} were in none of 4 epochs.", "same-rows-dropped")


@loaders_check(points=0.125, follows=LOADING[:3])
def test_same_seed(answer):
    """the same seed gives the same epochs, whatever the global state and other loaders do"""

    def build(seed):
        loaders = answer.make_loaders(numbered(24), numbered(2), 8, seed)
        answer.make_loaders(numbered(2), numbered(2), 1, seed=next(other_seeds))
        return loaders

    other_seeds = iter([7, 8])
    expect_repeatable(answer, build)


@loaders_check(points=0.125, follows=LOADING)
def test_other_seed(answer):
    """another seed gives other shuffles"""
    expect_seed_used(answer, partial(answer.make_loaders, numbered(24), numbered(2), 8))


@loaders_check(points=0.125, follows=LOADING)
def test_datasets_unchanged(answer):
    """the datasets are left as they were"""
    samples = answer.put("samples", numbered(9))
    for loader in two_loaders(answer.make_loaders(samples, samples, batch_size=2, seed=1)):
        batches(answer, loader)
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(samples), numbered(9))


@loaders_check(points=0.125, gravity="edge", follows=LOADING)
def test_globals_left_alone(answer):
    """building the loaders leaves the global random state as it was"""
    answer.probe.draw_from_globals()
    rules.leaves_global_state(answer, lambda: answer.make_loaders(numbered(4), numbered(2), 2, 1))


def problem(answer, weight, xs, ys, **options):
    """A model that computes weight * x, a loader with these options, and the loss |output - y|."""
    model = answer.probe.linear(torch.tensor([[weight]]))
    data = answer.probe.tensor_dataset(torch.tensor(xs)[:, None], torch.tensor(ys)[:, None])
    return model, answer.probe.loader(data, options), answer.probe.loss("L1Loss")


def run_training(answer, model, loader, loss_fn, lr=0.0, **options):
    optimizer = answer.probe.sgd(model, {"lr": lr, **options})
    return answer.train_epoch(model, loader, loss_fn, optimizer)


def expect_mean_loss(answer, run):
    for ys, drop_last, wrong, mistake in [
        ([1.0, 2.0, 6.0], False, 1.5, "batch-means-averaged"),
        ([1.0, 4.0, 9.0], True, 2 / 3, "divided-by-dataset-length"),
    ]:
        answer.next_example()
        expect.equal(
            run(*problem(answer, 1.0, [1.0, 2.0, 3.0], ys, batch_size=2, drop_last=drop_last)),
            1.0,
            tolerance=1e-5,
            looks_like={mistake: partial(float, wrong)},
            wrong_type="not-a-float",
            wrong_value="loss-miscounted",
        )
    answer.next_example()
    loss = run(*problem(answer, 1.0, [1.0, 2.0], [3.0, 6.0]))
    expect.equal(loss, 3.0, tolerance=1e-5, any_form=True, wrong_value="loss-miscounted")


def expect_nothing_changed(answer, run):
    model, *rest = problem(answer, 1.0, [3.0], [2.0])
    net, before = answer.probe.partly_frozen(model), answer.probe.ProgramState()
    run(net, *rest)
    changed, reseeded = answer.probe.changes_since(before)
    for name in changed:
        expect.fail(f"After that, {name} gives something else.", "setting-changed")
    for name in reseeded:
        expect.fail(f"After that, the global generator of {name} is reseeded.", "global-reseeded")
    expect.equal(answer.probe.trainable(net), [True, False], wrong_value="flag-changed")


def expect_loader_error(answer, run):
    model, base = answer.probe.linear(torch.ones(1, 1)), [(torch.ones(1), torch.ones(1))] * 2
    answer.probe.damage(base := answer.probe.Damageable(base), 1, "OSError")
    parts = model, answer.probe.loader(base, {}), answer.probe.loss("L1Loss")
    expect.raises(lambda: run(*parts), Exception, returned="error-swallowed")


@train_check(points=0.125)
def test_two_steps(answer):
    """two batches with a gradient of -1 each move the weight up by twice the learning rate"""
    model, *rest = problem(answer, 0.0, [1.0, 1.0], [4.0, 4.0])
    run_training(answer, model, *rest, lr=0.5)
    expect.equal(
        model.weight,
        torch.tensor([[1.0]]),
        looks_like={"gradients-pile-up": lambda: torch.tensor([[1.5]])},
        wrong_value="wrong-steps",
    )


@train_check(points=0.125, follows=STEPS[:1])
def test_given_optimizer(answer):
    """the given optimizer steps on each batch's mean loss, so its momentum counts"""
    model, *rest = problem(answer, 0.0, [2.0, 2.0, 2.0], [9.0, 9.0, 9.0], batch_size=2)
    run_training(answer, model, *rest, lr=0.5, momentum=0.5)
    expect.equal(model.weight, torch.tensor([[2.5]]), tolerance=1e-5, wrong_value="wrong-steps")


@train_check(points=0.125, follows=STEPS)
def test_training_loss(answer):
    """it returns the mean loss of the samples that the loader yields"""
    expect_mean_loss(answer, partial(run_training, answer))


@train_check(points=0.125, follows=[*STEPS, "training_loss"])
def test_loss_before_step(answer):
    """a batch's loss is taken before its step"""
    loss = run_training(answer, *problem(answer, 0.0, [1.0], [4.0]), lr=0.5)
    expect.equal(loss, 4.0, tolerance=1e-5, any_form=True, wrong_value="loss-after-step")


@train_check(points=0.125, follows=STEPS)
def test_training_mode(answer):
    """a model that arrives in evaluation mode is run in training mode"""
    model, *rest = problem(answer, 1.0, [3.0], [2.0])
    answer.note("in training mode net outputs 0, so its weight gets no gradient")
    run_training(answer, answer.probe.with_dropout(model, False), *rest, lr=0.5)
    expect.equal(model.weight, torch.tensor([[1.0]]), wrong_value="not-training-mode")


@train_check(points=0.125, follows=STEPS)
def test_training_leaves_flags(answer):
    """no weight's requires_grad and no global setting is left changed"""
    expect_nothing_changed(answer, partial(run_training, answer))


@train_check(points=0.125, gravity="edge", follows=STEPS)
def test_old_gradient(answer):
    """a gradient left from before the call plays no part"""
    model, *rest = problem(answer, 0.0, [1.0], [4.0])
    answer.probe.leave_gradient(model, torch.tensor([[100.0]]))
    run_training(answer, model, *rest, lr=0.5)
    expect.equal(model.weight, torch.tensor([[0.5]]), wrong_value="stale-gradient")


@train_check(points=0.0625, gravity="edge", follows=[*STEPS, "training_loss"])
def test_graphs_freed(answer):
    """the graphs of earlier batches are not kept"""
    model, *rest = problem(answer, 1.0, [3.0] * 8, [2.0] * 8)
    alive = answer.probe.watch_graphs(model)
    run_training(answer, model, *rest)
    if max(counts := answer.fetch(alive), default=0) > 3:
        expect.fail(f"alive is now {show(counts)}, expected it not to grow", "graph-kept")


@train_check(points=0.0625, gravity="edge", follows=[*STEPS, "training_loss"])
def test_training_error(answer):
    """an error that the loader raises reaches the caller"""
    expect_loader_error(answer, partial(run_training, answer))


@evaluate_check(points=0.25)
def test_short_batch(answer):
    """it returns the mean loss per sample, so losses of 0, 0 and 3 average 1 in batches of two"""
    expect_mean_loss(answer, answer.evaluate)


@evaluate_check(points=0.25, follows="short_batch")
def test_evaluation_mode(answer):
    """a model that arrives in training mode is run in evaluation mode"""
    model, *rest = problem(answer, 1.0, [3.0], [2.0])
    answer.note("net outputs x in evaluation mode, and 0 in training mode")
    loss = answer.evaluate(answer.probe.with_dropout(model, True), *rest)
    expect.equal(loss, 1.0, tolerance=1e-5, any_form=True, wrong_value="not-evaluation-mode")


@evaluate_check(points=0.25, follows="short_batch")
def test_no_gradients(answer):
    """no gradients are recorded, and no weight changes"""
    model, *rest = problem(answer, 1.0, [3.0, 3.0], [2.0, 2.0])
    alive = answer.probe.watch_graphs(model)
    answer.evaluate(model, *rest)
    if any(counts := answer.fetch(alive)):
        expect.fail(f"alive is now {show(counts)}, expected only zeros", "gradients-recorded")
    expect.equal(model.weight, torch.tensor([[1.0]]))


@evaluate_check(points=0.125, follows=["short_batch", "no_gradients"])
def test_evaluation_leaves_flags(answer):
    """no weight's requires_grad and no global setting is left changed"""
    expect_nothing_changed(answer, answer.evaluate)


@evaluate_check(points=0.125, gravity="edge", follows="short_batch")
def test_evaluation_error(answer):
    """an error that the loader raises reaches the caller"""
    expect_loader_error(answer, answer.evaluate)


def houses(count):
    """The rows of a table. The price increases, so it tells the rows apart in any units."""
    return [[i * 7 % 5 + 1, 50 + (i * 11 % 31) ** 2, 100 + i**3 + 50 * i] for i in range(count)]


def house_file(answer, count):
    lines = ["rooms,area,price", *(",".join(map(str, row)) for row in houses(count))]
    return answer.probe.new_file("\n".join(lines) + "\n")


def two_parts(answer, count, seed=1):
    """All the training rows and all the validation rows, for a file of `count` houses."""
    loaders = two_loaders(answer.build_pipeline(house_file(answer, count), 1, seed))
    train, val = ([*chain(*batches(answer, loader))] for loader in loaders)
    if len(train) + len(val) != count or abs(len(train) - 0.8 * count) > 1:
        told = f"The loaders gave {len(train)} and {len(val)} of the {count} rows."
        expect.fail(told, "split-sizes")
    if any(len(row) != 3 for row in train + val):
        expect.fail("A sample does not hold two features and a price.", "batch-shape")
    return train, val


@pipeline_check(points=0.125, gravity="slip", follows="make_loaders")
def test_first_batch(answer):
    """a batch of four houses is two float32 tensors, of shapes (4, F) and (4, 1)"""
    train, _ = two_loaders(answer.build_pipeline(house_file(answer, 10), batch_size=4))
    expect.equal(
        answer.probe.first(train, 1),
        [(torch.zeros(4, 2), torch.zeros(4, 1))],
        any_values=True,
        wrong_shape="batch-shape",
    )


@pipeline_check(points=0.125, follows=PIPING[:2])
def test_split_sizes(answer):
    """the rows are split 80/20, and loaded as make_loaders does"""
    parts = two_parts(answer, 50)
    train, val = two_loaders(answer.build_pipeline(house_file(answer, 50), 3, 1))
    with expect.blame("train-batch-size"):
        expect.length(train, 13, one_more="short-batch-kept")
    with expect.blame("val-batch-size"):
        expect.length(val, 1, one_less="val-samples-dropped")
    if order(answer, val) != order(answer, val):
        expect.fail(f"Two passes over {val} gave different orders.", "val-shuffled")
    if len({tuple(row) for row in chain(*parts)}) < 50:
        expect.fail("With a batch_size of 1, some row came out twice.", "split-sizes")


@pipeline_check(points=0.25, follows=PIPING[:3])
def test_training_statistics(answer):
    """each training column has mean 0 and deviation 1, and validation is in the same units"""
    train, val = (torch.tensor(part).double() for part in two_parts(answer, 20))
    both, file = torch.cat([train, val]), torch.tensor(houses(20)).double()
    both = both[both[:, 2].argsort()]

    def is_standard(column):
        deviations = (column.std(), column.std(correction=0))
        return abs(column.mean()) < 3e-3 and any(abs(one - 1) < 3e-3 for one in deviations)

    for i, name in enumerate(["rooms", "area", "price"]):
        if not is_standard(column := train[:, i]):
            mistake = "validation-leaks" if is_standard(both[:, i]) else "wrong-statistics"
            told = f"In the training rows, {name} has mean {column.mean():.3f} and deviation"
            told += f" {column.std():.3f}, expected 0 and 1."
            expect.fail(told, "not-standardized" if both[:, i].equal(file[:, i]) else mistake)
    likeness = torch.corrcoef(torch.cat([both, file], 1).T)[:3, 3:] > 0.9999
    for i, name in enumerate(["rooms", "area", "price"]):
        if not likeness[i, i]:
            mistake = "columns-mixed-up" if likeness[i].any() else "wrong-statistics"
            told = f"Over both parts, {name} is not the file's column with one shift and one scale."
            expect.fail(told, "val-own-statistics" if val.mean(0).abs().max() < 1e-4 else mistake)


@pipeline_check(points=0.125, follows=PIPING)
def test_random_split(answer):
    """the seed picks the validation rows at random"""
    chosen = []
    for seed in (1, 2):
        train, val = two_parts(answer, 64, seed)
        prices = sorted(row[-1] for row in train + val)
        chosen.append(rows := [i for i, y in enumerate(prices) if y in {row[-1] for row in val}])
        # A random choice is two runs of rows, or evenly spaced, less than once in 1e7 runs.
        gaps = [b - a for a, b in pairwise(rows)]
        if sum(gap > 1 for gap in gaps) < 2 or len(set(gaps)) == 1:
            told = f"With seed {seed} the validation rows are {rows}, expected a random choice."
            expect.fail(told, "split-not-random")
    if chosen[0] == chosen[1]:
        expect.fail(f"The seeds 1 and 2 both give the validation rows {rows}.", "seed-ignored")


@pipeline_check(points=0.125, follows=[*PIPING, "random_split"])
def test_seeded_epochs(answer):
    """every epoch is shuffled anew, and the seed alone decides how"""
    build = partial(answer.build_pipeline, house_file(answer, 50), 4)
    expect_new_shuffles(answer, two_loaders(build(seed=1))[0])
    expect_repeatable(answer, build)
    expect_seed_used(answer, build)


@pipeline_check(points=0.125, gravity="edge", follows=[*PIPING, "seeded_epochs"])
def test_split_leaves_globals(answer):
    """building the pipeline leaves the global random state as it was"""
    path = house_file(answer, 10)
    answer.probe.draw_from_globals()
    rules.leaves_global_state(answer, lambda: answer.build_pipeline(path, 2, 1))


@pipeline_check(points=0.125, gravity="edge", follows=PIPING)
def test_damaged_number(answer):
    """a number that cannot be read raises an error"""
    path = answer.probe.new_file("area,price\n1,5\n2,7\n1.2.3,6\n4,9\n5,8\n6,3\n7,4\n8,2\n")

    def read_all():
        return [answer.probe.first(part, 9) for part in two_loaders(answer.build_pipeline(path, 1))]

    expect.raises(read_all, Exception, returned="error-swallowed")

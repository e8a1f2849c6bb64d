"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex21")

from functools import partial
from itertools import chain
from math import nan

import pytest

from loaderlab.checks import expect, rules
from loaderlab.checks.failure import CheckFailure
from loaderlab.contracts.ranks import indices, require
from loaderlab.contracts.streams import expect_same_items

ANSWER_FILE = "distributed.py"

check = partial(pytest.mark.check, points=0.25, gravity="core")
train_check = partial(check, task="TrainSampler")
eval_check = partial(check, task="EvalSampler")
stream_check = partial(check, task="ShardedStream")
mean_check = partial(check, task="global_mean")
DEALING = ["equal_steps", "all_rows_trained", "train_twice", "seed_decides"]
SHARING = ["two_ranks", "ranks_and_workers", "stream_twice"]


def shares_of(answer, sampler_class, n, world_size):
    samplers = [sampler_class(n, rank, world_size) for rank in range(world_size)]
    return [indices(answer, sampler, n) for sampler in samplers]


@train_check()
def test_equal_steps(answer):
    """two ranks get 3 indices each, from 5 rows and from 6"""
    for n in (5, 6):
        answer.next_example()
        shares = shares_of(answer, answer.TrainSampler, n, 2)
        sizes = tuple(map(len, shares))
        wrong = {(2, 2): "tail-dropped", (4, 4): "padded-too-much", (n, n): "not-split"}
        require(sizes == (3, 3), shares, "3 indices in each", wrong.get(sizes, "ranks-uneven"))


@train_check(follows=DEALING[:1])
def test_all_rows_trained(answer):
    """four ranks cover 42 rows between them, in epoch 0 and in epoch 1"""
    samplers = [answer.TrainSampler(42, rank, 4) for rank in range(4)]
    for epoch in (0, 1):
        for sampler in samplers:
            sampler.set_epoch(epoch)
        shares = [indices(answer, sampler, 42) for sampler in samplers]
        require(set(map(len, shares)) == {11}, shares, "11 indices in each", "ranks-uneven")
        require(len(set(chain(*shares))) == 42, shares, "all of 0 to 41", "ranks-overlap")


@train_check(follows=DEALING[:2])
def test_train_len(answer):
    """len() is the size of this rank's share"""
    with expect.blame("length-not-the-share"):
        for n, rank in [(5, 1), (6, 0)]:
            expect.length(answer.TrainSampler(n, rank, 2), 3)


# Two fair shares of 60 rows are the same less than once in 1e16.
@train_check(follows=DEALING[:2])
def test_train_twice(answer):
    """without set_epoch, a second pass repeats the first"""
    first = indices(answer, sampler := answer.TrainSampler(60, 0, 2), 60)
    expect.equal(indices(answer, sampler, 60), first, wrong_value="passes-differ")


@train_check(follows=DEALING[:3])
def test_seed_decides(answer):
    """the order is a shuffle that the seed decides, whatever the global random state"""
    runs = []
    for state, seed in [(1, 5), (2, 5), (1, 6)]:
        answer.probe.seed_globals(state)
        runs.append(indices(answer, answer.TrainSampler(60, 0, 2, seed=seed), 60))
    require(runs[0] != sorted(runs[0]), runs, "each to be shuffled", "not-shuffled")
    require(runs[0] == runs[1], runs, "the first two to be equal", "not-repeatable")
    require(runs[0] != runs[2], runs, "the last to differ from the first", "seed-ignored")


@train_check(points=0.5, follows=DEALING)
def test_new_epoch(answer):
    """set_epoch gives a rank other rows, and going back to an epoch repeats it"""
    first = indices(answer, sampler := answer.TrainSampler(60, 0, 2), 60)
    sampler.set_epoch(1)
    second = indices(answer, sampler, 60)
    mistake = "epoch-ignored" if first == second else "same-rows-every-epoch"
    require(set(first) != set(second), [first, second], "other rows in epoch 1", mistake)
    sampler.set_epoch(0)
    expect.equal(indices(answer, sampler, 60), first, wrong_value="epoch-not-set")


@train_check(gravity="edge", follows=DEALING)
def test_globals_left_alone(answer):
    """the global random state is left as it was"""
    answer.probe.draw_from_globals()
    rules.leaves_global_state(answer, lambda: indices(answer, answer.TrainSampler(6, 0, 2), 6))


@train_check()
def test_own_sampler(answer):
    """it is not a DistributedSampler"""
    sampler = answer.TrainSampler(6, 0, 2)
    try:
        expect.instance(sampler, "DistributedSampler")
    except CheckFailure:
        return
    expect.fail("That is a DistributedSampler, expected your own.", "uses-distributed-sampler")


@eval_check(points=0.5)
def test_each_row_once(answer):
    """four ranks share 9, 8 or 10 rows as evenly as they can, with no repeat"""
    for n, sizes in [(9, [2, 2, 2, 3]), (8, [2, 2, 2, 2]), (10, [2, 2, 3, 3])]:
        answer.next_example()
        shares = shares_of(answer, answer.EvalSampler, n, 4)
        found = sorted(chain(*shares))
        require(len(found) != 4 * n, shares, "each rank to get a part", "not-split")
        require(len(set(found)) == n, shares, f"all of 0 to {n - 1}", "eval-rows-lost")
        require(len(found) == n, shares, "no index twice", "eval-padded")
        require(sorted(map(len, shares)) == sizes, shares, f"the sizes {sizes}", "shares-uneven")


@eval_check(follows=["each_row_once"])
def test_eval_len(answer):
    """len() is the size of this rank's share"""
    for rank in (0, 1):
        share = indices(answer, sampler := answer.EvalSampler(5, rank, 2), 5)
        with expect.blame("length-not-the-share"):
            expect.length(sampler, len(share))


@eval_check(follows=["each_row_once"])
def test_eval_twice(answer):
    """a second pass repeats the first"""
    first = indices(answer, sampler := answer.EvalSampler(20, 1, 2), 20)
    expect.equal(indices(answer, sampler, 20), first, wrong_value="passes-differ")


@stream_check(points=0.5)
def test_two_ranks(answer):
    """two ranks share out a source that has no length"""
    source = answer.probe.Source(list("abcde"))
    shares = [answer.probe.first(answer.ShardedStream(source, rank, 2), 9) for rank in (0, 1)]
    mistake = "rank-ignored" if len(shares[0]) == len(shares[1]) == 5 else "shares-do-not-fit"
    expect_same_items([*chain(*shares)], list("abcde"), mistake, "together they")
    require(sorted(map(len, shares)) == [2, 3], shares, "sizes of 2 and 3", "shares-uneven")


@stream_check(points=0.5, follows=SHARING[:1])
def test_ranks_and_workers(answer):
    """two ranks of three workers give every item once, and then again in the next epoch"""
    items = list("abcdefghijklm")
    readers = [(answer.ShardedStream(items, rank, 2), n) for rank in (0, 1) for n in (0, 1, 2)]
    for mistake in ("shares-do-not-fit", "pass-not-fresh"):
        shares = [answer.probe.in_worker(ds, worker, 3, 20) for ds, worker in readers]
        found = [*chain(*shares)]
        mistake = {26: "rank-ignored", 39: "not-sharded"}.get(len(found), mistake)
        expect_same_items(found, items, mistake, "together they")
        require(set(map(len, shares)) == {2, 3}, shares, "2 or 3 items in each", "shares-uneven")


@stream_check(follows=SHARING[:2])
def test_stream_twice(answer):
    """every pass starts afresh, and reads the source as it is then"""
    ds = answer.ShardedStream(source := answer.put("source", list("ab")), 0, 1)
    answer.probe.abandon(ds, 1)
    expect_same_items(answer.probe.first(ds, 9), list("ab"), "pass-not-fresh")
    answer.probe.set_item(source, 0, "z")
    expect_same_items(answer.probe.first(ds, 9), list("zb"), "source-loaded")


@stream_check(follows=SHARING)
def test_streams(answer):
    """the first item comes before the source has been read to its end"""
    source = answer.probe.FailingSource([0] * 100, "RuntimeError")
    answer.note("this source raises an error if it is read to its end")
    with expect.blame("source-loaded"):
        answer.probe.abandon(ds := answer.ShardedStream(source, 0, 2), 1)
        answer.probe.in_worker(ds, 1, 2, 1)


@stream_check(gravity="edge", follows=SHARING)
def test_source_error(answer):
    """an error that the source raises reaches the caller"""
    ds = partial(answer.ShardedStream, answer.probe.FailingSource(list("abc"), "OSError"), 0, 2)
    expect.raises(lambda: answer.probe.first(ds(), 9), Exception, returned="error-swallowed")


@mean_check(points=0.5)
def test_mean_per_sample(answer):
    """a rank counts for as many samples as it had"""
    wrong = {"mean-of-means": lambda: 3.0, "means-as-sums": lambda: 1.5}
    result = answer.global_mean([1.0, 5.0], [3, 1])
    expect.equal(result, 2.0, tolerance=1e-5, looks_like=wrong)
    expect.equal(answer.global_mean([0.0, -1.0, 2.5], [5, 2, 1]), 0.0625, tolerance=1e-5)


@mean_check(gravity="edge", follows=["mean_per_sample"])
def test_rank_without_samples(answer):
    """a rank that had no samples has no effect"""
    with expect.blame("empty-rank"):
        expect.equal(answer.global_mean([4.0, nan], [2, 0]), 4.0, tolerance=1e-5, any_form=True)


@mean_check(gravity="edge", follows=["mean_per_sample"])
def test_reports_unchanged(answer):
    """the means and the counts are left as they were"""
    means, counts = answer.put("means", [1.0, 0.0, 5.0]), answer.put("counts", [3, 0, 1])
    answer.global_mean(means, counts)
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(means), [1.0, 0.0, 5.0])
        expect.equal(answer.fetch(counts), [3, 0, 1])

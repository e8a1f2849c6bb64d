"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex6")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect, rules

ANSWER_FILE = "caching.py"
BASICS = ["second_read", "loads_on_demand", "whole_length"]
LIMITS = [*BASICS, "limit_of_two"]


@pytest.mark.check(task="CachedDataset", points=0.375, gravity="core")
def test_second_read(answer):
    """a second read gives the same sample without loading it again"""
    samples = [(torch.tensor([1.0, 2.0]), 0), (torch.tensor([3.0, 4.0]), 1)]
    base = answer.probe.Base(samples)
    ds = answer.CachedDataset(base)
    expect.equal(ds[1], samples[1])
    loads = base.loads
    expect.equal(ds[1], samples[1])
    expect.equal(base.loads, loads, wrong_value="not-remembered")


@pytest.mark.check(task="CachedDataset", points=0.375, gravity="core", follows="second_read")
@given(reads=st.lists(st.integers(0, 3), min_size=1, max_size=8))
@example(reads=[0, 0])
def test_loads_on_demand(answer, reads):
    """the base loads each index at its first read, and nothing else"""
    base = answer.probe.Base(["a", "b", "c", "d"])
    ds = answer.CachedDataset(base)
    expect.equal(base.loads, [], wrong_value="loads-up-front")
    for index in reads:
        expect.equal(ds[index], "abcd"[index])
    expect.equal(base.loads, list(dict.fromkeys(reads)), wrong_value="loads-too-much")


@pytest.mark.check(task="CachedDataset", points=0.125, gravity="core", follows=BASICS[:2])
def test_whole_length(answer):
    """it has the length of the base, however few samples it holds"""
    ds = answer.CachedDataset(["a", "b", "c"], max_items=2)
    for index in range(3):
        with expect.blame("wrong-length"):
            expect.length(ds, 3)
        expect.equal(ds[index], "abc"[index])


@pytest.mark.check(task="CachedDataset", points=0.375, gravity="core", follows=BASICS)
def test_limit_of_two(answer):
    """with room for two, a third sample pushes out the one least recently read"""
    base = answer.probe.Base(["a", "b", "c"])
    ds = answer.CachedDataset(base, max_items=2)
    for index in [0, 1, 0, 2, 0, 1]:
        expect.equal(ds[index], "abc"[index])
    expect.equal(
        base.loads,
        [0, 1, 2, 1],
        looks_like={
            "holds-too-many": lambda: [0, 1, 2],
            "dropped-too-early": lambda: [0, 1, 0, 2, 0, 1],
        },
        wrong_value="dropped-wrong-sample",
    )


@pytest.mark.check(task="CachedDataset", points=0.25, gravity="core", follows=LIMITS)
def test_larger_limits(answer):
    """a hit counts before the cache is full too, and one new sample pushes out only one"""
    ds = answer.CachedDataset(base := answer.probe.Base(["a", "b", "c", "d"]), max_items=3)
    expect.samples(ds, "abcd", [0, 1, 0, 2, 3, 0, 1])
    expect.equal(base.loads, [0, 1, 2, 3, 1], wrong_value="dropped-wrong-sample")
    answer.next_example()
    ds = answer.CachedDataset(base := answer.probe.Base([*range(31)]), max_items=30)
    expect.read(ds, range(31))
    expect.equal(ds[1], 1)
    expect.equal(base.loads, list(range(31)), wrong_value="dropped-too-many")


@pytest.mark.check(task="CachedDataset", points=0.125, gravity="core", follows=BASICS)
def test_nothing_dropped(answer):
    """without a limit, the first of 2,000 samples is still cached after the last is read"""
    ds = answer.CachedDataset(base := answer.probe.Base([*range(2000)]))
    expect.read(ds, range(2000))
    answer.probe.take_loads(base)
    expect.equal(ds[0], 0)
    if base.loads:
        expect.fail("that last read loaded sample 0 again, expected a hit", "dropped-without-limit")


@pytest.mark.check(task="CachedDataset", points=0.375, gravity="core", follows=BASICS)
def test_changed_sample(answer):
    """changing a returned tensor in place, after a miss or a hit, changes no later read"""
    ds = answer.CachedDataset(answer.probe.Base([torch.tensor([1.0])]))
    for mistake in ("miss-handed-out", "hit-handed-out"):
        answer.probe.change_in_place(answer.probe.hold(ds, 0))
        expect.equal(ds[0], torch.tensor([1.0]), wrong_value=mistake)


@pytest.mark.check(
    task="CachedDataset", points=0.25, gravity="core", follows=[*BASICS, "changed_sample"]
)
def test_changed_deep_inside(answer):
    """the same holds for a tensor, a list or a dict inside a sample"""
    for sample in [(torch.tensor([1.0]), 7), ({"boxes": [torch.tensor([1.0])]}, [7])]:
        answer.next_example()
        ds = answer.CachedDataset(answer.put("base", [sample]))
        for _ in range(2):
            answer.probe.change_in_place(answer.probe.hold(ds, 0))
            expect.equal(ds[0], sample, any_form=True, wrong_value="copy-too-shallow")


@pytest.mark.check(
    task="CachedDataset", points=0.125, gravity="core", follows=[*BASICS, "changed_sample"]
)
def test_changed_then_dropped(answer):
    """a change to a returned sample does not come back when the sample is loaded again"""
    ds = answer.CachedDataset([torch.tensor([1.0]), torch.tensor([2.0])], max_items=1)
    answer.probe.change_in_place(answer.probe.hold(ds, 0))
    expect.equal(ds[1], torch.tensor([2.0]))
    expect.equal(ds[0], torch.tensor([1.0]), wrong_value="base-object-handed-out")


@pytest.mark.check(task="CachedDataset", points=0.25, gravity="core", follows=BASICS)
def test_epochs_over_subset(answer):
    """a loader and a loop read through the cache, also when the base is a Subset"""
    base = answer.probe.Base(["a", "b", "c", "d"])
    ds = answer.CachedDataset(answer.probe.subset(base, [3, 1, 2]))
    with expect.blame("looks-through-subset"):
        rules.loader(answer, ds, ["d", "b", "c"])
    expect.equal(answer.probe.first(ds, 3), ["d", "b", "c"])
    expect.equal(base.loads, [3, 1, 2], wrong_value="cache-bypassed")


@pytest.mark.check(task="CachedDataset", points=0.25, gravity="core", follows=LIMITS)
def test_two_caches(answer):
    """two caches share no samples and no limit, even over one base"""
    first = answer.CachedDataset(base := answer.probe.Base(["a", "b"]))
    expect.equal(first[0], "a")
    with expect.blame("state-carried-over"):
        expect.equal(answer.CachedDataset(["y", "z"])[0], "y")
        expect.equal(first[0], "a")
    second = answer.CachedDataset(base, max_items=1)
    with expect.blame("cache-shared"):
        expect.equal(second[0], "a")
        expect.samples(first, ["a", "b"], [1, 0])
        expect.equal(base.loads, [0, 0, 1])


@pytest.mark.check(task="CachedDataset", points=0.125, gravity="edge", follows=BASICS)
def test_loop_ends(answer):
    """a loop ends after the last sample, and an error of the base reaches the caller"""
    rules.ends(answer, answer.CachedDataset(["a", "b"]))
    answer.next_example()
    ds = answer.CachedDataset(base := answer.probe.Base(["a", "b"]))
    answer.probe.fail_next_load(base, "OSError")
    with expect.blame("error-not-passed-on"):
        expect.raises(lambda: ds[0], OSError)

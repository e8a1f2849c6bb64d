"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex6")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect

ANSWER_FILE = "caching.py"


@pytest.mark.check(task="CachedDataset", points=1, gravity="core")
def test_second_read(answer):
    """a second read gives the same sample without loading it again"""
    samples = [(torch.tensor([1.0, 2.0]), 0), (torch.tensor([3.0, 4.0]), 1)]
    base = answer.probe.Base(samples)
    ds = answer.CachedDataset(base)
    expect.equal(ds[1], samples[1])
    loads = base.loads
    expect.equal(ds[1], samples[1])
    expect.equal(base.loads, loads, wrong_value="not-remembered")


@pytest.mark.check(task="CachedDataset", points=1, gravity="core")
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


@pytest.mark.check(task="CachedDataset", points=1, gravity="core")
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

"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex5")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect

ANSWER_FILE = "wrappers.py"


def pair(x, y):
    return torch.tensor([float(x)]), y


@pytest.mark.check(task="TransformDataset", points=1, gravity="core")
def test_transform_negated(answer):
    """the transform changes x and not y"""
    seven, eight = torch.tensor(7), torch.tensor(8)
    ds = answer.TransformDataset([pair(1, seven), pair(2, eight)], answer.probe.torch_module().neg)
    with expect.blame("transform-misapplied"):
        expect.samples(ds, [pair(-1, seven), pair(-2, eight)])


@pytest.mark.check(task="NoisyDataset", points=1, gravity="core")
def test_noisy_two_reads(answer):
    """two reads of a sample differ, and the base stays as it was"""
    base = answer.put("base", [(torch.zeros(4), 7)])
    ds = answer.NoisyDataset(base, sigma=0.5)
    first, second = ds[0], ds[0]
    for sample in (first, second):
        with expect.blame("noise-form"):
            expect.equal(sample, (torch.zeros(4), 7), any_values=True)
    expect.equal(answer.fetch(base), [(torch.zeros(4), 7)], wrong_value="input-changed")
    # Real noise makes four zeros, or the same four numbers twice, less than once in 10**20 tries.
    if not first[0].any():
        expect.fail("x came back as zeros, expected noise on it", "no-noise")
    if torch.equal(first[0], second[0]):
        expect.fail("both reads gave the same x, expected fresh noise", "noise-frozen")


@pytest.mark.check(task="ChainedDataset", points=1, gravity="core")
@given(first=st.integers(1, 4), second=st.integers(1, 4))
@example(first=2, second=1)
def test_chained_two_parts(answer, first, second):
    """the second part's samples follow the first's"""
    samples = [pair(i, i) for i in range(first + second)]
    ds = answer.ChainedDataset([samples[:first], samples[first:]])
    with expect.blame("chain-length"):
        expect.length(ds, first + second)
    with expect.blame("seam"):
        expect.samples(ds, samples)


@pytest.mark.check(task="FilteredDataset", points=1, gravity="core")
def test_filtered_two_labels(answer):
    """the samples with a wanted label are kept, in order"""
    ds = answer.FilteredDataset([pair(1, 8), pair(2, 5), pair(3, 3), pair(4, 8)], {3, 8})
    with expect.blame("filter-wrong"):
        expect.length(ds, 3)
        expect.samples(ds, [pair(1, 8), pair(3, 3), pair(4, 8)])


@pytest.mark.check(task="split_and_augment", points=1, gravity="core", follows="TransformDataset")
def test_split_negated(answer):
    """train is augmented and val is not"""
    dataset = [pair(1, 7), pair(2, 8), pair(3, 9)]
    parts = answer.split_and_augment(dataset, [0, 2], [1], answer.probe.torch_module().neg)
    if not isinstance(parts, tuple | list) or len(parts) != 2:
        expect.fail("that did not return a pair, expected (train, val)", "wrong-type")
    expect.samples(parts[0], [pair(-1, 7), pair(-3, 9)], wrong_value="transform-misapplied")
    expect.samples(
        parts[1], [pair(2, 8)], looks_like={"validation-augmented": lambda i: pair(-2, 8)}
    )

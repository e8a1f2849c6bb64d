"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex7")

import operator

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import draw, expect
from loaderlab.checks.show import show

ANSWER_FILE = "balanced.py"


def pairs(labels):
    return [(torch.tensor([float(i)]), label) for i, label in enumerate(labels)]


@pytest.mark.check(task="BalancedDataset", points=1, gravity="core")
def test_rare_sample_repeated(answer):
    """one rare sample beside three common ones appears three times"""
    base = pairs([0, 0, 0, 1])
    ds = answer.BalancedDataset(base)
    wrong = {"not-oversampled": 4, "undersampled": 2}
    expect.length(ds, 6, looks_like=wrong, one_more="class-overshoots")
    labels = []
    for index in range(6):
        sample = ds[index]
        expect.equal(sample, base[0], any_values=True, wrong_type="sample-altered")
        labels.append(sample[1])
    counts = {f"class {label}": labels.count(label) for label in (0, 1)}
    with expect.picture(lambda: draw.bars(counts | {"expected of each": 3})):
        expect.equal(sorted(labels), [0, 0, 0, 1, 1, 1], "sorted(y for x, y in ds)")


@pytest.mark.check(task="BalancedDataset", points=1, gravity="core")
@given(rare=st.integers(1, 4), more=st.integers(1, 5))
@example(rare=2, more=1)
def test_balanced_length(answer, rare, more):
    """two classes give twice as many samples as the larger has"""
    common = rare + more
    ds = answer.BalancedDataset(pairs([0] * common + [1] * rare))
    whole_rounds = common + common // rare * rare
    wrong = {"remainder-dropped": whole_rounds, "class-overshoots": whole_rounds + rare}
    expect.length(ds, 2 * common, looks_like=wrong)


@pytest.mark.check(task="make_balanced_sampler", points=1, gravity="core")
def test_sampler_type(answer):
    """it returns a Sampler with one draw per label"""
    sampler = answer.make_balanced_sampler([0, 0, 0, 1])
    expect.instance(sampler, "Sampler", mistake="not-a-sampler")
    with expect.blame("sampler-length"):
        expect.length(sampler, 4)


@pytest.mark.check(task="make_balanced_sampler", points=1, gravity="core")
def test_rare_position_drawn(answer):
    """the only sample of one of two classes gets about half of the draws"""
    answer.note("the labels are [0] * 399 + [1]")
    sampler = answer.make_balanced_sampler([0] * 399 + [1])
    drawn = answer.probe.first(sampler, 400)
    try:
        draws = [operator.index(position) for position in drawn]
    except TypeError:
        expect.fail(f"that gave {show(drawn)}, expected integers", "not-positions")
    count = draws.count(399)
    # A right answer falls outside this range less than once in a billion runs.
    if not 135 <= count <= 265:
        mistake = "classes-not-equally-likely"
        if set(draws) <= {0, 1}:
            mistake = "weights-per-class"
        elif len(set(draws)) == 400:
            mistake = "without-replacement"
        counts = {"class 0": len(draws) - count, "class 1": count, "expected of each": 200}
        with expect.picture(lambda: draw.bars(counts)):
            expect.fail(f"position 399 had {count} of the draws, expected about 200", mistake)

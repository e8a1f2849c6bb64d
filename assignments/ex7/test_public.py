"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex7")

from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import draw, expect, rules
from loaderlab.checks.compare import leaves
from loaderlab.checks.failure import AnswerRaised
from loaderlab.checks.show import show

ANSWER_FILE = "balanced.py"

dataset_check = partial(pytest.mark.check, task="BalancedDataset", gravity="core")
sampler_check = partial(pytest.mark.check, task="make_balanced_sampler", gravity="core")
SIZES = ["rare_sample_repeated", "balanced_length", "repeats_are_even"]
READING = [*SIZES, "read_again"]
DRAWING = ["whole_passes", "fresh_passes", "rare_position_drawn", "equal_chances"]


def pairs(labels):
    """Each x holds its own position."""
    return [(torch.tensor([float(i)]), label) for i, label in enumerate(labels)]


def positions(ds, base):
    """Where in the base each sample of ds comes from."""
    known, found = [leaves(sample) for sample in base], []
    for index, sample in enumerate(expect.read(ds)):
        if leaves(sample) not in known:
            told = f"{ds}[{index}] returned {show(sample)}, which is not in the base"
            expect.fail(told, "sample-altered")
        found.append(known.index(leaves(sample)))
    return found


@dataset_check(points=0.25)
def test_rare_sample_repeated(answer):
    """one rare sample beside three common ones appears three times"""
    base = pairs([0, 0, 0, 1])
    ds = answer.BalancedDataset(base)
    wrong = {"not-oversampled": 4, "undersampled": 2}
    expect.length(ds, 6, looks_like=wrong, one_more="class-overshoots")
    labels = [base[i][1] for i in positions(ds, base)]
    counts = {f"class {label}": labels.count(label) for label in (0, 1)}
    with expect.picture(lambda: draw.bars(counts | {"expected of each": 3})):
        what = "sorted(y for x, y in ds)"
        expect.equal(sorted(labels), [0, 0, 0, 1, 1, 1], what, wrong_value="classes-unequal")
    expect.equal(ds[0], base[0], any_values=True, wrong_type="sample-altered")


@dataset_check(points=0.125, follows=SIZES[:1])
@given(rare=st.integers(1, 4), more=st.integers(1, 5))
@example(rare=2, more=1)
def test_balanced_length(answer, rare, more):
    """two classes give twice as many samples as the larger has"""
    common = rare + more
    ds = answer.BalancedDataset(pairs([0] * common + [1] * rare))
    whole_rounds = common + common // rare * rare
    wrong = {"remainder-dropped": whole_rounds, "class-overshoots": whole_rounds + rare}
    expect.length(ds, 2 * common, looks_like=wrong)


@dataset_check(points=0.25, follows=SIZES[:2])
def test_repeats_are_even(answer):
    """classes of 12, 35 and 17 samples all grow to 35, with the repeats spread evenly"""
    base = pairs([0, 1, 2] * 12 + [1] * 23 + [2] * 5)
    ds = answer.BalancedDataset(base)
    with expect.blame("classes-unequal"):
        expect.length(ds, 105)
    repeats = Counter(positions(ds, base))
    for label, expected in enumerate([[2] + [3] * 11, [1] * 35, [2] * 16 + [3]]):
        found = sorted(repeats[i] for i, (_, y) in enumerate(base) if y == label)
        if found != expected:
            mistake = "repeats-uneven" if len(repeats) == len(base) else "sample-left-out"
            told = f"the samples of class {label} appear {found} times\n  expected {expected}"
            expect.fail(told, mistake if sum(found) == 35 else "classes-unequal")


@dataset_check(points=0.25, follows=SIZES)
def test_labels_as_tensors(answer):
    """equal tensor labels are one class"""
    base = pairs([torch.tensor(0), torch.tensor(0), torch.tensor(1)])
    with expect.blame("tensor-labels"):
        ds = answer.BalancedDataset(base)
        expect.length(ds, 4)
        what = "sorted(int(x) for x, y in ds)"
        expect.equal(sorted(positions(ds, base)), [0, 1, 2, 2], what)


@dataset_check(points=0.125, follows=SIZES)
def test_read_again(answer):
    """an index gives the same sample again, also after another dataset is made"""
    ds = answer.BalancedDataset(pairs([1, 0, 0, 1, 0, 0, 0]))
    samples = expect.read(ds)
    with expect.blame("read-changes-state"):
        rules.rereads(answer, ds, samples)
    answer.BalancedDataset(pairs([0, 1, 1]))
    with expect.blame("state-carried-over"):
        expect.length(ds, len(samples))
        expect.samples(ds, samples)


@dataset_check(points=0.125, follows=READING)
def test_base_unchanged(answer):
    """the base is left as it was"""
    base = answer.put("base", pairs([1, 0, 0]))
    expect.read(answer.BalancedDataset(base))
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(base), pairs([1, 0, 0]))


@dataset_check(points=0.125, follows=READING)
def test_subset_base(answer):
    """over a Subset it holds only that subset's samples, also in a DataLoader with workers"""
    whole = pairs([1, 1, 0, 1, 0])
    subset = answer.probe.subset(answer.probe.Base(whole), [4, 3, 2])
    with expect.blame("assumes-tensor-dataset"):
        ds = answer.BalancedDataset(subset)
        found = sorted(positions(ds, whole))
    what = "sorted(int(x) for x, y in ds)"
    expect.equal(found, [2, 3, 3, 4], what, wrong_value="looks-through-subset")
    for workers in (0, 2):
        rules.loader(answer, ds, expect.read(ds), workers)


@dataset_check(points=0.125, follows=READING)
def test_same_seed(answer):
    """the same seed gives the same order, whatever the global random state"""
    base, orders = pairs([0, 0, 0, 1, 1] * 8), []
    for state in (1, 2):
        answer.probe.seed_globals(state)
        orders.append(positions(answer.BalancedDataset(base, seed=5), base))
    expect.equal(*orders, "reading the second dataset's x", wrong_value="not-repeatable")


@dataset_check(points=0.25, follows=[*READING, "base_unchanged", "subset_base", "same_seed"])
def test_reads_the_base(answer):
    """every read fetches its sample from the base, and not from a copy"""
    base = answer.put("base", pairs([0]))
    ds = answer.BalancedDataset(base)
    for x, mistake in [(7.0, "computed-up-front"), (8.0, "samples-kept")]:
        answer.probe.set_item(base, 0, sample := (torch.tensor([x]), 0))
        expect.equal(ds[0], sample, any_form=True, wrong_value=mistake)
    answer.next_example()
    ds = answer.BalancedDataset(base := answer.outside.base(pairs([0, 0, 1])))
    before = len(base.loads)
    answer.probe.one_batch(ds, [0, 0])
    if (loads := len(base.loads) - before) < 2:
        expect.fail(f"That loaded {loads} from the base, expected 2.", "samples-kept")


@dataset_check(points=0.125, gravity="edge", follows=READING)
def test_loop_ends(answer):
    """an index past the end raises IndexError"""
    rules.ends(answer, answer.BalancedDataset(pairs([0, 0, 1])))


@dataset_check(points=0.125, gravity="edge", follows=[*READING, "same_seed"])
def test_globals_left_alone(answer):
    """the global random state is left as it was"""
    base = pairs([0, 0, 0, 0, 0, 1, 1, 1])
    answer.probe.draw_from_globals()
    rules.leaves_global_state(answer, lambda: expect.read(answer.BalancedDataset(base, seed=5)))


@dataset_check(points=0.125, gravity="edge", follows=[*READING, "reads_the_base"])
def test_base_error(answer):
    """an error that the base raises reaches the caller"""
    ds = answer.BalancedDataset(base := answer.probe.Damageable(pairs([0, 0, 1])))
    answer.probe.damage(base, 2, "OSError")
    expect.raises(lambda: expect.read(ds), Exception, returned="error-swallowed")


# A right sampler fails one of the checks below by chance less than once in 100 million runs.
def passes(answer, labels, count, seed=0):
    """The positions that a sampler draws in each of `count` passes."""
    sampler = answer.make_balanced_sampler(labels, answer.probe.generator(seed))
    drawn = answer.probe.passes(sampler, count, len(labels) + 1)
    for position in chain(*drawn):
        if type(position) is not int or not 0 <= position < len(labels):
            told = f"it drew {show(position)}, expected a position from 0 to {len(labels) - 1}"
            expect.fail(told, "not-positions")
    return drawn


@sampler_check(points=0.125)
def test_whole_passes(answer):
    """four labels give four draws in every pass"""
    for number, draws in enumerate(passes(answer, [0, 0, 0, 1], 2), 1):
        if len(draws) != 4:
            told = f"pass {number} had {len(draws) if len(draws) < 4 else 'more than 4'} draws"
            mistake = "sampler-length" if number == 1 else "same-draws-every-pass"
            expect.fail(f"{told}, expected 4", mistake)
    with expect.blame("sampler-length"):
        if not isinstance(sampler := answer.make_balanced_sampler([0, 0, 0, 1]), list):
            expect.length(sampler, 4)


@sampler_check(points=0.25, follows=DRAWING[:1])
def test_fresh_passes(answer):
    """each pass draws afresh"""
    held = {tuple(sorted(draws)) for draws in passes(answer, [0, 0, 1, 0, 0, 0, 1, 0], 20)}
    if len(held) == 1:
        every = held == {(0, 1, 2, 3, 4, 5, 6, 7)}
        told = f"all 20 passes held the positions {list(min(held))}"
        expect.fail(told, "without-replacement" if every else "same-draws-every-pass")


@sampler_check(points=0.25, follows=DRAWING[:2])
def test_rare_position_drawn(answer):
    """the only sample of one of two classes gets about half of the draws"""
    answer.note("the labels are [0] * 399 + [1]")
    (draws,) = passes(answer, [0] * 399 + [1], 1)
    count = draws.count(399)
    mistake = "weights-per-class" if set(draws) <= {0, 1} else "classes-not-equally-likely"
    counts = {"class 0": len(draws) - count, "class 1": count, "expected of each": 200}
    with expect.picture(lambda: draw.bars(counts)):
        expect.share("position 399 came up", count, 400, 1 / 2, mistake)


@sampler_check(points=0.25, follows=DRAWING[:3])
def test_equal_chances(answer):
    """the classes share the draws equally, and so do the samples of a class"""
    labels = [2, 0, 1, 0, 0, 1, 0, 2, 1, 0]
    seen = Counter(chain(*passes(answer, labels, 400)))
    for label, members in enumerate([[1, 3, 4, 6, 9], [2, 5, 8], [0, 7]]):
        total = sum(seen[i] for i in members)
        expect.share(f"class {label} came up", total, 4000, 1 / 3, "classes-not-equally-likely")
        for i in members:
            what = f"among the draws of class {label}, position {i} came up"
            expect.share(what, seen[i], total, 1 / len(members), "uneven-within-class")


@sampler_check(points=0.25, follows=DRAWING)
def test_independent_draws(answer):
    """one draw has no effect on the next"""
    drawn = passes(answer, [0, 1, 0, 1, 0, 1, 0, 1], 300)
    repeats = sum(a == b for draws in drawn for a, b in pairwise(draws))
    halves = sum(sum(i % 2 for i in draws) == 4 for draws in drawn)
    with expect.blame("draws-not-independent"):
        expect.share("a draw repeated the one before it", repeats, 2100, 1 / 8)
        expect.share("a pass held four draws of each class", halves, 300, 70 / 256)


@sampler_check(points=0.25, follows=DRAWING)
def test_label_tensor(answer):
    """labels in a tensor are balanced too"""
    with expect.blame("tensor-labels"):
        count = Counter(chain(*passes(answer, torch.tensor([0, 0, 0, 1]), 200)))[3]
        expect.share("position 3 came up", count, 800, 1 / 2)


@sampler_check(points=0.25, follows=DRAWING)
def test_generator_decides(answer):
    """the generator decides the draws, whatever the global random state"""
    runs = []
    for state, seed in [(1, 5), (2, 5), (1, 6)]:
        answer.probe.seed_globals(state)
        runs.append(passes(answer, [0, 0, 1, 0, 0, 0, 1, 0], 3, seed))
    if runs[0] != runs[1]:
        expect.fail("equal generators gave different draws", "generator-ignored")
    if runs[0] == runs[2]:
        expect.fail("different generators gave the same draws", "generator-ignored")


@sampler_check(points=0.125, follows=[*DRAWING, "label_tensor"])
def test_labels_unchanged(answer):
    """the labels are left as they were"""
    for before in ([2, 1, 1], torch.tensor([2, 1, 1])):
        answer.next_example()
        labels = answer.put("labels", before)
        with suppress(AnswerRaised):  # that is the rule on gaps between labels, not this one
            passes(answer, labels, 1)
        with expect.blame("input-changed"):
            expect.equal(answer.fetch(labels), before)


@sampler_check(points=0.25, gravity="slip", follows=DRAWING[:2])
def test_sampler_type(answer):
    """it returns a Sampler"""
    expect.instance(answer.make_balanced_sampler([0, 0, 0, 1]), "Sampler", mistake="not-a-sampler")

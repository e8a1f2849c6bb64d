"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex5")

from contextlib import suppress

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.failure import AnswerRaised, CheckFailure

ANSWER_FILE = "wrappers.py"


def pair(x, y):
    return torch.tensor([float(x)]), y


THREE = [pair(1, 7), pair(2, 8), pair(3, 9)]


# These four helpers hold the rules that the wrappers share. Each is given `wrap`, which makes a
# wrapper of a base, and `wanted`, which is what that wrapper should hold if the base is THREE.
def expect_steady(answer, wrap, wanted):
    ds = wrap(base := answer.put("base", THREE))
    with expect.blame("wrapper-length"):
        expect.length(ds, len(wanted))
    rules.rereads(answer, ds, wanted)
    expect.equal(answer.fetch(base), THREE, wrong_value="input-changed")
    wrap([pair(5, 9), pair(6, 7)])[0]
    with expect.blame("state-carried-over"):
        expect.length(ds, len(wanted))
        expect.samples(ds, wanted)


def expect_any_base(answer, wrap, wanted):
    with expect.blame("assumes-tensor-dataset"):
        expect.samples(wrap(answer.probe.Base(THREE)), wanted)
    answer.next_example()
    parent = answer.probe.Base([list(sample) for sample in [pair(50, 7), *reversed(THREE)]])
    with expect.blame("looks-through-subset"):
        rules.loader(answer, wrap(answer.probe.subset(parent, [3, 2, 1])), wanted)


def expect_late_reads(answer, wrap, shift=0, may_scan=False):
    """The wrapper adds `shift` to x. Its constructor may load samples only if it `may_scan`."""
    if not may_scan:
        len(wrap(base := answer.probe.Base(THREE)))
        expect.equal(base.loads, [], wrong_value="loads-up-front")
        answer.next_example()
    ds = wrap(base := answer.put("base", THREE))
    for x, mistake in [(20, "computed-up-front"), (30, "samples-kept")]:
        answer.probe.set_item(base, 0, pair(x, 7))
        expect.equal(ds[0], pair(x + shift, 7), wrong_value=mistake)


def expect_honest_loop(answer, wrap):
    rules.ends(answer, wrap(THREE))
    answer.next_example()
    answer.probe.damage(base := answer.probe.Damageable(THREE), 2, "OSError")
    expect.raises(lambda: answer.probe.first(wrap(base), 9), Exception, returned="error-swallowed")


def expect_fresh(ds):
    """Sample 0 of `ds` goes through a transform that gives a new result at every call."""
    first, second = expect.read(ds, [0, 0])
    expect.equal([first, second], [pair(1, 7)] * 2, any_values=True)
    if torch.equal(first[0], second[0]):
        expect.fail("both reads gave the same x, expected a new one", "transform-not-fresh")


@pytest.mark.check(task="TransformDataset", points=0.25, gravity="core")
def test_transform_negated(answer):
    """the transform changes x and not y"""
    seven, eight = torch.tensor(7), torch.tensor(8)
    ds = answer.TransformDataset([pair(1, seven), pair(2, eight)], answer.probe.torch_module().neg)
    with expect.blame("transform-misapplied"):
        expect.samples(ds, [pair(-1, seven), pair(-2, eight)])


@pytest.mark.check(
    task="TransformDataset", points=0.125, gravity="core", follows="transform_negated"
)
def test_transform_fresh(answer):
    """the transform is called anew at every read"""
    expect_fresh(answer.TransformDataset(THREE, answer.probe.Changing()))


def adding_100(answer):
    return lambda base: answer.TransformDataset(base, answer.probe.Add(100))


PLUS_100 = [pair(101, 7), pair(102, 8), pair(103, 9)]


@pytest.mark.check(
    task="TransformDataset",
    points=0.125,
    gravity="core",
    follows=["transform_negated", "transform_fresh"],
)
def test_transform_steady(answer):
    """reading changes neither it nor its base, and nor does a second wrapper"""
    expect_steady(answer, adding_100(answer), PLUS_100)


@pytest.mark.check(
    task="TransformDataset",
    points=0.125,
    gravity="core",
    follows=["transform_negated", "transform_fresh", "transform_steady"],
)
def test_transform_any_dataset(answer):
    """it can wrap any dataset, such as a Subset, and a loader yields what indexing gives"""
    expect_any_base(answer, adding_100(answer), PLUS_100)


@pytest.mark.check(
    task="TransformDataset",
    points=0.125,
    gravity="core",
    follows=["transform_negated", "transform_fresh", "transform_steady"],
)
def test_transform_late_reads(answer):
    """building it loads no sample, and every read asks the base"""
    expect_late_reads(answer, adding_100(answer), shift=100)


@pytest.mark.check(
    task="TransformDataset",
    points=0.125,
    gravity="edge",
    follows=["transform_negated", "transform_fresh", "transform_steady"],
)
def test_transform_loop(answer):
    """a loop ends after the last sample, and an error of the base reaches the caller"""
    expect_honest_loop(answer, adding_100(answer))


@pytest.mark.check(
    task="TransformDataset",
    points=0.125,
    gravity="core",
    follows=["transform_negated", "transform_steady", "transform_any_dataset"],
)
def test_transform_one_part(answer):
    """wrapping a Subset changes neither its parent nor another Subset of that parent"""
    parent = answer.TransformDataset(THREE, answer.probe.Add(100))
    train, val = answer.probe.subset(parent, [0, 1]), answer.probe.subset(parent, [2])
    ds = answer.TransformDataset(train, answer.probe.Add(20))
    with expect.blame("base-changed"):
        expect.samples(ds, [pair(121, 7), pair(122, 8)])
        expect.samples(val, [pair(103, 9)])


@pytest.mark.check(task="NoisyDataset", points=0.125, gravity="core")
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


@pytest.mark.check(task="NoisyDataset", points=0.25, gravity="core", follows="noisy_two_reads")
def test_noisy_bell(answer):
    """each element gets its own Gaussian noise, of mean 0 and deviation sigma"""
    x = torch.full((10, 20, 20), 3.0)
    sample = answer.NoisyDataset([(x, 7)], sigma=0.3)[0]
    with expect.blame("noise-form"):
        expect.equal(sample, (x, 7), any_values=True)
    expect.equal(sample[1], 7, "its label", wrong_value="label-changed")
    # Real noise fails any of these bounds less than once in 10**9 tries.
    noise = sample[0] - 3
    if (count := len(noise.unique())) < 3000:
        told = f"the 4000 elements got only {count} different noise values"
        expect.fail(f"{told}, expected one each", "noise-correlated")
    if not abs(noise.mean()) < 0.125 * max(0.3, noise.std()):
        expect.fail(f"the noise has mean {noise.mean():.3g}, expected about 0", "noise-not-centred")
    if not 0.27 < noise.std() < 0.33:
        expect.fail(f"the noise has deviation {noise.std():.3g}, expected about 0.3", "noise-size")
    far = int((noise.abs() > 0.6).sum())
    expect.share("the noise was more than 0.6 from 0", far, 4000, 0.0455, "noise-not-gaussian")


@pytest.mark.check(
    task="NoisyDataset", points=0.25, gravity="core", follows=["noisy_two_reads", "noisy_bell"]
)
def test_noisy_two_epochs(answer):
    """a loader yields fresh noise in every worker and in every epoch"""
    zeros = [(torch.zeros(4), 7), (torch.zeros(4), 7)]
    ds, seen = answer.NoisyDataset(answer.probe.subset(zeros, [0, 1]), sigma=0.5), []
    with expect.blame("wrapper-length"):
        expect.length(ds, 2)
    for _ in range(2):
        epoch = answer.probe.through_loader(ds, 1, 2, 3)
        with expect.blame("loader-differs"):
            expect.equal(epoch, zeros, any_values=True)
        seen += [tuple(x.tolist()) for x, _ in epoch]
    if len(set(seen)) < 4:  # by chance, less than once in 10**20 tries
        mistake = "workers-repeat-noise" if any(seen[0]) else "loader-differs"
        expect.fail("two of those four samples got the same noise, expected fresh noise", mistake)


def faintly_noisy(answer):
    """float32 absorbs this noise, so the samples are those of the base."""
    return lambda base: answer.NoisyDataset(base, sigma=1e-30)


@pytest.mark.check(
    task="NoisyDataset", points=0.125, gravity="core", follows=["noisy_two_reads", "noisy_bell"]
)
def test_noisy_steady(answer):
    """reading changes neither it nor its base, and nor does a second wrapper"""
    expect_steady(answer, faintly_noisy(answer), THREE)


@pytest.mark.check(
    task="NoisyDataset",
    points=0.0625,
    gravity="core",
    follows=["noisy_two_reads", "noisy_bell", "noisy_steady"],
)
def test_noisy_any_dataset(answer):
    """it can wrap any dataset, such as a Subset, and a loader yields what indexing gives"""
    expect_any_base(answer, faintly_noisy(answer), THREE)


@pytest.mark.check(
    task="NoisyDataset",
    points=0.125,
    gravity="core",
    follows=["noisy_two_reads", "noisy_bell", "noisy_steady"],
)
def test_noisy_late_reads(answer):
    """building it loads no sample, and every read asks the base"""
    expect_late_reads(answer, faintly_noisy(answer))


@pytest.mark.check(
    task="NoisyDataset",
    points=0.0625,
    gravity="edge",
    follows=["noisy_two_reads", "noisy_bell", "noisy_steady"],
)
def test_noisy_loop(answer):
    """a loop ends after the last sample, and an error of the base reaches the caller"""
    expect_honest_loop(answer, faintly_noisy(answer))


@pytest.mark.check(task="ChainedDataset", points=0.125, gravity="core")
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


@pytest.mark.check(task="ChainedDataset", points=0.125, gravity="core", follows="chained_two_parts")
def test_chained_four_parts(answer):
    """every seam is crossed at the right index, whatever the lengths of the parts"""
    samples = [pair(i, i) for i in range(8)]
    ds = answer.ChainedDataset([samples[:2], samples[2:3], samples[3:6], samples[6:]])
    with expect.blame("chain-length"):
        expect.length(ds, 8)
    with expect.blame("seam"):
        expect.samples(ds, samples)


@pytest.mark.check(
    task="ChainedDataset",
    points=0.125,
    gravity="edge",
    follows=["chained_two_parts", "chained_four_parts"],
)
def test_chained_empty_part(answer):
    """an empty part takes up no index"""
    with expect.blame("empty-part"):
        expect.samples(answer.ChainedDataset([THREE[:2], [], THREE[2:]]), THREE)


def chaining(answer):
    return lambda base: answer.ChainedDataset([base, [pair(4, 6)]])


@pytest.mark.check(
    task="ChainedDataset",
    points=0.125,
    gravity="core",
    follows=["chained_two_parts", "chained_four_parts"],
)
def test_chained_steady(answer):
    """reading changes neither it nor its base, and nor does a second wrapper"""
    expect_steady(answer, chaining(answer), [*THREE, pair(4, 6)])


@pytest.mark.check(
    task="ChainedDataset",
    points=0.125,
    gravity="core",
    follows=["chained_two_parts", "chained_four_parts", "chained_steady"],
)
def test_chained_any_dataset(answer):
    """it can wrap any dataset, such as a Subset, and a loader yields what indexing gives"""
    expect_any_base(answer, chaining(answer), [*THREE, pair(4, 6)])


@pytest.mark.check(
    task="ChainedDataset",
    points=0.125,
    gravity="core",
    follows=["chained_two_parts", "chained_four_parts", "chained_steady"],
)
def test_chained_late_reads(answer):
    """building it loads no sample, and every read asks the base"""
    expect_late_reads(answer, chaining(answer))


@pytest.mark.check(
    task="ChainedDataset",
    points=0.125,
    gravity="edge",
    follows=["chained_two_parts", "chained_four_parts", "chained_steady"],
)
def test_chained_loop(answer):
    """a loop ends after the last sample, and an error of the base reaches the caller"""
    expect_honest_loop(answer, chaining(answer))


@pytest.mark.check(task="ChainedDataset", points=0.125, gravity="fatal")
def test_chained_by_hand(answer):
    """it neither subclasses ConcatDataset nor keeps one"""
    ds, state = answer.ChainedDataset([answer.probe.Base(THREE), answer.probe.Base(THREE)]), b""
    with suppress(AnswerRaised):
        state = answer.probe.pickle_bytes(ds).tobytes()
    if b"torch.utils.data.dataset" in state and b"ConcatDataset" in state:
        expect.fail(f"{ds} holds a ConcatDataset, expected no use of it", "uses-concat")
    try:
        expect.instance(ds, "ConcatDataset")
    except CheckFailure:
        return
    expect.fail(f"{ds} is a ConcatDataset, expected no use of it", "uses-concat")


@pytest.mark.check(task="FilteredDataset", points=0.25, gravity="core")
def test_filtered_two_labels(answer):
    """the samples with a wanted label are kept, in order"""
    ds = answer.FilteredDataset([pair(1, 8), pair(2, 5), pair(3, 3), pair(4, 8)], {3, 8})
    with expect.blame("filter-wrong"):
        expect.length(ds, 3)
        expect.samples(ds, [pair(1, 8), pair(3, 3), pair(4, 8)])


@pytest.mark.check(
    task="FilteredDataset", points=0.25, gravity="core", follows="filtered_two_labels"
)
def test_filtered_tensor_label(answer):
    """a label may be a 0-d tensor, and it stays one"""
    base = [pair(1, torch.tensor(8)), pair(2, torch.tensor(5)), pair(3, torch.tensor(3))]
    with expect.blame("tensor-label"):
        ds = answer.FilteredDataset(base, {3, 8})
        expect.length(ds, 2)
        expect.samples(ds, [base[0], base[2]])


def keeping_7_and_9(answer):
    return lambda base: answer.FilteredDataset(base, [9, 7])


@pytest.mark.check(
    task="FilteredDataset", points=0.125, gravity="core", follows=["filtered_two_labels"]
)
def test_filtered_steady(answer):
    """reading changes neither it nor its base, and nor does a second wrapper"""
    expect_steady(answer, keeping_7_and_9(answer), [pair(1, 7), pair(3, 9)])


@pytest.mark.check(
    task="FilteredDataset",
    points=0.125,
    gravity="core",
    follows=["filtered_two_labels", "filtered_steady"],
)
def test_filtered_any_dataset(answer):
    """it can wrap any dataset, such as a Subset, and a loader yields what indexing gives"""
    expect_any_base(answer, keeping_7_and_9(answer), [pair(1, 7), pair(3, 9)])


@pytest.mark.check(
    task="FilteredDataset",
    points=0.125,
    gravity="core",
    follows=["filtered_two_labels", "filtered_steady"],
)
def test_filtered_late_reads(answer):
    """every read asks the base"""
    expect_late_reads(answer, keeping_7_and_9(answer), may_scan=True)


@pytest.mark.check(
    task="FilteredDataset",
    points=0.125,
    gravity="edge",
    follows=["filtered_two_labels", "filtered_steady"],
)
def test_filtered_loop(answer):
    """a loop ends after the last sample, and an error of the base reaches the caller"""
    expect_honest_loop(answer, keeping_7_and_9(answer))


def two_parts(parts):
    if not isinstance(parts, tuple | list) or len(parts) != 2:
        expect.fail("that did not return a pair, expected (train, val)", "wrong-type")
    return parts


SPLIT = ["TransformDataset", "split_negated"]


@pytest.mark.check(
    task="split_and_augment", points=0.25, gravity="core", follows="TransformDataset"
)
def test_split_negated(answer):
    """train is augmented and val is not"""
    dataset = [pair(1, 7), pair(2, 8), pair(3, 9)]
    negate = answer.probe.torch_module().neg
    parts = two_parts(answer.split_and_augment(dataset, [0, 2], [1], negate))
    expect.samples(parts[0], [pair(-1, 7), pair(-3, 9)], wrong_value="transform-misapplied")
    expect.samples(
        parts[1], [pair(2, 8)], looks_like={"validation-augmented": lambda i: pair(-2, 8)}
    )


@pytest.mark.check(task="split_and_augment", points=0.125, gravity="core", follows=SPLIT)
def test_split_in_given_order(answer):
    """each part holds its own positions in the given order, and the data is left unchanged"""
    samples = [*THREE, pair(4, 6), pair(5, 5)]
    data = answer.put("data", samples)
    train, val = two_parts(answer.split_and_augment(data, [2, 0], [4, 1], answer.probe.Add(100)))
    with expect.blame("positions-wrong"):
        for part, wanted in [
            (train, [pair(103, 9), pair(101, 7)]),
            (val, [samples[4], samples[1]]),
        ]:
            expect.length(part, 2)
            expect.samples(part, wanted)
    expect.equal(answer.fetch(data), samples, wrong_value="input-changed")


@pytest.mark.check(task="split_and_augment", points=0.25, gravity="core", follows=SPLIT)
def test_split_fresh(answer):
    """train is augmented anew at every read"""
    expect_fresh(two_parts(answer.split_and_augment(THREE, [0], [1], answer.probe.Changing()))[0])


def augmenting(answer):
    """Puts all three positions in train."""
    add = answer.probe.Add
    return lambda base: two_parts(answer.split_and_augment(base, [0, 1, 2], [0], add(100)))[0]


@pytest.mark.check(task="split_and_augment", points=0.125, gravity="core", follows=SPLIT)
def test_split_any_dataset(answer):
    """it can split any dataset, such as a Subset, and a loader yields what indexing gives"""
    expect_any_base(answer, augmenting(answer), PLUS_100)


@pytest.mark.check(task="split_and_augment", points=0.125, gravity="core", follows=SPLIT)
def test_split_shared_parent(answer):
    """a transform that the dataset already has still applies to both parts, and to the dataset"""
    parent = answer.TransformDataset(THREE, answer.probe.Add(100))
    train, val = two_parts(answer.split_and_augment(parent, [0, 1], [2], answer.probe.Add(20)))
    with expect.blame("base-changed"):
        expect.samples(train, [pair(121, 7), pair(122, 8)])
        expect.samples(val, [pair(103, 9)])
        expect.samples(parent, PLUS_100)


@pytest.mark.check(task="split_and_augment", points=0.125, gravity="edge", follows=SPLIT)
def test_split_loop(answer):
    """a loop over train ends after its last sample, and an error of the data reaches the caller"""
    expect_honest_loop(answer, augmenting(answer))

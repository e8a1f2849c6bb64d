"""Hidden checks for ex5.

Each statistical bound fails real Gaussian noise less than once in 10**8 tries, and all of them
together less than once in a million.
"""

from functools import partial
from itertools import accumulate, combinations, pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.show import show

transform_check = partial(pytest.mark.check, task="TransformDataset")
noisy_check = partial(pytest.mark.check, task="NoisyDataset")
chained_check = partial(pytest.mark.check, task="ChainedDataset")
filtered_check = partial(pytest.mark.check, task="FilteredDataset")
split_check = partial(pytest.mark.check, task="split_and_augment")
few = partial(settings, max_examples=8)

positions = st.lists(st.integers(0, 5), max_size=7)
label_lists = st.lists(st.integers(-2, 4), min_size=1, max_size=8)
SHUFFLED = [5, 0, 3, 6, 1]


def labelled(labels):
    return [(torch.tensor([10.0 + i]), y) for i, y in enumerate(labels)]


def pairs(count):
    return labelled(range(count))


def added(samples, amount):
    return [(x + amount, y) for x, y in samples]


def pick(samples, indices):
    return [samples[i] for i in indices]


def holds(ds, samples, mistake, **options):
    with expect.blame(mistake):
        expect.length(ds, len(samples))
        expect.samples(ds, samples, **options)


def bases(answer):
    """Each kind of base in turn, with its samples. The Subset comes last."""
    for count, as_list in [(0, False), (1, True), (2, False), (4, True)]:
        answer.next_example()
        yield pairs(count) if as_list else answer.probe.Base(pairs(count)), pairs(count)
    answer.next_example()
    yield answer.probe.subset(answer.probe.Base(pairs(7)), SHUFFLED), pick(pairs(7), SHUFFLED)


def expect_indices(answer, ds, samples, **options):
    expect.length(ds, len(samples))
    rules.ends(answer, ds)
    rules.negative_indices(ds, samples, **options)


def expect_loadable(answer, ds, samples, **options):
    rules.is_dataset(ds)
    rules.numpy_indices(ds, samples, **options)
    rules.loader(answer, ds, samples, **options)
    rules.pickles(answer, ds, samples, **options)


def expect_shared_rules(answer, wrap, workers=2, **options):
    """`wrap(base, samples)` gives a dataset and what it should hold."""
    for base, samples in bases(answer):
        ds, wanted = wrap(base, samples)
        expect_indices(answer, ds, wanted, **options)
        expect_loadable(answer, ds, wanted, **options)
    rules.loader(answer, ds, wanted, workers, **options)


def expect_pure(answer, wrap, **options):
    samples = [[x, y] for x, y in pairs(4)]  # lists, which can be assigned into
    base = answer.put("base", samples)
    ds, wanted = wrap(base, pairs(4))
    expect.read(ds)
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(base), samples)
    rules.rereads(answer, ds, wanted, **options)
    holds(*wrap(pairs(7)[2:], pairs(7)[2:]), "state-carried-over", **options)
    holds(ds, wanted, "state-carried-over", **options)


def expect_lazy(answer, build):
    for through_subset in (False, True):
        answer.next_example()
        base = answer.probe.Base(pairs(3))
        build(answer.probe.subset(base, [2, 0]) if through_subset else base)
        if loads := answer.probe.take_loads(base):
            expect.fail(f"that loaded samples {show(loads)}, expected none", "reads-up-front")


def expect_any_transform(answer, build):
    """`build(base, transform)` gives a dataset that transforms both samples of `base`."""
    ds = build(pairs(2), answer.probe.Changing())
    reads = [ds[1] for _ in range(3)]
    for read in reads:
        expect.equal(read, pairs(2)[1], any_values=True)
    if len({x.item() for x, _ in reads}) < len(reads):
        message = f"those returned {show([x for x, _ in reads])} as x, expected a new result each"
        expect.fail(message, "transform-not-fresh")
    odd = [("cat", torch.tensor(1.5)), (np.ones(2), "b")]
    for result in [torch.tensor([[3]]), np.ones(2), "text", [1, 2], (1.5, 2), 0, None]:
        answer.next_example()
        with expect.blame("transform-result-altered"):
            ds = build(odd, answer.probe.Constant(result))
            expect.samples(ds, [(result, y) for _, y in odd])
    answer.next_example()
    numbers = [(torch.tensor([1]), 0), (0.5, 1)]
    holds(build(numbers, answer.probe.Add(1)), added(numbers, 1), "transform-result-altered")
    answer.next_example()
    holds(build(pairs(2), answer.probe.FalsyAdd(1)), added(pairs(2), 1), "transform-truthiness")


def noise_in(samples, x, what):
    for sample in samples:
        with expect.blame("noise-form"):
            expect.equal(sample, (x, 7), what, any_values=True)
    return torch.stack([sample[0] for sample in samples]).double() - x.double()


def read_noise(answer, ds, x, indices):
    answer.note(f"noise: what {len(indices)} reads of {ds} added to x")
    return noise_in(expect.read(ds, indices), x, f"{ds}[{indices[0]}]")


def expect_size(noise, sigma, mistake="noise-size"):
    """Seven standard errors each. Written so that NaN fails."""
    mean, deviation, error = noise.mean(), noise.std(), 7 / noise.numel() ** 0.5
    if not mean.abs() < error * max(sigma, deviation):
        expect.fail(f"the noise has mean {mean:.3g}, expected about 0", "noise-not-centred")
    if not abs(deviation / sigma - 1) < error / 2**0.5:
        expect.fail(f"the noise has deviation {deviation:.3g}, expected about {sigma}", mistake)


def transformed(answer, base, samples):
    return answer.TransformDataset(base, answer.probe.Add(100)), added(samples, 100)


def faintly_noisy(answer, base, samples):
    return answer.NoisyDataset(base, 0.001), samples  # the labels tell samples apart


def chained(answer, base, samples):
    extra = labelled([8, 9])
    return answer.ChainedDataset([base, extra, base]), samples + extra + samples


def filtered(answer, base, samples):
    return answer.FilteredDataset(base, {1, 3, 5}), [(x, y) for x, y in samples if y in (1, 3, 5)]


def split(answer, *args, **kwargs):
    parts = answer.split_and_augment(*args, **kwargs)
    if not isinstance(parts, tuple | list) or len(parts) != 2:
        expect.fail(f"that returned {show(parts)}, expected a pair (train, val)", "wrong-type")
    return [expect.instance(part, "Dataset", show(part), "not-a-dataset") for part in parts]


def split_part(answer, which, base, samples):
    indices = list(range(len(samples)))[::-1]
    lists = (indices[1:], indices[:1]) if which == 0 else (indices[:1], indices[1:])
    part = split(answer, base, *lists, answer.probe.Add(100))[which]
    return part, added(pick(samples, indices[1:]), 100 if which == 0 else 0)


@transform_check(points=2)
def test_transform_samples(answer):
    """there is one sample for each of the base's: (transform(x), y)"""
    for samples in (pairs(1), labelled(torch.tensor([4, -1, 4])), pairs(300)):
        answer.next_example()
        ds = answer.TransformDataset(base=samples, transform=answer.probe.Add(100))
        with expect.blame("wrapper-length"):
            expect.length(ds, len(samples))
        with expect.blame("transform-misapplied"):
            expect.samples(ds, added(samples, 100), [*range(len(samples))[:3], len(samples) - 1])


@transform_check(points=1, needs="transform_samples")
def test_transform_lazy(answer):
    """no sample is read at construction"""
    expect_lazy(answer, lambda base: transformed(answer, base, []))


@transform_check(points=1, needs="transform_samples")
def test_transform_any(answer):
    """any callable is called at every read, and its result is returned as it is"""
    expect_any_transform(answer, answer.TransformDataset)


@transform_check(points=2, needs="transform_samples")
def test_transform_independent(answer):
    """wrappers change neither their base, nor its parent, nor each other"""
    for own in (0, 5):
        answer.next_example()
        parent = answer.probe.Parent(pairs(3), answer.probe.Add(own) if own else None)
        samples = added(pairs(3), own)
        first = answer.TransformDataset(answer.probe.subset(parent, [2, 0]), answer.probe.Add(100))
        second = answer.TransformDataset(answer.probe.subset(parent, [1]), answer.probe.Add(200))
        whole = answer.TransformDataset(parent, answer.probe.Add(300))
        stacked = answer.TransformDataset(whole, answer.probe.Add(400))
        holds(first, added(pick(samples, [2, 0]), 100), "base-changed")
        holds(second, added(samples[1:2], 200), "base-changed")
        for ds, amount in [(stacked, 700), (whole, 300), (parent, 0)]:
            holds(ds, added(samples, amount), "base-changed")
    answer.next_example()
    expect_pure(answer, partial(transformed, answer))
    answer.next_example()  # additions alone cannot tell first from last
    inner = answer.TransformDataset(pairs(2), answer.probe.Constant(5))
    holds(answer.TransformDataset(inner, answer.probe.Add(1)), [(6, 0), (6, 1)], "base-unwrapped")


@transform_check(points=2, needs="transform_samples")
def test_transform_rules(answer):
    """over any base, it follows the shared rules on indices, pickling and loaders"""
    expect_shared_rules(answer, partial(transformed, answer))


@noisy_check(points=1)
def test_noisy_samples(answer):
    """there is one sample for each of the base's: x with some noise on it, and y as it was"""
    labels = [7, torch.tensor(2), torch.tensor([0.5]), 1.5]
    samples = [(torch.full((3,), (i + 1) / 8), y) for i, y in enumerate(labels)]
    ds = answer.NoisyDataset(base=samples, sigma=0.1)
    with expect.blame("wrapper-length"):
        expect.length(ds, 4)
    for i, (sample, (x, y)) in enumerate(zip(expect.read(ds), samples, strict=True)):
        expect.equal(sample, (x, y), f"{ds}[{i}]", any_values=True)
        with expect.blame("label-changed"):
            expect.equal(sample[1], y, f"{ds}[{i}][1]")
        if not (sample[0] - x).abs().max() > 0:
            message = f"{ds}[{i}][0] is {show(sample[0])}, expected {show(x)} plus noise"
            expect.fail(message, "no-noise")


@noisy_check(points=1, needs="noisy_samples")
def test_noisy_independent(answer):
    """the noise is independent between elements, between samples and between reads"""
    x = torch.full((2, 2, 2), 0.5)
    ds = answer.NoisyDataset([(x, 7), (x, 7)], sigma=0.1)
    noise = read_noise(answer, ds, x, [0, 1, 0] * 200)
    if len(noise.unique(dim=0)) < 600:
        expect.fail("two of those reads got the same noise, expected fresh noise", "noise-frozen")
    reads = [f"{ds}[0]", f"the {ds}[1] after it", f"the next {ds}[0]"]
    places = [f"element {e} of {read}" for read in reads for e in product((0, 1), repeat=3)]
    columns = noise.reshape(200, 24) - noise.mean()
    # One mean for all, so that fixed offsets show. Each of 276 pairs exceeds 0.47 once in 10**11.
    unit = columns / columns.norm(dim=0)
    for (a, b), r in np.ndenumerate((unit.T @ unit).triu(1).numpy()):
        if not abs(r) < 0.47:
            found = f"{places[a]} and {places[b]} have noise with a correlation of {r:.2f}"
            expect.fail(f"{found}, expected about 0", "noise-correlated")


@noisy_check(points=2)
def test_noisy_size(answer):
    """the noise has mean 0 and deviation sigma, which is 0.05 by default and may be 0"""
    for sigma in (0.3, 2, 0.001, None):
        answer.next_example()
        base = answer.probe.ramps(-3, 5, 4000, 2)
        ds = answer.NoisyDataset(base, sigma) if sigma else answer.NoisyDataset(base)
        noise = read_noise(answer, ds, torch.linspace(-3, 5, 4000), [0, 1])
        expect_size(noise, sigma or 0.05, "noise-size" if sigma else "default-changed")
    answer.next_example()
    with expect.blame("zero-sigma"):
        expect.samples(answer.NoisyDataset(pairs(2), sigma=0.0), pairs(2))
    answer.next_example()
    ds = answer.NoisyDataset(answer.NoisyDataset(answer.probe.ramps(0, 0, 4000, 1), 3.0), 4.0)
    expect_size(read_noise(answer, ds, torch.zeros(4000), [0]), 5.0, "base-unwrapped")


@noisy_check(points=1, needs="noisy_samples")
def test_noisy_gaussian(answer):
    """the noise is Gaussian"""
    ds = answer.NoisyDataset(answer.probe.ramps(0, 0, 4000, 10), sigma=1.0)
    noise = read_noise(answer, ds, torch.zeros(4000), range(10)).flatten().sort().values
    expect_size(noise, 1.0)
    # By the Dvoretzky-Kiefer-Wolfowitz bound, a gap of 0.016 has a chance of 3e-9.
    shares, normal = torch.arange(1, 40_001) / 40_000, torch.special.ndtr(noise)
    at = (shares - normal).abs().argmax()
    if abs(shares[at] - normal[at]) > 0.016:
        found = f"{shares[at]:.1%} of the noise is at most {noise[at]:.2f}"
        expect.fail(f"{found}, expected about {normal[at]:.1%}", "noise-not-gaussian")
    if not 25 < (far := int((noise.abs() > 3.1).sum())) < 145:  # a chance below 1e-9
        found = f"{far} of the 40,000 noise values are more than 3.1 from 0"
        expect.fail(f"{found}, expected about 77", "noise-not-gaussian")


@noisy_check(points=1, needs="noisy_samples")
def test_noisy_form(answer):
    """x keeps its shape, dtype and precision, and gets the full noise however small it is"""
    for x, reads in [
        (torch.full((500,), 1e9 + 7, dtype=torch.float64), 2),
        (torch.ones(2, 1, 250, dtype=torch.float16), 2),
        (torch.tensor(3.0), 150),
        (torch.tensor([3.0], dtype=torch.float16), 150),
        (torch.tensor([3.0, -1.0]), 300),
    ]:
        answer.next_example()
        with expect.blame("noise-form"):
            noise = read_noise(answer, answer.NoisyDataset([(x, 7)], sigma=1.0), x, [0] * reads)
        expect_size(noise, 1.0)


@noisy_check(points=2, needs="noisy_samples")
def test_noisy_workers(answer):
    """a loader yields fresh noise in every epoch and in every worker"""
    base = answer.probe.subset(answer.probe.ramps(0, 0, 200, 4), [3, 2, 1, 0])
    ds = answer.NoisyDataset(base, sigma=1.0)
    seen = []
    for number, workers in enumerate((0, 0, 2, 2), start=1):
        loaded = answer.probe.through_loader(ds, 1, workers, 5)
        with expect.blame("loader-differs"):
            expect.equal(loaded, [(torch.zeros(200), 7)] * 4, any_values=True)
        noise = noise_in(loaded, torch.zeros(200), None)
        expect_size(noise, 1.0, "noise-size" if noise.any() else "loader-differs")
        seen += [(f"sample {i} of epoch {number}", row) for i, row in enumerate(noise)]
        for (one, a), (other, b) in combinations(seen, 2):
            if torch.equal(a, b):
                message = f"{one} and {other} got the same noise, expected fresh noise"
                expect.fail(message, "workers-repeat-noise" if workers else "noise-frozen")


@noisy_check(points=1, needs="noisy_samples")
def test_noisy_repeats(answer):
    """seeding torch, NumPy and random before building and reading repeats the noise"""
    for seed, workers in [(0, 0), (2**32 - 1, 2)]:
        answer.next_example()
        runs = []
        for _ in range(2):
            answer.probe.seed_globals(seed)
            ds = answer.NoisyDataset(pairs(2), sigma=1.0)
            loaded = answer.probe.through_loader(ds, 1, workers, 3) if workers else [ds[1], ds[0]]
            expect.equal(loaded, pairs(2), "the reads", any_values=True)
            runs.append([sample[0] for sample in loaded])
        with expect.blame("noise-not-repeatable"):
            expect.equal(runs[1], runs[0], "for x, the second run")


@noisy_check(points=1, needs="noisy_samples")
def test_noisy_lazy(answer):
    """no sample is read at construction, and reading changes no base or other dataset"""
    expect_lazy(answer, answer.NoisyDataset)
    answer.next_example()
    expect_pure(answer, partial(faintly_noisy, answer), tolerance=0.03)
    answer.next_example()
    base = answer.probe.ramps(0, 0, 200, 1)
    loud = answer.NoisyDataset(base, 1.0)
    answer.NoisyDataset(base, 0.01)
    expect_size(read_noise(answer, loud, torch.zeros(200), [0]), 1.0, "state-carried-over")


@noisy_check(points=1, needs="noisy_samples")
def test_noisy_rules(answer):
    """over any base, it follows the shared rules on indices, pickling and loaders"""
    expect_shared_rules(answer, partial(faintly_noisy, answer), workers=0, tolerance=0.03)
    answer.next_example()
    copy = answer.probe.pickled(answer.NoisyDataset(answer.probe.ramps(0, 0, 200, 1), 1.0))
    expect_size(read_noise(answer, copy, torch.zeros(200), [0]), 1.0, "cannot-pickle")


@chained_check(points=1)
def test_chained_own_work(answer):
    """it neither calls nor subclasses ConcatDataset"""
    for count in (1, 2, 3):
        answer.next_example()
        parts = [answer.probe.Base(pairs(2)) for _ in range(count)]
        for given_parts in (parts, [pairs(2)] * count):
            if used := answer.probe.concat_use(answer.ChainedDataset, given_parts):
                expect.fail(f"that {used[0]}, expected no use of it", "uses-concat")
    answer.next_example()
    expect.samples(answer.ChainedDataset([pairs(2), pairs(1)]), pairs(1), wrong_value="seam")


@chained_check(points=2, needs="chained_own_work")
@few()
@given(sizes=st.lists(st.integers(1, 4), min_size=1, max_size=5))
@example(sizes=[1])
@example(sizes=[1, 1, 1])
@example(sizes=[2, 3, 1, 2])
@example(sizes=[1, 3, 2] * 45)
def test_chained_samples(answer, sizes):
    """it holds the samples of every part, end to end"""
    samples = pairs(sum(sizes))
    parts = [samples[a:b] for a, b in pairwise(accumulate([0, *sizes]))]
    ds = answer.ChainedDataset(datasets=parts)
    with expect.blame("chain-length"):
        expect.length(ds, len(samples))
    holds(ds, samples, "seam")


@chained_check(points=1, needs="chained_samples")
def test_chained_empty(answer):
    """any of the parts may be empty, or all of them"""
    for sizes in [[0, 1], [1, 0], [1, 0, 1], [0], [0, 0], [0, 0, 2, 0, 0, 0, 1, 0, 0]]:
        answer.next_example()
        samples = pairs(sum(sizes))
        parts = [samples[a:b] for a, b in pairwise(accumulate([0, *sizes]))]
        with expect.blame("empty-part"):
            ds = answer.ChainedDataset(parts)
        holds(ds, samples, "empty-part")


@chained_check(points=1, needs="chained_samples")
def test_chained_lazy(answer):
    """no sample is read at construction, and neither the list nor its parts are changed"""
    expect_lazy(answer, lambda base: answer.ChainedDataset([base, pairs(1), base]))
    answer.next_example()
    parts = answer.put("parts", [pairs(2), [], pairs(1)])
    answer.ChainedDataset(parts)
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(parts), [pairs(2), [], pairs(1)])
    answer.next_example()
    expect_pure(answer, partial(chained, answer))


@chained_check(points=2, needs="chained_samples")
def test_chained_rules(answer):
    """over any parts, it follows the shared rules on indices, pickling and loaders"""
    for sizes in [(2, 1), (1, 3), (2, 0)]:
        answer.next_example()
        parts = [pairs(sizes[0]), labelled([9] * sizes[1])]
        expect_indices(answer, answer.ChainedDataset(parts), parts[0] + parts[1])
    answer.next_example()
    inner, samples = chained(answer, pairs(1), pairs(1))
    holds(*chained(answer, inner, samples), "seam")
    holds(inner, samples, "base-changed")
    answer.next_example()
    holds(
        *chained(answer, answer.probe.stacked([5, 6], [0, 1]), [(5, 0), (6, 1)]), "base-unwrapped"
    )
    expect_shared_rules(answer, partial(chained, answer))


@filtered_check(points=2)
@few()
@given(labels=label_lists, keep=label_lists)
@example(labels=[5], keep=[0])
@example(labels=[3, -1, 0, 3], keep=[-1, 3, 3, 9])
@example(labels=[2, 1, 0, 7, 7] * 60, keep=[0])
def test_filtered_samples(answer, labels, keep):
    """it holds the samples whose label is wanted, in order and unchanged"""
    labels = [*labels, keep[0]]
    for wanted in (keep, set(keep)):
        answer.next_example()
        with expect.blame("filter-wrong"):
            ds = answer.FilteredDataset(base=labelled(labels), keep_labels=wanted)
        holds(ds, [(x, y) for x, y in labelled(labels) if y in keep], "filter-wrong")


@filtered_check(points=1)
def test_filtered_none(answer):
    """it is empty if no label is wanted, or none of the wanted ones occurs"""
    with expect.blame("filter-wrong"):
        expect.length(answer.FilteredDataset(pairs(2), [1]), 1)
    for keep in ([2], {2}, [], set()):
        answer.next_example()
        with expect.blame("nothing-kept"):
            ds = answer.FilteredDataset(pairs(2), keep)
            expect.length(ds, 0)
        expect_indices(answer, ds, [])


@filtered_check(points=1)
def test_filtered_tensor_labels(answer):
    """a label may be a 0-d integer tensor, which stays one, and may be large"""
    # From 2**24 on, float32 cannot tell neighbours apart, and from 2**53 on float64 cannot.
    cases = [(torch.int64, 0), (torch.int32, 0), (torch.int32, 2**24), (torch.int64, 2**53)]
    for (dtype, label), kind in product(cases, (set, list)):
        answer.next_example()
        samples = labelled(torch.tensor([label, label + 1, -1], dtype=dtype))
        mistake = "label-rounded" if label else "tensor-label"
        with expect.blame(mistake):
            ds = answer.FilteredDataset(samples, kind([-1, label]))
        holds(ds, pick(samples, [0, 2]), mistake)


@filtered_check(points=2, needs="filtered_samples")
def test_filtered_loads(answer):
    """construction loads each sample once, and every later read fetches its sample from the base"""
    base = answer.probe.Base(labelled([0, 1, 2, 1, 0]))
    ds = answer.FilteredDataset(base, [1, 2])
    if (loads := sorted(answer.probe.take_loads(base))) != [0, 1, 2, 3, 4]:
        expect.fail(f"that loaded samples {show(loads)}, expected each once", "loads-not-once")
    for number, (index, position) in enumerate([(0, 1), (2, 3), (0, 1), (0, 1)]):
        sample = (torch.tensor([100.0 + number]), 1)
        answer.probe.replace(base, position, sample)
        expect.equal(ds[index], sample, wrong_value="read-not-fetched")
        if set(loads := answer.probe.take_loads(base)) != {position}:
            message = f"that read loaded samples {show(loads)}, expected only {position}"
            expect.fail(message, "read-not-fetched")


@filtered_check(points=2, needs="filtered_samples")
def test_filtered_rules(answer):
    """over any base, it changes nothing and follows the rules on indices, pickling and loaders"""
    for labels in ([3, 9, 1, 3], {3, 9, 1}):
        answer.next_example()
        keep = answer.put("keep", labels)
        expect.read(answer.FilteredDataset(pairs(4), keep))
        with expect.blame("input-changed"):
            expect.equal(answer.fetch(keep), labels)
    answer.next_example()
    inner = answer.FilteredDataset(pairs(4), {0, 1})
    holds(*filtered(answer, inner, pairs(2)), "base-unwrapped")
    answer.next_example()
    holds(*filtered(answer, answer.probe.Relabelled(pairs(2), [1, 2]), pairs(2)), "base-unwrapped")
    answer.next_example()
    expect_pure(answer, partial(filtered, answer))
    expect_shared_rules(answer, partial(filtered, answer))


@split_check(points=1)
def test_split_samples(answer):
    """train's x goes through augment, and val is as the dataset gives it"""
    arguments = {"train_indices": [0, 2], "val_indices": [1, 3], "augment": answer.probe.Add(100)}
    train, val = split(answer, dataset=answer.probe.Base(pairs(4)), **arguments)
    holds(train, added(pick(pairs(4), [0, 2]), 100), "transform-misapplied")
    holds(val, pick(pairs(4), [1, 3]), "validation-augmented")


@split_check(points=1, needs="split_samples")
@few()
@given(first=positions, second=positions)
@example(first=[2, 0], second=[5, 1])
@example(first=[1, 1], second=[0, 0])
@example(first=[], second=[1])
@example(first=[1], second=[])
@example(first=[0, 1], second=[1, 2])
def test_split_positions(answer, first, second):
    """each part holds exactly its positions, in that order, whether repeated or none"""
    with expect.blame("positions-wrong"):
        train, val = split(answer, pairs(6), first, second, answer.probe.Add(100))
    holds(train, added(pick(pairs(6), first), 100), "positions-wrong")
    augmented = {"validation-augmented": lambda i: added(pairs(6), 100)[second[i]]}
    holds(val, pick(pairs(6), second), "positions-wrong", looks_like=augmented)


@split_check(points=1, needs="split_samples")
def test_split_any(answer):
    """any callable is called at every read of train, and its result is returned as it is"""
    expect_any_transform(answer, lambda base, f: split(answer, base + base[:1], [0, 1], [2], f)[0])


@split_check(points=2, needs="split_samples")
def test_split_independent(answer):
    """the arguments are left as they were, also a dataset with a transform of its own"""
    for own, through_subset in product((0, 5), (False, True)):
        answer.next_example()
        parent = answer.probe.Parent(pairs(4), answer.probe.Add(own) if own else None)
        dataset = answer.probe.subset(parent, [3, 2, 1, 0]) if through_subset else parent
        samples = added(pairs(4), own)[:: -1 if through_subset else 1]
        lists = answer.put("train_indices", [2, 0]), answer.put("val_indices", [3, 1])
        train, val = split(answer, dataset, *lists, answer.probe.Add(100))
        holds(dataset, samples, "base-changed")
        holds(train, added(pick(samples, [2, 0]), 100), "base-changed")
        holds(val, pick(samples, [3, 1]), "base-changed")
        holds(dataset, samples, "base-changed")
        for held, indices in zip(lists, ([2, 0], [3, 1]), strict=True):
            with expect.blame("input-changed"):
                expect.equal(answer.fetch(held), indices)
    for which in (0, 1):
        answer.next_example()
        expect_pure(answer, partial(split_part, answer, which))


@split_check(points=1, needs="split_samples")
def test_split_rules(answer):
    """over any dataset, both parts follow the shared rules on indices, pickling and loaders"""
    for which in (0, 1):
        expect_shared_rules(answer, partial(split_part, answer, which))

"""Hidden checks for ex11.

An answer may draw on the system's entropy, so no check counts on seeding. The false-alarm rates
below sum to less than 1e-6.
"""

import math
from functools import cache, partial
from itertools import combinations, pairwise

import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.show import show

dataset_check = partial(pytest.mark.check, task="ImageCaptionDataset")
collate_check = partial(pytest.mark.check, task="pad_collate")
few = partial(settings, max_examples=8)

# Small ids, so that captions repeat and tokens equal pad_id.
caption_lists = st.lists(
    st.lists(st.integers(0, 3), min_size=1, max_size=5), min_size=1, max_size=6
)
DISTINCT = [[1], [2], [3], [4]]
REPEATED = [[1, 2], [1, 2], [3], [1, 2]]
# Different captions that a careless comparison takes for equal.
LOOK_ALIKES = [[[1, 2], [2, 1]], [[1], [1, 0]], [[1], [1, 1]], [[1, 23], [12, 3]]]


def pictures(count, shape=(1, 1, 2)):
    return 10 + torch.arange(float(count * math.prod(shape))).reshape(count, *shape)


def build(answer, captions, *p):
    return answer.ImageCaptionDataset(pictures(len(captions)), captions, *p)


def certain(answer, p):
    """A dataset, and its samples: with two distinct captions, `p` of 0 or 1 leaves no choice."""
    captions = [[5, 0], [7], [7], [5, 0], [7]]
    shown = [[7] if own == [5, 0] else [5, 0] for own in captions] if p else captions
    return build(answer, captions, p), list(zip(pictures(5), shown, [1 - p] * 5, strict=True))


def expect_pair(pair, index, captions, what):
    """A caption and a label that fit image `index`. Wrong types are left to other checks."""
    parts = pair if isinstance(pair, list | tuple) else []
    plain = [part.tolist() if hasattr(type(part), "tolist") else part for part in parts]
    if len(plain) != 2 or not isinstance(plain[0], list | tuple) or plain[1] not in (0, 1):
        expect.fail(f"{what} gave {show(pair)}, expected a caption and 0 or 1", "sample-form")
    caption, label, own = list(plain[0]), int(plain[1]), captions[index]

    def fail(why, mistake):
        gave = f"{what} gave the caption {show(caption)} and the label {label} for image {index}"
        expect.fail(f"{gave}, {why}", mistake)

    if not all(isinstance(token, int) for token in caption) or caption not in captions:
        fail("expected one of the captions given", "caption-invented")
    if (caption == own) != label:
        mistake = "labels-swapped" if label else "wrong-caption-is-right"
        fail(f"whose own caption is {show(own)}", mistake)
    return tuple(caption), label


def draw(answer, ds, captions, indices, times):
    pairs, places = answer.probe.draws(ds, indices, times)
    judge = cache(lambda place, index: expect_pair(pairs[place], index, captions, "A read"))
    return [judge(*read) for read in zip(places.tolist(), indices * times, strict=True)]


def expect_rate(events, p, what, mistake):
    # By Bernstein's inequality, each call is a false alarm less than 5e-9 of the time.
    count, mean = sum(events), p * len(events)
    if abs(count - mean) > (6.4 * math.sqrt(mean * (1 - p)) + 14 if 0 < p < 1 else 0):
        expect.fail(f"{count} of {len(events)} {what}, expected about {mean:.0f}", mistake)


def expect_mismatches(pairs, p, mistake="wrong-rate"):
    wrong = [label == 0 for _, label in pairs]
    expect_rate(wrong, p, "reads had the label 0", mistake)


@dataset_check(points=2)
@few()
@given(captions=caption_lists)
@example(captions=[[0]])
@example(captions=[[4], [4]])
@example(captions=[[3, 0, 2**24 + 1], [1]])
def test_matched(answer, captions):
    """with p_mismatch=0, sample i is images[i], its own caption as a list of ints, and the int 1"""
    for images in (pictures(len(captions)), pictures(len(captions), (3, 2, 1)).to(torch.uint8)):
        answer.next_example()
        with expect.blame("rejects-valid-input", ValueError, AssertionError):
            ds = answer.ImageCaptionDataset(images=images, captions=captions, p_mismatch=0.0)
        expect.length(ds, len(captions))
        samples = [(image, caption, 1) for image, caption in zip(images, captions, strict=True)]
        expect.samples(ds, samples, wrong_type="sample-form", wrong_dtype="image-changed")


@dataset_check(points=1)
def test_mismatched(answer):
    """with p_mismatch=1, sample i is images[i], another caption as a list of ints, and the int 0"""
    for captions in [DISTINCT[:2], *LOOK_ALIKES]:
        answer.next_example()
        with expect.blame("captions-compared-loosely" if captions in LOOK_ALIKES else "wrong-rate"):
            ds = build(answer, captions, 1.0)
            expect_mismatches(draw(answer, ds, captions, [0, 1], 30), 1, None)
        expect.length(ds, 2)
        samples = list(zip(pictures(2), captions[::-1], [0, 0], strict=True))
        with expect.blame("image-changed"):
            expect.samples(ds, samples, [0, 1] * 15, wrong_type="sample-form")


@dataset_check(points=2)
@few()
@given(captions=caption_lists.map(lambda captions: [*captions, [9], captions[0]]))
@example(captions=[[1], [1], [2]])
@example(captions=[[1]] * 39 + [[2]])
def test_duplicates(answer, captions):
    """a wrong caption differs from the image's own, even when other images share that one"""
    indices = list(range(len(captions)))
    pairs = draw(answer, build(answer, captions, 1), captions, indices, 300 // len(indices))
    expect_mismatches(pairs, 1, "gives-up-on-duplicates")


@dataset_check(points=1)
def test_fresh_reads(answer):
    """every read draws afresh, whatever the reads before it gave"""
    ds = build(answer, DISTINCT, 0.5)
    for indices in ([0, 0], [2, 3]):
        labels = [label for _, label in draw(answer, ds, DISTINCT, indices, 300)]
        pairs = list(zip(labels[::2], labels[1::2], strict=True))
        for outcome in [(0, 0), (0, 1), (1, 0), (1, 1)]:
            what = f"pairs of reads had the labels {outcome}"
            expect_rate([pair == outcome for pair in pairs], 0.25, what, "draws-not-fresh")
    answer.next_example()
    # False alarms: 2**-59, and less if the two captions are not equally likely.
    pairs = draw(answer, build(answer, DISTINCT[:3], 1), DISTINCT[:3], [0], 60)
    if all(a != b for a, b in pairwise(pairs)):
        expect.fail("No read gave the same caption as the one before it.", "draws-not-fresh")


@dataset_check(points=2)
def test_every_caption(answer):
    """every caption that differs from an image's own can be drawn for it"""
    alike = [[1, 2], [2, 1], [1, 2, 0], [1, 2]]
    many = [[7, 10 + i] for i in range(20)]
    for captions, indices, p in [
        (DISTINCT[:3], [0, 1, 2], 1),
        (alike, [0, 1, 2, 3], 1),
        (many, [0, 19], 1),
        (DISTINCT, [0, 3], 0.5),
    ]:
        for index in indices:
            answer.next_example()
            ds = build(answer, captions, p)
            missing = {tuple(caption) for caption in captions if caption != captions[index]}
            # False alarms: 1e-7 in all, if no caption's chance at a read is below 1 in 1,000.
            for times in [100, 900, *[1900] * 10]:
                missing -= {caption for caption, _ in draw(answer, ds, captions, [index], times)}
                if not missing:
                    break
            else:
                message = f"20,000 reads of {ds}[{index}] never gave the caption"
                expect.fail(f"{message} {list(min(missing))}", "caption-never-drawn")


@dataset_check(points=2)
def test_rate(answer):
    """a read is a mismatch with probability p_mismatch, which defaults to 0.5"""
    for captions, p in [(DISTINCT, 0), (DISTINCT, 0.2), (REPEATED, 0.85), (DISTINCT, 0.02)]:
        answer.next_example()
        ds, times = build(answer, captions, p), 750 if p else 100
        expect_mismatches(draw(answer, ds, captions, [0, 1, 2, 3], times), p)
    answer.next_example()
    ds = build(answer, DISTINCT)
    pairs = [pair for _ in range(4) for pair in draw(answer, ds, DISTINCT, [0, 1, 2, 3], 750)]
    expect_mismatches(pairs, 0.5, "defaults-changed")


@dataset_check(points=2, needs="fresh_reads")
def test_fresh_workers(answer):
    """the draws are fresh in every worker and every epoch"""
    captions, size = [[7, 10 + i] for i in range(8)], 100
    for p in (0.5, 1):
        answer.next_example()
        ds = build(answer, captions, p)
        draw(answer, ds, captions, [0], 1)  # a generator made at the first read is copied too
        repeated, runs = answer.probe.subset(ds, [0] * 2 * size), {}
        for epoch in (1, 2):
            loaded = answer.probe.through_loader(repeated, size, 2, 2 * size)
            parts = [one[1:] if isinstance(one, list | tuple) else one for one in loaded]
            pairs = [expect_pair(part, 0, captions, "A worker") for part in parts]
            for worker in (0, 1):
                run = pairs[worker * size :][:size]
                runs[f"worker {worker} in epoch {epoch}"] = [pair[p < 1] for pair in run]
        # False alarms: 2e-9, if no caption is drawn more than 4 times in 5.
        for (one, first), (other, second) in combinations(runs.items(), 2):
            if first == second:
                message = f"The {size} draws of {one} and of {other} were the same: {show(first)}"
                expect.fail(message, "generator-copied")
        for name, run in runs.items() if p < 1 else []:
            expect_rate(run, 1 - p, f"reads by {name} had the label 1", "draws-not-fresh")


@dataset_check(points=1)
def test_rejects(answer):
    """it rejects unequal lengths, and a p_mismatch above 0 when all captions are equal"""
    build(answer, DISTINCT, 0.5)
    for count, captions, p in [(3, 2, 0.5), (2, 3, 0.5), (1, 2, 0), (2, 1, 0)]:
        answer.next_example()
        call = partial(answer.ImageCaptionDataset, pictures(count), DISTINCT[:captions], p)
        expect.rejects(call, "lengths-not-checked")
    for captions in ([[4], [4]], [[4, 5]], [[4, 5]] * 3):
        for p in (0.5, 1, 1e-9):
            answer.next_example()
            expect.rejects(partial(build, answer, captions, p), "no-wrong-caption-exists")
    for captions, p in [([[4]], 0), ([[4], [4]], 0), ([[4], [4], [5], [4]], 0.5)]:
        answer.next_example()
        with expect.blame("rejects-valid-input", ValueError, AssertionError):
            build(answer, captions, p)


@dataset_check(points=1, needs=["matched", "mismatched", "duplicates"])
def test_indices(answer):
    """indices may be np.int64, raise IndexError past the end, and count from the end or raise"""
    for p in (0, 1):
        answer.next_example()
        ds, samples = certain(answer, p)
        rules.ends(answer, ds)
        for _ in range(3):
            rules.numpy_indices(ds, samples)
            rules.negative_indices(ds, samples)


@dataset_check(points=1)
def test_pure(answer):
    """building and reading change neither the caller's data nor another dataset"""
    values = [[3, 1], [2], [3, 1], [0, 5, 4]]
    images, captions = answer.put("images", pictures(4)), answer.put("captions", values)
    ds = answer.ImageCaptionDataset(images, captions, 0.5)
    answer.probe.draws(ds, [0, 1, 2, 3], 30)
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(images), pictures(4))
        expect.equal(answer.fetch(captions), values)
    other = build(answer, DISTINCT[:2], 1)
    with expect.blame("state-carried-over"):
        expect.length(ds, 4)
        expect_mismatches(draw(answer, ds, values, [0, 1, 2, 3], 50), 0.5, None)
        draw(answer, other, DISTINCT[:2], [0, 1], 30)


@dataset_check(points=1, needs=["matched", "mismatched", "duplicates"])
def test_loader(answer):
    """it is a Dataset that pickles and works in a DataLoader"""
    for p in (0, 1):
        answer.next_example()
        ds, samples = certain(answer, p)
        rules.is_dataset(ds)
        rules.rereads(answer, ds, samples)
        rules.pickles(answer, ds, samples)
        rules.loader(answer, ds, samples, workers=2 * p)


def make_batch(captions, shape=(1, 1, 2)):
    labels = [int(i % 3 != 1) for i in range(len(captions))]
    return list(zip(pictures(len(captions), shape), captions, labels, strict=True))


def padded(batch, pad_id=0):
    longest = max(len(caption) for _, caption, _ in batch)
    tokens = torch.full((len(batch), longest), pad_id)
    mask = torch.zeros(tokens.shape, dtype=torch.bool)
    for row, (_, caption, _) in enumerate(batch):
        tokens[row, : len(caption)], mask[row, : len(caption)] = torch.tensor(caption), True
    images, _, labels = zip(*batch, strict=True)
    return torch.stack(images), tokens, mask, torch.tensor(labels, dtype=torch.float32)


def collate(answer, *args, **kwargs):
    result = answer.pad_collate(*args, **kwargs)
    if not isinstance(result, list | tuple) or len(result) != 4:
        message = f"That returned {show(result)}, expected (images, tokens, mask, labels)"
        expect.fail(message, "not-four-tensors")
    return result


@collate_check(points=3)
@given(captions=caption_lists, pad_id=st.integers(-1, 4))
@example(captions=[[5]], pad_id=0)
@example(captions=[[5, 0], [4]], pad_id=2)
@example(captions=[[5], [2**24 + 1, 3], [6]], pad_id=-100)
@example(captions=[[5, 6], [4]], pad_id=2**24 + 1)
@example(captions=[[5, 6], [4]], pad_id=10**15 - 1)
@example(captions=[[1] * (i * 17 % 600 + 1) for i in range(40)], pad_id=50_256)
def test_tokens(answer, captions, pad_id):
    """tokens is int64 (B, L): the captions in order, padded on the right with pad_id"""
    batch = make_batch(captions)
    by_length = sorted(batch, key=lambda sample: -len(sample[1]))
    wrong = {
        "pad-id-ignored": lambda: padded(batch)[1],
        "batch-reordered": lambda: padded(by_length, pad_id)[1],
    }
    tokens = collate(answer, batch, pad_id)[1]
    options = {"wrong_shape": "wrong-padding", "wrong_value": "wrong-padding"}
    expect.equal(tokens, padded(batch, pad_id)[1], "For tokens, that", looks_like=wrong, **options)


@collate_check(points=3)
@given(captions=caption_lists, pad_id=st.integers(-1, 4))
@example(captions=[[0]], pad_id=0)
@example(captions=[[5, 0, 7], [4]], pad_id=0)
@example(captions=[[5, 2], [2], [0, 1, 2]], pad_id=2)
def test_mask(answer, captions, pad_id):
    """mask is bool (B, L), and true exactly at real tokens, even those equal to pad_id"""
    batch = make_batch(captions)
    _, tokens, mask, _ = padded(batch, pad_id)
    wrong = {"mask-by-value": lambda: tokens != pad_id, "mask-inverted": lambda: ~mask}
    found = collate(answer, batch=batch, pad_id=pad_id)[2]
    expect.equal(found, mask, "For mask, that", looks_like=wrong, wrong_value="mask-by-value")


@collate_check(points=2)
def test_images_and_labels(answer):
    """images is (B, C, H, W) and labels is float32 (B,), both in the batch's order"""
    for captions in ([[5]], [[5], [6, 7, 8], [9, 4]], [[5, 6], [3], [4, 4, 4], [2], [1, 1]]):
        for shape in [(1, 1, 1), (3, 2, 4)]:
            answer.next_example()
            batch = make_batch(captions, shape)
            found, wanted = collate(answer, batch), padded(batch)
            expect.equal(found[0], wanted[0], "For images, that", wrong_value="batch-reordered")
            expect.equal(found[3], wanted[3], "For labels, that", wrong_value="batch-reordered")
    answer.next_example()
    batch = [(image.to(torch.uint8), *rest) for image, *rest in make_batch([[5], [6, 7]])]
    images = collate(answer, batch)[0]
    images = images.float() if torch.is_tensor(images) else images  # its dtype is not laid down
    expect.equal(images, pictures(2), "For images, that", wrong_value="batch-reordered")


@collate_check(points=1)
def test_batch_unchanged(answer):
    """the batch and its samples are left as they were"""
    samples = make_batch([[5], [6, 8, 7], [9, 4]])
    batch = answer.put("batch", samples)
    tokens = collate(answer, batch)[1]
    with expect.blame("samples-changed"):
        expect.equal(answer.fetch(batch), samples)
    if not torch.is_tensor(tokens):
        expect.fail(f"Its tokens are {show(tokens)}, expected a tensor", "not-four-tensors")


@collate_check(points=1, needs=["tokens", "mask", "images_and_labels"])
def test_as_collate_fn(answer):
    """it pickles, and as a collate_fn pads each batch to its own longest caption, with 0"""
    samples = make_batch([[5], [6, 0, 8], [9, 4, 1], [3], [2, 2], [1], [7]])
    with expect.blame("collate-not-picklable"):
        function = answer.probe.pickled(answer.pad_collate)
    wanted = [padded(samples[start : start + 2]) for start in range(0, 7, 2)]
    tokens = collate(answer, samples[:2])[1]
    expect.equal(tokens, wanted[0][1], "For tokens, that", wrong_value="defaults-changed")
    with expect.blame("batches-not-independent"):
        expect.equal(answer.probe.collated(samples, 2, function), wanted)

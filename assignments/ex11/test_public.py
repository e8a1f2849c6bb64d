"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex11")

from itertools import pairwise

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.show import show

ANSWER_FILE = "multimodal.py"
IMAGES = torch.tensor([10.0, 20.0]).reshape(2, 1, 1, 1)
FOUR_IMAGES = torch.tensor([10.0, 20.0, 30.0, 40.0]).reshape(4, 1, 1, 1)
MATCHED = [(IMAGES[0], [5, 6], 1), (IMAGES[1], [7], 1)]


def dataset_check(points, gravity="core", follows=()):
    options = {"gravity": gravity, "needs": ["own_caption", "other_caption"], "follows": follows}
    return pytest.mark.check(task="ImageCaptionDataset", points=points, **options)


def collate_check(points, follows=()):
    options = {"gravity": "core", "needs": "two_samples", "follows": follows}
    return pytest.mark.check(task="pad_collate", points=points, **options)


def four(answer, p_mismatch):
    return answer.ImageCaptionDataset(FOUR_IMAGES, [[1], [2], [3], [4]], p_mismatch=p_mismatch)


def drawn(samples):
    """The samples' captions and their labels, each written as text."""
    for sample in samples:
        if not (isinstance(sample, tuple | list) and len(sample) == 3):
            expect.fail(f"a read gave {show(sample)}, expected three parts", "sample-form")
    return [show(sample[1]) for sample in samples], [show(sample[2]) for sample in samples]


def reads(answer, ds, index, count):
    answer.note(f"read {ds}[{index}] {count:,} times")
    return drawn(expect.read(ds, [index] * count))


@pytest.mark.check(task="ImageCaptionDataset", points=0.25, gravity="core")
def test_own_caption(answer):
    """with p_mismatch=0, an image comes with its own caption and the label 1"""
    ds = answer.ImageCaptionDataset(IMAGES, [[5, 6], [7]], p_mismatch=0)
    expect.length(ds, 2)
    expect.equal(
        ds[0],
        (IMAGES[0], [5, 6], 1),
        looks_like={
            "labels-swapped": lambda: (IMAGES[0], [5, 6], 0),
            "wrong-rate": lambda: (IMAGES[0], [7], 0),
        },
        wrong_type="sample-form",
    )
    expect.equal(ds[1], MATCHED[1], wrong_type="sample-form")


@pytest.mark.check(task="ImageCaptionDataset", points=0.25, gravity="core", follows="own_caption")
def test_other_caption(answer):
    """with p_mismatch=1 and two images, each always gets the other's caption and the label 0"""
    ds = answer.ImageCaptionDataset(IMAGES, [[5, 6], [7]], p_mismatch=1)
    expect.samples(
        ds,
        [(IMAGES[0], [7], 0)],
        indices=[0] * 30,
        looks_like={"wrong-caption-is-right": lambda i: (IMAGES[0], [5, 6], 0)},
        wrong_type="sample-form",
    )


@dataset_check(0.25)
def test_equal_captions(answer):
    """a wrong caption differs from the image's own, even if another image has an equal one"""
    ds = answer.ImageCaptionDataset(FOUR_IMAGES, [[5, 6], [5, 6], [7], [5, 6]], p_mismatch=1)
    mistakes = {
        "wrong-caption-is-right": lambda i: (FOUR_IMAGES[i], [5, 6], 0),
        "gives-up-on-duplicates": lambda i: (FOUR_IMAGES[i], [5, 6], 1),
    }
    samples = [(FOUR_IMAGES[0], [7], 0), (FOUR_IMAGES[1], [7], 0), (FOUR_IMAGES[2], [5, 6], 0)]
    expect.samples(ds, samples, indices=[0, 1, 2] * 20, looks_like=mistakes)


@dataset_check(0.125)
def test_captions_unchanged(answer):
    """building and reading it leave the images and the captions unchanged"""
    images = answer.put("images", FOUR_IMAGES)
    captions = answer.put("captions", [[3, 1], [2], [0, 5, 4], [1]])
    ds = answer.ImageCaptionDataset(images, captions, p_mismatch=1)
    for index in (0, 1, 2, 3):
        expect.read(ds, [index] * 3)
        with expect.blame("input-changed"):
            expect.equal(answer.fetch(captions), [[3, 1], [2], [0, 5, 4], [1]])
            expect.equal(answer.fetch(images), FOUR_IMAGES)


@dataset_check(0.25)
def test_draws_at_every_read(answer):
    """each read draws its label and its wrong caption afresh"""
    # A right answer fails this less than once in 1e12 times.
    _, labels = reads(answer, four(answer, 0.5), 0, 200)
    for first, second in ("00", "01", "10", "11"):
        if (first, second) not in pairwise(labels):
            expect.fail(f"the label {first} was never followed by {second}", "draws-not-fresh")
    answer.next_example()
    captions, _ = reads(answer, four(answer, 1), 0, 100)
    if all(first != second for first, second in pairwise(captions)):
        expect.fail("no read gave the same caption as the one before it", "draws-not-fresh")


@dataset_check(0.125, follows=["draws_at_every_read", "equal_captions"])
def test_share_of_mismatches(answer):
    """with p_mismatch=0.2, about a fifth of the reads have a wrong caption and the label 0"""
    captions, labels = reads(answer, four(answer, 0.2), 1, 1000)
    for caption, label in zip(captions, labels, strict=True):
        if (caption == "[2]") != (label == "1"):
            mistake = "labels-swapped" if label == "1" else "wrong-caption-is-right"
            expect.fail(f"a read gave the caption {caption} and the label {label}", mistake)
    expect.share("the label was 0", labels.count("0"), 1000, 0.2, "wrong-rate")


@dataset_check(0.125, follows=["draws_at_every_read", "share_of_mismatches"])
def test_any_wrong_caption(answer):
    """each of the three other captions can be drawn for an image"""
    # False alarms: 1e-8, if no caption's chance at a read is below 1 in 1,000.
    ds = four(answer, 0.5)
    for index, missing in [(0, {"[2]", "[3]", "[4]"}), (3, {"[1]", "[2]", "[3]"})]:
        for count in (50, 950, *[1000] * 19):
            if missing:
                missing -= set(drawn(expect.read(ds, [index] * count))[0])
        if missing:
            message = f"20,000 reads of {ds}[{index}] never gave the caption {min(missing)}"
            expect.fail(message, "caption-never-drawn")


@dataset_check(0.375, follows=["draws_at_every_read", "share_of_mismatches", "any_wrong_caption"])
def test_workers_draw_afresh(answer):
    """two workers make different draws, and so do two epochs"""
    # False alarms: 1e-8, if no wrong caption is drawn more than 4 times in 5.
    captions = [[1], [2], [3], [4], [5], [6], [7], [8]]
    ds = answer.ImageCaptionDataset(torch.zeros(8, 1, 1, 1), captions, p_mismatch=0.5)
    expect.read(ds, [0])  # a generator that is made at the first read is copied too
    repeated, runs = answer.probe.subset(ds, [0] * 400), {}
    for epoch in (1, 2):
        samples = answer.probe.through_loader(repeated, 200, 2, 400)
        for worker, share in enumerate([samples[:200], samples[200:]]):
            captions, labels = drawn(share)
            wrong = [caption for caption in captions if caption != "[1]"][:60]
            for run in (f"labels, {' '.join(labels)}", f"wrong captions, {' '.join(wrong)}"):
                who = f"worker {worker} in epoch {epoch}"
                if runs.setdefault(run, who) != who:
                    message = f"{runs[run]} and {who} drew the same {run[:40]} ..."
                    expect.fail(message, "generator-copied")


@dataset_check(0.125, follows="captions_unchanged")
def test_second_dataset(answer):
    """a dataset gives its own samples, again and in a loader, after another one has been built"""
    ds = answer.ImageCaptionDataset(IMAGES, [[5, 6], [7]], p_mismatch=0)
    rules.rereads(answer, ds, MATCHED)
    rules.loader(answer, ds, MATCHED)
    other = answer.ImageCaptionDataset(IMAGES + 1, [[8], [9]], p_mismatch=1)
    with expect.blame("state-carried-over"):
        expect.samples(other, [(IMAGES[0] + 1, [9], 0), (IMAGES[1] + 1, [8], 0)], [0, 1] * 5)
        expect.samples(ds, MATCHED)


@dataset_check(0.125, "edge")
def test_index_past_the_end(answer):
    """an index past the end raises IndexError, so a for loop ends"""
    rules.ends(answer, answer.ImageCaptionDataset(IMAGES, [[5, 6], [7]], p_mismatch=1))


@pytest.mark.check(task="pad_collate", points=0.5, gravity="core")
def test_two_samples(answer):
    """the shorter caption is padded with zeros, and the mask is false there"""
    images, labels = IMAGES, torch.tensor([1.0, 0.0])
    tokens = torch.tensor([[5, 6, 7], [4, 0, 0]])
    mask = torch.tensor([[True, True, True], [True, False, False]])
    expect.equal(
        answer.pad_collate([(IMAGES[0], [5, 6, 7], 1), (IMAGES[1], [4], 0)]),
        (images, tokens, mask, labels),
        looks_like={"mask-inverted": lambda: (images, tokens, ~mask, labels)},
        wrong_value="wrong-padding",
    )


@pytest.mark.check(task="pad_collate", points=0.25, gravity="core", follows="two_samples")
@given(lengths=st.lists(st.integers(1, 5), min_size=2, max_size=4))
def test_batch_shapes(answer, lengths):
    """tokens and mask have a row for each sample, and are as wide as the longest caption"""
    size, longest = len(lengths), max(lengths)
    tokens = torch.ones(size, longest, dtype=torch.int64)
    expect.equal(
        answer.pad_collate([(IMAGES[0], [1] * length, 1) for length in lengths]),
        (torch.ones(size, 1, 1, 1), tokens, tokens.bool(), torch.ones(size)),
        any_values=True,
    )


@collate_check(0.25)
def test_order_and_pad_id(answer):
    """the rows keep the batch's order, and are padded with pad_id"""
    images, labels = FOUR_IMAGES[:3], torch.tensor([0.0, 1.0, 1.0])
    batch = [(images[0], [4], 0), (images[1], [5, 6, 7], 1), (images[2], [8, 9], 1)]
    tokens = torch.tensor([[4, -1, -1], [5, 6, 7], [8, 9, -1]])
    mask = torch.tensor([[True, False, False], [True, True, True], [True, True, False]])
    expect.equal(
        answer.pad_collate(batch, pad_id=-1),
        (images, tokens, mask, labels),
        looks_like={
            "batch-reordered": lambda: tuple(t[[1, 2, 0]] for t in (images, tokens, mask, labels)),
            "pad-id-ignored": lambda: (images, tokens.clamp(min=0), mask, labels),
        },
    )


@collate_check(0.5)
def test_token_equal_to_padding(answer):
    """the mask is true at a real token, even one that equals pad_id"""
    tokens = torch.tensor([[5, 0, 7], [4, 0, 0]])
    mask = torch.tensor([[True, True, True], [True, True, False]])
    expect.equal(
        answer.pad_collate([(IMAGES[0], [5, 0, 7], 1), (IMAGES[1], [4, 0], 0)]),
        (IMAGES, tokens, mask, torch.tensor([1.0, 0.0])),
        wrong_value="mask-by-value",
    )


@collate_check(0.25)
def test_samples_unchanged(answer):
    """the batch and its captions are left unchanged"""
    samples = [(IMAGES[0], [4], 0), (IMAGES[1], [5, 6, 7], 1)]
    answer.pad_collate(batch := answer.put("batch", samples))
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(batch), samples)


@collate_check(0.25, follows=["batch_shapes", "order_and_pad_id", "samples_unchanged"])
def test_two_batches(answer):
    """in a DataLoader, one batch has no effect on another"""
    samples = [(IMAGES[0], [5, 6, 7], 1), (IMAGES[1], [8], 1)]
    samples += [(IMAGES[1], [4], 0), (IMAGES[0], [3, 2], 0)]
    masks = torch.tensor([[1, 1, 1], [1, 0, 0]]).bool(), torch.tensor([[1, 0], [1, 1]]).bool()
    first = IMAGES, torch.tensor([[5, 6, 7], [8, 0, 0]]), masks[0], torch.ones(2)
    second = IMAGES.flip(0), torch.tensor([[4, 0], [3, 2]]), masks[1], torch.zeros(2)
    with expect.blame("batches-not-independent"):
        expect.equal(answer.probe.collated(samples, 2, answer.pad_collate), [first, second])

"""Hidden checks for ex11.

An answer may draw on the system's entropy, so no check counts on seeding. The false-alarm rates
below sum to less than 1e-6.
"""

import math
from collections import Counter
from contextlib import nullcontext
from functools import cache
from itertools import combinations, pairwise

import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.show import show
from loaderlab.contracts import Contract, DatasetContract, Kind, Vary, collates, shared

DISTINCT = [[1], [2], [3], [4]]
REPEATED = [[1, 2], [1, 2], [3], [1, 2]]
# Different captions that a careless comparison takes for equal.
LOOK_ALIKES = [[[1, 2], [2, 1]], [[1], [1, 0]], [[1], [1, 1]], [[1, 23], [12, 3]]]


def caption_lists(*ids, most=6):
    return st.lists(st.lists(st.integers(*ids), min_size=1, max_size=5), min_size=2, max_size=most)


def pictures(count, shape=(1, 1, 2)):
    return 10 + torch.arange(float(count * math.prod(shape))).reshape(count, *shape)


def pairing(captions, p=0.5, count=None):
    return {"images": pictures(count or len(captions)), "captions": captions, "p_mismatch": p}


dataset = DatasetContract(
    "ImageCaptionDataset", id="", points=16,
    inputs=[pairing([[5, 6], [7], [8, 0, 9]]), pairing(DISTINCT, 0), pairing(DISTINCT[:2], 1)],
    kinds=[
        Kind("duplicates",
             "a wrong caption differs from the image's own, even if others share that one", [
            pairing([[1], [1], [2]], 1),
            caption_lists(0, 3).map(lambda captions: pairing([*captions, [9], captions[0]], 1)),
        ], gravity="core", crossed=False),
        Kind("one_rare", "nearly all captions may be equal",
             {"gives-up-on-duplicates": [pairing([[1]] * 39 + [[2]], 1)]}, follows=["duplicates"],
             crossed=False),
        Kind("alike", "captions are equal only with the same ids in the same order",
             {"captions-compared-loosely": [pairing(captions, 1) for captions in LOOK_ALIKES]},
             crossed=False),
        Kind("all_equal", "all captions may be equal if p_mismatch is 0",
             {"rejects-valid-input": [pairing([[0]], 0), pairing([[4], [4]], 0)]}, crossed=False),
        Kind("any_values", "images may have any dtype, and ids may be large", {
            "image-changed": [Vary("images",
                                   lambda x: pictures(len(x), (3, 2, 1)).to(torch.uint8))],
            "caption-invented": [pairing([[3, 0, 2**24 + 1], [1]])],
        }),
    ],
    rejects=[Kind("rejects",
        "it rejects len(images) != len(captions), and p_mismatch > 0 if all captions are equal", {
        "lengths-not-checked": [pairing(DISTINCT[:n], p, count)
                                for count, n,
                                p in [(3, 2, 0.5), (2, 3, 0.5), (1, 2, 0), (2, 1, 0)]],
        "no-wrong-caption-exists": [pairing(captions, p) for p in (0.5, 1, 1e-9)
                                    for captions in ([[4], [4]], [[4, 5]], [[4, 5]] * 3)],
    })],
    rules=[shared.unchanged.using(inputs=[pairing([[3, 1], [2], [3, 1], [0, 5, 4]] * 3, p)
                                          for p in (0.5, 1)])],
)  # fmt: skip


def expect_pair(pair, index, captions, what):
    """A caption and a label that fit image `index`. Wrong types are left to `form`."""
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
        fail(
            f"whose own caption is {show(own)}",
            "labels-swapped" if label else "wrong-caption-is-right",
        )
    return tuple(caption), label


def triple(case, index):
    if not (isinstance(sample := case.result[index], list | tuple) and len(sample) == 3):
        told = f"That gave {show(sample)}, expected an image, a caption and a label."
        expect.fail(told, "sample-form")
    return sample


def draw(case, indices, times):
    pairs, places = case.answer.probe.draws(case.result, indices, times)
    judge = cache(lambda place, index: expect_pair(pairs[place], index, case.captions, "A read"))
    return [judge(*read) for read in zip(places.tolist(), indices * times, strict=True)]


def expect_rate(pairs, p, mistake="wrong-rate"):
    count = sum(label == 0 for _, label in pairs)
    if p in (0, 1) and count != p * len(pairs):
        expect.fail(
            f"{count} of {len(pairs)} reads had the label 0, expected {p * len(pairs):g}", mistake
        )
    expect.share("the label was 0", count, len(pairs), p, mistake)


@dataset.result("core")
def length(case):
    """there is one sample for each image"""
    expect.length(case.result, len(case.images))


@dataset.result("core", follows=["length"])
def pairs(case):
    """the label is 1 with the image's own caption, and 0 with one that differs from it"""
    triple(case, 0)
    indices = list(range(len(case.captions)))
    found = draw(case, indices, (300 if len(indices) > 9 else 100) // len(indices))
    if case.p_mismatch in (0, 1):
        expect_rate(found, case.p_mismatch)


@dataset.result("core", follows=["length"])
def form(case):
    """a sample is images[i] as it is, a list of ints, and an int"""
    for index in [*range(len(case.images))[:4]] * 4:
        image, *rest = triple(case, index)
        with expect.blame("image-changed"):
            expect.equal(image, case.images[index], f"the image in {case.result}[{index}]")
        with case.aside():
            caption, label = expect_pair(rest, index, case.captions, f"{case.result}[{index}]")
        expect.equal(
            rest, [list(caption), label], f"{case.result}[{index}][1:]", wrong_type="sample-form"
        )


def drawing_rule(gravity, *inputs, follows=(), **options):
    follows = ["length", "pairs", *follows]
    return dataset.rule(gravity, inputs=inputs, crossed=False, follows=follows, **options)


@drawing_rule("core", pairing(DISTINCT))
def fresh_reads(case):
    """every read draws afresh, whatever the reads before it gave"""
    for indices in ([0, 0], [2, 3]):
        labels = [label for _, label in draw(case, indices, 400)]
        counts, zeros = Counter(zip(labels[::2], labels[1::2], strict=True)), labels.count(0) / 800
        if zeros in (0, 1):
            expect.fail(f"Every one of those reads had the label {labels[0]}.", "draws-not-fresh")
        for a, b in [(0, 0), (0, 1), (1, 0), (1, 1)]:
            what, chance = (
                f"two reads in a row had the labels {(a, b)}",
                abs(a - zeros) * abs(b - zeros),
            )
            expect.share(what, counts[a, b], 400, chance, "draws-not-fresh")
    case.answer.next_example()
    # False alarms: 2**-59, and less if the two captions are not equally likely.
    if all(a != b for a, b in pairwise(draw(case.on(pairing(DISTINCT[:3], 1)), [0], 60))):
        expect.fail("No read gave the same caption as the one before it.", "draws-not-fresh")


@drawing_rule(
    "edge",
    pairing(DISTINCT, 0.02),
    id="low_rate",
    text="p_mismatch may be small",
    follows=["rate", "fresh_reads"],
)
@drawing_rule(
    "core", pairing(DISTINCT, 0.2), pairing(REPEATED, 0.8), follows=["fresh_reads", "duplicates"]
)
def rate(case):
    """a read is a mismatch with probability p_mismatch"""
    expect_rate(draw(case, [0, 1, 2, 3], 750), case.p_mismatch)


@drawing_rule(
    "edge", {"images": pictures(4), "captions": DISTINCT}, follows=["rate", "fresh_reads"]
)
def default_rate(case):
    """p_mismatch is 0.5 unless it is given"""
    expect_rate(
        [pair for _ in range(4) for pair in draw(case, [0, 1, 2, 3], 750)], 0.5, "defaults-changed"
    )


EVERY = [
    pairing(DISTINCT[:3], 1),
    pairing(DISTINCT),
    pairing([[1, 2], [2, 1], [1, 2, 0], [1, 2]], 1),
]
EVERY += [pairing([[7, 10 + i] for i in range(20)], 1)]


@drawing_rule(
    "edge",
    pairing([[i] for i in range(200)], 1),
    id="many_captions",
    follows=["every_caption", "fresh_reads"],
    text="among 200 captions, at least half can be drawn for an image",
)
@drawing_rule("core", *EVERY, follows=["fresh_reads", "duplicates", "alike"])
def every_caption(case):
    """every caption that differs from an image's own can be drawn for it"""
    count = len(case.captions)
    for index in range(count) if count < 5 else (0, count - 1):
        missing = {tuple(caption) for caption in case.captions if caption != case.captions[index]}
        # False alarms: 1e-7 in all, if no caption's chance at a read is below 1 in 1,000.
        for times in [30, 170, 800, *[1900] * 10]:
            with case.aside() if times > 30 else nullcontext():
                missing -= {caption for caption, _ in draw(case, [index], times)}
            if len(missing) <= (count // 2 if count > 20 else 0):
                break
        else:
            message = f"20,000 reads of {case.result}[{index}] never gave the caption"
            expect.fail(f"{message} {list(min(missing))}", "caption-never-drawn")


@drawing_rule(
    "core",
    pairing([[7, 10 + i] for i in range(8)]),
    follows=["fresh_reads", "rate", "every_caption"],
)
def fresh_workers(case):
    """the draws are fresh in every worker and every epoch"""
    draw(case, [0], 1)  # a generator made at the first read is copied too
    size, runs = 300, {}
    repeated = case.answer.probe.subset(case.result, [0] * 2 * size)
    for epoch in (1, 2):
        loaded = case.answer.probe.from_workers(repeated, size)
        for worker, share in enumerate(loaded):
            found = [expect_pair(pair, 0, case.captions, "A worker") for pair in share]
            expect_rate(found, 0.5, "draws-not-fresh")
            wrong = [caption for caption, label in found if not label]
            runs[f"worker {worker} in epoch {epoch}"] = [label for _, label in found], wrong[:90]
    # False alarms: 2e-8, if no caption is drawn more than 4 times in 5.
    for (one, first), (other, second) in combinations(runs.items(), 2):
        for what, a, b in zip(("labels", "wrong captions"), first, second, strict=True):
            if a == b:
                told = f"The {what} of {one} and of {other} were the same: {show(a)}"
                expect.fail(told, "generator-copied")


# With two distinct captions, a p_mismatch of 0 or 1 leaves nothing to chance.
CERTAIN = [
    pairing([[5, 0], [7], [7], [5, 0], [7]], 1),
    pairing([[4], [3], [4]], 0),
    pairing(DISTINCT[:2], 1),
]
for each in (rule for rule in shared.DATASET if rule is not shared.unchanged):
    dataset.add(
        each.using(inputs=CERTAIN, follows=[*each.follows, "pairs", "duplicates", "unchanged"])
    )


def collating(captions, pad_id=None, shape=(1, 1, 2)):
    labels = [int(i % 3 != 1) for i in range(len(captions))]
    batch = list(zip(pictures(len(captions), shape), captions, labels, strict=True))
    return {"batch": batch} | ({} if pad_id is None else {"pad_id": pad_id})


def padded(batch, pad_id=0, left=False):
    longest = max(len(caption) for _, caption, _ in batch)
    tokens = torch.full((len(batch), longest), pad_id)
    mask = torch.zeros(tokens.shape, dtype=torch.bool)
    for row, (_, caption, _) in enumerate(batch):
        place = slice(-len(caption), None) if left else slice(len(caption))
        tokens[row, place], mask[row, place] = torch.tensor(caption), True
    images, _, labels = zip(*batch, strict=True)
    return torch.stack(images), tokens, mask, torch.tensor(labels, dtype=torch.float32)


def expected(batch, got, pad_id=0):
    """The images may keep their dtype or become float32."""
    images, *rest = padded(batch, pad_id)
    as_float = (
        isinstance(got, tuple | list) and got and getattr(got[0], "dtype", None) == torch.float32
    )
    return images.float() if as_float else images, *rest


def with_mask(change):
    def predict(batch, pad_id=0):
        images, tokens, mask, labels = padded(batch, pad_id)
        return images, tokens, change(tokens, mask, pad_id), labels

    return predict


def images_as(dtype):
    return Vary("batch", lambda batch: [(image.to(dtype), *rest) for image, *rest in batch])


collate = Contract(
    "pad_collate", id="collate", points=10,
    inputs=[collating([[5], [6, 7, 8], [9, 4]], 0), collating([[5, 1], [4]], 2, shape=(3, 2, 4)),
            collating([[5, 6], [3], [4, 4, 4], [2], [1, 1]], -100),
            st.builds(collating, caption_lists(5, 9), st.integers(-1, 4))],
    expected=expected,
    says={"values": "it stacks the images, pads the captions on the right, and masks the padding"},
    looks_like={
        "batch-reordered": lambda batch,
        pad_id=0: padded(sorted(batch, key=lambda s: -len(s[1])), pad_id),
        "pad-id-ignored": lambda batch, pad_id=0: padded(batch),
        "wrong-padding": lambda batch, pad_id=0: padded(batch, pad_id, left=True),
        "mask-inverted": with_mask(lambda tokens, mask, pad_id: ~mask),
    },
    kinds=[
        Kind("mask", "the mask is true at a real token that equals pad_id", {"mask-by-value": [
            collating([[5, 0, 7], [4]], 0), collating([[5, 2], [2], [0, 1, 2]], 2),
            collating([[3, 0], [0]], 0),
            st.builds(collating, caption_lists(0, 3), st.integers(0, 3))]}, gravity="core"),
        Kind("any_size", "a batch may have one sample or many, and captions of one length", [
            collating([[5]], shape=(1, 1, 1)), collating([[5], [6]]), collating([[5, 6], [7, 8]]),
            collating([[1] * (i * 17 % 600 + 1) for i in range(40)], 50_256)]),
        Kind("any_values", "ids and pad_id may be large, and images may have any dtype", {
            "wrong-padding": [collating([[5], [2**24 + 1, 3], [6]], -100),
                              *(collating([[5, 6], [4]], pad_id)
                                for pad_id in (2**24 + 1, 10**15 - 1))],
            "batch-reordered": [images_as(torch.uint8)],
            None: [images_as(torch.float16), images_as(torch.float64)],
        }),
    ],
    rules=[*collates.COLLATE, shared.default("pad_id", 0)],
)  # fmt: skip

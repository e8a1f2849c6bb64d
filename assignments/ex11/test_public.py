"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex11")

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from loaderlab.checks import expect

ANSWER_FILE = "multimodal.py"
IMAGES = torch.tensor([10.0, 20.0]).reshape(2, 1, 1, 1)


@pytest.mark.check(task="ImageCaptionDataset", points=1, gravity="core")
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


@pytest.mark.check(task="ImageCaptionDataset", points=1, gravity="core")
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


@pytest.mark.check(task="pad_collate", points=1, gravity="core")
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


@pytest.mark.check(task="pad_collate", points=1, gravity="core")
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

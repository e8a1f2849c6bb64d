"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex9")

import io

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from loaderlab.checks import expect

ANSWER_FILE = "lazy.py"


def save(answer, name, content):
    """Write an array beside your code, as a .npy file or an image, and return its path."""
    data = io.BytesIO()
    if name.endswith(".npy"):
        np.save(data, content)
    else:
        Image.fromarray(np.uint8(content)).save(data, "PNG")
    path = answer.probe.write_file(name, "")
    path.write_bytes(np.frombuffer(data.getvalue(), np.uint8))
    answer.next_example()
    return path


def folder(answer, name, images):
    """A root holding `images`, a dict from "class/file.png" to pixels."""
    for file, pixels in images.items():
        path = save(answer, f"{name}/{file}", pixels)
    answer.note(f"root holds these files and pixels: {images}")
    return answer.rename(path.parent.parent, "root")


def arrays(answer, name, features, labels):
    x_path, y_path = save(answer, f"{name}/x.npy", features), save(answer, f"{name}/y.npy", labels)
    answer.note(f"x_path holds {features.tolist()} as {features.dtype}, and y_path {labels}")
    return answer.rename(x_path, "x_path"), answer.rename(y_path, "y_path")


@pytest.mark.check(task="ImageFolderDataset", points=1, gravity="core")
def test_colour_image(answer):
    """an image 1 high and 2 wide is a float32 tensor of shape (3, 1, 2), from 0 to 1"""
    root = folder(answer, "colour", {"cat/a.png": [[(255, 0, 51), (102, 153, 204)]]})
    x = torch.tensor([[[1.0, 0.4]], [[0.0, 0.6]], [[0.2, 0.8]]])
    expect.equal(
        answer.ImageFolderDataset(root)[0],
        (x, 0),
        tolerance=1e-6,
        looks_like={
            "axes-out-of-order": lambda: (x.permute(1, 2, 0).reshape(3, 1, 2), 0),
        },
        wrong_shape="axes-out-of-order",
        wrong_value="not-scaled",
    )


@pytest.mark.check(task="ImageFolderDataset", points=1, gravity="core")
def test_grey_image(answer):
    """a grey image has three equal channels"""
    ds = answer.ImageFolderDataset(folder(answer, "grey", {"cat/a.png": [[255, 51]]}))
    with expect.blame("not-converted"):
        expect.equal(ds[0], (torch.tensor([[[1.0, 0.2]]] * 3), 0), tolerance=1e-6)


@pytest.mark.check(task="ImageFolderDataset", points=1, gravity="core")
def test_sorted_classes(answer):
    """classes are numbered in sorted order"""
    # With ten names, a listing is sorted by luck less than once in a million times.
    names = ["fox", "ant", "jay", "cat", "Hen", "bee", "ibis", "dog", "gnu", "eel"]
    ds = answer.ImageFolderDataset(folder(answer, "zoo", {f"{n}/a.png": [[0]] for n in names}))
    expect.length(ds, 10)
    classes = ds.classes
    if not isinstance(classes, list):  # any sequence will do
        classes = answer.probe.first(classes, 11)
    expect.equal(classes, sorted(names), "ds.classes", wrong_value="not-sorted")


@pytest.mark.check(task="MemmapDataset", points=1, gravity="core")
def test_second_row(answer):
    """a sample is a float32 row and an int"""
    paths = arrays(answer, "pair", np.array([[1.5, 2.0], [3.0, 4.5]]), [7, 9])
    expect.equal(answer.MemmapDataset(*paths)[1], (torch.tensor([3.0, 4.5]), 9))


@pytest.mark.check(task="MemmapDataset", points=1, gravity="core")
@settings(max_examples=5)
@given(rows=st.integers(1, 4), columns=st.integers(2, 3))
def test_every_row(answer, rows, columns):
    """there is one sample for each row, in order"""
    features = np.arange(rows * columns, dtype=np.float32).reshape(rows, columns)
    ds = answer.MemmapDataset(*arrays(answer, f"{rows}x{columns}", features, list(range(rows))))
    expect.length(ds, rows)
    expect.samples(ds, [(torch.tensor(row), i) for i, row in enumerate(features)])

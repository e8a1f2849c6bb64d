"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex9")

import io
from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from loaderlab.checks import expect, rules
from loaderlab.checks.compare import leaves
from loaderlab.checks.failure import AnswerRaised

ANSWER_FILE = "lazy.py"

image_check = partial(pytest.mark.check, task="ImageFolderDataset", gravity="core")
memmap_check = partial(pytest.mark.check, task="MemmapDataset", gravity="core")
PIXELS = ["colour_image", "grey_image"]
IMAGES = [*PIXELS, "sorted_classes", "files_and_labels"]
ROWS = ["second_row", "every_row", "rows_read_again"]
PETS = {"cat/a.png": [[(255, 0, 0)]], "cat/b.png": [[(0, 255, 0)]], "dog/a.png": [[(0, 0, 255)]]}


def save(answer, name, content):
    """Write an array beside your code, as a .npy file or an image, and return its path."""
    data = io.BytesIO()
    if name.endswith(".npy"):
        np.save(data, content)
    else:
        Image.fromarray(np.uint8(content)).save(data, "JPEG" if name.endswith(".jpg") else "PNG")
    path = answer.probe.write_file(name, "")
    path.write_bytes(np.frombuffer(data.getvalue(), np.uint8))
    return path


def folder(answer, name, images):
    """A root holding `images`, a dict from "class/file.png" to pixels."""
    for file, pixels in images.items():
        path = save(answer, f"{name}/{file}", pixels)
    answer.next_example()
    answer.note(f"root holds these files and pixels: {images}")
    return answer.rename(path.parent.parent, "root")


def arrays(answer, name, features, labels):
    x_path, y_path = save(answer, f"{name}/x.npy", features), save(answer, f"{name}/y.npy", labels)
    answer.next_example()
    answer.note(f"x_path holds {features.tolist()} as {features.dtype}, and y_path {labels}")
    return answer.rename(x_path, "x_path"), answer.rename(y_path, "y_path")


def zeros(answer, name, rows, columns):
    """The paths of a large file of float32 zeros, and of its labels."""
    header = io.BytesIO()
    form = {"descr": np.dtype("float32").str, "fortran_order": False, "shape": (rows, columns)}
    np.lib.format.write_array_header_1_0(header, form)
    x_path = answer.probe.write_file(f"{name}/x.npy", "")
    file = x_path.open("wb")
    file.write(np.frombuffer(header.getvalue(), np.uint8))
    file.truncate(header.tell() + 4 * rows * columns)
    file.close()
    y_path = save(answer, f"{name}/y.npy", np.zeros(rows, np.int64))
    answer.next_example()
    answer.note(f"x_path holds {rows} rows of {columns} float32 zeros, and y_path their labels")
    return answer.rename(x_path, "x_path"), answer.rename(y_path, "y_path")


def expect_same_again(answer, ds, build_another):
    samples = expect.read(ds)
    rules.rereads(answer, ds, samples)
    for workers in (0, 2):
        rules.loader(answer, ds, samples, workers)
    expect.read(build_another())
    with expect.blame("state-carried-over"):
        expect.length(ds, len(samples))
        expect.samples(ds, samples)


@image_check(points=0.5)
def test_colour_image(answer):
    """an image 2 high and 2 wide is divided by 255, as a float32 tensor of shape (3, 2, 2)"""
    pixels = [[(0, 51, 102), (153, 204, 0)], [(51, 51, 204), (102, 0, 153)]]
    ds = answer.ImageFolderDataset(folder(answer, "colour", {"cat/a.png": pixels}))
    x = torch.tensor([[[0.0, 0.6], [0.2, 0.4]], [[0.2, 0.8], [0.2, 0.0]], [[0.4, 0.0], [0.8, 0.6]]])
    sample = ds[0]
    found, wanted = (sorted(v for v in leaves(s) if type(v) is float) for s in (sample, x))
    only_moved = found == pytest.approx(wanted, abs=1e-6)
    expect.equal(
        sample,
        (x, 0),
        tolerance=1e-6,
        wrong_shape="axes-out-of-order",
        wrong_value="axes-out-of-order" if only_moved else "not-scaled",
    )


@image_check(points=0.25, follows=PIXELS[:1])
def test_grey_image(answer):
    """grey, RGBA and palette images all give three channels of colour"""
    x = torch.tensor([[[1.0, 0.2]]] * 3)
    rgba = [[(255, 255, 255, 255), (51, 51, 51, 128)]]
    for name, pixels in [("grey", [[255, 51]]), ("rgba", rgba), ("palette", [[1, 0]])]:
        root = folder(answer, name, {"cat/a.png": pixels})
        if name == "palette":
            image = Image.fromarray(np.uint8(pixels))
            image.putpalette([51, 51, 51, 255, 255, 255])
            image.save(data := io.BytesIO(), "PNG")
            root.joinpath("cat/a.png").write_bytes(np.frombuffer(data.getvalue(), np.uint8))
            answer.next_example()
            answer.note("root holds cat/a.png, a palette image of one white and one grey pixel")
        with expect.blame("not-converted"):
            expect.equal(answer.ImageFolderDataset(root)[0], (x, 0), tolerance=1e-6)


@image_check(points=0.25, follows=PIXELS)
def test_sorted_classes(answer):
    """classes are numbered in sorted order"""
    # With ten names, a listing is sorted by luck less than once in a million times.
    names = ["fox", "ant", "jay", "cat", "hen", "bee", "ibis", "dog", "gnu", "eel"]
    ds = answer.ImageFolderDataset(folder(answer, "zoo", {f"{n}/a.png": [[0]] for n in names}))
    expect.length(ds, 10)
    classes = ds.classes
    if not isinstance(classes, list):  # any sequence will do
        classes = answer.probe.first(classes, 11)
    expect.equal(classes, sorted(names), "ds.classes", wrong_value="not-sorted")
    with expect.blame("label-is-not-the-class"):
        mapping = ds.class_to_idx
        found = [mapping.get(n) if hasattr(mapping, "get") else None for n in ("ant", "fox", "jay")]
        expect.equal(found, [0, 5, 9], "looking up ant, fox and jay in ds.class_to_idx")


@image_check(points=0.5, follows=IMAGES[:3])
def test_files_and_labels(answer):
    """samples are ordered by class and then by file name, and labelled by their folder"""
    widths = dict(zip("fajchbidge", [6, 1, 10, 3, 8, 2, 9, 4, 7, 5], strict=True))
    files = {f"dog/{name}.png": [[0] * width] for name, width in widths.items()}
    root = folder(answer, "order", files | {"cat/z.jpg": [[0] * 11]})
    answer.next_example()
    answer.note("root holds cat/z.jpg, 11 wide, and dog/a.png to dog/j.png, 1 to 10 wide")
    ds = answer.ImageFolderDataset(root)
    expect.length(ds, 11)
    samples = [leaves(sample) for sample in expect.read(ds)]
    found, what = [len(sample) // 3 for sample in samples], "measuring each sample's width"
    expect.equal(found, [11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10], what, wrong_value="not-sorted")
    found, what = [sample[-1] for sample in samples], "[y for x, y in ds]"
    expect.equal(found, [0] + [1] * 10, what, any_form=True, wrong_value="label-is-not-the-class")


@image_check(points=0.25, follows=IMAGES)
def test_opens_nothing(answer):
    """no image is opened at construction"""
    root = answer.rename(answer.probe.write_file("late/cat/a.png", "not yet").parent.parent, "root")
    with expect.blame("opened-at-construction"):
        ds = answer.ImageFolderDataset(root)
        expect.length(ds, 1)
        answer.note("only now does cat/a.png become an image, of one white pixel")
        save(answer, "late/cat/a.png", [[(255, 255, 255)]])
        expect.equal(ds[0], (torch.ones(3, 1, 1), 0), tolerance=1e-6, any_form=True)


@image_check(points=0.25, follows=[*IMAGES, "opens_nothing"])
def test_keeps_no_image(answer):
    """every read goes to the file"""
    ds = answer.ImageFolderDataset(folder(answer, "twice", {"cat/a.png": [[(0, 0, 0)]]}))
    expect.read(ds, [0, 0])
    answer.note("now cat/a.png is replaced by one white pixel")
    save(answer, "twice/cat/a.png", [[(255, 255, 255)]])
    white = (torch.ones(3, 1, 1), 0)
    expect.equal(ds[0], white, tolerance=1e-6, any_form=True, wrong_value="image-kept")


@image_check(points=0.25, follows=[*IMAGES, "opens_nothing", "keeps_no_image"])
def test_transform_each_read(answer):
    """the transform is called on the finished x, at every read"""
    root = folder(answer, "transform", {"cat/a.png": [[(255, 0, 51)]]})
    x = torch.tensor([[[101.0]], [[100.0]], [[100.2]]])
    with expect.blame("transform-misapplied"):
        ds = answer.ImageFolderDataset(root, answer.probe.Add(100))
        expect.equal(ds[0], (x, 0), tolerance=1e-5, any_form=True)
    ds = answer.ImageFolderDataset(root, answer.probe.Changing())
    if leaves(ds[0]) == leaves(ds[0]):
        expect.fail("Both reads gave the same x, expected a new result.", "transform-not-fresh")


@image_check(points=0.25, follows=IMAGES)
def test_images_read_again(answer):
    """the samples are the same on a second read, in a DataLoader, and beside another dataset"""
    other = answer.rename(folder(answer, "other", {"ant/a.png": [[0]]}), "other_root")
    ds = answer.ImageFolderDataset(folder(answer, "again", PETS))
    expect_same_again(answer, ds, lambda: answer.ImageFolderDataset(other))


@image_check(points=0.125, gravity="edge", follows=[*IMAGES, "images_read_again"])
def test_images_end(answer):
    """an index past the end raises IndexError"""
    rules.ends(answer, answer.ImageFolderDataset(folder(answer, "end", PETS)))


@image_check(points=0.25, gravity="edge", follows=IMAGES)
def test_messy_folder(answer):
    """other files and dot names are ignored, and an extension may be in capitals"""
    for name, extra, count, mistake in [
        ("stray", "cat/notes.txt", 1, "stray-counted"),
        ("dot", ".ipynb_checkpoints/a.png", 1, "dot-names-counted"),
        ("capitals", "cat/b.PNG", 2, "case-matters"),
    ]:
        root = folder(answer, name, {extra: [[0]], "cat/a.png": [[0]]})
        with expect.blame(mistake):
            expect.length(answer.ImageFolderDataset(root), count)


@image_check(points=0.125, gravity="edge", follows=[*IMAGES, "opens_nothing"])
def test_damaged_image(answer):
    """reading a damaged image raises an error"""
    ds = answer.ImageFolderDataset(folder(answer, "damaged", PETS))
    answer.probe.write_file("damaged/cat/a.png", "no longer an image")
    expect.raises(lambda: ds[0], Exception, returned="error-swallowed")


@memmap_check(points=0.25)
def test_second_row(answer):
    """a sample is a float32 row and an int"""
    paths = arrays(answer, "pair", np.array([[1.5, 2.0], [3.0, 4.5]]), [7, 9])
    expect.equal(answer.MemmapDataset(*paths)[1], (torch.tensor([3.0, 4.5]), 9))


@memmap_check(points=0.25, follows=ROWS[:1])
@settings(max_examples=5)
@given(rows=st.integers(1, 4), columns=st.integers(2, 3))
def test_every_row(answer, rows, columns):
    """there is one sample for each row, in order"""
    features = np.arange(rows * columns, dtype=np.float32).reshape(rows, columns)
    ds = answer.MemmapDataset(*arrays(answer, f"{rows}x{columns}", features, list(range(rows))))
    expect.length(ds, rows)
    expect.samples(ds, [(torch.tensor(row), i) for i, row in enumerate(features)])


@memmap_check(points=0.25, follows=ROWS[:2])
def test_rows_read_again(answer):
    """the samples are the same on a second read, in a DataLoader, and beside another dataset"""
    others = arrays(answer, "others", np.float32([[9, 9]]), [1])
    others = [answer.rename(path, f"other_{path}") for path in others]
    ds = answer.MemmapDataset(
        *arrays(answer, "rows", np.float32([[1], [2], [3], [4]]), [5, 8, 6, 7])
    )
    expect_same_again(answer, ds, lambda: answer.MemmapDataset(*others))


@memmap_check(points=0.25, follows=ROWS)
def test_stays_on_disk(answer):
    """the features are never loaded whole"""
    answer.MemmapDataset(*zeros(answer, "small", 2, 2))[0]  # pays for any imports
    paths = zeros(answer, "large", 8192, 512)
    peak, _ = answer.probe.memory_use(answer.MemmapDataset, paths, [0, 5000])
    if peak > 12e6:
        expect.fail("that took over 12 MB, which is most of the file", "features-loaded")


@memmap_check(points=0.125, follows=[*ROWS, "stays_on_disk"])
def test_keeps_no_rows(answer):
    """the rows that were read are not kept"""
    paths = zeros(answer, "wide", 150, 8192)
    _, held = answer.probe.memory_use(answer.MemmapDataset, paths, [*range(150)])
    if held > 4.5e6:
        expect.fail("that left all 5 MB of the features in memory", "rows-kept")


@memmap_check(points=0.375, follows=[*ROWS, "stays_on_disk", "keeps_no_rows"])
def test_small_pickle(answer):
    """a pickled dataset holds no features, and still works"""
    ds = answer.MemmapDataset(*zeros(answer, "pickled", 8, 8192))
    for index in (0, 7):
        with expect.blame("cannot-pickle"):
            size = len(answer.probe.pickle_bytes(ds))
        if size > 16_000:
            expect.fail(f"that is {size:,} bytes, and one row is 32,768", "features-pickled")
        expect.read(ds, [index])
    ds = answer.MemmapDataset(*arrays(answer, "copied", np.float32([[1, 2], [3, 4]]), [7, 9]))
    rules.pickles(answer, ds, expect.read(ds))


def can_write(answer, tensor):
    """Has the system write one byte of a tensor, which raises an error where torch would crash."""
    memory = answer.probe.torch_module().ctypes.c_char.from_address(tensor.data_ptr())
    file = answer.probe.write_file("byte", "x").open("rb", buffering=0)
    try:
        file.readinto(memory)
    except AnswerRaised:
        return False
    finally:
        file.close()
        answer.next_example()
    return True


@memmap_check(points=0.375, follows=[*ROWS, "stays_on_disk", "keeps_no_rows"])
def test_row_is_a_copy(answer):
    """changing a returned tensor in place does not change a later read"""
    ds = answer.MemmapDataset(*arrays(answer, "view", np.float32([[1, 2], [3, 4]]), [7, 9]))
    expect.equal(ds[1], (torch.tensor([3.0, 4.0]), 9))
    x = answer.rename(answer.probe.hold(answer.probe.hold(ds, 1), 0), "x")
    is_writable = can_write(answer, x)
    answer.note("ds reads the float32 rows [[1, 2], [3, 4]], and x is ds[1][0]")
    if not is_writable:
        told = "x.add_(1) would crash Python, because the memory of x is the read-only file"
        expect.fail(told, "row-is-a-view")
    answer.probe.change_in_place(x)
    expect.equal(ds[1], (torch.tensor([3.0, 4.0]), 9), wrong_value="row-is-a-view")


@memmap_check(points=0.125, gravity="edge", follows=ROWS)
def test_rows_end(answer):
    """an index past the end raises IndexError"""
    paths = arrays(answer, "last", np.float32([[1, 2], [3, 4]]), [7, 9])
    rules.ends(answer, answer.MemmapDataset(*paths))

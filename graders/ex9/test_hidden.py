"""Hidden checks for ex9.

Only the two checks of order depend on how a folder is listed, so a grade is the same on every
file system. Each has ten names, which a listing sorts by luck less than once in a million times.
"""

import io
from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from loaderlab.checks import expect, rules

image_check = partial(pytest.mark.check, task="ImageFolderDataset")
memmap_check = partial(pytest.mark.check, task="MemmapDataset")
few = partial(settings, max_examples=5)

FORMATS = {"jpg": "JPEG", "jpeg": "JPEG", "bmp": "BMP", "gif": "GIF"}
CLOSE = {"tolerance": 1e-6}


def picture(seed, height=1, width=2, mode="RGB", top=256):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, top, height * width * len(mode), dtype=np.uint8)
    image = Image.frombytes(mode, (width, height), values.tobytes())
    if mode == "P":
        image.putpalette(rng.bytes(768))
    return image


def encode(image, name=".png", **options):
    image.save(data := io.BytesIO(), FORMATS.get(name.rpartition(".")[2].lower(), "PNG"), **options)
    return np.frombuffer(data.getvalue(), np.uint8)


def decode(content):
    pixels = np.array(Image.open(io.BytesIO(content)).convert("RGB"))
    return torch.from_numpy(pixels).permute(2, 0, 1) / 255


def folder(answer, names, place="data", seed=0):
    """A root holding `names`, each a different image, and the tensor of each."""
    contents = [encode(picture(seed + n, 1, 1 + n % 3), name) for n, name in enumerate(names)]
    tensors = dict(zip(names, map(decode, contents), strict=True))
    return answer.probe.folder(names, contents, place), tensors


def expect_found(answer, names, count, mistake, *, classes=("cat",), place="data", **options):
    """`count` samples and those classes, in any order."""
    answer.next_example()
    with expect.blame(mistake):
        ds = answer.ImageFolderDataset(folder(answer, names, place)[0], **options)
        expect.length(ds, count)
        expect.read(ds)
        found = sorted(answer.probe.classes(ds), key=str)
        expect.equal(found, sorted(classes), f"sorted({ds}.classes)")


def own_samples(ds, count):
    """What `ds` holds, so that a slip in its values does not cost the other rules' points too."""
    expect.length(ds, count)
    samples = expect.read(ds)
    for index, sample in enumerate(samples):
        if not (isinstance(sample, tuple | list) and len(sample) == 2):
            expect.fail(f"{ds}[{index}] is not a pair, expected a tensor and a label")
        if not torch.is_tensor(sample[0]):
            expect.fail(f"{ds}[{index}][0] is not a tensor, expected one", "wrong-type")
    if len({str(x.tolist()) for x, _ in samples}) < count:
        expect.fail(f"{ds} gave the same x at two indices, expected {count} different ones")
    return samples


def build_images(answer, seed=0, **options):
    root, _ = folder(answer, ["cat/a.png", "cat/b.png", "dog/a.png", "dog/b.png"], seed=seed)
    ds = answer.ImageFolderDataset(root, **options)
    return ds, own_samples(ds, 4)


def table(rows, columns, dtype="float32", seed=0):
    return np.random.default_rng(seed).normal(0, 9, (rows, columns)).round(1).astype(dtype)


def pairs(features, labels):
    return [(torch.tensor(x).float(), int(y)) for x, y in zip(features, labels, strict=True)]


def build_rows(answer, rows, seed=0):
    paths = answer.probe.npy(table(rows, 2, seed=seed)), answer.probe.npy(seed + np.arange(rows))
    ds = answer.MemmapDataset(*paths)
    return ds, own_samples(ds, rows)


def zero_files(answer, shape, dtype="float32", order="C"):
    answer.next_example()
    features = answer.probe.npy_zeros(shape, dtype, order)
    return features, answer.probe.npy_zeros(shape[:1], "int64", "C")


def expect_indexing(answer, build):
    ds, samples = build(seed=0)
    rules.ends(answer, ds)
    rules.negative_indices(ds, samples)
    rules.numpy_indices(ds, samples)
    rules.rereads(answer, ds, samples)
    other, _ = build(seed=10)
    with expect.blame("state-carried-over"):
        expect.length(ds, len(samples))
        expect.samples(ds, samples)
        if torch.equal(expect.read(other, [0])[0][0], samples[0][0]):
            expect.fail(f"{other}[0] has the x of {ds}[0], expected that of its own file")


def expect_loading(answer, ds, samples):
    rules.is_dataset(ds)
    rules.loader(answer, ds, samples)
    rules.pickles(answer, ds, samples)
    rules.loader(answer, ds, samples, workers=2)


@image_check(points=2)
@few()
@given(height=st.integers(1, 5), width=st.integers(1, 5), top=st.just(256))
@example(height=1, width=1, top=256)
@example(height=2, width=1, top=2)
@example(height=3, width=2, top=256)
@example(height=3, width=3, top=256)
@example(height=30, width=260, top=256)
def test_image_pixels(answer, height, width, top):
    """x is the image divided by 255, float32, of shape (3, H, W), and the label is an int"""
    content = encode(picture(1, height, width, top=top))
    root, x = answer.probe.folder(["cat/a.png"], [content], "data"), decode(content)
    answer.note(f"the image is RGB, {height} high and {width} wide, with values below {top}")
    mixed_up = {"axes-out-of-order": lambda _: (x.permute(1, 2, 0).reshape(x.shape), 0)}
    options = {"wrong_shape": "axes-out-of-order", "wrong_value": "not-scaled", **CLOSE}
    expect.samples(answer.ImageFolderDataset(root), [(x, 0)], looks_like=mixed_up, **options)


@image_check(points=2, needs="image_pixels")
def test_image_modes(answer):
    """grey, palette and RGBA images are converted to RGB, and changed in no other way"""
    clear = picture(1, 2, 3, "P", top=2)
    clear.info["transparency"] = 0
    files = [(picture(1, 2, 3, mode), "cat/a.png") for mode in ("L", "P", "RGBA")]
    files += [(picture(1, 3, 4, mode), "cat/a.jpg") for mode in ("L", "RGB")]
    for image, name in [*files, (clear, "cat/a.png")]:
        answer.next_example()
        content = encode(image, name)
        root = answer.probe.folder([name], [content], "data")
        answer.note(f"the image has mode {image.mode}, and is {image.height} by {image.width}")
        with expect.blame("not-converted"):
            expect.samples(answer.ImageFolderDataset(root), [(decode(content), 0)], **CLOSE)
    answer.next_example()
    (turned := Image.Exif())[ExifTags.Base.Orientation] = 6
    content = encode(picture(1), "a.jpg", exif=turned)
    root = answer.probe.folder(["cat/a.jpg"], [content], "data")
    answer.note("the image is 1 by 2, with a camera's note to turn it")
    with expect.blame("image-turned"):
        expect.samples(answer.ImageFolderDataset(root), [(decode(content), 0)], **CLOSE)


@image_check(points=2)
def test_image_classes(answer):
    """every sub-folder is a class, even an empty one, and labels follow their sorted names"""
    empty = ["ant/", "cat/a.png", "dog/"]
    expect_found(answer, empty, 1, "empty-class-dropped", classes=["ant", "cat", "dog"])
    for names in (["9", "10", "100"], ["a", "B", "9", "a-b", "_z", "10", "ø", "Z", "a b", "c"]):
        answer.next_example()
        files = [f"{name}/" if name in ("100", "B") else f"{name}/a.png" for name in names]
        ds = answer.ImageFolderDataset(folder(answer, files)[0])
        expect.equal(answer.probe.classes(ds), sorted(names), wrong_value="not-sorted")
        labels = {name: label for label, name in enumerate(sorted(names))}
        expect.equal(answer.probe.class_to_idx(ds), labels, wrong_value="label-is-not-the-class")
        used = [label for name, label in labels.items() if f"{name}/a.png" in files]
        found = [label for _, label in own_samples(ds, len(used))]
        others = sorted(found, key=str) != sorted(used, key=str)
        mistake = "label-is-not-the-class" if others else "not-sorted"
        expect.equal(found, used, f"[y for x, y in {ds}]", wrong_value=mistake)


@image_check(points=2, needs="image_pixels")
def test_image_order(answer):
    """samples are ordered by class, then by file name, as sorted orders strings"""
    files = ["a.png", "9.png", "B.png", "a-1.png", "c.jpg", "10.png", "_.jpeg", "ø.png", "Z.PNG"]
    for names in (
        ["cat/9.png", "cat/10.png"],
        ["cat/z.png", "cat-b/y.png", "Dog/x.png", "cat/a.png", "cat/a.jpg"],
        [f"cat/{file}" for file in [*files, "d.png"]],
    ):
        answer.next_example()
        root, tensors = folder(answer, names)
        ds = answer.ImageFolderDataset(root)
        found = [
            next((name for name, t in tensors.items() if alike(x, t)), "<none of the images>")
            for x, _ in own_samples(ds, len(names))
        ]
        ordered = sorted(names, key=lambda name: name.split("/"))
        if found != ordered:
            expect.fail(f"{ds} holds {found}\n  expected {ordered}", "not-sorted")


def alike(x, expected):
    return x.shape == expected.shape and torch.allclose(x.float(), expected, atol=1e-6)


@image_check(points=2)
def test_image_ignored(answer):
    """other files, deeper folders and names that start with a dot are ignored"""
    for mistake, groups in {
        "stray-counted": [
            ["notes.txt", "README", "b.png"],
            ["cat/b.txt", "cat/b.png.txt", "cat/b.gif", "cat/b.bmp"],
            ["cat/png", "cat/bpng", "cat/b.apng", "cat/b.pn"],
        ],
        "nested-counted": [["cat/old/b.png"], ["cat/b.png/"]],
        "dot-names-counted": [[".DS_Store", ".old/b.png"], ["cat/._a.png", "cat/.png"]],
    }.items():
        for extra in groups:
            expect_found(answer, ["cat/a.png", *extra], 1, mistake)


@image_check(points=2)
def test_image_extensions(answer):
    """extensions match in any letter case, and the caller can choose them"""
    expect_found(answer, ["cat/a.png", "cat/b.jpg", "cat/c.jpeg"], 3, "extensions-ignored")
    expect_found(answer, ["cat/a.PNG", "cat/b.Jpg", "cat/c.jPEg"], 3, "case-matters")
    names = ["cat/a.png", "cat/b.bmp", "cat/c.bmp", "cat/d.gif"]
    expect_found(answer, names, 2, "extensions-ignored", extensions=(".bmp",))
    expect_found(answer, [*names, "cat/e.Bmp"], 4, "case-matters", extensions=(".BMP", ".Gif"))
    expect_found(answer, names, 1, "extensions-ignored", extensions=(".png", ".PNG"))
    answer.next_example()
    with expect.blame("extensions-ignored"):
        expect.length(answer.ImageFolderDataset(folder(answer, names)[0], None, (".bmp",)), 2)


@image_check(points=1)
def test_image_paths(answer):
    """the root is any str or Path, and names may hold dots, spaces and brackets"""
    expect_found(answer, ["cat/a.b.png", "cat/a.txt.png", "cat/_a [1].png"], 3, "name-misread")
    classes = ["v1.2", "b.png", "[cat]"]
    expect_found(answer, [f"{name}/a.png" for name in classes], 3, "name-misread", classes=classes)
    expect_found(answer, ["cat/a.png"], 1, "name-misread", place=".cache/data [1]")
    answer.next_example()
    root, _ = folder(answer, ["cat/a.png"])
    samples = own_samples(answer.ImageFolderDataset(root=root), 1)
    with expect.blame("path-form"):
        for ending in ("", "/"):
            expect.samples(answer.ImageFolderDataset(answer.probe.as_str(root, ending)), samples)
        expect.equal(answer.probe.read_relative(answer.ImageFolderDataset, root), samples[0])


@image_check(points=1)
def test_image_transform(answer):
    """the transform gets the finished x at every read, and its result is returned as it is"""
    root, _ = folder(answer, ["cat/a.png"])
    ((x, label),) = own_samples(answer.ImageFolderDataset(root, transform=None), 1)
    with expect.blame("transform-misapplied"):
        ds = answer.ImageFolderDataset(root, answer.probe.Stamp())
        for call in (1, 2, 3):
            expect.equal(ds[0], ({"given": x, "call": call}, label), **CLOSE)


def expect_follows_file(answer, reads, mistake):
    """After `reads` reads, the file changes, and the next read shows it."""
    # The old image comes from another folder, so that a cache by path starts empty.
    ((old, _),) = own_samples(answer.ImageFolderDataset(folder(answer, ["cat/a.png"])[0]), 1)
    answer.next_example()
    root, _ = folder(answer, ["cat/a.png"])
    ds = answer.ImageFolderDataset(root)
    for _ in range(reads):
        ds[0]
    answer.probe.overwrite(root, "cat/a.png", encode(picture(1, 1, 1)))
    if torch.equal(own_samples(ds, 1)[0][0], old):
        expect.fail(f"{ds}[0] returned the old image, expected the new one", mistake)


@image_check(points=2)
def test_image_not_opened(answer):
    """no image is opened at construction"""
    expect_follows_file(answer, 0, "opened-at-construction")
    answer.next_example()
    if answer.probe.images_opened(answer.ImageFolderDataset, folder(answer, ["cat/a.png"])[0]):
        expect.fail("that opened cat/a.png, expected no image opened", "opened-at-construction")


@image_check(points=2)
def test_image_not_kept(answer):
    """no image is kept after a read"""
    expect_follows_file(answer, 2, "image-kept")
    answer.next_example()
    root = answer.probe.folder(["cat/a.png"], [encode(Image.new("RGB", (300, 300)))], "data")
    answer.note("the image is 300 by 300, so its pixels take 270 KB or more")
    kept = answer.probe.kept_by_read(answer.ImageFolderDataset(root))
    if kept > 200e3:
        expect.fail(f"that left {kept / 1e3:.0f} KB in memory, expected next to none", "image-kept")


@image_check(points=1)
def test_image_indexing(answer):
    """indices follow the shared rules, and reading changes nothing, here or in another dataset"""
    expect_indexing(answer, partial(build_images, answer))


@image_check(points=1)
def test_image_loader(answer):
    """it is a Dataset that pickles and works in a DataLoader, with or without a transform"""
    rules.pickles(answer, *build_images(answer))
    answer.next_example()
    expect_loading(answer, *build_images(answer, transform=answer.probe.negate()))


@memmap_check(points=2)
@few()
@given(rows=st.integers(1, 6), columns=st.integers(1, 4))
@example(rows=1, columns=1)
@example(rows=3, columns=1)
@example(rows=1, columns=3)
@example(rows=1100, columns=20)
def test_memmap_samples(answer, rows, columns):
    """sample i is row i as a float32 tensor of shape (F,), and label i as an int"""
    features, labels = table(rows, columns), (7 * np.arange(rows) + 3) % 5
    ds = answer.MemmapDataset(answer.probe.npy(features), answer.probe.npy(labels))
    expect.length(ds, rows)
    indices = sorted({*range(min(rows, 6)), rows // 2, rows - 1})
    expect.samples(ds, pairs(features, labels), indices)


@memmap_check(points=2, needs="memmap_samples")
def test_memmap_files(answer):
    """the files may hold any kind of float and integer, and a path is a str or a Path"""
    for dtype, labels, save in [
        ("float64", np.array([2**53 + 1, -1, 2**24 + 1]), answer.probe.npy),
        ("float16", np.array([200, 0, 3], "uint8"), answer.probe.npy),
        ("float32", np.array([5, -2, 5], "int32"), answer.probe.npy_by_columns),
    ]:
        answer.next_example()
        features = table(3, 2, dtype)
        features[2] = np.nan, np.inf
        paths = save(features), answer.probe.npy(labels)
        with expect.blame("file-type-assumed"):
            expect.samples(answer.MemmapDataset(*paths), pairs(features, labels), **CLOSE)
    x_name, y_name = map(answer.probe.as_str, paths)
    with expect.blame("path-form"):
        ds = answer.MemmapDataset(features_path=x_name, labels_path=y_name)
        expect.samples(ds, pairs(features, labels), **CLOSE)


@memmap_check(points=1)
def test_memmap_rejects(answer):
    """files of unequal lengths are rejected"""
    build_rows(answer, 2)
    for rows, count in [(2, 1), (1, 2), (2, 3), (3, 6)]:
        answer.next_example()
        paths = answer.probe.npy(table(rows, 2)), answer.probe.npy(np.arange(count))
        expect.rejects(partial(answer.MemmapDataset, *paths), "lengths-not-checked")


@memmap_check(points=3)
def test_memmap_memory(answer):
    """the features are never loaded whole"""
    build_rows(answer, 2)  # pays for lazy imports
    for dtype, columns, order, size in [
        ("float32", 512, "C", 17),
        ("float64", 512, "C", 34),
        ("float16", 1024, "C", 17),
        ("float32", 512, "F", 17),
    ]:
        paths = zero_files(answer, (8192, columns), dtype, order)
        peak, _ = answer.probe.memory_use(answer.MemmapDataset, paths, [0, 5000, 8191])
        if peak > 12e6:  # whole, they take at least 17 MB, as stored or as float32
            used = f"that took {peak / 1e6:.0f} MB, and the whole file is {size} MB"
            expect.fail(used, "features-loaded")
    paths = zero_files(answer, (150, 8192))
    _, held = answer.probe.memory_use(answer.MemmapDataset, paths, list(range(150)))
    if held > 4.5e6:
        expect.fail(f"that left all {held / 1e6:.0f} MB of the features in memory", "rows-kept")


@memmap_check(points=2)
def test_memmap_pickle(answer):
    """the features are not pickled, before or after a read, and a copy does not load them"""
    build_rows(answer, 2)
    ds = answer.MemmapDataset(*zero_files(answer, (8, 8192)))
    for index in (0, 7, 3):
        with expect.blame("cannot-pickle"):
            size = answer.probe.pickled_size(ds)
        if size > 16_000:
            expect.fail(f"that is {size:,} bytes, and one row is 32,768", "features-pickled")
        ds[index]
    ds = answer.MemmapDataset(*zero_files(answer, (8192, 512)))
    with expect.blame("cannot-pickle"):
        peak = answer.probe.unpickling_peak(ds)
    if peak > 12e6:
        used = f"that took {peak / 1e6:.0f} MB, and the whole file is 17 MB"
        expect.fail(used, "features-loaded")


@memmap_check(points=2)
def test_memmap_copies(answer):
    """changing a returned tensor changes neither the file nor a later read"""
    for dtype in ("float32", "float64", "float16"):
        answer.next_example()
        features = table(2, 2, dtype)
        path, labels = answer.probe.npy(features), answer.probe.npy(np.arange(2))
        samples = own_samples(answer.MemmapDataset(path, labels), 2)
        ds = answer.MemmapDataset(path, labels)
        for index in (1, 1, 0):
            if not answer.probe.change_row(ds, index):
                crash = "that would crash Python: the tensor's memory is the read-only file"
                expect.fail(crash, "row-is-a-view")
            expect.equal(answer.probe.load(path), features, wrong_value="row-is-a-view")
            expect.equal(ds[index], samples[index], wrong_value="row-is-a-view")


@memmap_check(points=1)
def test_memmap_indexing(answer):
    """indices follow the shared rules, and reading changes nothing, here or in another dataset"""
    expect_indexing(answer, partial(build_rows, answer, 3))
    answer.next_example()
    path, labels = answer.probe.npy(table(1, 2)), answer.probe.npy(np.arange(1))
    own_samples(answer.MemmapDataset(path, labels), 1)
    newer = answer.probe.npy(table(1, 2, seed=1))
    samples = own_samples(answer.MemmapDataset(newer, labels), 1)
    if answer.probe.replace_file(newer, path):
        with expect.blame("state-carried-over"):
            expect.samples(answer.MemmapDataset(path, labels), samples)


@memmap_check(points=1)
def test_memmap_loader(answer):
    """it is a Dataset that pickles and works in a DataLoader, with workers too"""
    expect_loading(answer, *build_rows(answer, 7))
    answer.next_example()
    paths = answer.probe.npy_by_columns(table(3, 2, "float64")), answer.probe.npy(np.arange(3))
    rules.pickles(answer, ds := answer.MemmapDataset(*paths), own_samples(ds, 3))
    path, labels = zero_files(answer, (2, 40_000))  # rows larger than a file's buffer
    ds = answer.MemmapDataset(path, labels)
    ds[0]
    if answer.probe.worker_moves_file(ds, path):
        moved = "the worker read through the main process's open file, so two would mix up rows"
        expect.fail(moved, "file-position-shared")

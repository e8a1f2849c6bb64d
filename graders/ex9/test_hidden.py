"""Hidden checks for ex9.

Each image in a folder has a width of its own, which tells it apart whatever became of its pixels.
Only the check of order depends on how a folder is listed. It has ten names, which a listing sorts
by luck less than once in a million times.
"""

import io
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import torch
from hypothesis import strategies as st
from PIL import ExifTags, Image

from loaderlab.checks import expect
from loaderlab.checks.compare import leaves, same_values
from loaderlab.checks.failure import CheckFailure
from loaderlab.contracts import Beside, DatasetContract, Kind, Vary, errors, shared, transforms

FORMATS = {"jpg": "JPEG", "jpeg": "JPEG", "bmp": "BMP", "gif": "GIF", "ppm": "PPM"}
EXTENSIONS = (".jpg", ".jpeg", ".png")
CLOSE = 1e-6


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


@dataclass
class Folder:
    """`entries` are made on disk, and `seen` is what they come to once links are followed."""

    shown: list
    entries: dict = field(repr=False)
    seen: dict = field(repr=False)
    place: str = "data"

    def make(self, answer):
        return answer.probe.folder(
            [*self.entries], [*self.entries.values()], self.place, self.shown
        )


def on_disk(entries, shown=None, place="data", links=None):
    seen = {name: decode(content) for name, content in entries.items()}
    for link, target in (links or {}).items():
        seen |= {n.replace(target, link): x for n, x in seen.items() if n.startswith(target)}
    shown = shown or [*entries, *(f"{link} -> {target}" for link, target in (links or {}).items())]
    folder = Folder(shown, entries | (links or {}), seen, place)
    return {"root": Beside(folder, folder.make)}


def holding(*names, extensions=None, **options):
    entries = {name: encode(picture(n, 2, 1 + n), name) for n, name in enumerate(names)}
    return on_disk(entries, **options) | (
        {"transform": None, "extensions": extensions} if extensions else {}
    )


def one(image, name="cat/a.png", **options):
    told = f"{name}: {image.mode}, {image.height} high and {image.width} wide"
    return on_disk({name: encode(image, name, **options)}, [told + ", with EXIF" * bool(options)])


def as_name(ending):
    return Vary("root", lambda root: Beside(root, lambda a: a.probe.as_str(root.make(a), ending)))


CLEAR = picture(1, 2, 3, "P", top=2)
CLEAR.info["transparency"] = 0
TURNED = Image.Exif()
TURNED[ExifTags.Base.Orientation] = 6
A, MIXED = "cat/a.png", ["cat/a.png", "cat/b.bmp", "cat/c.bmp", "cat/d.ppm"]
FOUR = [
    holding("cat/a.png", "cat/b.jpg", "dog/a.png", "dog/b.jpeg"),
    holding("ant/a.png", "bee/a.png"),
]
SIZES = [one(picture(1, *size)) for size in [(1, 1), (2, 1), (3, 3), (30, 260)]]
MODES = [one(picture(1, 2, 3, mode)) for mode in ("L", "P", "RGBA")]
MODES += [one(picture(1, 3, 4, "L"), "cat/a.jpg"), one(CLEAR)]
IGNORED = {
    "stray-counted": [
        holding(A, "notes.txt", "README", "b.png"),
        holding(A, "cat/b.txt", "cat/b.png.txt", "cat/b.gif", "cat/b.bmp"),
        holding(A, "cat/png", "cat/bpng", "cat/b.apng", "cat/b.pn"),
    ],
    "nested-counted": [holding(A, "cat/old/b.png"), holding(A, "cat/b.png/")],
    "dot-names-counted": [holding(A, ".DS_Store", ".old/b.png", "cat/._a.png", "cat/.png")],
}
ENDINGS = {
    "extensions-ignored": [holding(*MIXED, extensions=e) for e in [(".bmp",), (".png", ".PNG")]],
    "case-matters": [
        holding("cat/a.PNG", "cat/b.Jpg", "cat/c.jPEg"),
        holding(*MIXED, "cat/e.Bmp", extensions=(".BMP", ".Ppm")),
    ],
}
NAMES = [holding("cat/a.b.png", "cat/a.txt.png", "cat/_a [1].png")]
NAMES += [holding("v1.2/a.png", "b.png/a.png", "[cat]/a.png"), holding(A, place=".cache/data [1]")]
LINKS = [holding(".all/1", A, "dog/b.png", links={"cat/c.png": "dog/b.png", "dog/c.png": ".all/1"})]
LINKS += [holding(".all/a.png", "dog/b.png", links={"cat": ".all"})]
folder_kind = partial(Kind, crossed=False)

images = DatasetContract(
    "ImageFolderDataset", id="image", points=19,
    inputs=[one(picture(1, 2, 4)), one(picture(2, 3, 2, top=128), "dog/b.png"), *FOUR,
            holding(A, extensions=EXTENSIONS)],
    kinds=[
        folder_kind("sizes", "an image may have any size", SIZES),
        folder_kind("modes", "grey, palette and RGBA images are converted to RGB",
                    {"not-converted": MODES}, gravity="core"),
        folder_kind("exif", "an image is not turned by its EXIF orientation",
                    {"image-turned": [one(picture(1, 2, 3), "cat/a.jpg", exif=TURNED)]}),
        folder_kind("empty_class", "an empty folder is a class too",
                    {"empty-class-dropped": [holding("ant/", A, "dog/")]}),
        folder_kind("ignored", "other files, deeper folders and dot names are ignored", IGNORED),
        folder_kind("extensions", "extensions match in any letter case, and may be chosen", ENDINGS,
                    follows=["ignored"]),
        folder_kind("names", "names may hold dots, spaces and brackets", {"name-misread": NAMES}),
        folder_kind("links", "a link counts under its own name, in its own folder",
                    {"link-resolved": LINKS}, follows=["ignored", "names"]),
        Kind("paths", "the root may be a str", {"path-form": [as_name(""), as_name("/")]}),
        Kind("transform", "with a transform, the sample holds its result in place of x",
             {"transform-misapplied": [Vary("transform", transforms.adding(100))]}, gravity="core"),
        transforms.any_transform(falsy=False, follows=["transform"], crossed=False),
    ],
    rules=[],
)  # fmt: skip


def classes_of(case):
    return sorted({name.split("/")[0] for name in case.root.seen if "/" in name and name[0] != "."})


def files_of(case):
    """The samples' names, in order."""
    endings = tuple(e.lower() for e in case.arguments.get("extensions", EXTENSIONS))
    parts = sorted(name.split("/") for name in case.root.seen if name.count("/") == 1)
    names = ["/".join(pair) for pair in parts if not any(part.startswith(".") for part in pair)]
    return [name for name in names if name.lower().endswith(endings)]


def identified(case):
    """Each sample's x and label, and the names of the files that it may have come from."""
    names = files_of(case)
    for index, sample in enumerate(case.samples):
        if not (isinstance(sample, tuple | list) and len(sample) == 2):
            told = f"{case.result}[{index}] is not a pair, expected a tensor and a label"
            expect.fail(told, "not-a-pair")
        count = len(leaves(sample[0]))
        yield *sample, [n for n in names if len(names) == 1 or case.root.seen[n].numel() == count]


@images.result("core")
def length(case):
    """the samples are the images directly inside the sub-folders"""
    expect.length(case.result, len(files_of(case)))


@images.result("core", follows=["length"])
def pixels(case):
    """x is the image divided by 255, as a float32 tensor of shape (3, H, W)"""
    transform = case.arguments.get("transform") or torch.clone
    for index, (x, _, names) in enumerate(identified(case)):
        image = case.root.seen[(names or files_of(case) or [*case.root.seen])[0]]
        last = image.permute(1, 2, 0)
        wrong = {"axes-out-of-order": (last, last.reshape(image.shape), image.transpose(1, 2))}
        wrong["not-scaled"] = 255 * image, image / image.max(), image * 255 / 256, 255 * last
        try:
            expect.equal(x, transform(image), f"{case.result}[{index}][0]", tolerance=CLOSE)
        except CheckFailure as failure:
            fits = (
                why for why in wrong if any(same_values(x, other, CLOSE) for other in wrong[why])
            )
            failure.mistake = None if failure.gravity else next(fits, None)
            raise


@images.result("core", follows=["length"])
def classes(case):
    """every sub-folder is a class, and a label is its position in .classes, as an int"""
    ds, probe = case.result, case.answer.probe
    found = probe.classes(ds)
    expect.equal(sorted(found, key=str), classes_of(case), f"sorted({ds}.classes)")
    with expect.blame("label-is-not-the-class"):
        expect.equal(probe.class_to_idx(ds), {name: label for label, name in enumerate(found)})
    labels = sorted(found.index(name.split("/")[0]) for name in files_of(case))
    for index, (_, label, names) in enumerate(identified(case)):
        fitting = [found.index(name.split("/")[0]) for name in names] or labels
        due = next((n for n in fitting if leaves(label) == [n]), fitting[0])
        expect.equal(label, due, f"{ds}[{index}][1]", wrong_value="label-is-not-the-class")
    given = sorted((leaves(label)[0] for _, label in case.samples), key=str)
    what = f"sorted(y for x, y in {ds})"
    expect.equal(
        given, sorted(labels, key=str), what, any_form=True, wrong_value="label-is-not-the-class"
    )


FILES = [
    "a.png",
    "9.png",
    "B.png",
    "a-1.png",
    "c.jpg",
    "10.png",
    "_.jpeg",
    "ø.png",
    "Z.png",
    "d.png",
]
CLASSES = ["a", "B", "9", "a-b", "_z", "10", "ø", "Z", "a b", "c"]
ORDERS = [holding("cat/9.png", "cat/10.png"), holding("9/a.png", "10/a.png", "100/a.png")]
ORDERS += [holding("cat/z.png", "cat-b/y.png", "Dog/x.png", "cat/a.png", "cat/a.jpg")]
ORDERS += [holding(*(f"cat/{file}" for file in FILES)), holding(*(f"{c}/a.png" for c in CLASSES))]
PLAIN = [
    holding(*(f"{name}/a.png" for name in "fajchbidge")),
    holding(*(f"cat/{name}.png" for name in "fajchbidge")),
]


@images.rule(
    "edge",
    id="any_order",
    inputs=ORDERS,
    crossed=False,
    follows=["length", "order", "names"],
    text="names are in the order that sorted gives strings, also with capitals and digits",
)
@images.rule("core", inputs=PLAIN, crossed=False, follows=["length"])
def order(case):
    """classes are in sorted order, and samples by class and then by file name"""
    expect.equal(case.answer.probe.classes(case.result), classes_of(case), wrong_value="not-sorted")
    found = [[*names, None][0] for *_, names in identified(case)]
    if found != files_of(case) and None not in found:
        expect.fail(f"{case.result} holds {found}\n  expected {files_of(case)}", "not-sorted")


def expect_follows_file(case, reads, mistake):
    """After `reads` reads, the file changes, and the next read shows it."""
    with case.aside():  # from another folder, so that a cache by path starts empty
        old = leaves(case.on(case.input.arguments).result[0])
    ds = case.result
    _ = [ds[0] for _ in range(reads)]
    case.answer.probe.overwrite(case.given["root"], A, encode(picture(9, 2, 4)))
    if leaves(ds[0]) == old:
        expect.fail(f"{ds}[0] returned the old image, expected the new one", mistake)


@images.rule("core", once=True, follows=["length"])
def not_opened(case):
    """no image is opened at construction"""
    expect_follows_file(case, 0, "opened-at-construction")
    case.answer.next_example()
    if case.answer.probe.images_opened(case.answer.ImageFolderDataset, case.root.make(case.answer)):
        expect.fail(f"that opened {A}, expected no image opened", "opened-at-construction")


@images.rule("core", once=True, follows=["length", "not_opened"])
def not_kept(case):
    """no image is kept after a read"""
    expect_follows_file(case, 2, "image-kept")
    case.answer.next_example()
    if case.answer.probe.kept_by_read(case.on(LARGE).result) > 200e3:
        expect.fail("that left the image's 270 KB in memory, expected next to none", "image-kept")


@images.rule("edge", once=True, follows=["length", "paths"])
def relative(case):
    """the root may be a relative path"""
    with expect.blame("path-form"):
        found = case.answer.probe.read_relative(case.answer.ImageFolderDataset, case.given["root"])
        expect.equal(found, case.result[0], "with a relative root, sample 0")


def damaged(name, length):
    (given,) = holding(A, "cat/b.png", "dog/a.png").values()
    entries = given.value.entries
    entries[name], given.value.shown = entries[name][:length], [*entries, f"with {name} cut short"]
    return {"root": given}


LARGE = one(Image.new("RGB", (300, 300)))
DAMAGED = [damaged(A, 2), damaged("dog/a.png", 0), damaged("cat/b.png", 48)]
for each in [*shared.DATASET, *transforms.rules(follows=["transform", "not_kept", "not_opened"])]:
    if each is not shared.unchanged:
        images.add(each.using(inputs=FOUR))
images.add(
    errors.of_file(
        "reading a damaged image raises an error", DAMAGED, follows=["not_opened", "length"]
    )
)


@dataclass
class Stored:
    """An array in a file."""

    values: np.ndarray


def npy(values, probe="npy"):
    return Beside(Stored(values), lambda answer: getattr(answer.probe, probe)(values))


def table(rows, columns, dtype="float32", seed=0):
    return np.random.default_rng(seed).normal(0, 9, (rows, columns)).round(1).astype(dtype)


def stored(rows, columns, dtype="float32", labels=None, probe="npy"):
    labels = (7 * np.arange(rows) + 3) % 5 if labels is None else labels
    return {
        "features_path": npy(table(rows, columns, dtype, rows), probe),
        "labels_path": npy(labels),
    }


def pairs(features_path, labels_path):
    both = zip(features_path.values, labels_path.values, strict=True)
    return [(torch.tensor(x).float(), int(y)) for x, y in both]


def as_str(held):
    return Beside(held, lambda answer: answer.probe.as_str(answer.probe.npy(held.values)))


def zeros(shape, dtype="float32", order="C"):
    def file(*form):
        return Beside(form, lambda answer: answer.probe.npy_zeros(*form))

    return {
        "features_path": file(shape, dtype, order),
        "labels_path": file(shape[:1], "int64", "C"),
    }


memmap = DatasetContract(
    "MemmapDataset", id="memmap", points=15,
    inputs=[stored(4, 2), stored(7, 3, "float64"),
            st.builds(stored, st.integers(2, 6), st.integers(2, 4))],
    expected=pairs, tolerance=CLOSE,
    says={"length": "there is one sample for each row",
          "samples": "sample i is row i with label i"},
    kinds=[
        Kind("any_size", "there may be one row or one column",
             [stored(1, 1), stored(3, 1), stored(1, 3)]),
        Kind("files", "the files may hold any kind of float and integer, by rows or by columns", {
            "file-type-assumed": [
                stored(3, 2, "float64", np.array([5, -2, 5], "int32"), "npy_by_columns"),
                stored(3, 2, "float64", np.array([2**53 + 1, -1, 2**24 + 1])),
                stored(3, 2, "float16", np.array([200, 0, 3], "uint8")),
                stored(1, 2) | {"features_path": npy(np.float32([[np.nan, np.inf]]))},
            ]}),
        Kind("paths", "a path may be a str",
             {"path-form": [Vary("features_path", as_str), Vary("labels_path", as_str)]}),
    ],
    rejects=[Kind("rejects", "files of unequal lengths are rejected", {"lengths-not-checked": [
        stored(rows, 2, labels=np.arange(count)) for rows,
        count in [(2, 1), (1, 2), (2, 3), (3, 6)]]})],
    rules=[*(r for r in shared.DATASET if r is not shared.unchanged),
           shared.spot_check([stored(1100, 20)])],
)  # fmt: skip
memmap_rule = partial(memmap.rule, crossed=False)
MOST = 12e6  # whole, the features take at least 17 MB, as stored or as float32
LARGE_FILES = [
    zeros((8192, 512), "float64"),
    zeros((8192, 1024), "float16"),
    zeros((8192, 512), order="F"),
]


@memmap_rule(
    "edge",
    id="any_memory",
    inputs=LARGE_FILES,
    follows=["length", "memory", "files"],
    text="the features are not loaded whole, whatever their dtype and layout",
)
@memmap_rule("core", inputs=[zeros((8192, 512))], follows=["length"])
def memory(case):
    """the features are never loaded whole"""
    with case.aside():
        case.on(stored(2, 2)).result[0]  # pays for lazy imports
    paths = (*case.given.values(),)
    peak, _ = case.answer.probe.memory_use(case.answer.MemmapDataset, paths, [0, 5000, 8191])
    if peak > MOST or shared.growth(case, [0, 5000, 8191]) > MOST:
        expect.fail("that took over 12 MB, which is most of the file", "features-loaded")


@memmap_rule("core", inputs=[zeros((150, 8192))], follows=["length", "memory"])
def rows_not_kept(case):
    """the rows that were read are not kept"""
    paths = (*case.given.values(),)
    if case.answer.probe.memory_use(case.answer.MemmapDataset, paths, [*range(150)])[1] > 4.5e6:
        expect.fail("that left all 5 MB of the features in memory", "rows-kept")


@memmap_rule(
    "core", inputs=[zeros((8, 8192))], follows=["length", "memory", "pickles", "rows_not_kept"]
)
def pickle(case):
    """the features are not pickled, before or after a read, and a copy does not load them"""
    for index in (0, 7, 3):
        if len(case.answer.probe.pickle_bytes(case.result)) > 16_000:
            expect.fail("that is over 16,000 bytes, and one row is 32,768", "features-pickled")
        case.result[index]
    case.answer.next_example()
    if case.answer.probe.unpickling_peak(case.on(zeros((8192, 512))).result) > MOST:
        expect.fail("that took over 12 MB, which is most of the file", "features-loaded")


@memmap_rule(
    "core",
    inputs=[stored(2, 2, d) for d in ("float32", "float64", "float16")],
    follows=[*shared.READING, "rows_not_kept", "memory"],
)
def copies(case):
    """changing a returned tensor changes neither the file nor a later read"""
    probe, _ = case.answer.probe, case.given
    with case.aside():
        samples = expect.read(case.call())
    is_pair = len(samples) == 2 and isinstance(samples[0], tuple | list) and samples[0]
    for index in (1, 1, 0) if is_pair and torch.is_tensor(samples[0][0]) else ():
        if not probe.change_row(case.result, index):
            crash = "that would crash Python: the tensor's memory is the read-only file"
            expect.fail(crash, "row-is-a-view")
        file = probe.load(case.given["features_path"])
        expect.equal(file, case.features_path.values, wrong_value="row-is-a-view")
        expect.equal(case.result[index], samples[index], wrong_value="row-is-a-view")


@memmap_rule("edge", once=True, follows=[*shared.READING, "instances"])
def new_file(case):
    """a new dataset reads the file as it is now"""
    _, newer = case.samples, case.on(case.input.arguments | {"features_path": npy(table(4, 2))})
    samples = newer.samples
    if case.answer.probe.replace_file(newer.given["features_path"], case.given["features_path"]):
        with expect.blame("state-carried-over"):
            expect.samples(case.call(), samples)


@memmap_rule("core", inputs=[zeros((2, 40_000))], follows=["length", "workers", "pickles"])
def own_position(case):
    """workers do not share one position in a file"""
    case.result[0]  # its rows are larger than a file's buffer
    if case.answer.probe.worker_moves_file(case.result, case.given["features_path"]):
        moved = "the worker read through the main process's open file, so two would mix up rows"
        expect.fail(moved, "file-position-shared")

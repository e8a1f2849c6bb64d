"""Hidden checks for ex2.

Only the two `form` checks judge types, shapes and dtypes. The rest judge the numbers, so that one
slip such as float64 does not cost every point.
"""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from loaderlab.checks import expect, rules

csv_check = partial(pytest.mark.check, task="CSVDataset")
houses_check = partial(pytest.mark.check, task="HousesDataset")
few = partial(settings, max_examples=6)

TOLERANCE = 1e-6
MISSING = ["", "NA"]
NAMES = ["a", "b", "z", "id", "mass", "Mass", "class", "price_m2", "rice", "2020", "lot size"]
NUMBERS = ["1", "2", "3", "7", "12", "40", "0.5", "2.5", "8.25"]
ODD_NUMBERS = ["0", "1", "-1", "7", "-999", "0.0", "2.5", "-0.125", "0.000123", "1e3", "741901"]
WORDS = ["cat", "ant", "dog", "Dog", "Zebra", "DNA", "Na", "NAVY", "Adélie", "émeu", "猫"]
INTEGERS = ["0", "1", "2", "10", "-1", "-2", "-10", "100", "16777216", "16777217"]
NOTES = ["ok", "7", "wet, windy", 'a 5" egg, cold', "nest #3", "Zoë's", "a;b", ",NA,"]


@dataclass
class Table:
    """A file, the columns to ask for, and what a right answer makes of them."""

    text: str
    target: str

    def rows(self):
        return list(csv.DictReader(io.StringIO(self.text, newline="")))

    def kept(self, columns=None):
        columns = [*self.features, self.target] if columns is None else columns
        return [row for row in self.rows() if not any(row[name] in MISSING for name in columns)]

    def inputs(self):
        features = self.features
        return [floats(row, features) for row in self.kept()]

    def build(self, answer):
        answer.next_example()
        return self.open(answer, answer.probe.new_file(self.text))


@dataclass
class Labelled(Table):
    features: list

    def open(self, answer, path):
        return answer.CSVDataset(path, self.features, self.target)

    def labels(self):
        labels = [row[self.target] for row in self.kept()]
        return [int(label) if label.lstrip("-").isdigit() else label for label in labels]

    def samples(self):
        labels = self.labels()
        return list(zip(self.inputs(), map(sorted(set(labels)).index, labels), strict=True))

    def expect_names(self, ds):
        classes = ds.classes
        if isinstance(classes, list):
            classes = [plain(label) for label in classes]
        expect_list(classes, sorted(set(self.labels())))


@dataclass
class Priced(Table):
    target: str = "price"

    @property
    def features(self):
        return [name for name in self.rows()[0] if name != self.target]

    def open(self, answer, path):
        return answer.HousesDataset(path, self.target)

    def samples(self):
        targets = [floats(row, [self.target]) for row in self.kept()]
        return list(zip(self.inputs(), targets, strict=True))

    def expect_names(self, ds):
        expect_list(ds.feature_names, self.features)


def xy(text):
    """A file with one feature, x, and a label, y."""
    return Labelled(text, "y", ["x"])


def floats(row, columns):
    return torch.tensor([float(row[name]) for name in columns])


def plain(label):
    """3, 3.0 and np.int64(3) are the same class."""
    label = label.item() if isinstance(label, np.generic) else label
    return int(label) if isinstance(label, float) and label.is_integer() else label


def expect_list(actual, expected):
    with expect.blame("not-a-list"):
        if not isinstance(actual, list):
            expect.equal(actual, expected)
    as_text = [str(item) for item in expected]
    expect.equal(actual, expected, looks_like={"labels-left-as-text": lambda: as_text})


def same_numbers(sample, expected):
    """Whether a pair holds the right numbers, in whatever types, shapes and dtypes."""
    readable = torch.Tensor | np.ndarray | np.generic | int | float
    if isinstance(sample, tuple | list) and all(isinstance(part, readable) for part in sample):
        with suppress(TypeError, ValueError, OverflowError):
            return all(
                len(got) == len(wanted) and np.allclose(got, wanted, TOLERANCE, TOLERANCE)
                for got, wanted in zip(map(flat, sample), map(flat, expected), strict=True)
            )
    return False


def flat(part):
    return np.array(part.tolist() if torch.is_tensor(part) else part, dtype=float).ravel()


def expect_values(ds, table, indices=None, **options):
    """The dataset holds the table's kept rows. Returns its samples as it gave them."""
    expected = table.samples()
    expect.length(ds, len(expected))
    indices = indices or range(len(expected))
    samples = expect.read(ds, indices)
    for i, sample in zip(indices, samples, strict=True):
        if not same_numbers(sample, expected[i]):
            expect.equal(sample, expected[i], f"{ds}[{i}]", tolerance=TOLERANCE, **options)
    return samples


def expect_table(ds, table):
    samples = expect_values(ds, table)
    table.expect_names(ds)
    return samples


def expect_each(answer, *examples):
    """Each example is a table, and the misconception that it was made to expose."""
    for mistake, table in examples:
        with expect.blame(mistake):
            expect_values(table.build(answer), table)


def own_samples(ds, table):
    """The samples, right or wrong, for rules that ask only that they stay the same."""
    expect.length(ds, len(table.kept()))
    return expect.read(ds)


def expect_form(answer, table, **options):
    ds, form = table.build(answer), table.samples()[0]
    for i, sample in enumerate(expect.read(ds) or expect.read(ds, [0])):
        x = sample[0] if isinstance(sample, tuple | list) and sample else None
        if torch.is_tensor(x) and x.dim() == 1 and len(x) != len(table.features):
            options["wrong_shape"] = "feature-count"
        else:
            options["wrong_shape"] = "axis-squeezed-away" if len(table.features) == 1 else None
        what = f"{ds}[{i}]"
        expect.equal(sample, form, what, any_values=True, wrong_dtype="not-float32", **options)


def expect_gaps_dropped(answer, table):
    with expect.blame("missing-rows-kept", ValueError, TypeError):
        ds = table.build(answer)
    lengths = {
        "missing-target-kept": len(table.kept(table.features)),
        "missing-rows-kept": len(table.rows()),
        "unused-columns-count": len(table.kept(table.rows()[0])),
    }
    expect.length(ds, len(table.kept()), looks_like=lengths, one_more="missing-rows-kept")
    with expect.blame("row-numbers-kept", KeyError):
        expect_values(ds, table, wrong_value="rows-misaligned")


def expect_unknown(answer, valid, *tables):
    expect.length(valid.build(answer), len(valid.kept()))
    for table in tables:
        build = partial(table.build, answer)
        expect.raises(build, KeyError, ValueError, returned="unknown-column-accepted")


def expect_read_once(answer, table, later):
    path = answer.probe.new_file(table.text)
    ds = table.open(answer, path)
    expect.equal(answer.probe.contents(path), table.text, wrong_value="file-changed")
    answer.probe.rewrite(path, later.text)
    with expect.blame("file-read-late"):
        expect_table(ds, table)
    with expect.blame("file-remembered"):
        ds = later.open(answer, path)
        expect_table(ds, later)
    answer.next_example()
    path = answer.probe.new_file(table.text)
    ds = table.open(answer, path)
    with expect.blame("file-read-late"):
        answer.probe.remove_file(path)
        expect_table(ds, table)


def expect_independent(answer, first, second):
    """The two tables are different views of one file."""
    path = answer.probe.new_file(first.text)
    ds = first.open(answer, path)
    samples = expect_values(ds, first)
    with expect.blame("read-changes-state"):
        rules.rereads(answer, ds, samples)
    with expect.blame("state-carried-over"):
        expect_table(second.open(answer, path), second)
        expect_table(ds, first)
        expect_table(first.open(answer, path), first)


def expect_indexing(answer, ds, samples):
    rules.ends(answer, ds)
    rules.negative_indices(ds, samples)
    rules.numpy_indices(ds, samples)


def expect_loadable(answer, table):
    path = answer.probe.new_file(table.text)
    ds = table.open(answer, path)
    rules.is_dataset(ds)
    with expect.blame("cannot-pickle"):
        unread = answer.probe.pickled(ds)
    samples = own_samples(ds, table)
    rules.loader(answer, ds, samples)
    rules.pickles(answer, ds, samples)
    rules.loader(answer, ds, samples, workers=2)
    with expect.blame("cannot-pickle"):
        expect.samples(unread, samples)
    answer.probe.remove_file(path)
    with expect.blame("file-read-late"):
        expect.samples(answer.probe.pickled(ds), samples)


def expect_everything(answer, table):
    ds = table.build(answer)
    if len(table.rows()) > 100:
        count = len(table.kept())
        expect_values(ds, table, [*range(0, count, 37), count - 1])
        table.expect_names(ds)
    else:
        expect_indexing(answer, ds, expect_table(ds, table))


@st.composite
def files(draw, columns, messy):
    """Text with these columns, each a name and its possible values, in any order.

    A messy file may have gaps, quotes around every field, and any line endings.
    """
    header = draw(st.permutations(list(columns)))
    rows = [
        [draw(st.sampled_from(columns[name])) for name in header]
        for _ in range(draw(st.integers(2, 6)))
    ]
    for row in draw(st.permutations(rows))[1:] if messy else []:
        for place in draw(st.lists(st.integers(0, len(header) - 1), max_size=2)):
            row[place] = draw(st.sampled_from(MISSING))
    ending = draw(st.sampled_from(["\n", "\r\n"])) if messy else "\n"
    quoting = csv.QUOTE_ALL if messy and draw(st.booleans()) else csv.QUOTE_MINIMAL
    text = io.StringIO()
    csv.writer(text, lineterminator=ending, quoting=quoting).writerows([header, *rows])
    return text.getvalue().removesuffix(ending if messy and draw(st.booleans()) else "")


headers = st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True)


@st.composite
def labelled(draw, messy=False, labels=(["cat"],)):
    target, *features = draw(headers)
    columns = dict.fromkeys([*features, "spare"], ODD_NUMBERS if messy else NUMBERS)
    columns |= {target: draw(st.sampled_from(labels)), "note": NOTES if messy else NOTES[:2]}
    return Labelled(draw(files(columns, messy)), target, features)


@st.composite
def priced(draw, messy=False):
    columns = dict.fromkeys(["price", *draw(headers)], ODD_NUMBERS if messy else NUMBERS)
    return Priced(draw(files(columns, messy)), draw(st.sampled_from(list(columns))))


def long_file(target):
    """1,200 rows, with 300 values of the target, a few gaps, and an outlier at the end."""
    rows = [f"{i},{i * 7 % 300},{i % 13 if i % 100 != 50 else 'NA'}" for i in range(1199)]
    return "\n".join([f"a,{target},b", *rows, "0.5,90000,0.25\n"])


PETS = Labelled("a,b,y\n4.5,1,ant\n2.5,7,cat\n9.5,3,dog\n0.5,8,cat\n", "y", ["a", "b"])
HOUSES = Priced("a,b,price\n4.5,1,300\n2.5,7,100\n9.5,3,400\n0.5,8,200\n")


@csv_check(points=1)
def test_csv_rows(answer):
    """each row of a complete file is one sample"""
    for table in [xy("x,y\n1.5,ant\n2.5,ant\n"), xy("x,y\n1.5,ant\n")]:
        ds = table.build(answer)
        expect.length(ds, len(table.rows()), one_more="header-miscounted")
        expect_values(ds, table)


@csv_check(points=2)
@few()
@given(table=labelled(labels=(WORDS, INTEGERS)))
@example(table=xy("x,y\n1,cat\n"))
@example(table=xy("x,y\n1,0\n2,1\n"))
@example(table=xy("x,y\n1.5,3\n2.5,7\n"))
@example(table=Labelled("a,b,y\n1,2,cat\n", "y", ["a", "b"]))
@example(table=Labelled("a,b,y\n1,2,0\n3,4,\n5,NA,1\n6,7,1\n", "y", ["a", "b"]))
def test_csv_form(answer, table):
    """a sample is a float32 tensor of shape (F,) and a Python int, whatever the file holds"""
    expect_form(answer, table, wrong_type="not-a-python-int")


@csv_check(points=2, needs="csv_rows")
@few()
@given(table=labelled())
@example(table=Labelled("a,b,y\n1,2,cat\n", "y", ["b", "a"]))
@example(table=Labelled("y,b,a\ncat,1,2\n", "y", ["b", "a"]))
@example(table=Labelled("a,b,y,c,d\n1,2,cat,3,4\n", "y", ["c", "a", "b"]))
def test_csv_columns(answer, table):
    """the features are the named columns, in the order of feature_columns, wherever they stand"""
    ds = table.build(answer)
    with expect.blame("rows-lost"):
        expect.length(ds, len(table.rows()))
    expect_values(ds, table, wrong_value="feature-order")


@csv_check(points=2, needs="csv_rows")
def test_csv_missing(answer):
    """a row is left out if a feature or its label is empty or NA"""
    for text in ["x,y\n,cat\n2,cat\n", "x,y\n1,\n2,cat\n", "x,y\n1,cat\n,\n3,dog\n,cat\n"]:
        for gap in ("", "NA"):
            filled = text.replace("\n,", f"\n{gap},").replace(",\n", f",{gap}\n")
            expect_gaps_dropped(answer, xy(filled))
    text = "a,b,y\n1,NA,dog\n,2,cat\n3,4,cat\n5,6,NA\n7,8,dog\n"
    expect_gaps_dropped(answer, Labelled(text, "y", ["a", "b"]))


@csv_check(points=2, needs="csv_rows")
def test_csv_keeps(answer):
    """every other row is kept as it is, in file order, even with gaps in unused columns"""
    expect_each(
        answer,
        ("rows-reordered", xy("x,y\n3.5,ant\n1.5,cat\n2.5,ant\n")),
        ("unused-columns-count", xy("x,y,note\n1,cat,\n2,dog,ok\n")),
        ("unused-columns-count", xy("n,x,y,note\nNA,1,cat,\n5,2,dog,NA\n")),
        ("value-taken-for-missing", xy("x,y\n0,cat\n0.0,cat\n-1,dog\n-999,dog\n")),
        ("value-taken-for-missing", xy("x,y\n1,0\n2,1\n")),
        *(("value-taken-for-missing", xy(f"x,y\n1,{word}\n")) for word in ("DNA", "NAVY", "Na")),
        ("value-taken-for-missing", xy("x,y\n1,A\n2,N\n")),
        ("rows-lost", xy("x,y\n1,cat\n1,cat\n")),
        ("values-altered", xy("x,y\n0.000123,cat\n741901,cat\n1e-3,cat\n3000000000,cat\n")),
    )


@csv_check(points=2)
def test_csv_classes(answer):
    """.classes is the sorted list of the kept rows' labels, and a sample's int is a place in it"""
    for mistake, text in [
        ("classes-not-sorted", "x,y\n1,dog\n2,ant\n3,cat\n4,dog\n"),
        ("classes-not-sorted", "x,y\n1,dog\n2,Zebra\n3,Dog\n4,ox\n5,ant\n6,bee\n7,cat\n"),
        ("classes-from-dropped-rows", "x,y\nNA,ant\n2,cat\n"),
        ("classes-from-dropped-rows", "x,y\n1,dog\n2,\n,cat\n4,ant\n"),
        ("labels-cut-short", f"x,y\n1,{'great' * 14}aunt\n2,{'great' * 14}uncle\n"),
    ]:
        with expect.blame(mistake):
            ds = xy(text).build(answer)
            xy(text).expect_names(ds)
        expect_values(ds, xy(text), wrong_value="label-not-a-position")


@csv_check(points=2)
def test_csv_integer_labels(answer):
    """integer labels are sorted as numbers, and also become their positions in .classes"""
    for mistake, text in [
        ("classes-not-sorted", "x,y\n1,2\n2,1\n3,3\n"),
        ("labels-left-as-text", "x,y\n1,10\n2,2\n"),
        ("labels-left-as-text", "x,y\n1,-1\n2,10\n3,-2\n4,2\n5,-10\n"),
        ("gap-in-integer-labels", "x,y\n1,10\n2,\n3,2\n"),
        ("gap-in-integer-labels", "x,y\n1,NA\n2,10\nNA,5\n4,-3\n5,2\n"),
        ("labels-rounded", "x,y\n1,16777217\n2,16777216\n"),
    ]:
        with expect.blame(mistake):
            ds = xy(text).build(answer)
            xy(text).expect_names(ds)
        expect_values(ds, xy(text), wrong_value="label-not-a-position")


@csv_check(points=1, needs="csv_rows")
def test_csv_format(answer):
    """quoted fields, non-ASCII text and either line ending are read correctly"""
    for mistake, table in [
        ("line-endings", xy("x,y\n1,cat\n2,dog")),
        ("line-endings", xy("x,y\r\n1,cat\r\n2,dog\r\n")),
        ("quotes-ignored", xy('note,x,y\n"wet, windy",1,cat\n')),
        ("quotes-ignored", xy('"x","y"\n"1.5","cat"\n2,cat\n')),
        ("quotes-ignored", xy('x,y\n1,"10"\n2,2\n')),
        ("quotes-ignored", Labelled('n,"x, mm",y\n"5"", wet",1,cat\n', "y", ["x, mm"])),
        ("quotes-ignored", xy('x,y\n1,"big ""cat"""\n')),
        ("not-utf-8", Labelled("größe,y\n1,émeu\n2,猫\n3,fox\n", "y", ["größe"])),
        ("text-misread", xy("note,x,y\n#1,1,cat\n'a;b,2,dog\nc\\,3,cat\n")),
    ]:
        with expect.blame(mistake):
            expect_table(table.build(answer), table)


@csv_check(points=1)
def test_csv_unknown_column(answer):
    """a column name that is not in the file raises KeyError or ValueError at construction"""
    text = "mass,age,kind\n1,2,cat\n"
    features = [["size"], ["mass", "size"], ["size", "age"], ["Mass"], ["mas"]]
    tables = [Labelled(text, "kind", names) for names in features]
    tables += [Labelled(text, label, ["mass"]) for label in ("label", "Kind")]
    expect_unknown(answer, Labelled(text, "kind", ["mass"]), *tables)


@csv_check(points=1, needs="csv_rows")
def test_csv_file(answer):
    """the file is read at construction, left as it was, and not needed afterwards"""
    table = xy("x,y\n1,cat\n2,dog\nNA,dog\n")
    expect_read_once(answer, table, later=xy("y,x\nant,5\nbee,6\nant,7\nbee,8\n"))


@csv_check(points=1, needs="csv_rows")
def test_csv_arguments(answer):
    """the path may be a str, arguments may be named, and feature_columns is left unchanged"""
    table = Labelled("b,a,y\n1,2,cat\n", "y", ["b", "a"])
    path = answer.probe.new_file(table.text)
    columns = answer.put("columns", table.features)
    with expect.blame("signature-changed", TypeError):
        ds = answer.CSVDataset(path=path, feature_columns=columns, label_column="y")
    expect.read(ds)
    with expect.blame("columns-changed"):
        expect.equal(answer.fetch(columns), table.features)
    with expect.blame("path-type"):
        expect_values(table.open(answer, answer.probe.as_str(path)), table)


@csv_check(points=1, needs="csv_rows")
def test_csv_pure(answer):
    """reading changes nothing, and two datasets do not affect each other"""
    text = "a,b,y,z\n4.5,1,cat,bee\nNA,7,dog,ox\n9.5,3,dog,bee\n"
    expect_independent(answer, Labelled(text, "y", ["a", "b"]), Labelled(text, "z", ["b"]))


@csv_check(points=1)
def test_csv_indexing(answer):
    """IndexError from len(ds) on; negative indices count from the end or raise; np.int64 works"""
    for table in (xy("x,y\n1.5,cat\n"), PETS):
        ds = table.build(answer)
        expect_indexing(answer, ds, own_samples(ds, table))


@csv_check(points=1)
def test_csv_loader(answer):
    """it is a Dataset that pickles and works in a DataLoader"""
    expect_loadable(answer, PETS)


@csv_check(points=2, needs="csv_rows")
@given(table=labelled(messy=True, labels=(WORDS, INTEGERS)))
@example(table=xy("x,y\r\n1,\r\n2,cat\r\n3,NA\r\n4,"))
@example(table=xy('x,y\n"",cat\n2,"NA"\n3,dog\n'))
@example(table=xy("x,y,note\n1,dog,\n,ant,ok\n3,cat,NA\n4,dog,ok\n"))
@example(table=xy('x,y\n1,\n2,-10\n"3","2"'))
@example(table=xy('x,y\r\nNA,émeu\r\n2,"猫"'))
@example(table=Labelled(long_file("y"), "y", ["b", "a"]))
def test_csv_any_table(answer, table):
    """all the rules hold together, on any table"""
    with expect.blame("rules-combined"):
        expect_everything(answer, table)


@houses_check(points=1)
def test_houses_rows(answer):
    """each row of a complete file is one sample, unscaled"""
    expect_each(
        answer,
        ("values-altered", Priced("a,price\n1.5,100\n2.5,300\n")),
        ("values-altered", Priced("a,price\n1.5,100\n")),
    )


@houses_check(points=2)
@few()
@given(table=priced())
@example(table=Priced("a,price\n1,100\n"))
@example(table=Priced("a,price\n1,0.5\n2,1.5\n"))
@example(table=Priced("a,b,price\n1,2,100\n"))
@example(table=Priced("price,rent,rent_m2\n100,5,1\n", "rent"))
@example(table=Priced("a,b,price\n1.5,2,100\n3,4,200\n"))
@example(table=Priced("a,b,price\n1,2,100\n3,,200\n5,6,NA\n"))
def test_houses_form(answer, table):
    """a sample is two float32 tensors, of shapes (F,) and (1,), whatever the file holds"""
    expect_form(answer, table)


@houses_check(points=2, needs="houses_rows")
@few()
@given(table=priced())
@example(table=Priced("price,a\n100,1\n"))
@example(table=Priced("b,price,a\n1,100,2\n"))
@example(table=Priced("price,rent,a\n100,5,1\n", "rent"))
@example(table=Priced("id,price,price_m2,rice,Price\n1,100,2,3,4\n"))
def test_houses_columns(answer, table):
    """the target may stand anywhere, and every other column is a feature, in file order"""
    with expect.blame("wrong-columns"):
        ds = table.build(answer)
        with expect.blame("rows-lost"):
            expect.length(ds, len(table.rows()))
        expect_values(ds, table)


@houses_check(points=1)
@few()
@given(table=priced())
@example(table=Priced("a,price\n1,100\n"))
@example(table=Priced("b,price,a\n1,100,2\n"))
@example(table=Priced("Lot Size,rent,2020,price\n1,5,2,100\n", "rent"))
def test_houses_names(answer, table):
    """.feature_names is the list of the features' names, in file order"""
    with expect.blame("wrong-feature-names"):
        table.expect_names(table.build(answer))


@houses_check(points=2, needs="houses_rows")
def test_houses_missing(answer):
    """a row is left out if a feature or its target is empty or NA"""
    for gap in ("", "NA"):
        expect_gaps_dropped(answer, Priced(f"a,price\n{gap},100\n2,200\n"))
        expect_gaps_dropped(answer, Priced(f"a,price\n1,{gap}\n2,200\n"))
    text = "a,b,price\n1,NA,100\n2,3,200\n,,\n4,5,NA\n6,7,300\n,8,400\n"
    expect_gaps_dropped(answer, Priced(text))


@houses_check(points=2, needs="houses_rows")
def test_houses_keeps(answer):
    """every other row is kept as it is, in file order"""
    expect_each(
        answer,
        ("rows-reordered", Priced("a,price\n3.5,200\n1.5,300\n2.5,100\n")),
        ("value-taken-for-missing", Priced("a,price\n0,100\n1,0\n0.0,0.0\n-1,-999\n-999,-1\n")),
        ("rows-lost", Priced("a,price\n1,100\n1,100\n")),
        ("values-altered", Priced("a,price\n0.000123,741901\n3000000000,0.000123\n1e-3,3e9\n")),
    )


@houses_check(points=1, needs="houses_rows")
def test_houses_format(answer):
    """quoted fields, non-ASCII names and either line ending are read correctly"""
    for mistake, text in [
        ("line-endings", "a,price\n1,100\n2,205"),
        ("line-endings", "price,a\r\n100,1\r\n200,2\r\n"),
        ("quotes-ignored", '"a","price"\n"1.5","100"\n'),
        ("quotes-ignored", '"area, m2",price\n1,100\n'),
        ("quotes-ignored", '"5"" pipes",price\n1,100\n'),
        ("not-utf-8", "größe,price\n1,100\n"),
        ("text-misread", "#rooms,a;b,price\n1,2,100\n"),
    ]:
        with expect.blame(mistake):
            expect_table(Priced(text).build(answer), Priced(text))


@houses_check(points=1)
def test_houses_unknown_column(answer):
    """a target that is not in the file raises KeyError or ValueError at construction"""
    text = "a,price\n1,100\n"
    expect_unknown(answer, Priced(text), *(Priced(text, name) for name in ("rent", "Price", "pri")))
    answer.next_example()
    build = partial(answer.HousesDataset, answer.probe.new_file("a,rent\n1,100\n"))
    expect.raises(build, KeyError, ValueError, returned="unknown-column-accepted")


@houses_check(points=1, needs="houses_rows")
def test_houses_file(answer):
    """the file is read at construction, left as it was, and not needed afterwards"""
    table = Priced("a,price\n1,100\n2,200\nNA,300\n")
    expect_read_once(answer, table, later=Priced("b,c,price\n5,6,700\n7,8,800\n9,1,900\n"))


@houses_check(points=1, needs="houses_rows")
def test_houses_arguments(answer):
    """the path may be a str, arguments may be named, and the target defaults to price"""
    table = Priced("a,price,b\n1,100,2\n")
    path = answer.probe.new_file(table.text)
    with expect.blame("signature-changed"):
        expect_values(answer.HousesDataset(path), table)
        expect_values(answer.HousesDataset(path=path, target_column="b"), Priced(table.text, "b"))
    with expect.blame("path-type"):
        expect_values(table.open(answer, answer.probe.as_str(path)), table)


@houses_check(points=1, needs="houses_rows")
def test_houses_pure(answer):
    """reading changes nothing, and two datasets do not affect each other"""
    expect_independent(answer, HOUSES, Priced(HOUSES.text, "a"))


@houses_check(points=1)
def test_houses_indexing(answer):
    """IndexError from len(ds) on; negative indices count from the end or raise; np.int64 works"""
    for table in (Priced("a,price\n1.5,100\n"), HOUSES):
        ds = table.build(answer)
        expect_indexing(answer, ds, own_samples(ds, table))


@houses_check(points=1)
def test_houses_loader(answer):
    """it is a Dataset that pickles and works in a DataLoader"""
    expect_loadable(answer, HOUSES)


@houses_check(points=2, needs="houses_rows")
@settings(max_examples=12)
@given(table=priced(messy=True))
@example(table=Priced("a,price\r\n1,\r\n2,200\r\n3,NA\r\n4,"))
@example(table=Priced('a,price\n"",100\n2,"NA"\n3,300\n'))
@example(table=Priced("rent,price,a\n,100,1\n5,NA,2\n6,300,3\n7,400,4\n", "rent"))
@example(table=Priced('"größe",price\nNA,100\n2,"200"'))
@example(table=Priced(long_file("price")))
def test_houses_any_table(answer, table):
    """all the rules hold together, on any table"""
    with expect.blame("rules-combined"):
        expect_everything(answer, table)

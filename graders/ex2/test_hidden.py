"""Hidden checks for ex2. Here `path` is the text of the file."""

import csv
import io
from functools import partial

import numpy as np
import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.compare import leaves, type_name
from loaderlab.checks.handle import Handle
from loaderlab.contracts import DatasetContract, Kind, Vary, errors, files, kinds, shared
from loaderlab.contracts.kinds import file

MISSING = ["", "NA"]
FEW = {"min_size": 2, "max_size": 6}
PARSING = {"follows": ["rows"], "crossed": False}  # how a file is parsed does not bear on indexing
NAMES = ["a", "b", "z", "id", "mass", "Mass", "class", "price_m2", "rice", "2020", "lot size"]
NUMBERS = ["1", "2", "3", "7", "12", "40", "0.5", "2.5", "8.25"]
ODD_NUMBERS = ["0", "1", "-1", "7", "-999", "0.0", "2.5", "-0.125", "0.000123", "1e3", "741901"]
WORDS = ["cat", "ant", "dog", "Dog", "Zebra", "DNA", "Na", "NAVY", "Adélie", "émeu", "猫"]
INTEGERS = ["0", "1", "2", "10", "-1", "-2", "-10", "100", "16777216", "16777217"]
NOTES = ["ok", "7", "wet, windy", 'a 5" egg, cold', "nest #3", "Zoë's", "a;b", ",NA,"]
# 300 values of y, a few gaps, and an outlier at the end.
LONG = "\n".join(f"{i},{i * 7 % 300},{i % 13 if i % 9 == 0 else 'NA'}" for i in range(1199))
LONG = f"a,y,b\n{LONG}\n0.5,90000,0.25\n"


def header(path):
    return next(csv.reader(io.StringIO(path, newline="")))


def kept(path, columns):
    rows = csv.DictReader(io.StringIO(path, newline=""))
    return [row for row in rows if not any(row[name] in MISSING for name in columns)]


def floats(row, columns):
    return torch.tensor([float(row[name]) for name in columns])


def labels(path, feature_columns, label_column):
    found = [row[label_column] for row in kept(path, [*feature_columns, label_column])]
    return [int(label) if label.lstrip("-").isdigit() else label for label in found]


def labelled(path, feature_columns, label_column, order=sorted):
    rows = kept(path, [*feature_columns, label_column])
    found = labels(path, feature_columns, label_column)
    places = map(order(dict.fromkeys(found)).index, found)
    return [(floats(row, feature_columns), y) for row, y in zip(rows, places, strict=True)]


def features(path, target_column="price"):
    return [name for name in header(path) if name != target_column]


def priced(path, target_column="price", order=list):
    names = order(features(path, target_column))
    return [(floats(row, names), floats(row, [target_column])) for row in kept(path, header(path))]


def pets(text, columns=None):
    """By default, the features are the columns before y."""
    columns = columns or header(text)[: header(text).index("y")]
    return {"path": file(text), "feature_columns": list(columns), "label_column": "y"}


def houses(text, target="y"):
    return {"path": file(text), "target_column": target}


@st.composite
def tables(draw, for_pets, messy=False):
    """A messy file may have gaps, odd values, quotes around every field, and any line endings."""
    target, *names = draw(st.lists(st.sampled_from(NAMES), min_size=3, max_size=4, unique=True))
    columns = dict.fromkeys([target, *names, "spare"], ODD_NUMBERS if messy else NUMBERS)
    if for_pets:
        columns[target] = draw(st.sampled_from([WORDS, INTEGERS])) if messy else WORDS[:3]
        columns["note"] = NOTES if messy else NOTES[:2]
    top = draw(st.permutations(list(columns)))
    rows = draw(st.lists(st.tuples(*(st.sampled_from(columns[n]) for n in top)).map(list), **FEW))
    for n, row in enumerate(rows):
        row[top.index(names[0])] = f"{n + 1}.5"  # so that no two rows are equal
        for place in draw(st.lists(st.integers(0, len(top) - 1), max_size=2 * bool(messy and n))):
            row[place] = draw(st.sampled_from(MISSING))
    ending = draw(st.sampled_from(["\n", "\r\n"])) if messy else "\n"
    quoting = csv.QUOTE_ALL if messy and draw(st.booleans()) else csv.QUOTE_MINIMAL
    csv.writer(out := io.StringIO(), lineterminator=ending, quoting=quoting).writerows([top, *rows])
    text = out.getvalue().removesuffix(ending if messy and draw(st.booleans()) else "")
    return pets(text, names) | {"label_column": target} if for_pets else houses(text, target)


def kinds_of_file(make, a, b, *own):
    """What both classes must read. `a` and `b` are two values of y, and `own` are more kinds."""

    def texts(*each):
        return [make(text.replace("<a>", a).replace("<b>", b)) for text in each]

    gaps = ["x,y\n1,<b>\n_,<b>\n2,<a>\n", "x,y\n1,_\n2,<a>\n3,<b>\n"]
    gaps += ["x,z,y\n1,_,<b>\n_,_,_\n3,4,<b>\n5,6,_\n7,8,<a>\n_,2,<b>\n"]
    first = [
        Kind("rows", "there may be one feature, one row, or only whole numbers",
             texts("x,y\n1.5,<a>\n2.5,<b>\n", "x,z,y\n1,2,<a>\n3,4,<b>\n", "x,y\n1.5,<a>\n")),
        Kind("missing", "a row is left out if a value in a used column is empty or NA",
             texts(*(text.replace("_", gap) for text in gaps for gap in MISSING)),
             gravity="core", follows=["rows"]),
        Kind("keeps", "a row with no gap is kept as it is, even if it is repeated", {
            "value-taken-for-missing": texts("x,y\n0,<a>\n0.0,<b>\n-1,<b>\n-999,<a>\n"),
            "rows-lost": texts("x,y\n1,<a>\n1,<a>\n2,<b>\n"),
            "values-altered": texts("x,y\n0.000123,<a>\n741901,<a>\n1e-3,<b>\n3000000000,<b>\n"),
        }, gravity="core", **PARSING),
        Kind("format", "quotes, any alphabet and either line ending are read", {
            "line-endings": texts("x,y\n1,<a>\n2,<b>", "x,y\r\n1,<a>\r\n2,<b>\r\n"),
            "quotes-ignored": texts('"x","y"\n"1.5","<a>"\n2,<a>\n',
                                    '"x, mm","5"" z",y\n1,2,<a>\n3,4,<b>\n'),
            "not-utf-8": texts("größe,y\n1,<a>\n2,<b>\n"),
            "text-misread": texts("#x,a;b,y\n1,2,<a>\n3,4,<b>\n"),
        }, **PARSING),
        kinds.paths("path"),
        *own,
    ]  # fmt: skip
    mixed = texts("x,y\r\n1,\r\n2,<a>\r\n3,NA\r\n4,", 'x,y\n"",<a>\n2,"NA"\n3,<b>\n')
    mixed = {"rules-combined": [*mixed, tables(make is pets, messy=True)]}
    together, follows = "all the rules hold together, on any table", [kind.id for kind in first]
    last = partial(Kind, follows=[*follows, "any_table"], crossed=False)
    long = last("long", "a long file is read whole, by the same rules", [make(LONG)], "core")
    return [*first, last("any_table", together, mixed), long]


def rules_for(make, a, b):
    foreign = [make(f"{name},y\n1,{a}\n2,{b}\n") for name in files.NOT_ASCII]
    damaged = [make(f"x,y\n1,{a}\n1.2.3,{b}\n4,{b}\n")]
    return [
        *shared.DATASET,
        files.any_system.using(inputs=foreign, follows=[*shared.READING, "format"]),
        errors.of_file("a damaged number raises an error", damaged),
    ]


def standardized(samples):
    x = torch.stack([x for x, _ in samples])
    return [
        (row, y)
        for row, (_, y) in zip((x - x.mean(0)) / x.std(0, len(x) > 1), samples, strict=True)
    ]


def reordered(right, got, **given):
    mine, wanted = (sorted(map(repr, map(leaves, s))) for s in (expect.read(got), right(**given)))
    return mine == wanted


PETS = "a,b,y\n4.5,1,dog\n2.5,7,ant\n9.5,3,cat\n0.5,8,dog\n"
ERRORS = {r"KeyError: \d+$": "row-numbers-kept", r"ValueError: .*: '(NA)?'$": "missing-rows-kept"}
UNUSED = "n,x,y,note\nNA,1,cat,\n5,2,dog,NA\n6,3,dog,ok\n"

csv_task = DatasetContract(
    "CSVDataset", id="csv", points=23,
    inputs=[
        pets("a,b,y\n1.5,2,dog\n3.5,4,cat\n", "ba"),
        pets(PETS),
        pets("y,b,a,c,d\ncat,1,2.5,3,4\nant,5,6,7,8\ndog,9,1,2,3\n", "cab"),
        tables(for_pets=True),
    ],
    rules=rules_for(pets, "émeu", "fox"),
    expected=labelled, tolerance=1e-6, errors=ERRORS, raises=(KeyError, ValueError),
    says={"length": "there is one sample for each kept row",
          "samples": "a sample is a row's named features, in order, and its label's position"},
    diagnoses={"dtype": "not-float32", "type": "not-a-python-int"},
    looks_like={
        "header-miscounted": [lambda n=n, **given: len(labelled(**given)) + n for n in (1, -1)],
        "missing-rows-kept": lambda path, **_: len(kept(path, [])),
        "missing-target-kept": lambda path, feature_columns, **_: len(kept(path, feature_columns)),
        "feature-order": lambda path, feature_columns, label_column: labelled(
            path, sorted(feature_columns, key=header(path).index), label_column
        ),
        "classes-not-sorted": lambda **given: labelled(**given, order=list),
        "labels-left-as-text": lambda **given: labelled(**given, order=partial(sorted, key=str)),
        "label-not-a-position": lambda **given: [
            (x, y if isinstance(label, str) else label)
            for (x, y), label in zip(labelled(**given), labels(**given), strict=True)
        ],
        "rows-reordered": partial(reordered, labelled),
        "axis-squeezed-away": lambda **given: [(x.squeeze(), y) for x, y in labelled(**given)],
    },
    kinds=kinds_of_file(
        pets, "cat", "dog",
        Kind("unused", "a gap in a column that is not used does no harm",
             {"unused-columns-count": [pets(UNUSED, "x")]}, gravity="core", **PARSING),
        Kind("kept_classes", "only the kept rows' labels are classes",
             {"classes-from-dropped-rows": [pets("x,y\nNA,ant\n2,cat\n3,dog\n")]},
             gravity="core", follows=["missing", "rows"], crossed=False),
        Kind("integer_labels", "integer labels sort as numbers, and become positions too",
             [pets("x,y\n1,10\n2,2\n"), pets("x,y\n1,2\n2,1\n3,3\n"), pets("x,y\n1,0\n2,1\n")],
             gravity="core", follows=["keeps", "rows"]),
        Kind("odd_labels", "a label may be any word or any integer, in a column with gaps too", {
            "labels-left-as-text": [pets("x,y\n1,-1\n2,10\n3,-2\n4,2\n5,-10\n")],
            "gap-in-integer-labels": [pets("x,y\n1,10\n2,\n3,2\n"),
                                      pets("x,y\n1,NA\n2,10\n4,-3\n")],
            "labels-rounded": [pets("x,y\n1,16777217\n2,16777216\n")],
            "labels-cut-short": [pets(f"x,y\n1,{'great' * 14}aunt\n2,{'great' * 14}uncle\n")],
            "classes-not-sorted": [pets("x,y\n1,dog\n2,Zebra\n3,Dog\n4,ox\n")],
            "value-taken-for-missing": [pets("x,y\n1,DNA\n2,NAVY\n3,Na\n4,A\n5,N\n")],
            "quotes-ignored": [pets('x,y\n1,"10"\n2,2\n'),
                               pets('n,x,y\n"a, b",1,"big ""cat"""\n', "x")],
            "not-utf-8": [pets("x,y\n1,émeu\n2,猫\n3,fox\n")],
            "text-misread": [pets("note,x,y\n#1,1,cat\n'a;b,2,dog\nc\\,3,cat\n", "x")],
        }, follows=["integer_labels", "missing", "kept_classes", "format", "rows"], crossed=False),
    ),
    rejects=[
        Kind("unknown_column", "a name that is not in the file raises KeyError or ValueError", {
            "unknown-column-accepted": [
                *(Vary("feature_columns", cs) for cs in (["a", "c"], ["c", "b"], ["A"], ["c"])),
                *(Vary("label_column", name) for name in ("label", "Y")),
                pets("mass,y\n1,cat\n", ["mas"]),
            ]
        }, follows=["samples"])
    ],
)  # fmt: skip

houses_task = DatasetContract(
    "HousesDataset", id="houses", points=18,
    inputs=[
        houses("b,a,price\n1.5,2,300\n3.5,4,100\n", "price"),
        houses("b,price,a\n4.5,300,1\n2.5,100,7\n9.5,400,3\n", "price"),
        houses("price,rent,a\n100,5.5,1\n200,2.5,2\n", "rent"),
        tables(for_pets=False),
    ],
    rules=rules_for(houses, "100", "205"),
    expected=priced, tolerance=1e-6, errors=ERRORS, raises=(KeyError, ValueError),
    says={"length": "there is one sample for each kept row",
          "samples": "a sample is the other columns, in file order, and the target, unscaled"},
    diagnoses={"dtype": "not-float32"},
    looks_like={
        "header-miscounted": [lambda n=n, **given: len(priced(**given)) + n for n in (1, -1)],
        "missing-rows-kept": lambda path, **_: len(kept(path, [])),
        "missing-target-kept": lambda **given: len(kept(given["path"], features(**given))),
        "wrong-columns": [
            lambda **given: priced(**given, order=sorted),
            lambda path, **_: priced(path, header(path)[-1]),
            lambda path, **_: priced(path, header(path)[0]),
        ],
        "feature-count": [
            lambda **given: priced(**given, order=lambda names: [n for n in names if n != "price"]),
            lambda **given: priced(**given, order=lambda names: header(given["path"])),
        ],
        "rows-reordered": partial(reordered, priced),
        "values-altered": lambda **given: standardized(priced(**given)),
        "target-has-no-axis": lambda **given: [(x, y[0]) for x, y in priced(**given)],
        "axis-squeezed-away": lambda **given: [(x.squeeze(), y) for x, y in priced(**given)],
    },
    kinds=kinds_of_file(
        houses, "100", "205",
        Kind("columns", "the target is found by its exact name, which is price by default", {
            "signature-changed": [{"path": file("a,price,b\n1,100,2\n3,200,4\n")}],
            "wrong-columns": [houses("id,price,price_m2,rice,Price\n1,100,2,3,4\n", "price")],
        }, follows=["rows"]),
        Kind("any_target", "a target of any size or sign is kept as it is",
             [houses("x,y\n1,0\n2,-999\n3,0.000123\n4,3e9\n")], gravity="core", follows=["keeps"],
             crossed=False),
    ),
    rejects=[
        Kind("unknown_column", "a target that is not in the file raises KeyError or ValueError", {
            "unknown-column-accepted": [
                *(Vary("target_column", name) for name in ("cost", "Price", "pri")),
                {"path": file("a,rent\n1,100\n")},
            ]
        }, follows=["samples"])
    ],
)  # fmt: skip


def expect_list(case, name, expected, mistake=None):
    """3, 3.0 and np.int64(3) are the same class."""
    value, what = getattr(case.result, name), f"{case.result}.{name}"
    with case.aside():
        items = case.answer.probe.first(value, 2000) if isinstance(value, Handle) else value
    items = items.tolist() if isinstance(items, np.ndarray | torch.Tensor) else items
    if not isinstance(items, list | tuple) or not leaves(items) == expected == list(items):
        text = {"labels-left-as-text": lambda: sorted(map(str, expected))}
        expect.equal(items, expected, what, looks_like=text, wrong_value=mistake)
    if not isinstance(value, list):
        expect.fail(f"{what} has type {type_name(value)}, expected list", "not-a-list")


@csv_task.result("core", follows=["length", "samples[1]", "samples[None]"])
def classes(case):
    """.classes is the sorted list of the kept rows' labels"""
    expect_list(case, "classes", sorted(set(labels(**case.arguments))))


@houses_task.result("core", follows=["samples[0]", "samples[None]"])
def names(case):
    """.feature_names is the list of the features' names, in file order"""
    expect_list(case, "feature_names", features(**case.arguments), "wrong-feature-names")


@csv_task.rule("edge", follows=["length", "rereads", "instances"], crossed=False, id="file")
@houses_task.rule("edge", follows=["length", "rereads", "instances"], crossed=False, id="file")
def read_once(case):
    """the file is read at construction, left as it was, and not needed afterwards"""
    probe, path = case.answer.probe, case.given["path"]
    ds, unread, gone = case.result, case.call(), case.call()
    expect.equal(probe.contents(path), case.path, wrong_value="file-changed")
    samples = case.samples
    top, *rows = case.path.splitlines(keepends=True)
    probe.rewrite(path, later := top + "".join(rows[::-1] + rows[:1]).replace(".5", ".25"))
    with expect.blame("file-read-late"):
        expect.length(unread, len(ds))
        expect.samples(unread, samples)
    with case.aside():
        fresh = expect.read(case.call(path=probe.new_file(later)))
    with expect.blame("file-remembered"):
        expect.length(again := case.call(), len(fresh))
        expect.samples(again, fresh)
    probe.remove_file(path)
    with expect.blame("file-read-late"):
        expect.samples(gone, samples)

"""Hidden checks for ex1."""

import math
from itertools import product

import numpy as np
import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.contracts import Beside, DatasetContract, Kind, Vary, shared, transforms

ROUNDING = 1e-6
FORMS = (np.ndarray.tolist, np.array, torch.tensor)
FEATURES = [
    np.array([[0.1, -2.5], [1e-3, 300.7], [70000.5, 0.0]]),
    np.array([[4, -1], [7, 2], [0, 300]]),
    np.array([[0.5, 2], [-1, 4], [3, 0]], dtype=np.float32),
    np.array([[255, 0], [16, 3], [1, 200]], dtype=np.uint8),
    np.array([[0.5, 2], [-1, 4], [3, 0]], dtype=np.float16),
    np.array([[True, False], [False, False], [True, True]]),
]


def square(i):
    return torch.tensor([float(i)]), torch.tensor([float(i * i)])


squares = DatasetContract(
    "SquaresDataset", id="squares", points=8,
    inputs=[{"n": 4}, {"n": 7}, st.builds(dict, n=st.integers(8, 20))],
    expected=lambda n: [*map(square, range(n))],
    says={"length": "there are n samples", "samples": "sample i is ([i], [i*i])"},
    diagnoses={"value": "not-the-square", "shape": "missing-axis"},
    looks_like={"length-wrong": [lambda n: n - 1, lambda n: n + 1],
                "counts-from-one": lambda n: [square(i + 1) for i in range(n)]},
    kinds=[Kind("empty", "n may be 0 or 1", {"empty-refused": [{"n": 0}], None: [{"n": 1}]})],
)  # fmt: skip


@squares.rule("edge", follows=["length", "samples", "form"], inputs=[{"n": 46_342}], once=True)
def large(case):
    """n may be large"""
    indices = [255, 256, 2049, 4097, 46_341]  # the last is the first whose square is beyond int32
    expect.length(case.result, case.n)
    options = {"tolerance": ROUNDING, "wrong_value": "not-the-square"}
    expect.samples(case.result, {i: square(i) for i in indices}, indices, **options)


def rows(*shape):
    """Distinct values in no order, so that sorting or computing them shows."""
    return (np.arange(math.prod(shape), dtype="float32") * 37 % 101 - 20.5).reshape(shape)


def given(features, labels, form=torch.tensor, label_form=None):
    return {"features": form(features), "labels": (label_form or form)(np.array(labels))}


def classed(*shape, form=torch.tensor):
    return given(rows(*shape), (1 - np.arange(shape[0])) % 3, form)


def flagged(n, width):
    return given(rows(n, width), np.float32(np.arange(n) % 3 != 1))


def convert(values, dtype):
    return torch.tensor(np.asarray(values).tolist(), dtype=dtype)


def labelled(features, labels, transform=None):
    xs = map(transform or torch.clone, convert(features, torch.float32))
    return list(zip(xs, convert(labels, torch.int64), strict=True))


def binary(features, labels):
    targets = convert(labels, torch.float32)[:, None]
    return list(zip(convert(features, torch.float32), targets, strict=True))


def cut_from(table):
    return {
        "features": Beside(table[1:, :-1], lambda answer: answer.probe.first_columns(table)),
        "labels": Beside(table[1:, -1], lambda answer: answer.probe.last_column(table)),
    }


def kinds_of_data(values, dtypes):
    """Every mix of list, array and tensor, then each other dtype, then views of a table."""
    labels = [np.array(values, dtype=dtype) for dtype in dtypes]
    mixes = [given(FEATURES[0], labels[0], *forms) for forms in product(FORMS, FORMS)]
    others = [given(x, labels[0], form) for x in FEATURES[1:] for form in FORMS]
    others += [given(FEATURES[2], y, form) for y in labels[1:] for form in FORMS]
    table = np.column_stack([rows(4, 2), np.float32([1, 0, 1, 1])])
    return [
        Kind("kinds", "features and labels may each be a list, a NumPy array or a tensor",
             {"kind-not-handled": mixes}, gravity="core"),
        Kind("dtypes", "features and labels may have any of the stated dtypes",
             {"kind-not-handled": others}, follows=["kinds"]),
        Kind("views", "features and labels may be views of a table",
             {"assumes-contiguous": [cut_from(table), cut_from(torch.tensor(table))]},
             follows=["kinds", "dtypes"]),
    ]  # fmt: skip


# Data that needs no conversion is shared with the caller, and other data may be converted in place.
LABELS = [np.array([1, 0, 1], dtype=dtype) for dtype in ("int64", "float32")]
BORROWED = [given(x, y, form) for form, x, y in product(FORMS, FEATURES[1:3], LABELS)]
RULES = [r.using(inputs=BORROWED) if r is shared.unchanged else r for r in shared.DATASET]
SHAPES = [(3,), (1,), (2, 1), (1, 2), (1, 1), (2, 2, 3), (2, 1, 2, 1), (2, 2, 2, 3)]
EXTREME = np.float32([[5.0, 1e-20], [5.0, 1e-20], [0.0, 0.0], [-1e20, math.nan]])
UNEQUAL = [((2, 2), 1), ((1, 2), 2), ((2, 2), 3), ((3, 2), 2), ((2, 2), 4), ((3,), 2)]
sizes = st.integers(2, 8), st.integers(2, 5)

memory = DatasetContract(
    "InMemoryDataset", id="memory", points=14,
    inputs=[classed(3, 2), given(FEATURES[1], [5, 1, 2], np.array),
            classed(7, 3) | {"transform": None},
            st.builds(classed, *sizes)],
    expected=labelled, tolerance=ROUNDING,
    says={"length": "there are N samples", "samples": "sample i is row i with label i"},
    diagnoses={"value": "values-altered", "dtype": "not-converted"},
    looks_like={
        "length-wrong": [lambda features, **_: np.asarray(features).size,
                         lambda features, **_: np.asarray(features).shape[-1],
                         lambda features, **_: len(features) - 1],
        "label-has-an-axis": lambda **given: [(x, y[None]) for x, y in labelled(**given)],
    },
    kinds=[
        *kinds_of_data([2, 0, 1], ["int64", "int32", "uint8", "float64", "float32"]),
        Kind("shapes", "features may be (N,), (N, 1) or have more axes, and N may be 1", {
            "features-reshaped": [classed(*s, form=form) for s, form in product(SHAPES, FORMS)],
        }, follows=["kinds"]),
        Kind("any_values", "labels come back exactly, and features are only converted", {
            "labels-altered": [given(rows(3, 2), y, form) for form in FORMS
                               for y in ([7, -1, 7], [2**24 + 1, 5, 2**53 + 1])],
            "values-altered": [given(EXTREME, [1, 1, 0, 2]), *(
                given(np.full(s, 200, np.uint8), [0], np.array)
                for s in [(1, 1, 2), (1, 3, 1, 1)])],
        }, follows=["kinds", "dtypes", "shapes"], crossed=False),
        Kind("transform", "the transform's result for x takes its place, and the label stays",
             {"transform-misapplied": [Vary("transform", transforms.adding(100))]}, gravity="core"),
        transforms.any_transform(follows=["transform"]),
    ],
    rejects=[Kind("rejects", "unequal lengths are rejected, whichever argument is longer", {
        "lengths-not-checked": [given(rows(*shape), [0] * count, form)
                                for (shape, count), form in product(UNEQUAL, FORMS)]
    }, follows=["kinds", "shapes"])],
    rules=[*RULES, shared.spot_check([classed(1100, 3)]), *transforms.rules(follows=["transform"])],
)  # fmt: skip

binary_task = DatasetContract(
    "binary_dataset", id="binary", points=7,
    inputs=[flagged(3, 2), flagged(7, 3), st.builds(flagged, *sizes)],
    expected=binary, tolerance=ROUNDING,
    says={"length": "there are N samples", "samples": "sample i is row i with label i"},
    diagnoses={"value": "values-altered", "shape": "target-shape", "dtype": "target-dtype"},
    kinds=[
        *kinds_of_data([1, 0, 1], ["int64", "bool", "uint8", "float64", "float32"]),
        Kind("edges", "N or F may be 1, and all labels may be equal", {
            "target-shape": [flagged(3, 1), flagged(1, 2), flagged(1, 1)],
            "values-altered": [given(rows(3, 2), [label] * 3) for label in (0.0, 1.0)],
        }),
    ],
    rules=[*RULES, shared.spot_check([flagged(1100, 2)])],
)  # fmt: skip


@binary_task.rule("slip", id="class", follows=["is_dataset"], once=True)
def is_tensor_dataset(case):
    """it is a TensorDataset"""
    expect.instance(case.result, "TensorDataset", mistake="not-a-tensor-dataset")

"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex2")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect

ANSWER_FILE = "csv_datasets.py"

PETS = "age,mass,kind\n3,4.5,cat\n7,20.5,dog\n1,2.5,cat\n"


@pytest.mark.check(task="CSVDataset", points=1, gravity="core")
def test_first_pet(answer):
    """a sample is a row's features as a float32 tensor, and its class as a Python int"""
    ds = answer.CSVDataset(answer.probe.write_file("pets.csv", PETS), ["age", "mass"], "kind")
    expect.length(ds, 3, one_more="header-miscounted", one_less="header-miscounted")
    expect.equal(
        ds[0],
        (torch.tensor([3.0, 4.5]), 0),
        looks_like={"classes-not-sorted": lambda: (torch.tensor([3.0, 4.5]), 1)},
        wrong_dtype="not-float32",
        wrong_type="not-a-python-int",
    )


@pytest.mark.check(task="CSVDataset", points=1, gravity="core")
@given(kinds=st.lists(st.sampled_from(["ant", "cat", "dog"]), min_size=2, max_size=5))
@example(kinds=["dog", "cat"])
def test_pet_classes(answer, kinds):
    """.classes lists each label once, sorted"""
    text = "age,kind\n" + "".join(f"{age},{kind}\n" for age, kind in enumerate(kinds, 1))
    ds = answer.CSVDataset(answer.probe.write_file(f"{'-'.join(kinds)}.csv", text), ["age"], "kind")
    classes = ds.classes
    mistake = "classes-not-sorted" if isinstance(classes, list) else "not-a-list"
    with expect.blame(mistake):
        expect.equal(classes, sorted(set(kinds)))


@pytest.mark.check(task="CSVDataset", points=1, gravity="core")
def test_pet_without_age(answer):
    """a row with a missing feature is left out, and the next row takes its place"""
    path = answer.probe.write_file("gap.csv", "age,kind\nNA,cat\n7,cat\n")
    with expect.blame("missing-rows-kept"):
        ds = answer.CSVDataset(path, ["age"], "kind")
        expect.length(ds, 1)
    with expect.blame("row-numbers-kept", KeyError):
        expect.equal(ds[0], (torch.tensor([7.0]), 0), wrong_shape="axis-squeezed-away")


@pytest.mark.check(task="HousesDataset", points=1, gravity="core")
def test_first_house(answer):
    """a sample is the features and the price, as float32 tensors of shapes (F,) and (1,)"""
    path = answer.probe.write_file("houses.csv", "area,rooms,price\n80.5,3,250\n45.5,1,120\n")
    ds = answer.HousesDataset(path, "price")
    expect.length(ds, 2, one_more="header-miscounted", one_less="header-miscounted")
    expect.equal(
        ds[0],
        (torch.tensor([80.5, 3.0]), torch.tensor([250.0])),
        wrong_dtype="not-float32",
        wrong_shape="target-has-no-axis",
        wrong_value="values-altered",
    )


@pytest.mark.check(task="HousesDataset", points=1, gravity="core")
def test_price_first(answer):
    """.feature_names lists every column but the target, wherever that stands"""
    path = answer.probe.write_file("price_first.csv", "price,area,rooms\n250,80.5,3\n120,45.5,1\n")
    names = answer.HousesDataset(path, "price").feature_names
    expect.equal(names, ["area", "rooms"], wrong_type="not-a-list", wrong_value="wrong-columns")

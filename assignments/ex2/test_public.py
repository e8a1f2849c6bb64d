"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex2")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import expect, rules
from loaderlab.checks.compare import leaves

ANSWER_FILE = "csv_datasets.py"

PETS = "age,mass,kind\n3,4.5,cat\n7,20.5,dog\n1,2.5,cat\n"
HOUSES = "area,rooms,price\n80.5,3,250\n45.5,1,120\n60.5,2,180\n"
# A fault that fails one of these checks explains the failures of the later ones.
PET = ["first_pet", "pet_classes", "pets_in_order"]
HOUSE = ["first_house", "price_first", "houses_in_order"]


def pets(answer, text, columns=("age", "mass")):
    return answer.CSVDataset(answer.probe.new_file(text), list(columns), "kind")


def houses(answer, text, target="price"):
    return answer.HousesDataset(answer.probe.new_file(text), target)


def pet(features, position):
    return torch.tensor(features, dtype=torch.float32), position


def house(*values):
    """The last value is the target."""
    return torch.tensor(values, dtype=torch.float32).split([len(values) - 1, 1])


def expect_rows(ds, samples, mistake=None, **options):
    """Only the values count here, since the first check of each task judges their form."""
    with expect.blame(mistake):
        expect.length(ds, len(samples))
        expect.samples(ds, samples, any_form=True, tolerance=1e-6, **options)


def expect_gaps_dropped(answer, make, text, samples, mistake):
    """The gap goes where `text` has a question mark."""
    for gap in ("NA", ""):
        answer.next_example()
        with expect.blame(mistake):
            ds = make(answer, text.replace("?", gap))
            with expect.blame("row-numbers-kept", KeyError):
                expect_rows(ds, samples)


def expect_order(ds, samples):
    """`samples` has a different first feature in each row."""
    expect.length(ds, len(samples))
    got = expect.read(ds)
    firsts, wanted = ([repr(leaves(sample)[:1]) for sample in each] for each in (got, samples))
    is_reordered = firsts != wanted and sorted(firsts) == sorted(wanted)
    with expect.blame("rows-reordered" if is_reordered else None):
        for index, sample in enumerate(got):
            expect.equal(sample, samples[index], f"{ds}[{index}]", any_form=True)


def expect_list(value, expected):
    """An earlier check requires a list. In it, 3.0 or a NumPy number may stand for 3."""
    if isinstance(value, list) and leaves(value) != expected:
        expect.equal(value, expected)


def expect_repeatable(answer, ds):
    samples = expect.read(ds)
    with expect.blame("read-changes-state"):
        rules.rereads(answer, ds, samples)
    rules.loader(answer, ds, samples)


def expect_independent(first, make_second, second_samples):
    samples = expect.read(first)
    with expect.blame("state-carried-over"):
        expect_rows(make_second(), second_samples)
        expect_rows(first, samples)


@pytest.mark.check(task="CSVDataset", points=0.5, gravity="core")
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


@pytest.mark.check(task="CSVDataset", points=0.375, gravity="core", follows="first_pet")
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


@pytest.mark.check(
    task="CSVDataset", points=0.25, gravity="core", follows=["first_pet", "pet_classes"]
)
def test_pets_in_order(answer):
    """the rows keep the file's order, and each has its label's position in .classes"""
    ds = pets(answer, "kind,age,mass\ndog,3,4.5\nant,7,0.5\ncat,1,2.5\ndog,5,9.5\n")
    expect_order(ds, [pet([3, 4.5], 2), pet([7, 0.5], 0), pet([1, 2.5], 1), pet([5, 9.5], 2)])


@pytest.mark.check(task="CSVDataset", points=0.25, gravity="core", follows=PET)
def test_pet_columns(answer):
    """the features are the named columns, in the caller's order"""
    text = "age,id,legs,mass,kind\n3,70,4,4.5,cat\n7,71,3,20.5,dog\n"
    ds = pets(answer, text, ["mass", "age", "legs"])
    as_in_file = {"feature-order": lambda _: pet([3, 4, 4.5], 0)}
    expect_rows(ds, [pet([4.5, 3, 4], 0), pet([20.5, 7, 3], 1)], looks_like=as_in_file)


@pytest.mark.check(task="CSVDataset", points=0.25, gravity="core", follows=PET)
def test_pet_without_age(answer):
    """a row with a missing feature is left out, and the next row takes its place"""
    path = answer.probe.write_file("gap.csv", "age,kind\nNA,cat\n7,cat\n")
    with expect.blame("missing-rows-kept"):
        ds = answer.CSVDataset(path, ["age"], "kind")
        expect.length(ds, 1)
    with expect.blame("row-numbers-kept", KeyError):
        expect.equal(ds[0], (torch.tensor([7.0]), 0), wrong_shape="axis-squeezed-away")


@pytest.mark.check(
    task="CSVDataset", points=0.25, gravity="core", follows=[*PET, "pet_without_age"]
)
def test_pet_gaps(answer):
    """a row is left out if any feature or its label is NA or empty"""
    samples = [pet([3, 4.5], 0), pet([1, 2.5], 1)]
    text = "age,mass,kind\n3,4.5,cat\n7,?,dog\n1,2.5,dog\n"
    expect_gaps_dropped(answer, pets, text, samples, "missing-rows-kept")
    text = "age,mass,kind\n3,4.5,cat\n7,20.5,?\n1,2.5,dog\n"
    expect_gaps_dropped(answer, pets, text, samples, "missing-target-kept")


@pytest.mark.check(task="CSVDataset", points=0.25, gravity="core", follows=PET)
def test_pet_unused_gap(answer):
    """a gap in a column that is not used does no harm"""
    ds = pets(answer, "age,mass,kind,note\n3,4.5,cat,NA\n7,20.5,dog,\n1,2.5,cat,shy\n")
    expect_rows(ds, [pet([3, 4.5], 0), pet([7, 20.5], 1), pet([1, 2.5], 0)], "unused-columns-count")


@pytest.mark.check(
    task="CSVDataset", points=0.125, gravity="core", follows=[*PET, "pet_without_age", "pet_gaps"]
)
def test_pet_dropped_class(answer):
    """a label that occurs only in a row that is left out is not a class"""
    ds = pets(answer, "age,mass,kind\n3,4.5,cat\nNA,0.5,ant\n7,20.5,dog\n")
    with expect.blame("classes-from-dropped-rows"):
        expect_rows(ds, [pet([3, 4.5], 0), pet([7, 20.5], 1)])
        expect_list(ds.classes, ["cat", "dog"])


@pytest.mark.check(task="CSVDataset", points=0.25, gravity="core", follows=PET)
def test_pet_numbered_kinds(answer):
    """integer labels sort as numbers, and a sample holds the label's position"""
    ds = pets(answer, "age,mass,kind\n3,4.5,10\n7,20.5,2\n")
    wrong = {
        "labels-left-as-text": lambda _: pet([3, 4.5], 0),
        "label-not-a-position": lambda _: pet([3, 4.5], 10),
    }
    expect_rows(ds, [pet([3, 4.5], 1), pet([7, 20.5], 0)], looks_like=wrong)
    with expect.blame("labels-left-as-text"):
        expect_list(ds.classes, [2, 10])


@pytest.mark.check(task="CSVDataset", points=0.125, gravity="core", follows=PET)
def test_pets_kept(answer):
    """zeros, negative numbers, repeated rows and long numbers are kept as they are"""
    for rows, samples, mistake in [
        ("0,4.5,cat\n7,-1,dog", [pet([0, 4.5], 0), pet([7, -1], 1)], "value-taken-for-missing"),
        ("3,4.5,cat\n3,4.5,cat", [pet([3, 4.5], 0), pet([3, 4.5], 0)], "rows-lost"),
        (
            "741901,0.000123,cat\n7,1,dog",
            [pet([741901, 0.000123], 0), pet([7, 1], 1)],
            "values-altered",
        ),
    ]:
        answer.next_example()
        expect_rows(pets(answer, f"age,mass,kind\n{rows}\n"), samples, mistake)


@pytest.mark.check(task="CSVDataset", points=0.125, gravity="core", follows=[*PET, "pets_kept"])
def test_many_pets(answer):
    """a file of 1,200 rows is read whole"""
    ds = pets(answer, "age,mass,kind\n" + "".join(f"{age},4.5,cat\n" for age in range(1, 1201)))
    expect.length(ds, 1200)
    expect.equal(ds[1199], pet([1200, 4.5], 0), any_form=True)


@pytest.mark.check(task="CSVDataset", points=0.125, gravity="core", follows=PET)
def test_pets_read_again(answer):
    """a second read, a for loop and a DataLoader all give the same samples"""
    expect_repeatable(answer, pets(answer, PETS))


@pytest.mark.check(
    task="CSVDataset", points=0.125, gravity="core", follows=[*PET, "pets_read_again"]
)
def test_pets_two_datasets(answer):
    """two datasets each keep their own samples"""
    other = "age,mass,kind\n2,6.5,fox\n4,0.5,dog\n"
    samples = [pet([2, 6.5], 1), pet([4, 0.5], 0)]
    expect_independent(pets(answer, PETS), lambda: pets(answer, other), samples)


@pytest.mark.check(task="HousesDataset", points=0.375, gravity="core")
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


@pytest.mark.check(task="HousesDataset", points=0.25, gravity="core", follows="first_house")
def test_price_first(answer):
    """.feature_names lists every column but the target, wherever that stands"""
    path = answer.probe.write_file("price_first.csv", "price,area,rooms\n250,80.5,3\n120,45.5,1\n")
    names = answer.HousesDataset(path, "price").feature_names
    expect.equal(names, ["area", "rooms"], wrong_type="not-a-list", wrong_value="wrong-columns")


@pytest.mark.check(
    task="HousesDataset", points=0.25, gravity="core", follows=["first_house", "price_first"]
)
def test_houses_in_order(answer):
    """rows and features keep the file's order, and the target may stand in the middle"""
    ds = houses(answer, "rooms,price,area\n3,250,80.5\n1,120,45.5\n2,180,60.5\n")
    samples = [house(3, 80.5, 250), house(1, 45.5, 120), house(2, 60.5, 180)]
    with expect.blame("wrong-columns"):
        expect_order(ds, samples)
    with expect.blame("wrong-feature-names"):
        expect_list(ds.feature_names, ["rooms", "area"])


@pytest.mark.check(task="HousesDataset", points=0.25, gravity="core", follows=HOUSE)
def test_house_rent(answer):
    """with another target, price is a feature like any other"""
    ds = houses(answer, "price,rent,area\n250,9.5,80\n120,5.5,45\n", "rent")
    samples = [house(250, 80, 9.5), house(120, 45, 5.5)]
    no_price = {"feature-count": lambda _: house(80, 9.5)}
    expect_rows(ds, samples, "wrong-columns", looks_like=no_price)
    with expect.blame("wrong-feature-names"):
        expect_list(ds.feature_names, ["price", "area"])


@pytest.mark.check(task="HousesDataset", points=0.375, gravity="core", follows=HOUSE)
def test_house_gaps(answer):
    """a row is left out if any feature or its target is NA or empty"""
    samples = [house(80.5, 3, 250), house(60.5, 2, 180)]
    text = "area,rooms,price\n80.5,3,250\n45.5,?,120\n60.5,2,180\n"
    expect_gaps_dropped(answer, houses, text, samples, "missing-rows-kept")
    text = "area,rooms,price\n80.5,3,250\n45.5,1,?\n60.5,2,180\n"
    expect_gaps_dropped(answer, houses, text, samples, "missing-target-kept")


@pytest.mark.check(task="HousesDataset", points=0.125, gravity="core", follows=HOUSE)
def test_houses_kept(answer):
    """zeros, negative numbers, repeated rows and long numbers are kept as they are"""
    for rows, samples, mistake in [
        ("0,3,-1\n45,-1,0", [house(0, 3, -1), house(45, -1, 0)], "value-taken-for-missing"),
        ("80,3,250\n80,3,250", [house(80, 3, 250), house(80, 3, 250)], "rows-lost"),
        (
            "741901,0.000123,1.25\n7,1,741901",
            [house(741901, 0.000123, 1.25), house(7, 1, 741901)],
            "values-altered",
        ),
    ]:
        answer.next_example()
        expect_rows(houses(answer, f"area,rooms,price\n{rows}\n"), samples, mistake)


@pytest.mark.check(
    task="HousesDataset", points=0.125, gravity="core", follows=[*HOUSE, "houses_kept"]
)
def test_many_houses(answer):
    """a file of 1,200 rows is read whole, and an unusual price is kept"""
    rows = "".join(f"{area},3,250\n" for area in range(1, 1200))
    ds = houses(answer, f"area,rooms,price\n{rows}60,2,90000\n")
    expect.length(ds, 1200)
    expect.equal(ds[1199], house(60, 2, 90000), any_form=True)


@pytest.mark.check(task="HousesDataset", points=0.125, gravity="core", follows=HOUSE)
def test_houses_read_again(answer):
    """a second read, a for loop and a DataLoader all give the same samples"""
    expect_repeatable(answer, houses(answer, HOUSES))


@pytest.mark.check(
    task="HousesDataset", points=0.125, gravity="core", follows=[*HOUSE, "houses_read_again"]
)
def test_houses_two_datasets(answer):
    """two datasets each keep their own samples"""
    other = "age,lot,price\n12,400,310\n50,650,205\n"
    samples = [house(12, 400, 310), house(50, 650, 205)]
    expect_independent(houses(answer, HOUSES), lambda: houses(answer, other), samples)

"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex10")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import draw, expect
from loaderlab.checks.show import show

ANSWER_FILE = "streaming.py"

VISITS = "age,visits,mass\n30,2,70.5\n41,0,82\n25,7,64\n"
SAMPLES = [
    (torch.tensor([30.0, 70.5]), 2),
    (torch.tensor([41.0, 82.0]), 0),
    (torch.tensor([25.0, 64.0]), 7),
]


def visits(answer):
    path = answer.probe.write_file("visits.csv", VISITS)
    return answer.CSVStream(path, ["age", "mass"], "visits")


def rows_from_workers(answer):
    answer.next_example()
    return answer.probe.through_loader(visits(answer), 1, 2, 7)


def draw_shares(answer):
    """How often each of two workers yields each row."""
    # Each worker's rows make one batch, with a mark after them to show where its share ends.
    data = answer.probe.torch_module().utils.data
    marked = data.ChainDataset([visits(answer), data.datapipes.iter.IterableWrapper(["end"])])
    items, lines = list(map(show, answer.probe.through_loader(marked, 20, 2, 40))), []
    rows = list(map(show, answer.probe.first(visits(answer), 3)))
    while show("end") in items:
        end = items.index(show("end"))
        share, items = items[:end], items[end + 1 :]
        lines.append([f"worker {len(lines)}", *(share.count(s) or "." for s in rows)])
    return draw.grid(["row", 1, 2, 3], [*lines, ["expected", 1, 1, 1]])


@pytest.mark.check(task="CSVStream", points=1, gravity="core")
def test_three_rows(answer):
    """each row is a float32 tensor and an int, in file order"""
    expect.equal(answer.probe.first(visits(answer), 4), SAMPLES)


@pytest.mark.check(task="CSVStream", points=1, needs="three_rows", gravity="core")
def test_second_epoch(answer):
    """a second pass gives the rows again"""
    ds = visits(answer)
    answer.probe.first(ds, 4)
    with expect.blame("pass-not-fresh"):
        expect.equal(answer.probe.first(ds, 4), SAMPLES)


@pytest.mark.check(task="CSVStream", points=1, needs="three_rows", gravity="core")
def test_two_workers(answer):
    """two workers yield three rows between them"""
    if len(rows_from_workers(answer)) == 3:
        return
    drawing = draw_shares(answer)
    count = len(rows_from_workers(answer))  # again, so that the failure lists only these calls
    with expect.picture(lambda: drawing):
        mistake = "not-sharded" if count == 6 else "shares-do-not-fit"
        expect.fail(f"that gave {count} samples, expected 3", mistake)


@pytest.mark.check(task="ShuffleBuffer", points=1, gravity="core")
def test_new_order(answer):
    """a hundred items come out in another order"""
    # A shuffle leaves them in order far less than once in a million times.
    items = answer.probe.first(answer.ShuffleBuffer(list(range(100)), size=10), 101)
    expect.equal(items, [0] * len(items), any_values=True)
    if items == sorted(items):
        expect.fail("that kept the source's order, expected a shuffle", "not-shuffled")


@pytest.mark.check(task="ShuffleBuffer", points=1, needs="new_order", gravity="core")
@given(count=st.integers(1, 12), size=st.integers(1, 5))
@example(count=3, size=2)
def test_same_items(answer, count, size):
    """every item comes out exactly once"""
    source = list(range(count))
    items = answer.probe.first(answer.ShuffleBuffer(source, size=size), 2 * count)
    if sorted(map(repr, items)) != sorted(map(repr, source)):
        expect.fail(f"that gave {items}, expected {source} in any order", "items-lost-or-repeated")

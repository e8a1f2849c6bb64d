"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex10")

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from loaderlab.checks import draw, expect, rules
from loaderlab.checks.show import show

ANSWER_FILE = "streaming.py"

VISITS = "age,visits,mass\n30,2,70.5\n41,0,82\n25,7,64\n"
SAMPLES = [
    (torch.tensor([30.0, 70.5]), 2),
    (torch.tensor([41.0, 82.0]), 0),
    (torch.tensor([25.0, 64.0]), 7),
]
HUNDRED = list(range(100))  # two shuffles of these agree far less than once in a million times


def visits(answer, text=VISITS):
    return answer.CSVStream(answer.probe.new_file(text), ["age", "mass"], "visits")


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


def order(answer, ds):
    return answer.probe.first(ds, 101)


def stream_check(points, gravity="core", follows=()):
    options = {"gravity": gravity, "needs": "three_rows", "follows": follows}
    return pytest.mark.check(task="CSVStream", points=points, **options)


def buffer_check(points, gravity="core", follows=()):
    options = {"gravity": gravity, "needs": ["new_order", "same_items"], "follows": follows}
    return pytest.mark.check(task="ShuffleBuffer", points=points, **options)


@pytest.mark.check(task="CSVStream", points=0.5, gravity="core")
def test_three_rows(answer):
    """each row is a float32 tensor and an int, in file order"""
    lost = {"rows-lost": lambda: SAMPLES[1:]}
    expect.equal(answer.probe.first(visits(answer), 4), SAMPLES, looks_like=lost)


@stream_check(0.25)
def test_column_order(answer):
    """the features come in the order of feature_columns, and that list is left unchanged"""
    path = answer.probe.new_file("visits,age,height,mass\n2,30,180,70.5\n")
    columns = answer.put("columns", ["mass", "age"])
    expect.equal(
        answer.probe.first(answer.CSVStream(path, columns, "visits"), 2),
        [(torch.tensor([70.5, 30.0]), 2)],
        looks_like={"columns-out-of-order": lambda: SAMPLES[:1]},
    )
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(columns), ["mass", "age"])


@stream_check(0.375)
def test_second_epoch(answer):
    """a second pass gives the rows again, and so does a pass after an unfinished one"""
    ds = visits(answer)
    answer.probe.first(ds, 4)
    with expect.blame("pass-not-fresh"):
        expect.equal(answer.probe.first(ds, 4), SAMPLES)
        answer.probe.abandon(ds, 1)
        expect.equal(answer.probe.first(ds, 4), SAMPLES)


@stream_check(0.125, follows=["column_order", "second_epoch"])
def test_two_files(answer):
    """streams of two files can be read side by side"""
    one, other = visits(answer), visits(answer, "visits,mass,age\n1,50,20\n3,60,22\n")
    rows = [(torch.tensor([20.0, 50.0]), 1), (torch.tensor([22.0, 60.0]), 3)]
    with expect.blame("state-carried-over"):
        pairs = answer.probe.side_by_side(one, other, 3)
        expect.equal(pairs, [(SAMPLES[0], rows[0]), (SAMPLES[1], rows[1])])


@stream_check(0.125, "edge")
def test_damaged_number(answer):
    """a number that cannot be read raises an error"""
    text = "age,visits,mass\n30,2,70.5\n4.1.1,0,82\n25,7,64\n"
    expect.raises(
        lambda: answer.probe.first(visits(answer, text), 4), Exception, returned="error-swallowed"
    )


@stream_check(0.5, follows="second_epoch")
def test_two_workers(answer):
    """two workers yield three rows between them"""
    if len(rows_from_workers(answer)) == 3:
        return
    drawing = draw_shares(answer)
    count = len(rows_from_workers(answer))  # again, so that the failure lists only these calls
    with expect.picture(lambda: drawing):
        mistake = "not-sharded" if count == 6 else "shares-do-not-fit"
        expect.fail(f"that gave {count} samples, expected 3", mistake)


@stream_check(0.25, follows=["second_epoch", "two_workers"])
def test_three_workers(answer):
    """three workers yield each of seven rows once, in each of two epochs"""
    ds = visits(answer, "age,visits,mass\n" + "".join(f"30,{n},70\n" for n in range(7)))
    epochs = answer.probe.two_epochs(ds, 3, 22)
    for shares, mistake in zip(epochs, ["shares-do-not-fit", "pass-not-fresh"], strict=False):
        labels = [[label for _, label in share] for share in shares]
        if sorted(label for share in labels for label in share) != [0, 1, 2, 3, 4, 5, 6]:
            expect.fail(f"the workers gave the labels {labels}, expected 0 to 6 once", mistake)


@stream_check(0.125, "edge", follows=["second_epoch", "two_workers", "three_workers"])
def test_quoted_field(answer):
    """a quoted field may hold a comma and a line break, in workers too"""
    text = 'note,age,visits,mass\n"cough,\nfever",30,2,70.5\nwell,41,0,82\n'
    with expect.blame("fields-misread"):
        expect.equal(answer.probe.first(visits(answer, text), 3), SAMPLES[:2])
        shares = [answer.probe.in_worker(visits(answer, text), worker, 2, 3) for worker in (0, 1)]
        if (count := len(shares[0]) + len(shares[1])) != 2:
            expect.fail(f"those gave {count} samples, expected 2")


# The next three checks give up on a slow answer, and judge only what they saw of it.


@stream_check(0.25, follows="second_epoch")
def test_long_file(answer):
    """a long file arrives whole, and its rows are not kept"""
    ds = answer.CSVStream(answer.probe.numbered_file(20_001), ["x"], "y")
    _, labels, objects, late = answer.probe.long_pass(ds, 20_002, 1.5)
    if late:
        return
    if labels.tolist() != list(range(1, 20_002)):
        expect.fail(f"that gave {len(labels):,} rows, expected 1 to 20,001 in order", "rows-lost")
    if min(objects[100:]) - min(objects[:100]) > 8000:
        expect.fail("memory grew with every row, expected at most 10,000 rows held", "rows-kept")


@stream_check(0.125, follows=["two_workers", "three_workers", "long_file"])
def test_long_file_in_workers(answer):
    """two workers share out a file of 10,001 rows"""
    path, labels = answer.probe.numbered_file(10_001), []
    for worker in (0, 1):
        ds = answer.CSVStream(path, ["x"], "y")
        if (share := answer.probe.labels_in_worker(ds, worker, 2, 10_002, 1.5)) is None:
            return
        labels += share.tolist()
    if sorted(labels) != list(range(1, 10_002)):
        expect.fail(f"those gave {len(labels):,} rows, expected each row once", "shares-do-not-fit")


@stream_check(0.375, follows="long_file")
def test_file_not_loaded(answer):
    """the file is read as the pass goes on, and is never all in memory"""
    ds = answer.CSVStream(path := answer.probe.padded_file(12_600, 450), ["x"], "y")
    if answer.probe.rows_read_ahead(ds, path, 12_500, 0)[0] == 12_500:
        expect.fail("12,500 rows kept their old label, so they were in memory", "file-loaded")

    def peak(count, seconds):
        path = answer.probe.noted_file(count, ["x"])
        return answer.probe.peak_to_first_row(answer.CSVStream, path, ["x"], 2, seconds)

    answer.next_example()
    first, left = peak(21_000, 2)
    if first > 3_000_000:  # that may be two chunks, which a longer file would not add to
        # If the first was stopped, the second must not get further.
        second, _ = peak(42_000, 2 if left > 0 else 1)
        if second - first > 3_000_000:
            expect.fail("the longer file took more memory, expected no more", "file-loaded")


@pytest.mark.check(task="ShuffleBuffer", points=0.25, gravity="core")
def test_new_order(answer):
    """a hundred items come out in another order"""
    # A shuffle leaves them in order far less than once in a million times.
    items = answer.probe.first(answer.ShuffleBuffer(list(range(100)), size=10), 101)
    expect.equal(items, [0] * len(items), any_values=True)
    if items == sorted(items):
        expect.fail("that kept the source's order, expected a shuffle", "not-shuffled")


@pytest.mark.check(task="ShuffleBuffer", points=0.375, needs="new_order", gravity="core")
@given(count=st.integers(1, 12), size=st.integers(1, 5))
@example(count=3, size=2)
def test_same_items(answer, count, size):
    """every item comes out exactly once"""
    source = list(range(count))
    items = answer.probe.first(answer.ShuffleBuffer(source, size=size), 2 * count)
    if sorted(map(repr, items)) != sorted(map(repr, source)):
        expect.fail(f"that gave {items}, expected {source} in any order", "items-lost-or-repeated")


@buffer_check(0.25)
def test_shuffled_throughout(answer):
    """the first, the middle and the last items are all shuffled, even if all fit in the buffer"""
    for size in (40, 200):
        answer.next_example()
        items = order(answer, answer.ShuffleBuffer(HUNDRED, size=size))
        for part in (items[:20], items[40:60], items[80:]):
            if part in (sorted(part), sorted(part, reverse=True)):
                expect.fail(f"that gave the run {show(part)}, expected a shuffle", "not-shuffled")


@buffer_check(0.25)
def test_reads_little_ahead(answer):
    """with size=3, ten items come out before the source is asked for its twentieth"""
    ds = answer.ShuffleBuffer(answer.probe.FailingSource(HUNDRED[:19], "OSError"), size=3)
    with expect.blame("reads-too-far-ahead", OSError):
        answer.probe.abandon(ds, 10)


@buffer_check(0.0625, "edge")
def test_global_random_state(answer):
    """it neither draws from the global random generators nor reseeds them"""
    rules.leaves_global_state(answer, lambda: order(answer, answer.ShuffleBuffer(HUNDRED, 10, 3)))


@buffer_check(0.25, follows="global_random_state")
def test_same_order(answer):
    """one seed gives one order, in every pass and every dataset, and the source is unchanged"""
    source = answer.put("source", HUNDRED)
    items = order(answer, ds := answer.ShuffleBuffer(source, size=10, seed=3))
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(source), HUNDRED)
    answer.probe.abandon(ds, 2)
    again = order(answer, ds)
    is_reordered = sorted(again) == HUNDRED
    with expect.blame("order-not-repeatable" if is_reordered else "pass-not-fresh"):
        expect.equal(again, items)
    other = answer.ShuffleBuffer(source, size=10, seed=3)
    with expect.blame("not-repeatable"):
        expect.equal(order(answer, other), items)
    with expect.blame("state-carried-over"):
        expect.equal(answer.probe.side_by_side(ds, other, 101), [(item, item) for item in items])


@buffer_check(0.125, follows="same_order")
def test_other_seed(answer):
    """another seed gives another order"""
    one, other = (order(answer, answer.ShuffleBuffer(HUNDRED, size=10, seed=n)) for n in (3, 4))
    if one == other:
        expect.fail("those gave the same order, expected two different ones", "seed-ignored")


@buffer_check(0.25, follows="same_order")
def test_set_epoch(answer):
    """each epoch has its own order, and set_epoch(0) brings back the first"""
    ds = answer.ShuffleBuffer(HUNDRED, size=10, seed=7)
    orders = [order(answer, ds)]
    for epoch in (1, 2):
        ds.set_epoch(epoch)
        if (items := order(answer, ds)) in orders:
            expect.fail("that repeated an earlier epoch's order", "epoch-ignored")
        orders.append(items)
    with expect.blame("epoch-not-set"):
        expect.equal(order(answer, ds), orders[2])
        expect.equal(order(answer, answer.ShuffleBuffer(HUNDRED, size=10, seed=7)), orders[0])
        ds.set_epoch(0)
        expect.equal(order(answer, ds), orders[0])


@buffer_check(0.0625, follows=["same_order", "reads_little_ahead"])
def test_changing_source(answer):
    """every pass reads the source afresh, and the source needs no length"""
    numbers = answer.put("numbers", [1, 2, 3, 4, 5])
    ds = answer.ShuffleBuffer(answer.probe.Source(numbers), size=2)
    order(answer, ds)
    numbers.append(6)
    if sorted(items := order(answer, ds)) != [1, 2, 3, 4, 5, 6]:
        expect.fail(f"that gave {items}, expected 1 to 6 in any order", "pass-not-fresh")


@buffer_check(0.0625, follows="same_order")
def test_no_sharding(answer):
    """in a worker it yields the same items in the same order"""
    items = order(answer, ds := answer.ShuffleBuffer(HUNDRED, size=10))
    share = answer.probe.in_worker(ds, 1, 2, 101)
    with expect.blame("order-not-repeatable" if len(share) == 100 else "sharded-again"):
        expect.equal(share, items)


@buffer_check(0.0625, "edge")
def test_source_fails(answer):
    """an error that the source raises reaches the caller"""
    ds = answer.ShuffleBuffer(answer.probe.FailingSource([1, 2, 3, 4, 5], "OSError"), size=2)
    expect.raises(lambda: order(answer, ds), Exception, returned="error-swallowed")

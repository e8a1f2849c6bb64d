"""Hidden checks for ex10.

Orders that must differ have at least 40 items, or 200 with a buffer of 2. Two fair shuffles of
those agree far less than once in a million times.
"""

from collections import Counter
from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from loaderlab.checks import draw, expect, rules
from loaderlab.checks.show import show

stream_check = partial(pytest.mark.check, task="CSVStream")
buffer_check = partial(pytest.mark.check, task="ShuffleBuffer", needs="buffer_shuffles")

CLOSE = {"tolerance": 1e-6}
MOST_ROWS = 12_500  # the rule's 10,000, and over 1 MB of padded rows for a reader's own buffer
ROW_BYTES = 140  # under a metered row as text, a sample or 40 floats, and far over its offset
METER_SECONDS = 5  # the meter can slow a right answer past the time limit
LAST_SEED = 2**32 - 1


def samples_of(*rows):
    return [(torch.tensor(row[:-1], dtype=torch.float32), row[-1]) for row in rows]


def stream(answer, text, columns=("x",)):
    answer.next_example()
    return answer.CSVStream(answer.probe.new_file(text), list(columns), "y")


def expect_pass(answer, ds, samples, **options):
    expect.equal(answer.probe.first(ds, len(samples) + 1), samples, **CLOSE, **options)


def own_pass(answer, ds, count):
    """What `ds` yields, so that a slip in its values does not cost the other rules' points too."""
    samples = answer.probe.first(ds, count + 1)
    distinct = len(set(map(show, samples)))
    if len(samples) != count or distinct < min(count, 3):
        expect.fail(f"that gave {show(samples)}, expected the file's {count} rows")
    return samples


def expect_same_items(actual, expected, mistake, what="that"):
    got, wanted = Counter(map(show, actual)), Counter(map(show, expected))
    if got != wanted:
        item = next(iter((wanted - got) or (got - wanted)))
        counts = f"{item} came {got[item]} times, expected {wanted[item]}"
        expect.fail(f"{what} gave {show(actual)}\n  {counts}", mistake)


def draw_shares(signed, rows, workers):
    """How often each worker yielded each row, around the first that came too often or too seldom.

    `signed` holds (worker, row) pairs, and `rows` is the file. Equal rows share a column.
    """
    numbers, counts = {}, Counter((worker, show(row)) for worker, row in signed)
    for number, row in enumerate(rows, start=1):
        numbers.setdefault(show(row), []).append(str(number))
    columns = [
        ["&".join(equal), *(counts[worker, row] for worker in range(workers)), len(equal)]
        for row, equal in numbers.items()
    ]
    first = next((n for n, (_, *each, due) in enumerate(columns) if sum(each) != due), None)
    if first is None:
        return ""
    start = max(0, min(first - 3, len(columns) - 8))
    labels = ["row", *(f"worker {worker}" for worker in range(workers)), "expected"]
    header, *lines = zip(labels, *columns[start : start + 8], strict=True)
    return draw.grid(header, [[cell or "." for cell in line] for line in lines])


def expect_repeats(answer, ds, items, mistake):
    with expect.blame(mistake):
        expect_pass(answer, ds, items)
        for count in (1, 2):
            answer.probe.abandon(ds, count)
            expect_pass(answer, ds, items)


def expect_pickles(answer, build, items):
    expect.instance(ds := build(), "IterableDataset", mistake="not-iterable-dataset")
    with expect.blame("cannot-pickle"):
        expect_pass(answer, answer.probe.pickled(ds), items)
        expect_pass(answer, ds, items)
        expect_pass(answer, answer.probe.pickled(ds), items)
        answer.probe.abandon(ds := build(), 1)
        expect_pass(answer, answer.probe.pickled(ds), items)


def order(answer, ds, count=200):
    items = answer.probe.first(ds, count + 1)
    expect.equal(items, [0] * len(items), any_values=True, wrong_type="items-mishandled")
    return items


def buffer(answer, size=5, count=200, epoch=None, **options):
    ds = answer.ShuffleBuffer(list(range(count)), size, **options)
    if epoch is not None:
        ds.set_epoch(epoch)
    return ds


@stream_check(points=2)
@settings(max_examples=6)
@given(header=st.permutations("abcy"), columns=st.permutations("abc"), width=st.integers(1, 3))
@example(header="ay", columns="a", width=1)
@example(header="aby", columns="ba", width=2)
@example(header="yba", columns="ab", width=2)
def test_stream_rows(answer, header, columns, width):
    """each row gives a float32 tensor in the order of feature_columns, and an int"""
    table = {"a": [1, -2, 1], "b": [0.1, 2.5e-05, 0.1], "c": [7.5, 1e6, 7.5], "y": [3, 0, 3]}
    lines = [header, *zip(*(map(str, table[name]) for name in header), strict=True)]
    columns = columns[:width]
    ds = stream(answer, "".join(",".join(line) + "\n" for line in lines), columns)

    def in_order(names):
        return samples_of(*zip(*(table[name] for name in [*names, "y"]), strict=True))

    wrong = {"columns-out-of-order": lambda: in_order(sorted(columns, key=header.index))}
    expect_pass(answer, ds, in_order(columns), looks_like=wrong)


@stream_check(points=2, needs="stream_rows")
def test_stream_quoting(answer):
    """fields may be quoted, and then hold commas and line breaks"""
    for text, column in [
        ('note,x,y\n"a, b",1,2\n#c,3,4\n', "x"),
        ('note,x,y\n"a\nb",1,2\nc,3,4\n', "x"),
        ('x,note,y\n"1","say ""9"",\n9,9,9",2\n3,#\'é,"4"\n', "x"),
        ('"größe,\nin m","y"\n1,2\n3,4\n', "größe,\nin m"),
        ("x,a,b,y\n1,'c,d',2\n3,'e,f',4\n", "x"),
        ('note,x,y\r\n"a\r\nb",1,2\r\nc,3,4\r\n', "x"),
    ]:
        with expect.blame("fields-misread"):
            expect_pass(answer, stream(answer, text, [column]), samples_of((1, 2), (3, 4)))


@stream_check(points=1, needs="stream_rows")
def test_stream_files(answer):
    """a file may have one row or none, any labels and any unused text, and a path may be a str"""
    for text, rows, mistake in [
        ("x,y\n1,2\n", [(1, 2)], "rows-lost"),
        ("x,y\n1,2\n3,45", [(1, 2), (3, 45)], "rows-lost"),
        ("x,y\n", [], "rows-lost"),
        ("note,x,y\nNone,1,2\nnote,3,4\n", [(1, 2), (3, 4)], "row-dropped-for-text"),
        ("note,x,y\nC:\\,1,2\n", [(1, 2)], "fields-misread"),
        ("note,x,y\na\u2028b\fc,1,2\n", [(1, 2)], "fields-misread"),
        ("X,x,Y,y\n7,1,8,2\n", [(1, 2)], "name-loosely-matched"),
        ("x,X,y,Y\n1,7,2,8\n", [(1, 2)], "name-loosely-matched"),
        ("x,y\n0,-1\n0.5,16777217\n", [(0, -1), (0.5, 2**24 + 1)], "label-altered"),
    ]:
        with expect.blame(mistake):
            expect_pass(answer, stream(answer, text), samples_of(*rows))
    answer.next_example()
    name = answer.probe.as_str(answer.probe.new_file("age,kind\n1,2\n"))
    with expect.blame("path-form"):
        ds = answer.CSVStream(path=name, feature_columns=["age"], label_column="kind")
        expect_pass(answer, ds, samples_of((1, 2)))


@stream_check(points=2)
def test_stream_again(answer):
    """every pass starts afresh, and changes neither the arguments nor another stream"""
    columns = answer.put("columns", ["x", "a"])
    ds = answer.CSVStream(answer.probe.new_file("a,x,y\n1,2,3\n4,5,6\n7,8,9\n"), columns, "y")
    samples = own_pass(answer, ds, 3)
    with expect.blame("argument-changed"):
        expect.equal(answer.fetch(columns), ["x", "a"])
    expect_repeats(answer, ds, samples, "pass-not-fresh")
    other = answer.CSVStream(answer.probe.numbered_file(3), ["x"], "y")
    with expect.blame("state-carried-over"):
        both = list(zip(samples, own_pass(answer, other, 3), strict=True))
        expect.equal(answer.probe.side_by_side(ds, other, 4), both)


@stream_check(points=1)
def test_stream_pickles(answer):
    """it is an IterableDataset that pickles before, during and after a pass"""
    build = partial(answer.CSVStream, answer.probe.numbered_file(3), ["x"], "y")
    expect_pickles(answer, build, own_pass(answer, build(), 3))


@stream_check(points=3)
def test_stream_workers(answer):
    """with any number of workers, every row arrives exactly once in each epoch"""
    # Equal rows, rows of equal length, and a line inside quotes that looks like a row.
    quoted = 'n,x,y\n"a\n9,9,9\nb",1,1\nc,2,2\n"d,\ne",3,3\nc,2,2\n"f\ng",5,5\n'
    plain = "x,y\n" + "".join(f"{i},{i}\n" for i in range(1, 7))
    for text, count, teams in [
        ("x,y\n1,1\n2,2\n", 2, [3]),
        (plain, 6, [1, 2]),
        (quoted, 5, [3]),
    ]:
        ds = stream(answer, text)
        samples = own_pass(answer, ds, count)
        for workers in teams:
            with expect.blame("shares-do-not-fit"):
                epochs = answer.probe.two_epochs(ds, workers, workers * count + 1)
            for epoch, signed in enumerate(epochs):
                found = [sample for _, sample in signed]
                mistake = "not-sharded" if len(found) == workers * count else "shares-do-not-fit"
                mistake = "pass-not-fresh" if epoch else mistake
                with expect.picture(partial(draw_shares, signed, samples, workers)):
                    expect_same_items(found, samples, mistake, f"epoch {epoch}")


@stream_check(points=2)
def test_stream_long(answer):
    """a long file arrives whole, with workers too, and its rows are not kept"""
    count, path = 20_003, answer.probe.numbered_file(20_003)
    ds = answer.CSVStream(path, ["x"], "y")
    xs, ys, blocks, late = answer.probe.long_pass(ds, count + 1, 2.5)
    rows = np.arange(1, 1 + (len(ys) if late else count))
    if not (np.array_equal(xs, rows) and np.array_equal(ys, rows)):
        gave = f"that gave {len(ys):,} samples, with x = {show(xs)} and y = {show(ys)}"
        expect.fail(f"{gave}\n  expected 1 to {count:,}, in order", "rows-lost")
    if late:  # slow is not wrong, so such an answer is judged on the rows that it reached
        return
    # Each half spans any allowed chunk, so its low point does not depend on the chunks' size.
    if min(blocks[100:]) - min(blocks[:100]) > 8000:
        expect.fail("memory grew with every row, expected at most 10,000 rows held", "rows-kept")
    if answer.probe.rows_remembered(ds, path, MOST_ROWS) == MOST_ROWS:
        expect.fail(f"{MOST_ROWS:,} rows kept their old label, so they were in memory", "rows-kept")
    answer.next_example()
    ds = answer.CSVStream(answer.probe.numbered_file(10_003), ["x"], "y")
    workers, labels = answer.probe.labels_from_workers(ds, 2, 20_007).tolist()
    if sorted(labels) != (rows := list(range(1, 10_004))):  # far quicker than showing each
        with expect.picture(partial(draw_shares, zip(workers, labels, strict=True), rows, 2)):
            expect_same_items(labels, rows, "shares-do-not-fit")


def expect_streaming(answer, workers):
    own_pass(answer, answer.CSVStream(answer.probe.numbered_file(3), ["x"], "y"), 3)
    answer.next_example()
    path = answer.probe.padded_file(MOST_ROWS + 100, 450)
    ds = answer.CSVStream(path, ["x"], "y")
    old, seconds = answer.probe.rows_read_ahead(ds, path, MOST_ROWS, workers)
    if old == MOST_ROWS:
        expect.fail(f"that read over {old:,} rows ahead, expected at most 10,000", "file-loaded")
    # That misses a file loaded and dropped again. A narrow file is quick to meter however it is
    # parsed, and a wide one is large even if only its features are loaded, as float32.
    seconds = METER_SECONDS - seconds
    for width in (1, 40):
        if seconds > 1:
            seconds = expect_level_peak(answer, width, workers, seconds)


def expect_level_peak(answer, width, workers, seconds):
    """Twice the rows take no more memory, as far as `seconds` can show. Returns those left."""
    answer.next_example()
    columns = answer.put("columns", [f"x{n}" for n in range(width)])

    def measure(count, seconds):
        path = answer.probe.noted_file(count, columns)
        return answer.probe.peak_to_first_row(answer.CSVStream, path, columns, workers, seconds)

    count = 21_000  # fills two chunks of the largest size
    first, left = measure(count, seconds)
    if first < ROW_BYTES * count:
        return left
    # If the first was stopped, the second gets too little time to stream as far into its file.
    second, left = measure(2 * count, max(left, seconds / 8))
    if second - first > ROW_BYTES * count:
        used = f"those took {first / 1e6:.0f} MB and {second / 1e6:.0f} MB"
        expect.fail(f"{used}, expected memory not to grow with the file", "file-loaded")
    return left


@stream_check(points=3)
def test_stream_memory(answer):
    """at most 10,000 rows are held at once"""
    expect_streaming(answer, workers=0)


@stream_check(points=1)
def test_stream_worker_memory(answer):
    """a worker, too, holds at most 10,000 rows at once"""
    expect_streaming(answer, workers=1)


@pytest.mark.check(task="ShuffleBuffer", points=1)
def test_buffer_shuffles(answer):
    """the items come out in another order"""
    items = order(answer, buffer(answer, size=10))
    if items == sorted(items):
        expect.fail(f"that gave {show(items)}, expected a shuffle", "not-shuffled")


@buffer_check(points=2)
@given(count=st.integers(0, 30), size=st.integers(1, 12))
@example(count=0, size=1)
@example(count=1, size=1)
@example(count=3, size=1)
@example(count=1, size=2)
@example(count=2, size=2)
@example(count=3, size=2)
@example(count=4, size=2)
@example(count=2500, size=300)
def test_buffer_once(answer, count, size):
    """every item comes out exactly once, whatever the sizes of the source and the buffer"""
    source = list(range(count))
    with expect.blame("items-lost-or-repeated"):
        items = order(answer, answer.ShuffleBuffer(answer.probe.Source(source), size), 2 * count)
    expect_same_items(items, source, "items-lost-or-repeated")


@buffer_check(points=1, needs="buffer_once")
def test_buffer_any_items(answer):
    """items may be anything, come out as they are, and stay in the source"""
    for values in (
        [],
        [None, 1, None, 0, None, 2, None],
        [7, 7, 1, True, 1.0, 7, "", False],
        [[1], {"a": 2}, (), "word", (3, 4), [5, 6]],
        [(torch.tensor([1.0, n]), n % 2) for n in range(6)],
    ):
        for size in (2, 9):
            answer.next_example()
            source = answer.put("source", values)
            with expect.blame("items-mishandled"):
                items = answer.probe.first(answer.ShuffleBuffer(source, size), 2 * len(values) + 1)
            expect_same_items(items, values, "items-mishandled")
            with expect.blame("argument-changed"):
                expect.equal(answer.fetch(source), values)


@buffer_check(points=1)
def test_buffer_throughout(answer):
    """the whole stream is shuffled, even by a small buffer or one that never fills"""
    for size, count in [(2, 600), (10, 300), (40, 40), (100, 40)]:
        answer.next_example()
        items = order(answer, buffer(answer, size, count), count)
        step = count // 3 if count > size else count
        for start in range(0, count, step):
            part = items[start : start + step]
            if part in (sorted(part), sorted(part, reverse=True)):
                gave = f"from position {start}, that gave {show(part)}"
                expect.fail(f"{gave}, expected a shuffle", "not-shuffled")


@buffer_check(points=3)
def test_buffer_bound(answer):
    """at most size + 1 items are taken and not yet yielded, so the source may be endless"""
    for size, sized in [(1, False), (2, False), (3, True), (7, False), (150, False)]:
        answer.next_example()
        count = 4 * size + 20
        items, most = answer.probe.read_ahead(answer.ShuffleBuffer, size, count, sized)
        if most > size + 1:
            held = f"{most} items were taken and not yet yielded, expected at most {size + 1}"
            expect.fail(held, "reads-too-far-ahead")
        if len(set(map(show, items))) < count:
            gave = f"that gave {show(items)}, expected {count} different items"
            expect.fail(gave, "items-lost-or-repeated")


@buffer_check(points=2)
def test_buffer_seed(answer):
    """the seed, 0 by default, fixes the order, and global random state plays no part"""
    for seed in (0, 7, LAST_SEED):
        answer.next_example()
        answer.probe.seed_globals(1)
        items = order(answer, buffer(answer, seed=seed))
        answer.probe.seed_globals(2)
        _, expected_draws = answer.probe.with_draws(items, 201)
        answer.probe.seed_globals(2)
        found, draws = answer.probe.with_draws(buffer(answer, seed=seed), 201)
        if draws != expected_draws:
            expect.fail("the dataset changed what the loop drew", "global-state-changed")
        expect.equal(found, items, "that order", wrong_value="order-not-repeatable")
    answer.next_example()
    answer.probe.seed_globals(3)
    rules.leaves_global_state(answer, lambda: order(answer, buffer(answer, epoch=1)))
    answer.next_example()
    items = order(answer, buffer(answer, seed=0))
    expect_pass(answer, buffer(answer), items, wrong_value="seed-ignored")
    answer.probe.change_string_hashes(answer.ShuffleBuffer)
    expect_pass(answer, buffer(answer, seed=0), items, wrong_value="order-not-repeatable")
    for size, count, epoch in [(2, 200, None), (100, 40, None), (5, 200, 1)]:
        answer.next_example()
        seeds = (0, 1, 2, 12345)
        orders = {tuple(order(answer, buffer(answer, size, count, epoch, seed=s))) for s in seeds}
        if len(orders) < 4:
            expect.fail(f"those gave {len(orders)} different orders, expected 4", "seed-ignored")


@buffer_check(points=2)
def test_buffer_again(answer):
    """every pass goes through the source afresh, in the same order"""
    source = answer.probe.Source(list(range(60)))
    ds = answer.ShuffleBuffer(source, 5, 3)
    items = order(answer, ds)
    expect_same_items(order(answer, ds), items, "pass-not-fresh")
    expect_repeats(answer, ds, items, "order-not-repeatable")
    answer.next_example()
    ds, other = buffer(answer, count=60, seed=3), buffer(answer, 3, 60, epoch=2, seed=8)
    with expect.blame("state-carried-over"):
        both = list(zip(items, order(answer, other), strict=False))
        expect.equal(answer.probe.side_by_side(ds, other, 61), both)
    answer.next_example()
    ds = answer.ShuffleBuffer(source := answer.probe.Source(list(range(9))), 2)
    order(answer, ds)
    source.items.reverse()
    with expect.blame("pass-not-fresh"):
        expect_pass(answer, ds, order(answer, answer.ShuffleBuffer(source, 2)), what=f"list({ds})")


@buffer_check(points=2)
def test_buffer_epoch(answer):
    """each epoch has its own order; the epoch starts at 0 and only set_epoch changes it"""
    # No epoch is seed - 1, where random.Random(seed + (epoch << 32)) happens to repeat epoch 0.
    for seed, size, count in [(0, 2, 200), (7, 100, 40), (LAST_SEED, 5, 200)]:
        answer.next_example()
        ds = buffer(answer, size, count, seed=seed)
        orders = {0: order(answer, ds)}
        with expect.blame("epoch-not-set"):
            expect_pass(answer, buffer(answer, size, count, 0, seed=seed), orders[0])
        for epoch in (1, 2, 100):
            with expect.blame("seed-out-of-range", ValueError, OverflowError, RuntimeError):
                ds.set_epoch(epoch=epoch)
                items = order(answer, ds)
            if items in orders.values():
                expect.fail("that repeated an earlier epoch's order", "epoch-ignored")
            orders[epoch] = items
        with expect.blame("epoch-not-set"):
            expect_pass(answer, ds, orders[100])
            expect_pass(answer, buffer(answer, size, count, seed=seed), orders[0])
            expect_pass(answer, buffer(answer, size, count, 2, seed=seed), orders[2])
            ds.set_epoch(0)
            expect_pass(answer, ds, orders[0])


@buffer_check(points=1)
def test_buffer_rejects(answer):
    """a size below 1 is rejected"""
    answer.ShuffleBuffer(source=[1, 2], size=1)
    for size in (0, -1):
        answer.next_example()
        expect.rejects(partial(answer.ShuffleBuffer, [1, 2], size), "size-not-checked")


@buffer_check(points=1)
def test_buffer_pickles(answer):
    """it is an IterableDataset that pickles, seed and epoch included, at any time"""
    build = partial(buffer, answer, count=40, epoch=2, seed=3)
    expect_pickles(answer, build, order(answer, build()))


@buffer_check(points=1)
def test_buffer_workers(answer):
    """it does no sharding, and its order is the same in every worker"""
    items = order(answer, buffer(answer, count=30, epoch=2, seed=3))
    for signed in answer.probe.two_epochs(buffer(answer, count=30, epoch=2, seed=3), 2, 61):
        expect_same_items([item for _, item in signed], 2 * items, "sharded-again")
        for worker in (0, 1):
            found = [item for by, item in signed if by == worker]
            expect.equal(found, items, f"worker {worker}", wrong_value="order-not-repeatable")

"""Hidden checks for ex10. Here `path` is the text of the file.

Orders that must differ have at least 40 items, or 200 with a buffer of 2. Two fair shuffles of
those agree far less than once in a million times.
"""

import csv
import io
from functools import partial

import numpy as np
import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.failure import CheckFailure
from loaderlab.checks.show import show
from loaderlab.contracts import Beside, Kind, StreamContract, Vary

from loaderlab.contracts import epochs, errors, files, kinds, seeded, shared, streams  # isort: skip

MOST_ROWS = 12_500  # the rule's 10,000, and over 1 MB of padded rows for a reader's own buffer
ROW_BYTES = 140  # under a metered row as text, a sample or 40 floats, and far over its offset
METER_SECONDS = 5  # the meter can slow a right answer past the time limit
PADDING = 450


def reading(text, columns=("x",), label="y"):
    return {"path": kinds.file(text), "feature_columns": list(columns), "label_column": label}


def texts(*each):
    return [*map(reading, each)]


def rows(path, feature_columns, label_column, order=lambda names, top: names):
    table = csv.DictReader(io.StringIO(path, newline=""))
    names = order(feature_columns, table.fieldnames)
    return [(torch.tensor([float(row[n]) for n in names]), int(row[label_column])) for row in table]


def arranged(header, columns, width=3):
    table = {
        "a": [1, -2, 1, 4],
        "b": [0.1, 2.5e-05, 0.1, 5],
        "c": [7.5, 1e6, 7.5, 6],
        "y": [3, 0, 3, 1],
    }
    lines = [header, *zip(*(map(str, table[name]) for name in header), strict=True)]
    return reading("".join(",".join(line) + "\n" for line in lines), columns[:width])


# Equal rows, and a line inside quotes that looks like a row.
QUOTED = 'n,x,y\n"a\n9,9,9\nb",1,1\nc,2,2\n"d,\ne",3,3\nc,2,2\n"f\ng",5,5\n'
SIX = "x,y\n" + "".join(f"{i},{i}\n" for i in range(1, 7))
FOREIGN = [reading(f"{name},y\n1,2\n3,4\n", [name]) for name in files.NOT_ASCII]
DAMAGED = texts("x,y\n1,1\n1.2.3,2\n3,3\n")

stream = StreamContract(
    "CSVStream", id="stream", points=19,
    inputs=[reading("b,a,y\n1.5,2,3\n4,5.5,0\n7,8,9\n", "ab"), reading(SIX), arranged("yba", "ab"),
            st.builds(arranged, st.permutations("abcy"), st.permutations("abc"),
                      st.integers(1, 3))],
    expected=rows, tolerance=1e-6,
    says={"values": "each row gives its features, in the order of feature_columns, and its label"},
    looks_like={
        "columns-out-of-order": partial(rows, order=lambda names,
                                        top: sorted(names, key=top.index)),
        "rows-lost": [lambda **given: rows(**given)[1:], lambda **given: rows(**given)[:-1]],
    },
    kinds=[
        Kind("quoting", "fields may be quoted, and then hold commas and line breaks",
             {"fields-misread": [
            *texts(QUOTED, 'note,x,y\n"a, b",1,2\n#c,3,4\n', "x,a,b,y\n1,'c,d',2\n3,'e,f',4\n",
                   'x,note,y\n"1","say ""9"",\n9,9,9",2\n3,#\'é,"4"\n',
                   'note,x,y\r\n"a\r\nb",1,2\r\nc,3,4\r\n'),
            reading('"größe,\nin m","y"\n1,2\n3,4\n', ["größe,\nin m"]),
        ]}),
        Kind("few_rows", "a file may have one row or none, and may lack a final line break",
             {"rows-lost": texts("x,y\n1,2\n3,45", "x,y\n1,2\n", "x,y\n")}),
        Kind("files", "a file may have any labels, any column names and any unused text", {
            "row-dropped-for-text": texts("note,x,y\nNone,1,2\nnote,3,4\n"),
            "fields-misread": texts("note,x,y\nC:\\,1,2\n", "note,x,y\na\u2028b\fc,1,2\n"),
            "name-loosely-matched": [*texts("X,x,Y,y\n7,1,8,2\n", "x,X,y,Y\n1,7,2,8\n"),
                                     reading("age,kind\n1,2\n", ["age"], "kind")],
            "label-altered": texts("x,y\n0,-1\n0.5,16777217\n1,999999999999999\n"),
        }, follows=["quoting", "few_rows"], crossed=False),
        kinds.paths("path"),
    ],
    rules=[*streams.STREAM, streams.sharded, streams.sharded_epochs,
           files.any_system.using(inputs=FOREIGN, follows=["values", "again", "quoting", "files"]),
           errors.of_file("a number that cannot be read raises an error", DAMAGED)],
)  # fmt: skip
stream_rule = partial(stream.rule, once=True)


@stream_rule("core", follows=["values", "again"])
def long(case):
    """a long file arrives whole, and its rows are not kept"""
    answer, count = case.answer, 20_003
    ds = answer.CSVStream(path := answer.probe.numbered_file(count), ["x"], "y")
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


@stream_rule("core", follows=["values", "long", "sharded"])
def long_shares(case):
    """workers yield each row of a long file exactly once"""
    path = case.answer.probe.numbered_file(10_003)
    shares = case.answer.probe.labels_from_workers(case.answer.CSVStream, path, 2, 10_004)
    if sorted(np.concatenate(shares).tolist()) != (labels := [*range(1, 10_004)]):
        streams.expect_shared_out([share.tolist() for share in shares], labels)


def expect_streaming(case, workers):
    answer = case.answer
    with case.aside():
        _ = case.samples  # pays for lazy imports
        path, before = answer.probe.padded_file(MOST_ROWS, PADDING), answer.outside.bytes_read()
        stops_short = answer.probe.stops_short(answer.CSVStream, path, workers)
    if stops_short and 0 < answer.outside.bytes_read() - before < 0.95 * MOST_ROWS * PADDING:
        return  # what it has not read, it cannot have held
    path = answer.probe.padded_file(MOST_ROWS + 100, PADDING)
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
        expect.fail(
            "the second took more memory, expected it not to grow with the file", "file-loaded"
        )
    return left


@stream_rule("core", follows=["long"])
def memory(case):
    """at most 10,000 rows are held at once"""
    expect_streaming(case, workers=0)


@stream_rule("core", follows=["long", "memory"])
def worker_memory(case):
    """a worker, too, holds at most 10,000 rows at once"""
    expect_streaming(case, workers=2)


@stream_rule("edge", follows=["long", "memory", "worker_memory"])
def team_memory(case):
    """a worker holds at most 10,000 rows at once, however many workers there are"""
    expect_streaming(case, workers=1000)


def shuffling(count, size, seed=3):
    return {"source": list(range(count)), "size": size, "seed": seed}


def unsized(items):
    return Beside(range(len(items)), lambda answer: answer.probe.Source(items))


ITEMS = [[None, 1, None, 0, None, 2, None], [7, 7, 1, True, 1.0, 7, "", False]]
ITEMS += [
    [[1], {"a": 2}, (), "word", (3, 4), [5, 6]],
    [(torch.tensor([1.0, n]), n % 2) for n in range(6)],
]
SIZES = [(1, 2), (0, 1), (1, 1), (3, 1), (2, 2), (3, 2), (4, 2), (5, 9), (2500, 300)]
SIXTY = [shuffling(60, 5), shuffling(50, 3, 8)]

buffer = StreamContract(
    "ShuffleBuffer", id="buffer", points=15,
    inputs=[shuffling(12, 3), *SIXTY,
            st.builds(shuffling, st.integers(13, 30), st.integers(2, 12))],
    kinds=[
        Kind("any_size", "the source may be short, empty or long, and size may be 1",
             {"items-lost-or-repeated": [shuffling(*sizes) for sizes in SIZES]}),
        Kind("any_items", "items may be anything, and come out as they are", {"items-mishandled": [
            shuffling(0, size) | {"source": items} for items in ITEMS for size in (2, 9)]},
            follows=["any_size"]),
        Kind("any_source", "the source may have no length", [Vary("source", unsized)],
             gravity="core"),
        kinds.seeds(),
    ],
    rejects=[Kind("rejects", "a size below 1 is rejected",
                  {"size-not-checked": [Vary("size", 0), Vary("size", -1)]})],
    rules=[],
)  # fmt: skip


@buffer.result("core")
def once(case):
    """every item comes out exactly once"""
    streams.expect_same_items(case.samples, case.source, "items-lost-or-repeated")


def order(case, ds=None):
    items = case.one_pass(ds or case.result)
    expect.equal(items, [0] * len(items), any_values=True, wrong_type="items-mishandled")
    return items


@buffer.rule(
    "core", inputs=[shuffling(300, 10), shuffling(600, 2)], crossed=False, follows=["once"]
)
def shuffles(case):
    """the whole stream is shuffled, from its start to its end"""
    items, count = order(case), len(case.source)
    step = count // 3 if count > case.size else count
    for start in range(0, count, step):
        if (part := items[start : start + step]) in (sorted(part), sorted(part, reverse=True)):
            gave = f"from position {start}, that gave {show(part)}"
            expect.fail(f"{gave}, expected a shuffle", "not-shuffled")


PARTLY_FULL = [
    shuffling(*sizes) for sizes in [(40, 40), (40, 100), (150, 40), (143, 40), (190, 50)]
]


@buffer.rule("core", inputs=PARTLY_FULL, crossed=False, follows=["once", "shuffles", "any_size"])
def throughout(case):
    """the items that are left when the source ends are shuffled too, however few came before"""
    last = order(case)[-20:]  # in a fair shuffle these are in order less than once in 1e12
    if last in (sorted(last), sorted(last, reverse=True)):
        expect.fail(f"that ended with {show(last)}, expected a shuffle", "not-shuffled")


@buffer.rule("core", once=True, follows=["once"])
def bound(case):
    """at most size + 1 items are taken and not yet yielded, so the source may be endless"""
    for size, sized in [(2, False), (3, True), (1, False), (7, False), (150, False)]:
        case.answer.next_example()
        count = 4 * size + 20
        items, most = case.answer.probe.read_ahead(case.answer.ShuffleBuffer, size, count, sized)
        if most > size + 1:
            held = f"{most} items were taken and not yet yielded, expected at most {size + 1}"
            failure = CheckFailure(held, "", "reads-too-far-ahead")
            failure.gravity = "edge" if most <= 2 * size + 2 else "core"  # it still streams
            raise failure
        if len(set(map(show, items))) < count:
            gave = f"that gave {show(items)}, expected {count} different items"
            expect.fail(gave, "items-lost-or-repeated")


AFTER = ["once", "shuffles", "again", "seed"]
for each in [
    *(streams.again, seeded.seed.using(follows=["again", "global_state"]), seeded.global_state),
    *(
        r.using(follows=[*r.follows, "global_state"])
        for r in streams.STREAM
        if r is not streams.again
    ),
    *(seeded.seeds_differ.using(follows=AFTER), shared.default("seed", 0, follows=AFTER)),
    *(streams.not_sharded, errors.of_source),
]:
    buffer.add(each.using(inputs=SIXTY))


@buffer.rule("edge", inputs=SIXTY, once=True, follows=["seed", "global_state", "again"])
def own_generator(case):
    """a loop over it draws the same global random numbers as any other loop"""
    probe, items = case.answer.probe, case.samples
    loop = partial(probe.with_draws, limit=len(items) + 1)
    runs = [(probe.seed_globals(2), loop(over))[1] for over in (items, case.result)]
    if runs[0][1] != runs[1][1]:
        expect.fail("the dataset changed what the loop drew", "global-state-changed")
    expect.equal(runs[1][0], items, "that order", wrong_value="order-not-repeatable")


buffer.add(seeded.any_run.using(inputs=SIXTY, follows=[*AFTER, "spawned"]))
buffer.add(streams.live_source.using(follows=[*AFTER, "bound"]))

# No epoch is seed - 1, where random.Random(seed + (epoch << 32)) happens to repeat epoch 0.
ODD_EPOCHS = [shuffling(200, 2, 0), shuffling(40, 100, 7), shuffling(200, 5, kinds.MAX_SEED)]
buffer.add(epochs.by_number.using(inputs=[shuffling(200, 5, 7)], once=True, follows=AFTER))
buffer.add(epochs.by_number.using(
    id="any_epoch", gravity="edge", inputs=ODD_EPOCHS, crossed=False,
    text="each epoch has its own order, for every seed and size",
    follows=[*AFTER, "epoch", "throughout", "any_seed", "seeds_differ"],
))  # fmt: skip


@buffer.rule(
    "edge",
    inputs=SIXTY,
    once=True,
    follows=[*AFTER, "epoch", "pickles", "seeds_differ", "not_sharded"],
)
def later_epoch(case):
    """a later epoch's order depends on the seed too, and is kept in a pickled copy or a worker"""
    probe, orders = case.answer.probe, set()
    for seed in (0, 1, 2, 12345):
        (ds := case.call(seed=seed)).set_epoch(1)
        orders.add(tuple(items := order(case, ds)))
    if len(orders) < 4:
        expect.fail(f"those gave {len(orders)} different orders, expected 4", "seed-ignored")
    expect.equal(order(case, copy := probe.pickled(ds)), items, wrong_value="lost-in-pickle")
    expect.equal(probe.in_worker(copy, 1, 2, 61), items, wrong_value="order-not-repeatable")

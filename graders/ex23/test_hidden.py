"""The contracts of ex23."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import torch
from hypothesis import strategies as st

from loaderlab.checks import expect
from loaderlab.checks.compare import leaves
from loaderlab.contracts import Beside, Contract, DatasetContract, Kind, Vary

from loaderlab.contracts import collates, files, kinds, partitions  # isort: skip
from loaderlab.contracts import seeded, shared, wrappers  # isort: skip


def rows(sizes, fractions=(0.5, 0.5), seed=1):
    """Groups of those sizes, with their rows interleaved."""
    groups = [7 * g - 9 for turn in range(max(sizes)) for g, n in enumerate(sizes) if turn < n]
    return {"groups": groups, "fractions": list(fractions), "seed": seed}


SIZES = st.lists(st.integers(1, 6), min_size=1, max_size=40)
PAIRS = rows([2] * 60)  # 1e17 ways to halve it
UNEVEN = [rows([1] * 30 + [8] * 30, (0.7, 0.3), seed) for seed in range(24)]
MANY = [rows([5] * 21, [0.2] * 5), rows([3] * 40, [0.1] * 10), rows([2], (0.7, 0.2, 0.1))]
ARRAYS = {"tensor-groups": [Vary("groups", torch.tensor), Vary("groups", np.array)]}
BAD = [Vary("fractions", f) for f in ([0.5, 0.49], [0.8, 0.3], [1.5, -0.5], [1.0, 0.0])]
NAMES = Vary("groups", lambda groups: [f"p{group}" for group in groups])
split = Contract(
    "group_split", points=8,
    inputs=[rows([2] * 6), rows([3] * 10, (0.8, 0.2)), *UNEVEN, st.builds(rows, SIZES)],
    kinds=[Kind("names", "groups may be strings", [NAMES], "core"),
           Kind("arrays", "groups may be a 1-D integer tensor or NumPy array", ARRAYS),
           Kind("parts", "there may be any number of parts", [*MANY, rows([2, 1], [1.0])]),
           kinds.seeds()],
    rejects=[Kind("rejects", "it rejects fractions unless all are above 0 and sum to 1", BAD)],
    rules=[partitions.covers, *shared.FUNCTION, seeded.seed, seeded.global_state, partitions.flat,
           partitions.seeds_differ.using(inputs=[PAIRS]),
           seeded.any_run.using(inputs=[NAMES.apply(PAIRS)], follows=["covers", "seed", "names"])],
)  # fmt: skip


@split.result("core", follows=["covers"])
def apart(case):
    """no group has rows in two parts"""
    groups, home = dict(enumerate(leaves(case.groups))), {}
    for number, part in enumerate(partitions.parts_of(case.result)):
        for group in (groups[row] for row in part if row in groups):
            if (first := home.setdefault(group, number)) != number:
                expect.fail(f"Group {group!r} is in parts {first} and {number}.", "group-leaks")


@split.result("core", follows=["covers"])
def sizes(case):
    """each fraction has a part, off its share of the rows by at most the largest group's size"""
    parts, slack = partitions.parts_of(case.result), max(Counter(leaves(case.groups)).values())
    expect.equal(len(parts), len(case.fractions), "the number of parts")
    for part, fraction in zip(parts, case.fractions, strict=True):
        if abs(len(part) - (due := fraction * len(case.groups))) > slack + 1e-6:
            expect.fail(f"A part has {len(part)} rows, expected {due:g} ± {slack}.", "sizes-off")


def pairs(count, *gaps):
    return [None if i in gaps else (torch.tensor([i + 1.0, 5]), i % 3) for i in range(count)]


def damaged(count, index, error="OSError", **errors):
    def make(answer):
        answer.probe.damage(base := answer.probe.Damageable(pairs(count)), index, error)
        return base

    return {"base": Beside(SimpleNamespace(left=pairs(count, index), index=index), make), **errors}


PARSING = Beside("parsing", lambda answer: answer.probe.parsing_errors())
EVERY = Beside("every", lambda answer: answer.probe.all_errors())
INTACT = [{"base": pairs(3)}, {"base": pairs(5)}]
CHOSEN = [damaged(3, 1, error, errors=PARSING) for error in ("KeyError", "ValueError")]
OTHERS = [damaged(3, 1, error) for error in ("ValueError", "RuntimeError", "KeyError")]
skip = DatasetContract(
    "SkipBroken", points=6, expected=lambda base, errors=None: getattr(base, "left", base),
    inputs=[damaged(3, 1), damaged(4, 3, "FileNotFoundError"), damaged(1, 0), *CHOSEN, *INTACT],
    diagnoses=dict.fromkeys(["value", "type"], "sample-replaced"),
    errors={r"\w+: could not load": "error-not-caught"},
    says={"length": "it is as long as base",
          "samples": "a sample that raises one of errors is None, and any other is as in base"},
    rules=[*shared.DATASET,
           *(each.using(inputs=INTACT) for each in (wrappers.lazy, wrappers.reads_through))],
)  # fmt: skip


@skip.rule("core", follows=["length"], inputs=[*OTHERS, damaged(3, 1, errors=PARSING)])
def others_pass(case):
    """an error that is not one of errors reaches the caller"""
    expect.raises(lambda: expect.as_object(case.result)[1], Exception, returned="catches-too-much")


@skip.rule("core", follows=["length", "samples"], once=True)
def reported(case):
    """reading a broken sample gives a warning whose text holds the index"""
    base = case.answer.probe.subset(case.given["base"], [0] * 17 + [1])
    if not any("17" in text for text in case.answer.probe.warnings_of(case.call(base=base), 17)):
        expect.fail("No warning holds the index 17.", "not-reported")


@skip.rule("edge", follows=["length", "samples", "reads_through"], once=True)
def retried(case):
    """a sample that failed once is tried again at the next read"""
    _ = case.samples
    case.answer.probe.damage(case.given["base"], -1, "OSError")
    expect.samples(case.result, pairs(3), [1], wrong_type="failure-remembered")


@skip.rule("edge", follows=["length", "ends", "others_pass"], inputs=[damaged(3, 1, errors=EVERY)])
def still_ends(case):
    """an index past the end raises IndexError even if errors is (Exception,)"""
    expect.raises(lambda: expect.as_object(case.result)[3], IndexError, returned="end-swallowed")


ANY = [[torch.ones(2), None], [0, None, 3], [{"x": 1.5}, None, {"x": 2.5}], [(1, 2, 3), None]]
collate = Contract(
    "collate_intact", points=4,
    expected=lambda batch: collates.by_default([one for one in batch if one is not None]),
    inputs=[{"batch": b} for b in (pairs(3, 1), pairs(2), pairs(6, 0, 1, 5), pairs(2, 0))],
    diagnoses=dict.fromkeys(["value", "shape"], "batch-refilled"),
    says={"values": "it gives default_collate of the samples that are not None, in order"},
    kinds=[Kind("all_broken", "if every sample is None, it returns None",
                {"empty-batch": [{"batch": [None] * n} for n in (1, 3)]}, "core"),
           Kind("any_sample", "a sample may be a tensor, a number, a dict or a longer tuple",
                {"assumes-pairs": [{"batch": b} for b in ANY]})],
    rules=[*shared.FUNCTION, collates.pickles,
           collates.in_loader.using(once=True, follows=["values", "unchanged", "all_broken"])],
)  # fmt: skip

WORDS = st.lists(st.text("abc/.", min_size=1), min_size=1).map(lambda words: {"strings": words})
ODD = [{"strings": s} for s in (["a\nb", "", " c ", "d\0e,f\n", ""], [""], [])]
ONCE = Vary("strings", lambda s: Beside(SimpleNamespace(all=s), lambda a: a.probe.one_shot(s)))
packed = DatasetContract(
    "PackedStrings", points=6, expected=lambda strings: getattr(strings, "all", strings),
    inputs=[{"strings": ["a.png", "bc.png"]}, {"strings": ["z", "y" * 70_000, "z", "x"]}, WORDS],
    says={"length": "it has one sample for each string", "samples": "sample i equals string i"},
    kinds=[Kind("unicode", "strings need not be ASCII",
                {"bytes-not-letters": [{"strings": ["café", "雪🐧", "z"]}]}, "core"),
           Kind("odd", "a string may be empty or hold newlines, and there may be no strings", ODD),
           Kind("iterator", "strings may be an iterator, which can be read only once",
                {"read-twice": [ONCE]}, crossed=False)],
)  # fmt: skip


@packed.rule("core", follows=["length", "samples"], once=True)
def few_objects(case):
    """5,000 strings are held in under 1,000 Python objects, even after each has been read"""
    if (count := case.answer.probe.objects_kept(case.answer.PackedStrings, 5000)) >= 1000:
        expect.fail(f"That is about {round(count, -3)}, expected under 1000.", "object-per-string")


@packed.rule("edge", follows=["length", "samples"], once=True)
def one_string(case):
    """a read unpacks only its own string: under 20 kB is allocated for a short one"""
    if case.answer.probe.bytes_for_a_read(case.answer.PackedStrings, 5000) >= 20_000:
        expect.fail("That is 20 kB or more.", "unpacks-everything")


def holding(*texts):
    return [{"path": kinds.file(text)} for text in texts]


FOREIGN = holding("café\n雪🐧\nz\n")
records = DatasetContract(
    "RecordFile", points=7, inputs=holding("ab\nc\ndef\n", "one\n", f"a\n{'b' * 20_000}\nc\na\n"),
    expected=lambda path: path.removesuffix("\n").split("\n") if path else [],
    looks_like={"newline-kept": lambda path: path.splitlines(keepends=True)},
    says={"length": "it has one sample for each line",
          "samples": "sample i is line i, without its newline"},
    kinds=[Kind("unicode", "lines need not be ASCII", {"bytes-not-letters": FOREIGN}, "core"),
           Kind("blanks", "spaces are kept, and an empty line is a sample",
                {"line-stripped": holding(" a \n\nb\t\n\n")}),
           Kind("ending", "the last line may lack its newline, and the file may be empty",
                holding("a\nbc", "")),
           kinds.paths("path")],
    rules=[files.own_handle.using(inputs=[{"path": kinds.numbered_lines(3000, 100)}]),
           files.on_disk.using(inputs=[{"path": kinds.numbered_lines(200, 20_000)}])],
)  # fmt: skip


@records.rule("core", follows=["length", "samples", "blanks", "on_disk"], once=True)
def by_offset(case):
    """a read goes straight to the offset that building found, and counts no lines"""
    ds = case.call(path=(path := case.answer.probe.numbered_lines(9, 2)))
    len(expect.as_object(ds))
    case.answer.probe.join_first_lines(path)
    expect.equal(ds[5], "5", wrong_value="scans-the-file")


for each in (*shared.DATASET, files.any_system.using(inputs=FOREIGN)):
    with_handle = each in (shared.workers, shared.pickles)
    records.add(each.using(follows=[*each.follows, "own_handle"]) if with_handle else each)

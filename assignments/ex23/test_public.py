"""One plain example of each trap in the lesson. Hidden checks test every rule in README.md."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex23")

import pytest
import torch

from loaderlab.checks import expect, rules
from loaderlab.checks.compare import leaves
from loaderlab.contracts import files

ANSWER_FILE = "messy.py"
A, B, C = [(torch.tensor([x]), y) for x, y in [(1.0, 0), (2.0, 1), (3.0, 2)]]


def check(task, points, *follows, gravity="core"):
    return pytest.mark.check(task=task, points=points, gravity=gravity, follows=list(follows))


def split(answer, groups, fractions, seed):
    parts = answer.group_split(groups, fractions, seed)
    if not isinstance(parts, list | tuple) or len(parts) != len(fractions):
        expect.fail(f"That is not a list of {len(fractions)} parts.")
    return [sorted(leaves(part), key=str) for part in parts]


@check("group_split", 0.5)
def test_patients_stay_whole(answer):
    """each row is in one part, together with the other row of its patient"""
    for groups in ([4, 9, 2, 7, 0] * 2, ["ann", "bo", "cy", "di", "ed"] * 2):
        for seed in (1, 2, 3):
            answer.next_example()
            parts = split(answer, groups, [0.5, 0.5], seed)
            found = sorted(leaves(parts), key=str)
            expect.equal(found, [*range(10)], "all parts together", wrong_value="rows-lost")
            for row in range(5):
                if (row in parts[0]) != (row + 5 in parts[0]):
                    expect.fail(f"Group {groups[row]!r} is in both parts.", "group-leaks")


@check("group_split", 0.5, "patients_stay_whole")
def test_sizes_count_rows(answer):
    """with groups of 1 row and of 10, 70% of 440 rows is between 298 and 318"""
    for seed in range(12):
        answer.next_example()
        answer.note("groups 0 to 39 have 10 rows each, and groups 40 to 79 have one")
        size = len(split(answer, [*range(40)] * 9 + [*range(80)], [0.7, 0.3], seed)[0])
        if not 298 <= size <= 318:
            expect.fail(f"The first part has {size} rows, expected 308 ± 10.", "sizes-off")


@check("group_split", 0.5, "patients_stay_whole")
def test_seed_decides(answer):
    """the seed alone decides the parts, and groups is left unchanged"""
    groups = answer.put("groups", [*range(60)] * 2)  # there are 1e17 ways to halve them
    first = split(answer, groups, [0.5, 0.5], 1)
    expect.equal(answer.fetch(groups), [*range(60)] * 2, wrong_value="input-changed")
    answer.probe.draw_from_globals()
    if split(answer, groups, [0.5, 0.5], 1) != first:
        expect.fail("The same seed gave other parts.", "not-repeatable")
    if split(answer, groups, [0.5, 0.5], 2) == first:
        expect.fail("Seeds 1 and 2 gave the same parts.", "seed-ignored")


@check("group_split", 0.25, "patients_stay_whole", "seed_decides")
def test_next_run(answer):
    """the next run of Python, in which strings have other hashes, gives the same parts"""
    names, runs = [f"p{number}" for number in range(60)], []
    for run in (1, 2):
        runs.append(split(answer, answer.probe.hashed_as_in_run(run, names), [0.5, 0.5], 1))
        answer.probe.change_string_hashes(answer.group_split)
    if runs[0] != runs[1]:
        expect.fail("The two results differ.", "string-hash")


@check("group_split", 0.25, "patients_stay_whole", "seed_decides", gravity="edge")
def test_globals_left_alone(answer):
    """the global random state is left as it was"""
    answer.probe.draw_from_globals()
    rules.leaves_global_state(answer, lambda: answer.group_split([4, 9, 2, 7], [0.5, 0.5], 1))


def broken_in_the_middle(answer, error):
    answer.probe.damage(base := answer.probe.Damageable([A, B, C]), 1, error)
    return base


@check("SkipBroken", 0.75)
def test_broken_is_none(answer):
    """a sample that raises one of errors is None, and its neighbours stay where they are"""
    for error in ("FileNotFoundError", "ValueError"):
        answer.next_example()
        errors = [answer.probe.parsing_errors()] if error == "ValueError" else []
        ds = answer.SkipBroken(broken_in_the_middle(answer, error), *errors)
        answer.SkipBroken([C])
        expect.length(ds, 3)
        with expect.blame("error-not-caught", OSError, ValueError):
            expect.samples(ds, [A, None, C], wrong_type="sample-replaced")
        rules.loader(answer, ds, [A, None, C])


@check("SkipBroken", 0.5, "broken_is_none")
def test_bugs_get_through(answer):
    """a ValueError is not an OSError, so it reaches the caller, as does the end of the data"""
    ds = expect.as_object(answer.SkipBroken(broken_in_the_middle(answer, "ValueError")))
    expect.raises(lambda: ds[1], Exception, returned="catches-too-much")
    expect.raises(lambda: ds[3], IndexError, returned="no-index-error")


@check("SkipBroken", 0.5, "broken_is_none")
def test_broken_is_reported(answer):
    """reading a broken sample gives a warning"""
    if not answer.probe.warnings_of(answer.SkipBroken(broken_in_the_middle(answer, "OSError")), 1):
        expect.fail("That gave no warning.", "not-reported")


@check("SkipBroken", 0.25, "broken_is_none")
def test_loads_when_read(answer):
    """building loads nothing, and each read loads its sample"""
    ds = expect.as_object(answer.SkipBroken(base := answer.outside.base([A, B, C])))
    len(ds)
    expect.equal(base.loads, [], wrong_value="loads-up-front")
    expect.read(ds, [2, 2])
    if len(base.loads) < 2:
        expect.fail("Two reads loaded fewer than two samples.", "samples-kept")


@check("collate_intact", 0.5)
def test_batch_shrinks(answer):
    """five samples, of which three are None, make a batch of two"""
    batch = answer.put("batch", [None, None, A, None, C])
    expected = torch.tensor([[1.0], [3.0]]), torch.tensor([0, 2])
    expect.equal(answer.collate_intact(batch), expected, wrong_shape="batch-refilled")
    with expect.blame("input-changed"):
        expect.equal(answer.fetch(batch), [None, None, A, None, C])


@check("collate_intact", 0.5, "batch_shrinks")
def test_nothing_left(answer):
    """a batch with no intact sample is None"""
    with expect.blame("empty-batch"):
        expect.equal(answer.collate_intact([None, None]), None)


def holds(answer, ds, strings, **options):
    expect.length(ds, len(strings))
    expect.samples(ds, strings, **options)
    rules.rereads(answer, ds, strings)
    rules.loader(answer, ds, strings)


@check("PackedStrings", 1)
def test_strings_come_back(answer):
    """each string comes back as it went in, whatever its letters"""
    ds = answer.PackedStrings(["a.png", "bc.png", "d"])
    holds(answer, ds, ["a.png", "bc.png", "d"])
    with expect.blame("bytes-not-letters"):
        holds(answer, answer.PackedStrings(["café", "tea"]), ["café", "tea"])
    with expect.blame("state-carried-over"):
        holds(answer, ds, ["a.png", "bc.png", "d"])


@check("PackedStrings", 1, "strings_come_back")
def test_no_object_per_string(answer):
    """5,000 strings are not kept as thousands of Python objects"""
    if answer.probe.objects_kept(answer.PackedStrings, 5000) > 2500:
        expect.fail("That is thousands of objects.", "object-per-string")


@check("RecordFile", 0.75)
def test_lines_come_back(answer):
    """each line comes back without its newline, whatever its letters"""
    ds = answer.RecordFile(answer.probe.new_file("ab\nc\ndef\n"))
    holds(answer, ds, ["ab", "c", "def"], looks_like={"newline-kept": lambda _: "ab\n"})
    with expect.blame("bytes-not-letters"):
        holds(answer, answer.RecordFile(answer.probe.new_file("café\ntea\n")), ["café", "tea"])
    with expect.blame("state-carried-over"):
        holds(answer, ds, ["ab", "c", "def"])


@check("RecordFile", 0.75, "lines_come_back")
def test_worker_has_its_own_handle(answer):
    """a worker that reads the file does not disturb the main process"""
    files.expect_own_handle(answer, answer.RecordFile(answer.probe.numbered_lines(400, 1000)))


@check("RecordFile", 0.5, "lines_come_back")
def test_read_by_offset(answer):
    """the file stays on disk, and a read goes straight to its line"""
    path = answer.probe.new_file(("x" * 99_999 + "\n") * 40)
    if answer.probe.memory_use(answer.RecordFile, (path,), [*range(40)])[1] >= 2e6:
        expect.fail("That keeps half or more of a 4 MB file.", "file-in-memory")
    answer.next_example()
    ds = expect.as_object(answer.RecordFile(answer.probe.write_file("r.txt", "a\nb\nc\nd\n")))
    len(ds)
    answer.probe.write_file("r.txt", "a b\nc\nd\n")  # "c" is still at offset 4
    expect.equal(ds[2], "c", wrong_value="scans-the-file")

"""`check_dataset` passes sound datasets, and names the one rule that each faulty one breaks."""

import os
import random
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
import pytest
import torch
from PIL import Image
from torch.utils import data

import loaderlab

TABLE = data.TensorDataset(torch.arange(60.0).reshape(20, 3), torch.arange(20))


class Rows(data.Dataset):
    """`read(self, index)` makes a sample. Each instance's state is its keyword arguments."""

    def __init__(self, read, length=20, **state):
        self.read, self.length = read, length
        vars(self).update(state)

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        return self.read(self, index)


class Stream(data.IterableDataset):
    def __init__(self, items, share=True):
        self.items, self.share = items, share

    def __iter__(self):
        info = data.get_worker_info()
        items = count() if self.items is None else iter(self.items)
        step = info.num_workers + (self.share == "badly") if info and self.share else 0
        return islice(items, info.id, None, step) if step else items


@dataclass
class Record:
    image: Image.Image
    words: np.ndarray
    weight: float


def odd_sample(ds, i):
    i = range(len(ds))[i]
    record = Record(Image.new("RGB", (2, 2), (i, 0, 0)), np.array(["a", str(i)]), float("nan"))
    return {
        "record": record,
        "sparse": torch.eye(2).to_sparse(),
        "any": object(),
        "n": np.float32(i),
    }


def computed(ds, i):
    return range(len(ds))[i]


def noisy(ds, i):
    return TABLE[i][0] + torch.randn(3), torch.rand(random.randint(1, 5))


def rarely_flipped(ds, i):
    return TABLE[i][0] * (-1 if random.random() < 0.03 else 1)


def own_noise(ds, i):
    return TABLE[i][0] + ds.rng.normal()


def own_and_global_noise(ds, i):
    return own_noise(ds, i), torch.rand(1)


def unbounded(ds, i):
    return torch.tensor([i])


def short(ds, i):
    return TABLE[range(19)[i]]


def drifting(ds, i):
    ds.rows[i] += 1
    return ds.rows[i].clone()


def into_buffer(ds, i):
    return ds.buffer.copy_(TABLE[i][0])


def window(ds, i):
    if i >= len(ds):
        raise IndexError(i)
    return torch.arange(30)[i : i + 3]


def ints_only(ds, i):
    if not isinstance(i, int):
        raise TypeError("not an int")
    return TABLE[i]


def reseeding(ds, i):
    np.random.seed(range(len(ds))[i])
    return np.random.rand()


def by_worker(ds, i):
    return TABLE[i][0] + bool(data.get_worker_info())


class SortsBatch(Rows):
    def __getitems__(self, indices):
        return [self[index] for index in sorted(indices)]


class DropsFromBatch(Rows):
    def __getitems__(self, indices):
        return [self[index] for index in indices if index % 7 != 1]


class CollatesItself(Rows):
    def __getitems__(self, indices):
        return TABLE[indices]


class Thinned(Stream):
    def __iter__(self):
        return (item for item in super().__iter__() if random.random() < 0.5)


def row(ds, i):
    return TABLE[range(len(ds))[i]]


def rare_dtypes(ds, i):
    wide = np.full(2, computed(ds, i), np.longdouble)
    return wide, wide[0], complex("nan"), torch.tensor([complex("nan")]), np.array([1, "x"], object)


SOUND = [
    *(CollatesItself(row, 3), Rows(rare_dtypes), Rows(row, stored=torch.eye(3).to_sparse())),
    *(TABLE, data.Subset(TABLE, [4, 2, 2]), data.Subset(TABLE, []), TABLE + TABLE, [1, 2]),
    *(data.StackDataset(a=TABLE, b=range(20)), data.random_split(TABLE, [0.5, 0.5])[0]),
    *(Rows(odd_sample), Rows(computed, 10**15), data.datapipes.map.SequenceWrapper([1, 2, 3])),
    *(Stream(range(9)), Stream(None), Stream([]), data.ChainDataset([Stream(range(3))] * 2)),
    data.datapipes.iter.IterableWrapper(range(9)).sharding_filter(),
]


@pytest.mark.parametrize("dataset", SOUND, ids=lambda dataset: type(dataset).__name__)
def test_a_sound_dataset_passes(dataset):
    assert loaderlab.check_dataset(dataset) is None


def broken_rules(dataset, **options):
    try:
        loaderlab.check_dataset(dataset, **options)
    except AssertionError as error:
        assert all(finding.advice and str(finding) in str(error) for finding in error.findings)
        return [finding.rule for finding in error.findings]
    return []


@pytest.mark.parametrize(
    ("dataset", "rule"),
    [
        (Rows(unbounded), "ends"),
        (Rows(short), "readable"),
        (Rows(drifting, rows=torch.zeros(20, 2)), "rereads"),
        (Rows(into_buffer, buffer=torch.zeros(3)), "rereads"),
        (Rows(noisy), "rereads"),
        (Rows(window), "negative"),
        (Rows(ints_only), "numpy_index"),
        (Rows(reseeding), "settings"),
        (SortsBatch(computed), "loader"),
        (DropsFromBatch(computed), "loader"),
        (Rows(by_worker), "workers"),
        (Rows(lambda ds, i: TABLE[i]), "pickles"),
        (Stream(range(9), share=False), "sharded"),
        (Stream(None, share=False), "sharded"),
        (Stream(range(9), share="badly"), "sharded"),
        (Stream(iter(range(9))), "again"),
    ],
)
def test_one_fault_makes_one_finding(dataset, rule):
    assert broken_rules(dataset) == [rule]


def test_random_samples_are_allowed_on_request_and_must_then_be_fresh():
    assert broken_rules(Rows(noisy), random=True) == []
    assert broken_rules(Rows(rarely_flipped), random=True) == []
    stored = Rows(own_noise, rng=np.random.default_rng(0))
    assert broken_rules(stored, random=True) == ["fresh_draws"]
    half_stored = Rows(own_and_global_noise, rng=np.random.default_rng(0))
    assert broken_rules(half_stored, random=True) == ["fresh_draws"]
    assert broken_rules(Thinned(range(200)), random=True) == []


def test_a_stream_may_be_sharded_by_its_loader():
    def shard(worker):
        data.get_worker_info().dataset.items = range(worker, 10, 2)

    assert broken_rules(Stream(range(10), share=False), worker_init_fn=shard) == []


def changing(ds, i):
    ds.change(ds.to)
    return computed(ds, i)


@pytest.mark.parametrize(
    ("change", "to"),
    [(torch.set_grad_enabled, False), (torch.set_default_dtype, torch.float64), (os.chdir, "/")],
)
def test_a_changed_setting_is_found_and_put_back(change, to):
    before = torch.is_grad_enabled(), torch.get_default_dtype(), os.getcwd()
    assert broken_rules(Rows(changing, change=change, to=to)) == ["settings"]
    assert (torch.is_grad_enabled(), torch.get_default_dtype(), os.getcwd()) == before


def test_large_samples_are_compared_by_their_first_difference():
    def image(ds, i):
        ds.pixels[computed(ds, i), 1, 2] += 1
        return ds.pixels[i].clone(), 0

    with pytest.raises(AssertionError, match=r"gave 2.0 at \[0\]\[1, 2\], expected 1.0"):
        loaderlab.check_dataset(Rows(image, pixels=torch.zeros(20, 8, 8)))


def test_a_rule_can_be_skipped_and_a_misspelt_one_is_refused():
    assert broken_rules(Rows(window), skip=["negative"]) == []
    assert broken_rules(Rows(noisy), skip="rereads") == []
    with pytest.raises(ValueError, match="Did you mean 'negative'"):
        loaderlab.check_dataset(TABLE, skip=["negatives"])
    with pytest.raises(ValueError, match="cannot be skipped"):
        loaderlab.check_dataset(Rows(short), skip=["readable"])
    with pytest.raises(TypeError, match="given a DataLoader"):
        loaderlab.check_dataset(data.DataLoader(TABLE))


def test_a_finding_shows_the_line_that_raised():
    with pytest.raises(AssertionError, match=r"ds\[19\] raised IndexError(.|\n)*range\(19\)\[i\]"):
        loaderlab.check_dataset(Rows(short))


def test_the_callers_random_state_is_left_as_it_was():
    def draws():
        return torch.rand(1).item(), np.random.rand(), random.random()

    seen = []
    for check in (lambda: None, lambda: loaderlab.check_dataset(Rows(noisy), random=True)):
        torch.manual_seed(1), np.random.seed(1), random.seed(1)
        check()
        seen.append(draws())
    assert seen[0] == seen[1]


def test_the_parametrisation_fails_only_the_broken_rule():
    failed = []
    for case in loaderlab.parametrize_with_checks([Rows(ints_only), Stream(range(3))]).args[1]:
        dataset, check = case.values
        try:
            check(dataset)
        except AssertionError:
            failed.append(case.id)
    assert failed == ["Rows-numpy_index"]


@loaderlab.parametrize_with_checks([TABLE], skip=["workers"])
def test_pytest_runs_the_parametrisation(dataset, check):
    assert check(dataset) is None


def through_kept_handle(ds, i):
    key = os.getpid() if ds.per_process else 0
    if key not in ds.handles:
        ds.handles[key] = open(ds.path, "rb")  # noqa: SIM115
    print("reading", file=ds.log, flush=True)
    ds.handles[key].seek(10_000 * computed(ds, i))
    return ds.handles[key].read(1)


@pytest.mark.parametrize(("per_process", "broken"), [(True, []), (False, ["own_handle"])])
def test_a_handle_that_workers_inherit_is_found_but_not_a_log(tmp_path, per_process, broken):
    (path := tmp_path / "records").write_bytes(b"".join(bytes([n]) * 10_000 for n in range(20)))
    with open(tmp_path / "log", "w") as log:
        ds = Rows(through_kept_handle, path=path, handles={}, per_process=per_process, log=log)
        assert broken_rules(ds, skip=["pickles"]) == broken
    for handle in ds.handles.values():
        handle.close()


class Ranked(data.IterableDataset):
    def __init__(self, items, rank, fault=""):
        self.items, self.rank, self.fault = list(items), rank, fault
        random.Random(rank if fault == "own seed" else 0).shuffle(self.items)

    def __iter__(self):
        info = data.get_worker_info()
        forgets = self.fault == ("forgets in a worker" if info else "forgets outside one")
        share = self.items if forgets else self.items[self.rank :: 3]
        return iter(share[info.id :: info.num_workers] if info else share)


@pytest.mark.parametrize(
    ("items", "fault", "is_found"),
    [
        (range(300), "", False),
        ([n % 7 for n in range(300)], "", False),
        ([*range(150)] * 2, "", False),
        (range(300), "own seed", True),
        (range(300), "forgets in a worker", True),
        (range(300), "forgets outside one", True),
    ],
)
def test_ranks_that_share_items_are_found_but_not_equal_data(items, fault, is_found):
    first, *others = (Ranked(items, rank, fault) for rank in range(3))
    assert broken_rules(first, other_ranks=others, skip=["sharded"]) == ["ranks"] * is_found


def test_other_ranks_must_be_a_list_of_streams():
    with pytest.raises(TypeError, match="takes a list"):
        loaderlab.check_dataset(Stream(range(3)), other_ranks=Stream(range(3)))
    with pytest.raises(TypeError, match="is for streams"):
        loaderlab.check_dataset(TABLE, other_ranks=[TABLE])

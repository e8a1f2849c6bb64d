"""Compares part two's references with the libraries that do the same jobs.

It needs `pip install torchdata scikit-learn`.
"""

import random
import runpy
from collections import Counter
from itertools import islice, product

from measure import ROOT
from sklearn.model_selection import GroupShuffleSplit
from torch.utils.data import DataLoader, DistributedSampler
from torchdata.stateful_dataloader import StatefulDataLoader


def reference(name):
    (path,) = (ROOT / "reference" / name).glob("*.py")
    return runpy.run_path(str(path))


def row(what, held):
    held = list(held)
    print(f"| {what} | {sum(held)} of {len(held)} |", flush=True)


def shape(samplers):
    """The size of each share, and how many indices come once, twice and so on."""
    shares = [list(sampler) for sampler in samplers]
    return [*map(len, shares)], Counter(Counter(i for share in shares for i in share).values())


def ranks():
    ex21, jobs = reference("ex21"), list(product(range(1, 41), range(1, 9)))

    def torchs(n, k):
        return shape(DistributedSampler(range(n), k, rank) for rank in range(k))

    def ours(name, n, k):
        return shape(ex21[name](n, rank, k) for rank in range(k))

    alike = (ours("TrainSampler", *job) == torchs(*job) for job in jobs)
    row("`TrainSampler` has the sizes and repeats of `DistributedSampler`", alike)
    for name, of in [("EvalSampler", lambda *job: ours("EvalSampler", *job)), ("torch's", torchs)]:
        row(f"{name} gives each index once", (of(n, k)[1] == {1: n} for n, k in jobs))


def resuming():
    sampler, data = reference("ex22")["ResumableSampler"], range(24)

    def ours(workers, stop):
        old, new = sampler(24), sampler(24)
        used = list(islice(DataLoader(data, 4, sampler=old, num_workers=workers), stop))
        new.load_state_dict(old.state_dict(4 * stop))
        return used + list(DataLoader(data, 4, sampler=new, num_workers=workers))

    def torchdatas(workers, stop):
        old, new = (StatefulDataLoader(data, 4, True, num_workers=workers) for _ in range(2))
        used = list(islice(old, stop))
        new.load_state_dict(old.state_dict())
        return used + list(new)

    for name, run in [("`ResumableSampler`", ours), ("`StatefulDataLoader`", torchdatas)]:
        epochs = (run(*way) for way in product((0, 2), range(1, 6)))
        whole = (sorted(int(i) for batch in epoch for i in batch) == [*data] for epoch in epochs)
        row(f"{name} resumes an epoch with no row lost or repeated", whole)


def groups():
    group_split, draw = reference("ex23")["group_split"], random.Random(0)
    tables = [[g for g in range(40) for _ in range(draw.choice([1, 2, 20]))] for _ in range(200)]

    def sklearns(names, seed):
        return next(
            GroupShuffleSplit(1, test_size=0.2, random_state=seed).split(names, None, names)
        )

    def ours(names, seed):
        return group_split(names, [0.8, 0.2], seed)

    for name, split in [("`group_split`", ours), ("`GroupShuffleSplit`", sklearns)]:
        splits = [(names, *split(names, seed)) for seed, names in enumerate(tables)]
        apart = ({n[i] for i in train}.isdisjoint(n[i] for i in val) for n, train, val in splits)
        row(f"{name} keeps every group whole", apart)
        near = (abs(len(val) - 0.2 * len(names)) <= 20 for names, _, val in splits)
        row(f"{name} is within the largest group of 20% of the rows", near)


if __name__ == "__main__":
    ranks()
    resuming()
    groups()

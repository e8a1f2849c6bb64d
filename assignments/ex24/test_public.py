"""Practice, for no points: a few plain bugs, and your own earlier solutions as right ones."""

if __name__ == "__main__":
    raise SystemExit("Run these checks from the top folder, with: pytest assignments/ex24")

from pathlib import Path

import pytest
import torch

from loaderlab.checks import expect
from loaderlab.checks.failure import CheckFailure
from loaderlab.practice.answers import find_answer
from loaderlab.wire.host import run_module
from loaderlab.wire.trial import rejection

ANSWER_FILE = "find_bugs.py"


class Zeros:
    def __init__(self, series, w):
        self.samples = [(torch.zeros(w), torch.tensor(0.0))] * len(series)

    def __len__(self):
        return len(self.samples)

    def __getitem__(self, index):
        return self.samples[index]


class NoCache:
    def __init__(self, base, max_items=None):
        self.base = base

    def __len__(self):
        return len(self.base)

    def __getitem__(self, index):
        return self.base[index]


def no_split(dataset, fractions, seed):
    return [dataset for _ in fractions]


def expect_rejected(answer, task, implementation):
    name = implementation.__name__
    if not rejection(answer, task, implementation, name):
        expect.fail(f"accepted {name} from test_public.py, which breaks the contract", "bug-missed")


def expect_own_accepted(answer, task, file, name, broken):
    """It has nothing to try until you have done that exercise."""
    rejection(answer, task, broken, name)  # so that a test which is not written yet says so
    if (found := find_answer(Path(__file__).parents[1] / file)).edited:
        try:
            own = getattr(run_module("your_solution", str(found.path), found.source), name)
        except Exception:
            return
        raised = rejection(answer, task, own, name)
        if raised and not raised.is_a(NotImplementedError):
            raise CheckFailure(raised.detail, mistake="disagrees-with-your-solution")


@pytest.mark.check(task="check_windows", points=0)
def test_rejects_zeros(answer):
    """it rejects a dataset of zeros"""
    expect_rejected(answer, "check_windows", Zeros)


@pytest.mark.check(task="check_windows", points=0)
def test_accepts_your_windows(answer):
    """it accepts your own WindowDataset, if you have written it"""
    expect_own_accepted(answer, "check_windows", "ex3/window_dataset.py", "WindowDataset", Zeros)


@pytest.mark.check(task="check_cache", points=0)
def test_rejects_no_cache(answer):
    """it rejects a cache that passes every read on"""
    expect_rejected(answer, "check_cache", NoCache)


@pytest.mark.check(task="check_cache", points=0)
def test_accepts_your_cache(answer):
    """it accepts your own CachedDataset, if you have written it"""
    expect_own_accepted(answer, "check_cache", "ex6/caching.py", "CachedDataset", NoCache)


@pytest.mark.check(task="check_splits", points=0)
def test_rejects_no_split(answer):
    """it rejects parts that are all the whole dataset"""
    expect_rejected(answer, "check_splits", no_split)


@pytest.mark.check(task="check_splits", points=0)
def test_accepts_your_splits(answer):
    """it accepts your own prepare_splits, if you have written it"""
    expect_own_accepted(answer, "check_splits", "ex4/splits.py", "prepare_splits", no_split)

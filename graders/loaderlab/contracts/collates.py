"""The rules for a collate function, whose first argument is a list of samples."""

from typing import Any

from torch.utils.data import default_collate

from loaderlab.checks import expect
from loaderlab.contracts import shared
from loaderlab.contracts.case import Case, rule

__tracebackhide__ = True


def by_default(samples: list[Any]) -> Any:
    """What a loader makes of them, or None of none. As a tuple, it lets an answer give either."""
    batch = default_collate(samples) if samples else None
    return tuple(batch) if isinstance(batch, list) else batch


@rule("edge", once=True, crossed=False, shared=True)
def pickles(case: Case) -> None:
    """the function itself can be pickled"""
    _ = case.result
    case.answer.next_example()
    with expect.blame("collate-not-picklable"):
        case.answer.probe.pickled(getattr(case.answer, case.terms.task))


@rule("core", follows=("values", "unchanged"), crossed=False, shared=True)
def in_loader(case: Case) -> None:
    """in a DataLoader, each batch comes out as it would alone"""
    task, samples = getattr(case.answer, case.terms.task), case.first[1]
    samples = [*samples, *samples[::-1], samples[0]]
    batches = case.answer.probe.collated(samples, 2, task)
    alone = []
    with case.aside():
        for start in range(0, len(samples), 2):
            case.answer.load()
            alone.append(task(samples[start : start + 2]))
    with expect.blame("batches-not-independent"):
        expect.equal(batches, alone)


COLLATE = (*shared.FUNCTION, pickles, in_loader.using(once=True))

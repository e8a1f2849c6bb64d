"""The rules for a task that reads a file."""

from contextlib import suppress
from typing import Any

from loaderlab.checks import expect
from loaderlab.checks.failure import AnswerRaised
from loaderlab.contracts.case import Case, rule
from loaderlab.contracts.errors import read_whole
from loaderlab.contracts.shared import READING

__tracebackhide__ = True

# In cp1252 the first is read as other letters, and the second cannot be read at all.
NOT_ASCII = ("größe", "Área")


@rule("edge", follows=(*READING, "values", "seed"), crossed=False, shared=True)
def any_system(case: Case) -> None:
    """the file is read as UTF-8, whatever the system's default encoding is"""
    with case.aside():
        usual = read_whole(case, case.on(case.input.arguments).result)
    case.answer.probe.set_default_encoding("cp1252")
    with expect.blame("default-encoding"):
        expect.equal(read_whole(case, case.result), usual, "reading all of that")


@rule("core", follows=("length", "samples"), once=True, shared=True)
def on_disk(case: Case) -> None:
    """it keeps under half of a large file in memory, even after every sample has been read"""
    probe, task = case.answer.probe, getattr(case.answer, case.terms.task)
    with case.aside():
        size, indices = probe.file_size(case.given[case.first[0]]), [*range(case.length)]
    case.answer.next_example()
    arguments = (*case.on(case.input.arguments).given.values(),)
    if probe.memory_use(task, arguments, indices)[1] >= size / 2:
        expect.fail(f"That keeps half or more of the file's {size:,} bytes.", "file-in-memory")


def expect_unmoved(moves: list[tuple[int, int]]) -> None:
    for old, new in moves:
        told = f"A worker moved the main process's position in a file from {old} to {new}."
        expect.fail(told, "handle-shared")


def expect_own_handle(answer: Any, dataset: Any) -> None:
    """For a dataset whose file is too large to be buffered whole."""
    middle = len(expect.as_object(dataset)) // 2
    dataset[0]
    if moves := answer.probe.moved_by_worker(dataset, middle):
        with suppress(AnswerRaised):  # so that the finding marks the lines of a read
            expect.read(dataset, [0])
        expect_unmoved(moves)


@rule("core", follows=("length", "samples"), once=True, shared=True)
def own_handle(case: Case) -> None:
    """a forked worker moves no file position of the main process, even if that has read first"""
    expect_own_handle(case.answer, case.result)

"""Hands the final grades of a results folder to an LMS."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from loaderlab.course.model import AnyPath
from loaderlab.course.settings import nearest
from loaderlab.errors import UserError, naming_bad_paths
from loaderlab.gradebook.results import read_folder
from loaderlab.gradebook.store import Gradebook
from loaderlab.grading.progress import OnProgress, Progress, ignore, on_wait
from loaderlab.lms.attention import AttentionList
from loaderlab.lms.protocol import Delivery, Lms


@dataclass(frozen=True)
class Receipt:
    summary: list[str]
    attention: dict[str, list[str]]  # students, by the reason to look at them
    unfinished: bool  # a grader error, or the LMS, held a student back
    warnings: list[str]


@naming_bad_paths()
def send_grades(
    folder: AnyPath,
    lms: Lms,
    exercises: Sequence[str] | None = None,
    *,
    progress: OnProgress | None = None,
    assignment: str | None = None,
) -> Receipt:
    """Give an LMS the grades that `grade` wrote to `folder`, as `export` and `push` do."""
    book, progress = Gradebook(Path(folder)), progress or ignore
    results = read_folder(book, on_wait(progress, f"another run on {folder} to finish"))
    warnings = book.unapplied_changes() + book.strays
    for warning in warnings:
        progress(Progress("warning", warning))
    chosen = [exercises] if isinstance(exercises, str) else exercises or []
    if assignment:
        chosen = _assignment_alone(assignment, chosen, results.schemes)
    attention = AttentionList()
    summary = lms.send(Delivery(book, results, chosen, attention, progress))
    return Receipt(summary, attention.by_reason, attention.unfinished, warnings)


def _assignment_alone(name: str, exercises: Sequence[str], graded: Collection[str]) -> list[str]:
    if exercises:
        raise UserError("An assignment names its own exercises. Give -a or -e, and not both.")
    if name not in graded:
        mend = nearest(name, graded) if graded else f"Run `loaderlab grade -a {name}` first."
        raise UserError(f"There are no results for an assignment {name!r}. {mend}")
    return [name]

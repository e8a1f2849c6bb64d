"""Answers "why did I get this grade?" from a results folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from loaderlab.course.load import load_course
from loaderlab.course.model import AnyPath
from loaderlab.course.settings import nearest
from loaderlab.errors import UserError, naming_bad_paths
from loaderlab.gradebook.exports import read_exports
from loaderlab.gradebook.people import name_key
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import read_folder
from loaderlab.gradebook.sentences import slip_day_sentences
from loaderlab.gradebook.sheets import id_key
from loaderlab.gradebook.store import Gradebook
from loaderlab.grading.progress import OnProgress, ignore, on_wait
from loaderlab.grading.replay import Replay, replayed
from loaderlab.reports.account import Account


@dataclass(frozen=True)
class Explanation:
    text: str  # for the instructor
    reply: str  # for the student
    warnings: list[str]


@naming_bad_paths()
def explain(
    folder: AnyPath,
    student: str,
    names: Sequence[str] = (),
    *,
    course: AnyPath | None = None,
    replay: bool = True,
    progress: OnProgress = ignore,
) -> Explanation:
    """`names` are exercises or assignments, and by default all. `student` is an id or a name."""
    book = Gradebook(Path(folder))
    results = read_folder(book, on_wait(progress, f"another run on {folder} to finish"))
    found = _find(student, results.records)
    record = results.only(results.holding(names)).get(found.student, found)
    warnings, replays = book.unapplied_changes(), dict[str, Replay]()
    try:
        if replay:
            replays = replayed(load_course(course or book.course_folder()), book, record)
    except UserError as error:
        warnings.append(f"nothing was replayed. {error}")
    warnings += _disagreements(record, replays)
    again = {slot: each.result for slot, each in replays.items()}
    full = Account(record, False, read_exports(book).get(record.student, {}), again)
    who = f"{record.student} ({record.name})" if record.name else record.student
    text = "\n\n".join([who, *_paragraphs(full), *(f"! {doubt}" for doubt in record.doubts)])
    return Explanation(text, "\n\n".join(_paragraphs(Account(record, True))), warnings)


def _find(asked: str, records: list[Record]) -> Record:
    for fits in (
        lambda record: record.student == asked,
        lambda record: id_key(asked) in map(id_key, [record.student, *record.ids.values()]),
        lambda record: name_key(asked) and name_key(asked) <= name_key(record.name),
    ):
        match [record for record in records if fits(record)]:
            case [record]:
                return record
            case [_, *_] as several:
                ids = " or ".join(f"{each.student} ({each.name})" for each in several[:5])
                raise UserError(f"{asked!r} could be {ids}. Give the id.")
    known = [text for record in records for text in (record.student, record.name) if text]
    raise UserError(f"There is no student {asked!r}. {nearest(asked, known, 'See grades.csv.')}")


def _paragraphs(account: Account) -> Iterator[str]:
    record = account.record
    yield from ("\n".join(account.lines(name)) for name in record.exercises)
    yield from [f"From your instructor: {record.comment}"] * bool(record.comment)
    yield from record.notes
    if account.for_student:
        yield from slip_day_sentences(record)
    elif record.slip_days_left is not None:
        yield f"Slip days left: {record.slip_days_left}."


def _disagreements(record: Record, replays: dict[str, Replay]) -> Iterator[str]:
    for slot, again in replays.items():
        stored = record.result_in(slot)
        assert stored
        if again.result.status == "grader_error":
            yield f"the grader failed in the replay of {slot}."
        elif again.result.score != stored.score:
            cause, mend = "Its checks or settings have changed", "`loaderlab grade`"
            if again.has_same_checks:
                cause, mend = "The answer behaves differently each time", "`grade --regrade`"
            yield (
                f"in the replay, {slot} earns {again.result.score:g} of its own points, and not "
                f"{stored.score:g}. {cause}. Run {mend} to store a new result."
            )

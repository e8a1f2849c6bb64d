"""Looks for similar answers in a results folder, and changes no grade."""

import json
from collections.abc import Sequence
from pathlib import Path

from loaderlab.checks.text import natural_order
from loaderlab.course.load import load_course
from loaderlab.course.model import AnyPath
from loaderlab.errors import naming_bad_paths
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import read_folder
from loaderlab.gradebook.store import Gradebook, write_whole
from loaderlab.grading.progress import OnProgress, ignore, on_wait
from loaderlab.grading.replay import exercises_of
from loaderlab.grading.report import stored_likeness, write_overview
from loaderlab.reports.overview import Overview
from loaderlab.reports.table import pairs_as_csv
from loaderlab.similar.compare import Likeness, Work, compare


@naming_bad_paths()
def find_similar(
    folder: AnyPath,
    names: Sequence[str] = (),
    *,
    course: AnyPath | None = None,
    progress: OnProgress = ignore,
) -> dict[str, Likeness]:
    """`names` are exercises or assignments, and by default all. What others gave before stays."""
    book, waiting = Gradebook(Path(folder)), on_wait(progress, f"another run on {folder} to finish")
    results = read_folder(book, waiting)
    loaded, found = load_course(course or book.course_folder()), {}
    for column in results.holding(names):
        record = next(record for record in results.records if column in record.exercises)
        for exercise in exercises_of(loaded, record, column):
            if not names or {column, exercise.id} & {*names}:
                works = {r.student: w for r in results.records if (w := work_in(r, exercise.slot))}
                found[exercise.slot] = compare(exercise, works)
    with book.opened(waiting):
        every = stored_likeness(book) | found
        every = {slot: every[slot] for slot in sorted(every, key=natural_order)}
        write_whole(book.likeness, json.dumps(every, default=vars) + "\n")
        write_whole(book.similar, pairs_as_csv(p for each in every.values() for p in each.pairs))
        memory = book.memory()
        overview = Overview(memory.unassigned, {*memory.enrolled}, memory.due)
        for record in book.records():
            overview.add(record)
        write_overview(book, overview)
    return found


def work_in(record: Record, slot: str) -> Work | None:
    result, history = record.result_in(slot), record.histories.get(slot)
    if not (result and result.source):
        return None
    mistakes = {
        (each.task, each.mistake) for each in result.findings or result.checks if each.mistake
    }
    folder = history[history.counting].folder if history and history.attempts else ""
    return Work(
        result.source,
        {m for m in mistakes if m[1] != "cannot-import"},
        team=folder or (history.team if history else ""),
    )

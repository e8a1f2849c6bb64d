"""Sums an assignment's parts and marks into one result, which then counts like an exercise's."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from loaderlab.gradebook.record import Record
from loaderlab.judge.result import ExerciseResult

NO_ANSWER = "No answer file was found, so it counts as 0."


def with_totals(record: Record) -> Record:
    totals = {name: _total(record, name) for name in record.schemes}
    return replace(record, exercises=record.exercises | totals)


def _total(record: Record, name: str) -> ExerciseResult:
    scheme, parts = record.schemes[name], record.sections(name)
    marked = [mark.points for _, mark in record.rubric(name) if mark]
    handed_in = {exercise: part for exercise, part in parts.items() if part.status != "missing"}
    if not (handed_in or marked):
        return ExerciseResult("missing", 0, scheme.points, title=scheme.title)
    score = round(sum(part.score or 0 for part in parts.values()) + sum(marked), 2)
    total = ExerciseResult(
        "graded",
        score,
        scheme.points,
        title=scheme.title,
        file=", ".join(part.file for part in parts.values() if part.file) or None,
        notes=[f"{e}: {note}" for e, part in parts.items() for note in _notes(part)],
        import_notes=[f"{e}: {note}" for e, part in parts.items() for note in part.import_notes],
        flags=[f"{e}: {flag}" for e, part in parts.items() for flag in part.flags],
    )
    if errors := [part.error for part in parts.values() if part.status == "grader_error"]:
        total = replace(total, status="grader_error", score=None, error="\n".join(errors))
    return _dated(total, {e: part for e, part in handed_in.items() if part.score} or handed_in)


def _notes(part: ExerciseResult) -> list[str]:
    return [NO_ANSWER] if part.status == "missing" and part.max_score else part.notes


def _dated(total: ExerciseResult, parts: Mapping[str, ExerciseResult]) -> ExerciseResult:
    """An assignment is as late as the last of its files that earns anything."""

    def latest(*times: str | None) -> str | None:
        return max(filter(None, times), key=datetime.fromisoformat, default=None)

    own = parts.values()
    submitted = latest(*(part.submitted for part in own))
    dated = latest(*(part.dated or part.submitted for part in own))
    return replace(
        total,
        submitted=submitted,
        dated=None if dated == submitted else dated,
        due=latest(*(part.due for part in own)),
        marked_late=any(part.marked_late for part in own),
        extended_until=latest(*(part.extended_until for part in own)),
        minutes_late=max((p.minutes_late for p in own if p.minutes_late is not None), default=None),
    )

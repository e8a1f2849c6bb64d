"""Lays an assignment out as nbgrader keeps it: a notebook for each exercise, with its own score."""

from dataclasses import replace

from loaderlab.course.assignment import Part
from loaderlab.gradebook.record import FinalGrade, Record
from loaderlab.gradebook.sentences import slip_day_sentences
from loaderlab.homework.setting import in_cents
from loaderlab.judge.result import ExerciseResult
from loaderlab.lms.comments import score_lines
from loaderlab.runner.verdict import Verdict

_RUBRIC = "rubric"


def by_notebook(record: Record, name: str) -> Record:
    """The penalty and any override are shared out, so that nbgrader's sum is the final grade."""
    parts, grade = record.schemes[name].parts, record.final_grade(name)
    results = {e: _as_notebook(result, parts[e]) for e, result in record.sections(name).items()}
    if record.rubric(name):
        results[_RUBRIC] = _rubric(record, name)
    penalties = _shares(grade.penalty, [result.score or 0 for result in results.values()])
    overrides = _shares(grade.override or 0, [result.max_score for result in results.values()])
    grades = {}
    for (each, result), penalty, share in zip(results.items(), penalties, overrides, strict=True):
        earned = None if grade.final is None else round((result.score or 0) - penalty, 2)
        override = None if grade.override is None else share
        final = earned if override is None else override
        grades[each] = FinalGrade(final, None, penalty, override, grade.excused)
    histories = dict(zip(parts, record.histories_of(name), strict=True))
    whole = [*score_lines(record, name)] if grade.final is not None else []
    notes = [*whole, *record.notes, *slip_day_sentences(record)]
    record = replace(record, exercises=results, standings=grades)
    return replace(record, histories=histories, notes=notes, schemes={}, comments={}, rulings={})


def _as_notebook(result: ExerciseResult, part: Part) -> ExerciseResult:
    checks = result.checks or [
        Verdict(task.name, task.name, "it is handed in", False, "not_started", 0, task.points)
        for task in part.tasks
    ]
    extra = result.extra_credit
    return replace(
        result, checks=[replace(c, max_score=0) if c.task in extra else c for c in checks]
    )


def _rubric(record: Record, name: str) -> ExerciseResult:
    checks = []
    for line, mark in record.rubric(name):
        points, said = (mark.points, mark.comment) if mark else (0, "It is not marked yet.")
        check = Verdict(line.id, line.id, line.text, False, "passed", points, line.points)
        checks.append(
            replace(check, status="failed", message=said) if points < line.points else check
        )
    score, most = sum(c.score for c in checks), sum(c.max_score for c in checks)
    is_missing = record.exercises[name].status == "missing"
    return ExerciseResult("missing" if is_missing else "graded", score, most, checks, "Rubric")


def _shares(total: float, sizes: list[float]) -> list[float]:
    return in_cents(total * size / (sum(sizes) or 1) for size in sizes)

"""Grades a student's stored answers again, confined, and stores nothing."""

from dataclasses import dataclass, replace

from loaderlab.course.load import with_exercises
from loaderlab.course.model import Course, Exercise
from loaderlab.errors import UserError
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.store import Gradebook
from loaderlab.homework.setting import with_scheme
from loaderlab.judge.keys import checks_key, result_key
from loaderlab.judge.opening import Trust, open_judge
from loaderlab.judge.result import ExerciseResult


@dataclass(frozen=True)
class Replay:
    result: ExerciseResult
    has_same_checks: bool  # and the same seed, limits and kit as the stored result


def replayed(course: Course, book: Gradebook, record: Record) -> dict[str, Replay]:
    """By slot. Work with nothing against it is not run."""
    stored = {
        slot: result
        for name in record.exercises
        for slot in record.slots(name).values()
        if (result := record.result_in(slot)) and any(c.lost_points for c in result.checks)
    }
    exercises = {e.slot: e for name in record.exercises for e in exercises_of(course, record, name)}
    if not stored:
        return {}
    course = replace(course, exercises=[exercises[slot] for slot in stored])
    with open_judge(course, Trust.UNTRUSTED, [book.folder], book.results) as judge:
        from loaderlab.judge.batch import Job
        from loaderlab.judge.suite import load_suite

        suites = (load_suite(e, course.seed, course.gpu) for e in course.exercises)
        jobs = [Job(suite, stored[suite.exercise.slot].source.encode()) for suite in suites]
        results = dict(judge.grade_all(jobs, parallel=1))
    replays = {}
    for number, job in enumerate(jobs):
        exercise = job.suite.exercise
        keys = (result_key(checks_key(course, exercise, c), job.source) for c in (True, False))
        replays[exercise.slot] = Replay(results[number], stored[exercise.slot].key in keys)
    return replays


def exercises_of(course: Course, record: Record, name: str) -> list[Exercise]:
    if gone := record.slots(name).keys() - course.all_ids:
        raise UserError(f"{course.root} has no {min(gone)}. Give --course the one that was graded.")
    if name in record.schemes:
        return with_scheme(course, record.schemes[name]).exercises
    return [
        exercise for exercise in with_exercises(course, [name]).exercises if exercise.id == name
    ]

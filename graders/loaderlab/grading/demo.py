"""Grades a simulated class, made of the course's own right and wrong answers."""

from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from loaderlab.course.assignment import Assignment, Criterion
from loaderlab.course.model import Course, LatePolicy
from loaderlab.course.simulate import simulate_class
from loaderlab.grading.classroom import Downloaded
from loaderlab.grading.progress import OnProgress
from loaderlab.grading.report import Report
from loaderlab.grading.whole_class import Options, grade_classroom
from loaderlab.homework.setting import with_assignment
from loaderlab.judge.opening import Trust

SUBMISSIONS, _ROSTER = "simulated-submissions", "simulated-roster.csv"
HOMEWORK = "homework"
_RUBRIC = [Criterion("clarity", 10, "Names and structure make the code easy to follow")]
_DUE = datetime(2026, 10, 9, 23, 59, tzinfo=timezone.utc)


def grade_simulated_class(course: Course, out: Path, jobs: int, progress: OnProgress) -> Report:
    folder = out / (f"{SUBMISSIONS}-{course.scheme.id}" if course.scheme else SUBMISSIONS)
    simulate_class(course, folder, out / _ROSTER)
    options = Options(out=out, trust=Trust.OWN_FILES, jobs=jobs, progress=progress)
    return grade_classroom(course, Downloaded(folder, out / _ROSTER), options)


def grade_simulated_term(course: Course, out: Path, jobs: int, progress: OnProgress) -> Report:
    """Every exercise as a lab, and then two of them again as homework, with slip days."""
    tasks = course.all_ids[2:4] or course.all_ids
    table = Assignment(tasks=tasks, title="A simulated assignment", points=100, rubric=_RUBRIC)
    late = LatePolicy(percent_per_day=10, slip_days=3)
    course = replace(course, assignments={HOMEWORK: table}, due={HOMEWORK: _DUE}, late=late)
    labs = grade_simulated_class(course.without_optional(), out, jobs, progress)
    report = grade_simulated_class(with_assignment(course, HOMEWORK), out, jobs, progress)
    graded, unchanged = labs.graded + report.graded, labs.unchanged + report.unchanged
    return replace(
        report, graded=graded, unchanged=unchanged, changes=labs.changes + report.changes
    )

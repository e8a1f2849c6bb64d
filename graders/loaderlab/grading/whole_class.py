"""Takes a class from what it handed in to stored results and reports."""

import importlib.util
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from loaderlab.course.model import SAMPLE_SEED, AnyPath, Course
from loaderlab.course.shipping import course_files
from loaderlab.errors import UserError, naming_bad_paths
from loaderlab.gradebook.plan import Task
from loaderlab.gradebook.store import Gradebook
from loaderlab.grading.classroom import Classroom, Downloaded
from loaderlab.grading.progress import OnProgress, Progress, ignore, on_wait
from loaderlab.grading.report import Report
from loaderlab.grading.update import Update
from loaderlab.homework.setting import chosen
from loaderlab.judge.opening import Trust, open_judge, secret_paths
from loaderlab.judge.result import ExerciseResult
from loaderlab.sandbox.cores import CORES
from loaderlab.sandbox.policy import Protection

if TYPE_CHECKING:
    from loaderlab.judge.batch import Grader

_PUBLIC_SEED = (
    "this course has the public sample seed, so anyone can reproduce its hidden cases. "
    "For credit, grade in a private copy made by `loaderlab init`."
)
_NOT_CONFINED = "answers are not confined, and can do whatever you can."


@dataclass(frozen=True, kw_only=True)
class Options:
    out: Path
    trust: Trust
    jobs: int
    progress: OnProgress = ignore
    adjustments: Path | None = None
    regrade: bool = False
    scheduler: str | None = None
    protection: Protection | None = None  # by default, what `trust` finds on this machine

    @property
    def confined(self) -> bool:
        if self.protection and not self.scheduler:
            return self.protection.confines
        return self.trust is not Trust.UNCONFINED


def grade(
    course: Course,
    submissions: AnyPath | Classroom,
    out: AnyPath = "grades",
    exercises: Sequence[str] | None = None,
    *,
    roster: AnyPath | None = None,
    adjustments: AnyPath | None = None,
    regrade: bool = False,
    jobs: int = CORES,
    scheduler: str | None = None,
    sandbox: bool = True,
    progress: OnProgress | None = None,
    assignment: str | None = None,
) -> Report:
    """Grade a class into the folder `out`, as `loaderlab grade` does, and print nothing.

    `submissions` is a download, a folder for each student, or an LMS's adapter. The other
    arguments are the command's options, and `progress` is called with each `Progress`.
    Bad input raises `UserError`. A fault of the grader's on one answer raises nothing: that
    student is in the report's `grader_errors`, and has no score.
    """
    if isinstance(submissions, str | PathLike):
        submissions = Downloaded(submissions, roster)
    elif roster is not None:
        raise UserError("An LMS's adapter knows who is enrolled. Leave out `roster`.")
    if jobs < 1:
        raise UserError(f"`jobs` is {jobs}. Give 1 or more.")
    options = Options(
        out=Path(out),
        trust=Trust.UNTRUSTED if sandbox else Trust.UNCONFINED,
        jobs=jobs,
        progress=progress or ignore,
        adjustments=None if adjustments is None else Path(adjustments),
        regrade=regrade,
        scheduler=scheduler,
    )
    return grade_classroom(chosen(course, exercises, assignment), submissions, options)


@naming_bad_paths()
def grade_classroom(course: Course, classroom: Classroom, options: Options) -> Report:
    options = _examine_machine(course, options)
    book = Gradebook(options.out)
    with (
        classroom.handed_in(book.folder, course.all_ids) as download,
        book.opened(on_wait(options.progress, f"another run on {book.folder} to finish")),
        ExitStack() as stack,
    ):
        update = Update(course, classroom, download, book, options.adjustments)
        warnings = _warnings(course, options.trust) + update.warnings
        for warning in warnings:
            options.progress(Progress("warning", warning))
        options = replace(options, adjustments=update.adjustments_file)

        @cache
        def grader() -> "Grader":
            return stack.enter_context(open_grader(update.course, classroom, options, book.results))

        if update.is_first:  # it is sure to be needed, and if it is refused, nothing is left behind
            grader()
        plan = update.store_attempts(options.confined, options.regrade)
        if plan.tasks:
            _grade_tasks(update.course, plan.tasks, grader(), book, options.progress)
        stack.close()
        report = update.finish()
    graded = sum(bool(task.choice.file) for task in plan.tasks)
    return replace(report, graded=graded, unchanged=plan.unchanged, warnings=warnings)


def _examine_machine(course: Course, options: Options) -> Options:
    """Stops, before anything is written, unless answers can be graded here."""
    if options.scheduler:  # each worker examines its own machine
        return options
    protection = options.protection or options.trust.protection()
    course.require_gpu_if_on()
    return replace(options, protection=protection)


def _warnings(course: Course, trust: Trust) -> list[str]:
    is_public = course.seed == SAMPLE_SEED and trust is not Trust.OWN_FILES
    return [_PUBLIC_SEED] * is_public + [_NOT_CONFINED] * (trust is Trust.UNCONFINED)


@contextmanager
def open_grader(
    course: Course, classroom: Classroom, options: Options, results: Path
) -> Iterator["Grader"]:
    """A judge on this machine, or one on each worker of a cluster."""
    private = [*classroom.private_paths(), options.out, *filter(None, [options.adjustments])]
    if not options.scheduler:
        with open_judge(course, options.trust, private, results, options.protection) as judge:
            yield partial(judge.grade_all, parallel=options.jobs)
        return
    if not importlib.util.find_spec("distributed"):
        raise UserError("--scheduler needs Dask. Install loaderlab with its `cluster` extra.")
    from loaderlab.cluster.client import cluster_grader
    from loaderlab.cluster.judge_process import Shipment

    shipment = Shipment(course_files(course), options.confined, secret_paths(course, private))
    with cluster_grader(options.scheduler, shipment, on_wait(options.progress, "a worker")) as far:
        yield far


def _grade_tasks(
    course: Course, tasks: list[Task], grader: "Grader", book: Gradebook, progress: OnProgress
) -> None:
    """A student's results are stored together, as soon as the last of them is there."""
    remaining = Counter(task.student for task in tasks)
    finished: dict[str, dict[str, ExerciseResult]] = defaultdict(dict)
    progress(Progress("grading", "Grading has begun.", 0, len(tasks)))
    with closing(_results(course, tasks, grader)) as results:
        for done, (task, result) in enumerate(results, 1):
            finished[task.student][task.exercise] = task.stamp(result)
            if len(finished[task.student]) == remaining[task.student]:
                record = book.load(task.student)
                book.save(record.with_results(finished.pop(task.student)))
            message = f"{task.student} {task.exercise}: {result.status}"
            progress(Progress("grading", message, done, len(tasks)))


def _results(
    course: Course, tasks: list[Task], grader: "Grader"
) -> Generator[tuple[Task, ExerciseResult], None, None]:
    from loaderlab.judge.batch import Job
    from loaderlab.judge.grade import missing
    from loaderlab.judge.suite import load_suite

    slots = {task.exercise for task in tasks}
    exercises = [exercise for exercise in course.exercises if exercise.slot in slots]
    suites = {e.slot: load_suite(e, course.seed, course.gpu) for e in exercises}
    answered, jobs = [], []
    for task in tasks:
        if task.choice.file:
            answered.append(task)
            jobs.append(Job(suites[task.exercise], task.choice.file.source))
        else:
            yield task, missing(suites[task.exercise])
    for n, result in grader(jobs):
        yield answered[n], result

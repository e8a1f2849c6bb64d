"""`loaderlab grade` and `loaderlab demo`."""

from pathlib import Path
from typing import Annotated

import typer

from loaderlab.cli.options import (
    CORES,
    AssignmentOption,
    CourseOption,
    ExercisesOption,
    GpuOption,
    JobsOption,
    chosen_course,
)
from loaderlab.cli.summary import show_report
from loaderlab.cli.terminal import say, showing_progress

OutOption = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where the results go.")]


def grade(
    submissions: Annotated[
        Path, typer.Argument(help="A folder per student, an LMS's download, or one answer file.")
    ],
    exercises: ExercisesOption = None,
    out: OutOption = Path("grades"),
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV of ids and names, or the LMS's own.")
    ] = None,
    adjustments: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default, adjustments.csv in --out.")
    ] = None,
    regrade: Annotated[
        bool, typer.Option("--regrade", help="Grade again even where nothing has changed.")
    ] = False,
    jobs: JobsOption = CORES,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster instead.")
    ] = None,
    gpu: GpuOption = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run answers unconfined, with all your rights.")
    ] = False,
    course_dir: CourseOption = None,
    assignments: AssignmentOption = None,
) -> None:
    """Grade a class. Writes results, a table of grades, a report, and each student's feedback."""
    from loaderlab.grading import whole_class

    course = chosen_course(course_dir, exercises, assignments, gpu)
    with showing_progress() as show:
        report = whole_class.grade(
            course,
            submissions,
            out,
            roster=roster,
            adjustments=adjustments,
            regrade=regrade,
            jobs=jobs,
            scheduler=scheduler,
            sandbox=not no_sandbox,
            progress=show,
        )
    show_report(report, out)


def demo(
    exercises: ExercisesOption = None,
    out: OutOption = Path("demo-grades"),
    jobs: JobsOption = CORES,
    course_dir: CourseOption = None,
) -> None:
    """Grade a simulated class. It is made of the course's own right and wrong answers."""
    from loaderlab.course.load import load_course
    from loaderlab.grading.demo import (
        HOMEWORK,
        SUBMISSIONS,
        grade_simulated_class,
        grade_simulated_term,
    )

    course = load_course(course_dir, exercises or ())
    say(f"Grading a simulated class, written to {out / SUBMISSIONS}. No student is real.")
    simulate = grade_simulated_class if exercises else grade_simulated_term
    with showing_progress() as show:
        report = simulate(course, out, jobs, show)
    show_report(report, out)
    if not exercises:
        say(f"`{HOMEWORK}` is an assignment. Try: loaderlab explain {out} sim05 -a {HOMEWORK}")

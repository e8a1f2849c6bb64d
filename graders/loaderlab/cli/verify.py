"""`loaderlab verify`."""

from typing import Annotated

import typer

from loaderlab.cli.options import CORES, CourseOption, GpuOption, JobsOption
from loaderlab.cli.terminal import say


def verify(
    exercises: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    seeds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Seeds to try, the course's own among them.")
    ] = 2,
    write_stubs: Annotated[
        bool,
        typer.Option(
            "--write-stubs", help="First rewrite the stubs, and the lessons' lists of rules."
        ),
    ] = False,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="Instead, grade mutants of each reference.")
    ] = False,
    gpu: GpuOption = False,
    jobs: JobsOption = CORES,
    course_dir: CourseOption = None,
) -> None:
    """Prove the exercises. Right answers must get full marks, and each mistake its diagnosis."""
    from loaderlab.course.load import load_course
    from loaderlab.verify.course import verify_course

    course, sound = load_course(course_dir, exercises or (), gpu), True
    for found in verify_course(course, jobs, seeds, mutate, write_stubs):
        sound &= not found.problems
        verdict, colour = ("FAILED", "red") if found.problems else ("ok", "green")
        say(f"{found.exercise} {verdict}: {found.tried}", colour)
        for problem in found.problems:
            say(f"  {problem}")
    if not sound:
        raise typer.Exit(1)

"""`loaderlab release`."""

from pathlib import Path
from typing import Annotated

import typer

from loaderlab.cli.options import AssignmentOption, CourseOption, ExercisesOption, chosen_course
from loaderlab.cli.terminal import say


def release(
    out: Annotated[Path, typer.Argument(help="A folder, or a name that ends in .zip.")],
    exercises: ExercisesOption = None,
    notebooks: Annotated[
        bool, typer.Option("--notebooks", help="Also write a notebook for each exercise.")
    ] = False,
    course_dir: CourseOption = None,
    assignments: AssignmentOption = None,
) -> None:
    """Write the students' handout. It holds lessons, stubs, public checks, data and no secret."""
    from loaderlab.release.handout import write_handout

    course = chosen_course(course_dir, exercises, assignments)
    for name in write_handout(course, out, notebooks):
        say(f"Kept {name}, which has been changed there. Delete it to get a fresh copy.")
    say(f"The handout for {', '.join(course.columns)} is in {out}.")
    say("Its stubs fail its checks, and the reference answers pass them.")
    say("A scan found no solution, hidden check or seed.")

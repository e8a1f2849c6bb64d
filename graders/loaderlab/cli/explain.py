"""`loaderlab explain`."""

from typing import Annotated

import typer

from loaderlab.cli.options import (
    AssignmentOption,
    ExercisesOption,
    GradedCourseOption,
    ResultsArgument,
)
from loaderlab.cli.terminal import complain, say, showing_progress


def explain(
    results_dir: ResultsArgument,
    student: Annotated[str, typer.Argument(help="An id, or a name.")],
    exercises: ExercisesOption = None,
    assignments: AssignmentOption = None,
    reply: Annotated[
        bool, typer.Option("--reply", help="Print text to paste into a reply to the student.")
    ] = False,
    replay: Annotated[bool, typer.Option(help="Run the answer again, confined.")] = True,
    course_dir: GradedCourseOption = None,
) -> None:
    """Show why a student got a grade. Lists each finding and adjustment, and replays the answer."""
    from loaderlab.grading import explanation

    names = [*(exercises or ()), *(assignments or ())]
    with showing_progress() as show:
        found = explanation.explain(
            results_dir, student, names, course=course_dir, replay=replay, progress=show
        )
    say(found.reply if reply else found.text)
    for warning in found.warnings:
        complain(f"warning: {warning}")

"""`loaderlab export` and `loaderlab push`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loaderlab.cli.options import (
    AssignmentOption,
    ExercisesOption,
    ResultsArgument,
    ShortAssignmentOption,
    only_one,
)
from loaderlab.cli.terminal import complain, say, showing_progress

if TYPE_CHECKING:
    from loaderlab.lms.protocol import Lms

export = typer.Typer(name="export", help="Write grades in an LMS's form.", no_args_is_help=True)
push = typer.Typer(name="push", help="Send grades through an LMS's API.", no_args_is_help=True)

OutOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="PATH", help="The file to upload. By default, with the results."),
]
ZeroOption = Annotated[
    bool, typer.Option("--zero-missing", help="Give 0 where there is no answer and no grade yet.")
]
UnusedCourse = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="Not needed: the results hold everything."),
]


@export.command("canvas")
def export_canvas(
    results_dir: ResultsArgument,
    gradebook: Annotated[Path, typer.Argument(help="The CSV from Canvas's Grades, Export.")],
    exercises: ExercisesOption = None,
    assignment: Annotated[
        str,
        typer.Option(metavar="NAME", help="Its title or number in Canvas, if that is not plain."),
    ] = "",
    zero_missing: ZeroOption = False,
    out: OutOption = None,
    course_dir: UnusedCourse = None,
    assignments: ShortAssignmentOption = None,
) -> None:
    """Fill a Canvas gradebook export, ready to import."""
    from loaderlab.lms.adapters import CanvasFiles

    canvas = CanvasFiles(gradebook, assignment=assignment, zero_missing=zero_missing, out=out)
    _send(results_dir, canvas, exercises, assignments)


@export.command("moodle")
def export_moodle(
    results_dir: ResultsArgument,
    worksheet: Annotated[Path, typer.Argument(help="The assignment's offline grading worksheet.")],
    exercises: ExercisesOption = None,
    grade_column: Annotated[
        str, typer.Option(metavar="HEADING", help="`Grade`, in a language that is not known.")
    ] = "",
    comment_column: Annotated[
        str, typer.Option(metavar="HEADING", help="`Feedback comments`, likewise.")
    ] = "",
    zero_missing: ZeroOption = False,
    out: OutOption = None,
    course_dir: UnusedCourse = None,
    assignments: AssignmentOption = None,
) -> None:
    """Fill a Moodle grading worksheet, and zip the feedback."""
    from loaderlab.lms.adapters import MoodleFiles

    moodle = MoodleFiles(
        worksheet,
        grade_column=grade_column,
        comment_column=comment_column,
        zero_missing=zero_missing,
        out=out,
    )
    _send(results_dir, moodle, exercises, assignments)


@export.command("nbgrader")
def export_nbgrader(
    results_dir: ResultsArgument,
    nbgrader_dir: Annotated[Path, typer.Argument(help="The folder with source/ and submitted/.")],
    exercises: ExercisesOption = None,
    assignment: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="nbgrader's. By default, the one that holds each exercise."
        ),
    ] = "",
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A gradebook.db other than the course's.")
    ] = None,
    course_dir: UnusedCourse = None,
    assignments: ShortAssignmentOption = None,
) -> None:
    """Record scores and advice in an nbgrader course. This takes the place of `autograde`."""
    from loaderlab.lms.adapters import NbgraderCourse

    _send(
        results_dir,
        NbgraderCourse(nbgrader_dir, assignment=assignment, out=out),
        exercises,
        assignments,
    )


@push.command("canvas")
def push_canvas(
    results_dir: ResultsArgument,
    address: Annotated[
        str, typer.Argument(help="The assignment's page. By default, its `url`.")
    ] = "",
    exercises: ExercisesOption = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Send the changes. Otherwise they are only listed.")
    ] = False,
    comments: Annotated[bool, typer.Option(help="Also send the feedback as a comment.")] = True,
    zero_missing: ZeroOption = False,
    course_dir: UnusedCourse = None,
    assignments: AssignmentOption = None,
) -> None:
    """Send final grades and feedback to a Canvas assignment. Uses the token in CANVAS_TOKEN."""
    from loaderlab.lms.adapters import CanvasApi

    canvas = CanvasApi(address, confirm=confirm, comments=comments, zero_missing=zero_missing)
    _send(results_dir, canvas, exercises, assignments)


def _send(
    folder: Path, lms: "Lms", exercises: list[str] | None, assignments: list[str] | None
) -> None:
    from loaderlab.lms.sending import send_grades

    with showing_progress() as show:
        receipt = send_grades(
            folder, lms, exercises, progress=show, assignment=only_one(assignments)
        )
    for reason, students in receipt.attention.items():
        complain("\n  ".join([f"{reason}:", *(who.replace("\n", "\\n") for who in students)]))
    say("\n".join(receipt.summary))
    if receipt.unfinished:
        raise typer.Exit(1)

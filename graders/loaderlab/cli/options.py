"""Options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loaderlab.errors import UserError
from loaderlab.sandbox.cores import CORES as CORES

if TYPE_CHECKING:
    from loaderlab.course.model import Course

ResultsArgument = Annotated[Path, typer.Argument(help="The folder that `grade` wrote.")]
CourseOption = Annotated[
    Path | None,
    typer.Option(
        "--course",
        metavar="DIR",
        help="The course. By default the one around this folder, else the bundled sample.",
    ),
]
GradedCourseOption = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="By default, the one that was graded."),
]
ExercisesOption = Annotated[
    list[str] | None,
    typer.Option("--exercise", "-e", metavar="ID", help="Only this exercise. May be repeated."),
]
_ASSIGNMENT = "This assignment of course.toml, in place of -e."
AssignmentOption = Annotated[
    list[str] | None, typer.Option("--assignment", "-a", metavar="NAME", help=_ASSIGNMENT)
]
# For the commands whose --assignment is the name of one in the LMS.
ShortAssignmentOption = Annotated[
    list[str] | None, typer.Option("-a", metavar="NAME", help=_ASSIGNMENT)
]
GpuOption = Annotated[bool, typer.Option("--gpu", help="Also run the checks that need a GPU.")]
JobsOption = Annotated[
    int, typer.Option("--jobs", "-j", min=1, metavar="N", help="Answers to grade at once.")
]


def only_one(assignments: list[str] | None) -> str | None:
    if assignments and assignments[1:]:
        raise UserError("Each assignment is a run of its own. Give -a once.")
    return assignments[0] if assignments else None


def chosen_course(
    folder: Path | None,
    exercises: list[str] | None,
    assignments: list[str] | None,
    gpu: bool = False,
) -> "Course":
    from loaderlab.course.load import load_course
    from loaderlab.homework.setting import chosen

    return chosen(load_course(folder, exercises or (), gpu), exercises, only_one(assignments))

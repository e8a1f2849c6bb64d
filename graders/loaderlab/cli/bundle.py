"""`loaderlab bundle`."""

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loaderlab.cli.options import (
    AssignmentOption,
    CourseOption,
    ExercisesOption,
    GpuOption,
    chosen_course,
)
from loaderlab.cli.terminal import complain, say

if TYPE_CHECKING:
    from loaderlab.course.model import Course
    from loaderlab.course.shipping import Files

bundle = typer.Typer(name="bundle", help="Build an autograder for an LMS.", no_args_is_help=True)

TorchIndexOption = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        envvar="LOADERLAB_TORCH_INDEX",
        help="The package index that setup.sh takes torch from.",
    ),
]


class Shown(str, Enum):
    after_published = "after_published"
    after_due_date = "after_due_date"
    visible = "visible"
    hidden = "hidden"


@bundle.command()
def gradescope(
    out: Annotated[Path, typer.Argument(help="The zip to write, such as autograder.zip.")],
    exercises: ExercisesOption = None,
    hidden: Annotated[
        Shown, typer.Option(help="When students see the results of hidden checks.")
    ] = Shown.after_published,
    torch_index: TorchIndexOption = None,
    gpu: GpuOption = False,
    course_dir: CourseOption = None,
    assignments: AssignmentOption = None,
) -> None:
    """Build a Gradescope autograder. Prints the points and memory to enter."""
    from loaderlab.lms.bundles.gradescope import (
        autograder_files,
        require_zip_name,
        timeout_minutes,
        write_zip,
    )
    from loaderlab.lms.bundles.proof import total_points

    require_zip_name(out)
    course = chosen_course(course_dir, exercises, assignments, gpu).without_optional()
    points = total_points(course)
    files = autograder_files(course, hidden.value, torch_index)
    memory = _memory_setting(course, files, points)
    write_zip(out, files)
    say(f"Wrote {out}. It holds the solutions and hidden checks, so keep it from students.")
    say(f"Autograder points: {points:g}\nMemory: {memory}")
    say(f"Timeout: {timeout_minutes(course)} minutes, so that a hang costs no other exercise.")
    _warn(course)


@bundle.command()
def prairielearn(
    out: Annotated[Path, typer.Argument(help="The question's folder, such as questions/ex3.")],
    exercises: ExercisesOption = None,
    image: Annotated[
        str, typer.Option(metavar="ACCOUNT/NAME", help="The name under which you push the image.")
    ] = "loaderlab-grader",
    show_hidden: Annotated[
        bool, typer.Option("--show-hidden", help="Explain failed hidden checks at once.")
    ] = False,
    torch_index: TorchIndexOption = None,
    gpu: GpuOption = False,
    course_dir: CourseOption = None,
    assignments: AssignmentOption = None,
) -> None:
    """Build a PrairieLearn question with an external grader."""
    from loaderlab.lms.bundles.contents import longest_seconds
    from loaderlab.lms.bundles.prairielearn import (
        MAX_SECONDS,
        image_of,
        require_question_folder,
        write_question,
    )
    from loaderlab.lms.bundles.proof import total_points

    course = chosen_course(course_dir, exercises, assignments, gpu).without_optional()
    require_question_folder(out, course)
    points = total_points(course)
    kept = write_question(out, course, "visible" if show_hidden else "hidden", image, torch_index)
    say(f"Wrote {out}. It holds the solutions and hidden checks, so keep it from students.")
    say(f"Its score is the share earned of {points:g} points.")
    if kept:
        say(f"Kept your {' and '.join(kept)}, with any edits.")
    if "/" in (name := image_of(out)):
        say(f"Run: docker build --platform linux/amd64 -t {name} {out / 'image'}")
        say(f"Run: docker push {name}")
        say("Make the image public, and sync it on the course's Sync page in PrairieLearn.")
    else:
        complain(f"warning: {name} names no account. Run this again with --image ACCOUNT/NAME.")
    if (seconds := longest_seconds(course)) > MAX_SECONDS:
        complain(
            f"warning: hanging answers could take {seconds} s, and PrairieLearn stops at "
            f"{MAX_SECONDS}. Make a question for each exercise."
        )
    _warn(course)


def _memory_setting(course: "Course", files: "Files", points: float) -> str:
    from loaderlab.lms.bundles.proof import require_full_marks
    from loaderlab.lms.bundles.trial import DEFAULT_MB, NoTrial

    say("Grading the reference answers with the bundle, to measure its memory.")
    try:
        trial = require_full_marks(course, files, points)
    except NoTrial as reason:
        complain(f"warning: the bundle was not tried on this machine: {reason}")
        return (
            "not measured. Submit the reference answers with Test Autograder, "
            "and raise the memory if they are not graded in full."
        )
    setting = "the default" if trial.setting_mb == DEFAULT_MB else "or the next size up"
    return f"{trial.setting_mb} MB, {setting}. Grading them here peaked at {trial.peak_mb} MB."


def _warn(course: "Course") -> None:
    from loaderlab.lms.bundles.proof import bundle_warnings

    for warning in bundle_warnings(course):
        complain(f"warning: {warning}")

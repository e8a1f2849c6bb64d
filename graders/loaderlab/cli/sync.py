"""`loaderlab sync`."""

import re
from collections.abc import Callable
from pathlib import Path
from time import sleep, strftime
from typing import TYPE_CHECKING, Annotated

import typer

from loaderlab.cli.export import ZeroOption
from loaderlab.cli.grade import OutOption
from loaderlab.cli.options import (
    CORES,
    AssignmentOption,
    CourseOption,
    ExercisesOption,
    JobsOption,
    only_one,
)
from loaderlab.cli.summary import MAX_LISTED
from loaderlab.cli.terminal import complain, say, showing_progress
from loaderlab.errors import UserError, naming_bad_paths

if TYPE_CHECKING:
    from loaderlab.lms.sync.run import Synced

_SECONDS = {"s": 1, "m": 60, "h": 3600}


def sync(
    address: Annotated[
        str, typer.Argument(help="The assignment's page. By default, its `url`.")
    ] = "",
    assignments: AssignmentOption = None,
    exercises: ExercisesOption = None,
    out: OutOption = Path("grades"),
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Send the changes. Otherwise they are only listed.")
    ] = False,
    every: Annotated[
        str, typer.Option(metavar="TIME", help="Do it again after this long, such as 5m.")
    ] = "",
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace what a teacher changed in the LMS.")
    ] = False,
    zero_missing: ZeroOption = False,
    jobs: JobsOption = CORES,
    course_dir: CourseOption = None,
) -> None:
    """Pull, grade and send back. Works with Canvas and Moodle, by CANVAS_TOKEN or MOODLE_TOKEN."""
    from loaderlab.course.load import load_course
    from loaderlab.lms.sync import run

    pause = re.fullmatch(r"([1-9]\d{0,3})([smh])", every)
    if every and not pause:
        raise UserError(f"--every is {every!r}. Write it like 30s, 5m or 1h.")
    if every and overwrite:
        raise UserError(
            "With --every, --overwrite would undo each later edit too. Use it once, alone."
        )
    said: set[str] = set()

    def tell_once(warning: str) -> None:
        if warning not in said:
            said.add(warning)
            complain(warning)

    @naming_bad_paths()
    def once() -> "Synced":
        with showing_progress() as show:
            done = run.sync(
                load_course(course_dir, exercises or ()),
                address,
                out,
                exercises,
                assignment=only_one(assignments),
                confirm=confirm,
                overwrite=overwrite,
                zero_missing=zero_missing,
                jobs=jobs,
                progress=lambda step: (
                    tell_once(f"warning: {step}") if step.stage == "warning" else show(step)
                ),
            )
        _show(done, confirm, tell_once)
        return done

    if pause:
        _keep_running(once, int(pause[1]) * _SECONDS[pause[2]])
    elif once().unfinished:
        raise typer.Exit(1)


def _keep_running(once: Callable[[], object], seconds: int) -> None:
    """Once a round has worked, nothing but Ctrl-C ends it."""
    from loaderlab.lms.web import Unreachable
    from loaderlab.sandbox.interpreter import keep_warm

    has_worked = False
    with keep_warm():
        while True:
            try:
                once()
                has_worked = True
            except UserError as error:
                if not (has_worked or isinstance(error, Unreachable)):
                    raise
                complain(f"{strftime('%H:%M')} This round failed, and another follows: {error}")
            sleep(seconds)


def _show(done: "Synced", confirm: bool, tell_once: Callable[[str], None]) -> None:
    for warning in done.warnings:
        tell_once(f"warning: {warning}")
    for reason, students in done.attention.items():
        more = [f"and {len(students) - MAX_LISTED} more"] * bool(students[MAX_LISTED:])
        tell_once(
            "\n  ".join(
                [f"{reason}:", *(who.replace("\n", "\\n") for who in students[:MAX_LISTED]), *more]
            )
        )
    if done.report and done.report.attention:
        counts = ", ".join(
            f"{heading} ({len(items)})" for heading, items in done.report.attention.items()
        )
        tell_once(f"The report has more for you to look at: {counts}.")
    for change in () if confirm else done.changes:
        say(f"  {change}")
    graded = (
        f"Answers graded: {done.report.graded}." if done.report else "Nobody has handed in yet."
    )
    count = len(done.changes)
    outcome = (
        f"Students updated: {count}."
        if confirm
        else f"Students to update: {count}. Nothing was sent: add --confirm to send it."
    )
    say(
        f"{strftime('%H:%M')} {done.title}. Files downloaded: {done.downloaded}. {graded} {outcome}"
    )
    if confirm and count:
        say(f"Log: {done.log}")

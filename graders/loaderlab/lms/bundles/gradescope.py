"""Gradescope's autograder zip, and the results.json that it leaves."""

import stat
import zipfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, BaseModel

from loaderlab.course.model import Course, LatePolicy
from loaderlab.course.shipping import Files, mode_of
from loaderlab.errors import UserError
from loaderlab.gradebook.adjustments import Adjustment
from loaderlab.gradebook.final_grades import final_grade
from loaderlab.gradebook.record import FinalGrade
from loaderlab.judge.result import ExerciseResult
from loaderlab.lms.bundles import contents
from loaderlab.lms.bundles.contents import Settings, Visibility
from loaderlab.lms.bundles.rows import Row, rows, summary
from loaderlab.lms.bundles.submission import NOT_GRADED, Outcome, grade_submission

MAX_MINUTES = 40
_PLAIN = {
    "output_format": "text",  # the default renders HTML
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}


class _Assignment(BaseModel):
    due_date: AwareDatetime | None = None


class _User(BaseModel):
    assignment: _Assignment | None = None  # has this student's extension


class _Metadata(BaseModel):
    created_at: AwareDatetime
    assignment: _Assignment
    users: list[_User] = []

    @property
    def due(self) -> datetime | None:
        """A group has until the last of its members' dates."""
        own = (user.assignment.due_date for user in self.users if user.assignment)
        return max(filter(None, own), default=self.assignment.due_date)


def autograder_files(course: Course, hidden: Visibility, torch_index: str | None) -> Files:
    not_graded = _PLAIN | {"score": 0, "output": NOT_GRADED, "tests": []}  # it requires a score
    script = contents.entry_script("gradescope", "autograder", "source", not_graded)
    setup = contents.setup_files(course, torch_index)
    return {"run_autograder": script} | setup | contents.grader_files(course, hidden)


def timeout_minutes(course: Course) -> int:
    """The smallest of Gradescope's choices that an answer cannot use up, or else its largest."""
    minutes = 2 * contents.longest_seconds(course) / 60  # its default container has half a CPU
    return next((choice for choice in (10, 20) if choice >= minutes), MAX_MINUTES)


def require_zip_name(out: Path) -> None:
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UserError(f"{out} is not a zip file's name. Give one such as autograder.zip.")
    if out.exists() and not _is_autograder(out):
        raise UserError(f"{out} exists, and is not a zip that this command made. Name a new file.")


def _is_autograder(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return contents.SETTINGS_FILE in archive.namelist()


def write_zip(out: Path, files: Files) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    out.touch(mode=0o600)
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or unzip ignores the mode
            member.external_attr = (stat.S_IFREG | mode_of(data)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)


def results(course: Course, settings: Settings, job: Path) -> dict[str, Any]:
    outcome = grade_submission(course, settings.course_files, job, job / "submission")
    late = _lateness(outcome, course.late, job / "submission_metadata.json")
    output, tests = summary(outcome), list(rows(outcome))
    if late.days_late:
        output += f"\nDays late: {late.days_late}. The course's late penalty applies."
        # Its size is a share of the score, and so would tell how the hidden checks went.
        tests.append(Row("Late penalty", hidden=True, score=-late.penalty))
    shown = [_test(row, settings.hidden) for row in tests]
    if outcome.flags:
        flagged = {"name": "Flagged, for you to read the code", "output": "\n".join(outcome.flags)}
        shown.append(flagged | {"visibility": "hidden"})
    return _PLAIN | {"score": late.final, "output": output, "tests": shown}


def _test(row: Row, hidden: Visibility) -> dict[str, Any]:
    return {
        "name": row.name,
        "score": row.score,
        "max_score": row.out_of,
        "status": "passed" if row.score == row.max_score else "failed",
        "output": row.text,
        "visibility": hidden if row.hidden else "visible",
    }


def _lateness(outcome: Outcome, policy: LatePolicy, metadata_file: Path) -> FinalGrade:
    total, due = ExerciseResult("graded", outcome.score, outcome.max_score), None
    if policy.percent_per_day and not policy.slip_days:  # a bundle cannot know how many are left
        metadata = _Metadata.model_validate_json(metadata_file.read_bytes())
        total, due = replace(total, submitted=metadata.created_at.isoformat()), metadata.due
    return final_grade(total, due, policy, Adjustment())

"""Finds what differs between the results and a Canvas assignment, and sends only that."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from canvasapi import exceptions

from loaderlab.errors import UserError
from loaderlab.gradebook.record import FinalGrade, Record
from loaderlab.gradebook.results import state
from loaderlab.lms.attention import REFUSED, AttentionList, label
from loaderlab.lms.canvas.students import by_student, name_of
from loaderlab.lms.comments import comment, without_tags
from loaderlab.lms.grades import EXCUSED, Grade, Grading, as_text, is_same

_MAX_COMMENT = 10_000
# Canvas may reflow a comment's text, so a rerun knows its own by this last line.
_SIGNATURE = re.compile(r"\(loaderlab feedback ([0-9a-f]{12})\)")


@dataclass(frozen=True)
class Change:
    who: str
    submission: Any
    grade: Grade | None
    comment: str
    student: str = ""

    def __str__(self) -> str:
        grade = f"{_current(self.submission) or 'blank'} -> {as_text(self.grade or 0)}"
        parts = [grade] * (self.grade is not None) + ["a comment"] * bool(self.comment)
        return f"{self.who}: {', '.join(parts)}"


def plan_changes(
    course: Any, assignment: Any, records: Mapping[str, Record], grading: Grading, comments: bool
) -> list[Change]:
    if grading.zero_missing and _is_for_groups(assignment):
        raise UserError("One member's 0 would go to their whole group. Leave out --zero-missing.")
    listed = list(assignment.get_submissions(include=["user", "submission_comments"]))
    submissions = by_student(listed, records)
    _refuse_two_penalties(course, submissions, records)
    changes = []
    for student, submission in submissions.items():
        record, current = records.get(student), _current(submission)
        who = label(student, name_of(submission))
        grade = grading.decide(record, who, current)
        if grade is None:
            continue
        has_feedback = comments and grade != EXCUSED
        text = _new_comment(record, submission) if record and has_feedback else ""
        if text or not is_same(current, grade):
            changes.append(
                Change(who, submission, None if is_same(current, grade) else grade, text, student)
            )
    grading.notices.add_unmatched(records, submissions)
    return changes


def points_possible(assignment: Any) -> float:
    if not assignment.published:
        raise UserError(f"{assignment.name} is not published, so it takes no grades. Publish it.")
    if getattr(assignment, "anonymize_students", False):
        raise UserError(f"{assignment.name} is graded anonymously. Turn that off in Canvas.")
    takes_points = assignment.grading_type in ("points", "percent", "letter_grade")
    if not takes_points or not assignment.points_possible:
        raise UserError(f"{assignment.name} takes no points. Give it points above 0 in Canvas.")
    return float(assignment.points_possible)


def send(change: Change, assignment: Any, notices: AttentionList) -> bool:
    """One request a student: Canvas's bulk update can fail halfway, without saying where."""
    fields: dict[str, Any] = {}
    if change.grade == EXCUSED:
        fields["submission"] = {"excuse": True}
    elif change.grade is not None:
        fields["submission"] = {"posted_grade": as_text(change.grade)}
    if change.comment:
        to_group = {"group_comment": True} if _is_for_groups(assignment) else {}
        fields["comment"] = {"text_comment": change.comment, **to_group}
    try:
        change.submission.edit(**fields)
    except (
        exceptions.BadRequest,
        exceptions.Unauthorized,
        exceptions.Forbidden,
        exceptions.ResourceDoesNotExist,
        exceptions.UnprocessableEntity,
    ):
        notices.add(REFUSED, change.who)
        return False
    return True


def _refuse_two_penalties(
    course: Any, submissions: Mapping[str, Any], records: Mapping[str, Record]
) -> None:
    penalised = [
        student
        for student, record in records.items()
        if getattr(submissions.get(student), "late", False) and state(record) == "scored"
        if any(_pays_here(record.final_grade(name)) for name in record.exercises)
    ]
    try:
        twice = penalised and course.get_late_policy().late_submission_deduction_enabled
    except exceptions.ResourceDoesNotExist:  # the course has no policy
        return
    if twice:
        raise UserError(
            f"Canvas deducts for lateness too, so {penalised[0]} would pay twice. Turn off its "
            "late policy, or set [late] to zero in course.toml and grade again."
        )


def _pays_here(grade: FinalGrade) -> bool:
    return bool(grade.penalty or grade.slip_days) and grade.override is None


def _new_comment(record: Record, submission: Any) -> str:
    text = without_tags(comment(record, _MAX_COMMENT))
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    earlier = [
        signature
        for posted in sorted(submission.submission_comments, key=lambda posted: posted["id"])
        if posted.get("author_id") != submission.user_id  # a student may quote one
        for signature in _SIGNATURE.findall(posted.get("comment") or "")
    ]
    return "" if earlier[-1:] == [digest] else f"{text}\n\n(loaderlab feedback {digest})"


def _current(submission: Any) -> str:
    """The grade as it was entered, before any deduction of Canvas's own."""
    score = getattr(submission, "entered_score", submission.score)
    return EXCUSED if submission.excused else "" if score is None else as_text(score)


def _is_for_groups(assignment: Any) -> bool:
    return bool(assignment.group_category_id) and not assignment.grade_group_students_individually

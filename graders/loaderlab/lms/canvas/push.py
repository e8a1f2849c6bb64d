"""Finds what differs between the results and a Canvas assignment, and sends only that."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from canvasapi import exceptions

from loaderlab.errors import UserError
from loaderlab.gradebook.record import FinalGrade, Record
from loaderlab.gradebook.results import state
from loaderlab.lms.attention import REFUSED, AttentionList, label
from loaderlab.lms.canvas.students import by_student, name_of
from loaderlab.lms.comments import SIGNATURE, comment, signed, without_tags
from loaderlab.lms.grades import EXCUSED, Grade, Grading, as_text, is_same
from loaderlab.lms.site import HeldBack, NewGrade

_MAX_COMMENT = 10_000


@dataclass(frozen=True)
class Change:
    who: str
    submission: Any
    grade: Grade | None
    comment: str
    student: str = ""
    attempt: int | None = None

    def __str__(self) -> str:
        grade = f"{current_grade(self.submission) or 'blank'} -> {as_text(self.grade or 0)}"
        parts = [grade] * (self.grade is not None) + ["a comment"] * bool(self.comment)
        return f"{self.who}: {', '.join(parts)}"


def plan_changes(
    course: Any, assignment: Any, records: Mapping[str, Record], grading: Grading, comments: bool
) -> list[Change]:
    if grading.zero_missing and is_for_groups(assignment):
        raise UserError("One member's 0 would go to their whole group. Leave out --zero-missing.")
    listed = list(
        assignment.get_submissions(include=["user", "submission_comments", "submission_history"])
    )
    submissions = by_student(listed, records)
    _refuse_two_penalties(course, submissions, records)
    changes = []
    for student, submission in submissions.items():
        record, current = records.get(student), current_grade(submission)
        who = label(student, name_of(submission))
        grade = grading.decide(record, who, current)
        if grade is None:
            continue
        has_feedback = comments and grade != EXCUSED
        attempt, is_latest = _graded_attempt(record, submission)
        text = _new_comment(record, submission, attempt) if record and has_feedback else ""
        # After a resubmission, Canvas asks for a grade even if it is the same.
        is_asked = (
            is_latest and getattr(submission, "grade_matches_current_submission", True) is False
        )
        new = grade if is_asked or not is_same(current, grade) else None
        if text or new is not None:
            changes.append(Change(who, submission, new, text, student, attempt))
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
    fields = grade_fields(change.grade)
    if change.comment:
        to_group = {"group_comment": True} if is_for_groups(assignment) else {}
        fields["comment"] = comment_fields(change.comment, change.attempt) | to_group
    try:
        with refusals(HeldBack()):
            change.submission.edit(**fields)
    except HeldBack:
        notices.add(REFUSED, change.who)
        return False
    return True


def grade_fields(grade: NewGrade) -> dict[str, Any]:
    if grade is None:
        return {}
    if grade == EXCUSED:
        return {"submission": {"excuse": True}}
    return {"submission": {"posted_grade": as_text(grade)}, "prefer_points_over_scheme": True}


def comment_fields(text: str, attempt: int | None) -> dict[str, Any]:
    """Without its attempt, a comment is filed under the first."""
    return {"text_comment": text} | ({"attempt": attempt} if attempt else {})


@contextmanager
def refusals(instead: HeldBack) -> Iterator[None]:
    """Those that concern one student alone."""
    try:
        yield
    except (
        exceptions.BadRequest,
        exceptions.Unauthorized,
        exceptions.Forbidden,
        exceptions.ResourceDoesNotExist,
        exceptions.UnprocessableEntity,
    ):
        raise instead from None


def deducts_for_lateness(course: Any) -> bool:
    try:
        return bool(course.get_late_policy().late_submission_deduction_enabled)
    except exceptions.ResourceDoesNotExist:  # the course has no policy
        return False


def signatures(submission: Any, attempt: int | None) -> list[str]:
    """Those of our comments on that attempt, the oldest first."""
    return [
        signature
        for posted in sorted(submission.submission_comments, key=lambda posted: posted["id"])
        if posted.get("author_id") != submission.user_id  # a student may quote one
        and (posted.get("attempt") or 1) == (attempt or 1)
        for signature in SIGNATURE.findall(posted.get("comment") or "")[-1:]
    ]


def _graded_attempt(record: Record | None, submission: Any) -> tuple[int | None, bool]:
    """Its number, and whether it is known to be the latest. A download gives each file's id."""
    histories = (
        [h for name in record.exercises for h in record.histories_of(name)] if record else []
    )
    files = {attempt.sequence for history in histories for attempt in history.attempts}
    latest = getattr(submission, "attempt", None)
    for each in reversed(getattr(submission, "submission_history", [])):
        if any(file["id"] in files for file in each.get("attachments") or ()):
            return each["attempt"], each["attempt"] == latest
    return latest, False


def _refuse_two_penalties(
    course: Any, submissions: Mapping[str, Any], records: Mapping[str, Record]
) -> None:
    penalised = [
        student
        for student, record in records.items()
        if getattr(submissions.get(student), "late", False) and state(record) == "scored"
        if any(_pays_here(record.final_grade(name)) for name in record.exercises)
    ]
    if penalised and deducts_for_lateness(course):
        raise UserError(
            f"Canvas deducts for lateness too, so {penalised[0]} would pay twice. Turn off its "
            "late policy, or set [late] to zero in course.toml and grade again."
        )


def _pays_here(grade: FinalGrade) -> bool:
    return bool(grade.penalty or grade.slip_days) and grade.override is None


def _new_comment(record: Record, submission: Any, attempt: int | None) -> str:
    text = without_tags(comment(record, _MAX_COMMENT))
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    return "" if signatures(submission, attempt)[-1:] == [digest] else signed(text, digest)


def current_grade(submission: Any) -> str:
    """The grade as it was entered, before any deduction of Canvas's own."""
    score = getattr(submission, "entered_score", submission.score)
    return EXCUSED if submission.excused else "" if score is None else as_text(score)


def is_for_groups(assignment: Any) -> bool:
    return bool(assignment.group_category_id) and not assignment.grade_group_students_individually

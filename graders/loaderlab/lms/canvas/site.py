"""One Canvas assignment, for `sync`."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from loaderlab.errors import UserError
from loaderlab.gradebook.people import CANVAS_ID
from loaderlab.lms.canvas import push
from loaderlab.lms.canvas.connection import Files, open_assignment
from loaderlab.lms.canvas.students import people
from loaderlab.lms.comments import without_tags
from loaderlab.lms.grades import as_text
from loaderlab.lms.site import (
    CHANGED_MEANWHILE,
    NEVER,
    REFUSED,
    HeldBack,
    Letter,
    RemoteFile,
    Seat,
    Sent,
    Terms,
    Upload,
)

_ATTEMPTS_READ = 10
_TYPED = {"online_text_entry": "text.html", "online_url": "link.html"}  # as in Canvas's own zip
_UNPOSTED = "this assignment posts manually, so students see nothing until you post its grades."
_DEDUCTS = "Canvas deducts for lateness itself, so no penalty or slip day of course.toml applies."


@contextmanager
def open_canvas(address: str) -> Iterator["CanvasSite"]:
    with open_assignment(address) as (course, assignment), Files(address) as files:
        yield CanvasSite(course, assignment, files)


class CanvasSite:
    id_kind = CANVAS_ID

    def __init__(self, course: Any, assignment: Any, files: Files) -> None:
        self._course, self._assignment, self._files = course, assignment, files
        points, deducts = push.points_possible(assignment), push.deducts_for_lateness(course)
        if getattr(assignment, "moderated_grading", False):
            raise UserError(f"{assignment.name} has moderated grading. Turn that off in Canvas.")
        is_manual = getattr(assignment, "post_manually", False)
        self.terms = Terms(
            f"{course.name}: {assignment.name}",
            points,
            _time(getattr(assignment, "due_at", None)),
            [_UNPOSTED] * is_manual + [_DEDUCTS] * deducts,
            deducts_for_lateness=deducts,
            grades_teams_as_one=push.is_for_groups(assignment),
            shows_comments=not is_manual,
        )

    def seats(self, known: Collection[str]) -> list[Seat]:
        include = ["user", "submission_comments", "submission_history", "group"]
        pretend = {user.id for user in self._course.get_users(enrollment_type=["student_view"])}
        rows = [
            r for r in self._assignment.get_submissions(include=include) if r.user_id not in pretend
        ]
        seats, teams = [], defaultdict(list)
        for person, row in zip(people(rows, known), rows, strict=True):
            seat = Seat(row.user_id, person, _uploads(row), row.attempt, _time(row.cached_due_date))
            seat.grade, seat.late_after = _decided(row), self._late_after(row, seat.due)
            seat.wants_grade = row.grade_matches_current_submission is False
            seat.signatures = push.signatures(row, row.attempt)[-1:]
            seat.team = str((getattr(row, "group", None) or {}).get("id") or "")
            teams[seat.team].append(seat)
            seats.append(seat)
        for members in (members for team, members in teams.items() if team):
            uploads = _merged(members)
            for seat in members:
                seat.uploads = uploads or seat.uploads
        return seats

    def reread_due(self, seats: list[Seat]) -> bool:
        return False  # each round reads them all

    def download(self, file: RemoteFile) -> bytes:
        return self._files.download(file.url, file.size)

    def traces(self, letter: Letter) -> list[str]:
        return []  # a comment is only ever added

    def send(self, seat: Seat, letter: Letter, ours: Collection[str], overwrite: bool) -> Sent:
        fields = push.grade_fields(letter.grade)
        with push.refusals(HeldBack(REFUSED)):
            now = self._assignment.get_submission(seat.user)
            # A group's grade may have come with another member's.
            shared = letter.grade if self.terms.grades_teams_as_one else None
            unchanged = seat.grade, seat.grade if shared is None else as_text(shared)
            if now.attempt != seat.attempt or _decided(now) not in unchanged:
                raise HeldBack(CHANGED_MEANWHILE)
            if letter.text:
                fields["comment"] = push.comment_fields(without_tags(letter.text), seat.attempt)
            if letter.text and letter.page:
                fields["comment"]["file_ids"] = [
                    self._files.upload(now, "feedback.html", letter.page)
                ]
            now.edit(**fields)
        return Sent()

    def _late_after(self, row: Any, due: datetime | None) -> datetime | None:
        """A teacher's ruling outranks the dates, and an override may lift the due date."""
        if self.terms.deducts_for_lateness or row.late_policy_status in ("none", "extended"):
            return NEVER
        if row.late_policy_status == "late" and (submitted := _time(row.submitted_at)):
            return submitted - timedelta(seconds=row.seconds_late or 0)
        return NEVER if self.terms.due and not due else None


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text.replace("Z", "+00:00")) if text else None


def _decided(row: Any) -> str:
    """A score that Canvas gave for missing work is nobody's decision."""
    return push.current_grade(row) if row.excused or row.grader_id is not None else ""


def _merged(members: list[Seat]) -> list[Upload]:
    """Each member has the group's attempts, and may have only the files that they uploaded."""
    every = sorted(
        (upload for seat in members for upload in seat.uploads if upload.files),
        key=lambda upload: (upload.submitted, upload.attempt),
    )
    merged: list[Upload] = []
    for upload in every:
        before = merged[-1] if merged else Upload(0, upload.submitted, [])
        if [f.version for f in upload.files] != [f.version for f in before.files]:
            merged.append(replace(upload, attempt=max(upload.attempt, before.attempt + 1)))
    return merged[-_ATTEMPTS_READ:]


def _uploads(row: Any) -> list[Upload]:
    uploads = []
    for each in row.submission_history[-_ATTEMPTS_READ:]:
        if submitted := _time(each.get("submitted_at")):
            files = [
                RemoteFile(
                    file["display_name"], file["size"], str(file["id"]), file["url"], file["id"]
                )
                for file in each.get("attachments") or ()
            ]
            if typed := _TYPED.get(each.get("submission_type")):
                files = [RemoteFile(typed, 0, typed)]
            uploads.append(Upload(each["attempt"] or 1, submitted, files))
    return uploads

"""Decides what each student should get, and whether it is safe to send."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone

from loaderlab.course.model import Course
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import state
from loaderlab.lms.attention import AttentionList, label
from loaderlab.lms.comments import comment
from loaderlab.lms.grades import EXCUSED, Grade, Grading, as_text
from loaderlab.lms.site import HeldBack, Seat, Terms
from loaderlab.lms.sync.ledger import Ledger

_BY_TEACHER = "Their grade was changed in the LMS, so it stays. --overwrite replaces it"
_TEAM_DIFFERS = (
    "Their group gets one grade in Canvas, and ours differ. Grade members individually there"
)
_TWO_PENALTIES = "The LMS would add its late penalty to your `days_late`. Remove one"
_NO_EXCUSAL = "Excused. Exclude their grade in the LMS's gradebook yourself"


@dataclass(frozen=True)
class Change:
    seat: Seat
    record: Record
    grade: Grade | None
    signature: str  # of the feedback; empty if that is there already
    is_public: bool = False

    @property
    def who(self) -> str:
        return label(self.record.student, self.record.name)

    def __str__(self) -> str:
        parts = (
            [] if self.grade is None else [f"{self.seat.grade or 'blank'} -> {as_text(self.grade)}"]
        )
        parts += [f"{'public ' * self.is_public}feedback"] * bool(self.signature)
        return f"{self.who}: {', '.join(parts)}"


@dataclass(frozen=True)
class Planner:
    course: Course
    terms: Terms
    ledger: Ledger
    attention: AttentionList
    overwrite: bool
    zero_missing: bool

    def changes(self, seats: list[Seat], records: Mapping[int, Record]) -> list[Change]:
        teams = defaultdict(list)
        for seat in seats:
            teams[seat.team or f"user {seat.user}"].append(seat)
        found: list[Change] = []
        for members in teams.values():
            is_open = any(self._may_hand_in(seat, records[seat.user]) for seat in members)
            counting = [seat for seat in members if seat.grade != EXCUSED]
            wanted = [self._wanted(seat, records[seat.user], is_open) for seat in counting]
            grades = {each and each.grade for each in wanted} - {EXCUSED}
            for change in filter(None, wanted):
                if self.terms.grades_teams_as_one and len(grades) > 1:
                    self.attention.add(_TEAM_DIFFERS, change.who)
                else:
                    found += filter(None, [self._still_to_send(change)])
        return found

    def _may_hand_in(self, seat: Seat, record: Record) -> bool:
        """Without a penalty, that is. Hidden checks are not shown until nobody could use them."""
        late, grades = self.course.late, [record.final_grade(name) for name in record.exercises]
        due = seat.due or max(
            filter(None, map(self.course.due.get, record.exercises)), default=None
        )
        if not due or self.course.sync.before_due == "everything":
            return False
        days = max(grade.extension_days for grade in grades)
        if not self.terms.deducts_for_lateness:
            days += (record.slip_days_left or 0) + sum(grade.slip_days for grade in grades)
        return datetime.now(timezone.utc) < due + timedelta(days, minutes=late.grace_minutes)

    def _wanted(self, seat: Seat, record: Record, is_open: bool) -> Change | None:
        who = label(record.student, record.name)
        try:
            if seat.held:
                raise HeldBack(seat.held)
            if is_open:
                is_shown = self.course.sync.before_due == "public" and self.terms.shows_comments
                keys = [r.key for e in self.course.exercises if (r := record.result_in(e.slot))]
                is_due = is_shown and seat.uploads and state(record) != "grader_error"
                return (
                    Change(seat, record, None, _signed(seat, "public", keys), True)
                    if is_due
                    else None
                )
            grade = self._grade(seat, record, who)
        except HeldBack as reason:
            self.attention.add(str(reason), who)
            return None
        has_news = grade is not None or (seat.uploads and state(record) == "missing")
        text = "" if grade == EXCUSED or not has_news else comment(_lasting(record), 10**7)
        return Change(seat, record, grade, text and _signed(seat, text)) if has_news else None

    def _grade(self, seat: Seat, record: Record, who: str) -> Grade | None:
        zero_missing = self.zero_missing and not self.terms.grades_teams_as_one
        # A zero of our own is no reason to leave a student alone.
        current = "" if seat.grade in self.ledger.our_grades(seat.user) else seat.grade
        grade = Grading(self.terms.points, zero_missing, self.attention).decide(
            record, who, current
        )
        if grade == EXCUSED and not self.terms.takes_excusals:
            raise HeldBack(_NO_EXCUSAL)
        finals = map(record.final_grade, record.exercises)
        if self.terms.deducts_for_lateness and any(
            g.penalty and g.override is None for g in finals
        ):
            raise HeldBack(_TWO_PENALTIES)
        if not (grade is None or isinstance(grade, str) or self.terms.takes_more_than_full):
            if grade > self.terms.points:
                self.attention.add("Cut to the maximum, above which the LMS takes no grade", who)
            return min(grade, self.terms.points)
        return grade

    def _still_to_send(self, change: Change) -> Change | None:
        seat, last = change.seat, self.ledger.last_sent(change.seat.user)
        is_there = change.grade is None or as_text(change.grade) == seat.grade
        if not (is_there or self.overwrite or seat.grade in self.ledger.our_grades(seat.user)):
            self.attention.add(
                _BY_TEACHER,
                f"{change.who}: {seat.grade or 'blank'}, and ours is {as_text(change.grade or 0)}",
            )
            return None
        is_told = change.signature in (*seat.signatures, last and last.feedback, "")
        is_told &= not (self.overwrite and last and last.note)
        if is_there and is_told and not (seat.wants_grade and change.grade is not None):
            return None
        is_repeat = is_told and not self.terms.replaces_comments
        return replace(change, signature="") if is_repeat else change


def _lasting(record: Record) -> Record:
    """A slip day spent on a later assignment is no news about this one."""
    grades = {name: replace(g, slip_days_left=None) for name, g in record.standings.items()}
    return replace(record, standings=grades)


def _signed(seat: Seat, *content: object) -> str:
    work = [(upload.attempt, upload.submitted.timestamp()) for upload in seat.uploads[-1:]]
    return hashlib.sha256(ascii((work, content)).encode()).hexdigest()[:12]

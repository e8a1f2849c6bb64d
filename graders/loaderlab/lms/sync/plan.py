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
from loaderlab.lms.grades import EXCUSED, Grading, as_text
from loaderlab.lms.site import BLANK, HeldBack, NewGrade, Seat, Terms
from loaderlab.lms.sync.ledger import Ledger

_BY_TEACHER = "Their grade was changed in the LMS, so it stays. --overwrite replaces it"
_TEAM_DIFFERS = (
    "Their group gets one grade in Canvas, and ours differ. Grade members individually there"
)
_TWO_PENALTIES = "The LMS would add its late penalty to your `days_late`. Remove one"
_NO_EXCUSAL = "Excused. Exclude their grade in the LMS's gradebook yourself"
_REMOVED = "Their work was removed from the LMS, so nothing is sent. An override settles it"
_CLEARED = "The grade that `sync` sent no longer holds, so it is cleared"
TAKEN_BACK = "Your earlier grade for this has been taken back."


@dataclass(frozen=True)
class Change:
    seat: Seat
    record: Record
    grade: NewGrade
    signature: str  # of the feedback; empty if that is there already
    is_public: bool = False
    only_clears: bool = False  # its feedback says no more than that

    @property
    def who(self) -> str:
        return label(self.record.student, self.record.name)

    def __str__(self) -> str:
        new = None if self.grade is None else as_text(self.grade) or "blank"
        parts = [f"{self.seat.grade or 'blank'} -> {new}"] if new else []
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
            counting = [seat for seat in members if seat.grade != EXCUSED or self._is_ours(seat)]
            wanted = [self._wanted(seat, records[seat.user], is_open) for seat in counting]
            sharing = members if self.terms.grades_teams_as_one else []
            grades = {each and each.grade for each in wanted} - {EXCUSED}
            for change in filter(None, wanted):
                if self.terms.grades_teams_as_one and len(grades) > 1:
                    self.attention.add(_TEAM_DIFFERS, change.who)
                else:
                    found += filter(None, [self._still_to_send(change, sharing)])
        return found

    def _is_ours(self, seat: Seat) -> bool:
        return seat.grade in self.ledger.our_grades(seat.user)

    def _may_hand_in(self, seat: Seat, record: Record) -> bool:
        """Without a penalty, that is. Hidden checks are not shown until nobody could use them."""
        late, grades = self.course.late, [record.final_grade(name) for name in record.exercises]
        in_course = max(filter(None, map(self.course.due.get, record.exercises)), default=None)
        due = seat.due or self.terms.due or in_course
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
            grade = self._while_open(seat, record) if is_open else self._grade(seat, record, who)
        except HeldBack as reason:
            self.attention.add(str(reason), who)
            return None
        if grade == BLANK:
            self.attention.add(_CLEARED, who)
        if is_open:
            is_shown = self.course.sync.before_due == "public" and self.terms.shows_comments
            keys = [r.key for e in self.course.exercises if (r := record.result_in(e.slot))]
            if is_shown and seat.uploads and state(record) != "grader_error":
                return Change(seat, record, grade, signature(seat, "public", keys), True)
        elif grade == EXCUSED:
            return Change(seat, record, grade, "")
        elif grade not in (None, BLANK) or (seat.uploads and state(record) == "missing"):
            text = comment(_lasting(record), 10**7)
            return Change(seat, record, grade, signature(seat, text, *self.terms.drops))
        if grade is None:
            return None
        return Change(seat, record, grade, signature(seat, TAKEN_BACK), only_clears=True)

    def _while_open(self, seat: Seat, record: Record) -> NewGrade:
        """A grade from before their time was extended stays only if their work still earns it."""
        if not (seat.grade and self._is_ours(seat)) or state(record) == "grader_error":
            return None
        grade = Grading(self.terms.points, False, AttentionList()).decide(record, "", "")
        return None if grade is not None and as_text(grade) == seat.grade else BLANK

    def _grade(self, seat: Seat, record: Record, who: str) -> NewGrade:
        finals = [record.final_grade(name) for name in record.exercises]
        is_ruled = all(g.excused or g.override is not None for g in finals)
        histories = (each for name in record.exercises for each in record.histories_of(name))
        if seat.is_emptied and not is_ruled and any(each.attempts for each in histories):
            raise HeldBack(_REMOVED)
        zero_missing = self.zero_missing and not self.terms.grades_teams_as_one
        # A zero of our own stands for as long as nothing is handed in, and no other grade does.
        is_ours = bool(seat.grade) and self._is_ours(seat)
        stands = seat.grade == as_text(0) and not (seat.uploads or zero_missing)
        grade = Grading(self.terms.points, zero_missing, self.attention).decide(
            record, who, "" if is_ours and not stands else seat.grade
        )
        if grade is None and is_ours and not stands and state(record) == "missing":
            return BLANK
        if grade == EXCUSED and not self.terms.takes_excusals:
            raise HeldBack(_NO_EXCUSAL)
        if self.terms.deducts_for_lateness and any(
            g.penalty and g.override is None for g in finals
        ):
            raise HeldBack(_TWO_PENALTIES)
        if not (grade is None or isinstance(grade, str) or self.terms.takes_more_than_full):
            if grade > self.terms.points:
                self.attention.add("Cut to the maximum, above which the LMS takes no grade", who)
            return min(grade, self.terms.points)
        return grade

    def _still_to_send(self, change: Change, sharing: list[Seat]) -> Change | None:
        seat, last = change.seat, self.ledger.last_sent(change.seat.user)
        is_there = change.grade is None or as_text(change.grade) == seat.grade
        # A group's grade may have come with another member's.
        is_shared = seat.grade and any(map(self._is_ours, sharing))
        may_replace = self.overwrite or self._is_ours(seat) or (is_there and is_shared)
        if is_there and not may_replace:  # sent again, a teacher's grade would be logged as ours
            change = replace(change, grade=None)
        elif not may_replace:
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


def signature(seat: Seat, *content: object) -> str:
    work = [(upload.attempt, upload.submitted.timestamp()) for upload in seat.uploads[-1:]]
    return hashlib.sha256(ascii((work, content)).encode()).hexdigest()[:12]

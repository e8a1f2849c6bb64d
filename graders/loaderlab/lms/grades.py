"""Decides what goes in a student's place in an LMS, given what is there already."""

from dataclasses import dataclass
from typing import Final, Literal

from loaderlab.gradebook.history import History
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import missing_slots, state
from loaderlab.lms.attention import GRADER_ERROR, AttentionList

EXCUSED: Final = "EX"
Grade = float | Literal["EX"]


@dataclass(frozen=True)
class Grading:
    points: float  # the assignment's maximum in the LMS
    zero_missing: bool
    notices: AttentionList

    def decide(self, record: Record | None, who: str, current: str) -> Grade | None:
        """None leaves the student alone. `current` is their grade in the LMS, as text."""
        found = state(record) if record else "missing"
        if current.upper() == EXCUSED:
            if found == "scored":
                self.notices.add("Kept as excused, though they have a score", who)
            return EXCUSED
        if found == "excused":
            return EXCUSED
        if found == "grader_error":
            self.notices.add(GRADER_ERROR, who)
            return None
        if record and _has_unread_work(record):
            self.notices.add("Handed in a text entry, a link or a file that was not read", who)
            if found == "missing":
                return None
        if record is None or found == "missing":
            return self._without_work("No answer" if record else "No result", who, current)
        if gaps := missing_slots(record):
            self.notices.add("Part is missing, and counts as 0", f"{who}: {', '.join(gaps)}")
        self.notices.add_unmarked(record, who)
        return round((record.total or 0) * self.points / record.max_score, 2)

    def note_replacement(self, who: str, current: str, grade: Grade) -> None:
        if current and not is_same(current, grade):
            self.notices.add("Replaces an earlier grade", f"{who}: {current} -> {as_text(grade)}")

    def _without_work(self, cause: str, who: str, current: str) -> Grade | None:
        # A grade that is there was given for work that we have not seen.
        if current:
            self.notices.add(f"{cause}, so their grade stays", who)
        elif self.zero_missing:
            self.notices.add(f"{cause}, so given 0", who)
            return 0
        else:
            self.notices.add(f"{cause}, so left blank. --zero-missing gives them 0", who)
        return None


def _has_unread_work(record: Record) -> bool:
    return any(record.histories.get(s, History()).has_unread_work for s in missing_slots(record))


def out_of(grade: Grade, points: float) -> str:
    return "excused" if grade == EXCUSED else f"{grade:g} of {points:g}"


def as_text(grade: float | str, like: str = "") -> str:
    """With the decimal mark of the number `like`, and never a thousands separator."""
    if isinstance(grade, str):
        return grade
    return f"{grade:.2f}".replace(".", "," if like.rfind(",") > like.rfind(".") else ".")


def is_same(current: str, grade: Grade) -> bool:
    try:
        return round(float(current.replace(",", ".")), 2) == grade
    except ValueError:
        return current.upper() == grade

"""Who needs the instructor's attention after an export, by reason."""

from collections.abc import Collection, Mapping

from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import state

GRADER_ERROR = "Left as they are, because the grader failed. Grade again, or override"
REFUSED = "Refused by Canvas, as in a closed grading period"


class AttentionList:
    def __init__(self) -> None:
        self.by_reason: dict[str, list[str]] = {}

    def add(self, reason: str, who: str) -> None:
        self.by_reason.setdefault(reason, []).append(who)

    def add_unmatched(self, records: Mapping[str, Record], matched: Collection[str]) -> None:
        for student, record in records.items():
            if student not in matched:
                self.add("In the results only, so not exported", label(student, record.name))
                if state(record) == "grader_error":
                    self.add(GRADER_ERROR, label(student, record.name))

    def add_unmarked(self, record: Record, who: str) -> None:
        if lines := [line.id for name in record.exercises for line in record.unmarked(name)]:
            self.add("Not marked yet, which counts as 0", f"{who}: {', '.join(lines)}")
        if lines := [line for name in record.exercises for line in record.outdated_marks(name)]:
            self.add("Marked for other work than now counts", f"{who}: {', '.join(lines)}")

    @property
    def unfinished(self) -> bool:
        return bool(self.by_reason.keys() & {GRADER_ERROR, REFUSED})


def label(student: str, name: str) -> str:
    return f"{student} ({name})" if name else student

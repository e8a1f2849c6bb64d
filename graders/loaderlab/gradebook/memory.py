"""What a results folder remembers from run to run, so that no option need be repeated."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from loaderlab.course.model import LatePolicy


@dataclass(frozen=True)
class Terms:
    """All that final grades need of a course."""

    due: dict[str, datetime]
    late: LatePolicy


@dataclass(frozen=True)
class Memory:
    format: Literal[1] = 1
    students: list[str] = field(default_factory=list)
    enrolled: list[str] = field(default_factory=list)  # by the latest roster
    ids: list[str] = field(default_factory=list)  # of every kind, from all rosters
    adjustments: str | None = None  # a path from the folder, unless it is the folder's own file
    unfinished: list[str] = field(default_factory=list)  # exercises whose run has not ended
    half_read: list[str] = field(default_factory=list)  # and those whose download was not all read
    unassigned: list[str] = field(default_factory=list)  # on the latest download's ownerless files
    course: str | None = None  # a path from the folder to the course of the latest run
    # The rest is that run's view of the course, so that marking needs none and cannot mix two.
    adjustable: list[str] = field(default_factory=list)
    late: LatePolicy | None = None
    due: dict[str, tuple[str, str]] = field(default_factory=dict)  # each time, and its zone's name

    @property
    def terms(self) -> Terms:
        due = {}
        for name, (text, zone) in self.due.items():
            moment = datetime.fromisoformat(text)
            due[name] = moment.astimezone(ZoneInfo(zone)) if zone else moment
        return Terms(due, self.late or LatePolicy())


def as_stored(due: Mapping[str, datetime]) -> dict[str, tuple[str, str]]:
    return {name: (at.isoformat(), getattr(at.tzinfo, "key", "")) for name, at in due.items()}

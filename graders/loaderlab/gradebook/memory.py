"""What a results folder remembers from run to run, so that no option need be repeated."""

from dataclasses import dataclass, field
from typing import Literal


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

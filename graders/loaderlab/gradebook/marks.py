"""What a person said about students' work. docs/marking.md describes each kind."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Signed:
    by: str = ""
    at: str = ""


@dataclass(frozen=True)
class Mark(Signed):
    """The points for a line of a rubric, or an override."""

    points: float
    comment: str = ""
    work: str = ""  # what it was given for; empty if it was typed into the file


@dataclass(frozen=True)
class Comment(Signed):
    line: int  # 0 for the whole file
    text: str
    code: str = ""  # that line, as it was
    work: str = ""

    def line_in(self, source: str) -> int:
        """In changed work, it follows its line if that is still there just once."""
        lines = [line.strip() for line in source.split("\n")]
        if not is_outdated(self.work, source):
            return self.line if self.line <= len(lines) else 0
        return lines.index(self.code) + 1 if self.code and lines.count(self.code) == 1 else 0


@dataclass(frozen=True)
class Ruling(Signed):
    """For every finding with one cause."""

    name: str = ""
    comment: str = ""
    cost: float | None = None
    of: float | None = None  # the task's points then, so that the cost follows a change of weights


def work_id(*sources: str) -> str:
    """It starts with a letter, or a spreadsheet might take it for a number."""
    return "w" + hashlib.sha256("\0".join(sources).encode(errors="replace")).hexdigest()[:10]


def is_outdated(work: str, *sources: str) -> bool:
    return work not in ("", work_id(*sources))

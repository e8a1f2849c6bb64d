"""The log of what was sent. A line goes in before each change, and another after it."""

import json
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from loaderlab.lms.site import INTERRUPTED


@dataclass(frozen=True)
class Entry:
    state: Literal["sending", "sent", "not sent", "told already"]
    user: int
    student: str
    attempt: int | None
    before: str
    grade: str | None  # None if the grade was left alone
    feedback: str  # its signature
    traces: list[str] = field(default_factory=list)
    note: str = ""  # on what was left out
    at: str = ""
    public: str = ""  # the signature of the text, if it was public feedback


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path, self._entries = path, defaultdict[int, list[Entry]](list)
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError):  # a killed run may leave half a line
                entry = Entry(**json.loads(line))
                self._entries[entry.user].append(entry)

    def add(self, entry: Entry) -> None:
        entry = replace(entry, at=datetime.now().astimezone().isoformat(timespec="seconds"))
        with open(
            self._path, "ab+", opener=lambda path, flags: os.open(path, flags, 0o600)
        ) as file:
            file.seek(max(0, file.tell() - 1))
            is_torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * is_torn + json.dumps(vars(entry)).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._entries[entry.user].append(entry)

    def last_sent(self, user: int) -> Entry | None:
        done = (e for e in reversed(self._entries[user]) if e.state in ("sent", "told already"))
        return next(done, None)

    def our_grades(self, user: int) -> set[str]:
        """What may stand in the LMS if nobody else has been there. A send may have got through."""
        grades = before = {""}
        for entry in self._entries[user]:
            if entry.grade is None:
                continue
            if entry.state == "sending":
                before, grades = grades, grades | {entry.grade}
            else:
                grades = {entry.grade} if entry.state == "sent" else before
        return grades

    def traces(self, user: int) -> list[str]:
        entries = self._entries[user]
        is_open = any(entry.state == "sending" for entry in entries[-1:])
        return [trace for entry in entries for trace in entry.traces] + [INTERRUPTED] * is_open

"""Tells whose each file is, from the names that each LMS gives them."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime

from loaderlab.intake.entries import Entry

MAX_ID_BYTES = 80  # an id, escaped, becomes a file name
# The name ends before anything that a student could have typed, in Moodle or in Canvas.
_MOODLE = re.compile(
    r"(?P<name>(?:(?!_assignsubmission|_\d+_\d+_).)*?)_(?P<id>\d+)_+assignsubmission_[a-z0-9]+"
    r"(?:_(?P<file>.*))?",
    re.S,
)
_CANVAS_ID = re.compile(
    r"(?:^|_)(?=(?P<id>anon_[A-Za-z0-9]+|\d+)_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)$)",
    re.S,
)


@dataclass(frozen=True)
class Receipt:
    """What an LMS knows of a submission. A time without a zone is in the course's."""

    sequence: int | None = None  # higher for later uploads
    submitted: datetime | None = None
    is_draft: bool | None = None
    minutes_late: float | None = None  # by the LMS's own deadline
    extended_until: datetime | None = None
    folder: str = ""  # Moodle's name and number for the student or the team
    doubt: str = ""  # on whose work it is
    attempt: int = 0  # rises with each upload that `sync` finds, and is otherwise 0
    due: datetime | None = None  # the student's own, which outranks the course's
    team: str = ""


@dataclass(frozen=True)
class Owned:
    student: str
    entry: Entry  # with its path as the student handed it in
    name: str = ""
    marked_late: bool = False
    receipt: Receipt | None = None  # None unless it came through an LMS
    rival: "Owned | None" = None  # another reading of its name, which is as plausible


Layout = Callable[[Entry, Collection[str]], Owned | None]


def moodle(entry: Entry, roster: Collection[str]) -> Owned | None:
    if not (found := _MOODLE.fullmatch(entry.parts[0])):
        return None
    parts = tuple(filter(None, [found["file"], *entry.parts[1:]]))
    return Owned(found["id"], replace(entry, parts=parts), found["name"], receipt=Receipt())


def canvas(entry: Entry, roster: Collection[str]) -> Owned | None:
    """`name[_LATE]_user_attachment_file`, where both the name and the file may hold numbers.

    A group's name may end in one, so the user is the first number of the first such run, or the
    second. Any later number may be one that the student typed.
    """
    top = entry.parts[0]
    every = list(_CANVAS_ID.finditer(top))
    if not every or "_assignsubmission_" in top[: every[0].end() + 1]:
        return None
    readings = [
        r for r in every[:2] if r is every[0] or r.start("id") == every[0].start("attachment")
    ]
    # A group called "team 3" puts a short number before the id, which is a long one.
    plausible = [r for r in readings if len(r["id"]) > 2 and len(r["attachment"] or "text") > 3]
    enrolled = [r for r in plausible or readings if r["id"] in roster]
    enrolled = enrolled or [r for r in readings[:1] if r["id"] in roster]
    first, *rivals = (_canvas_reading(entry, r) for r in enrolled or plausible or readings)
    return replace(first, rival=next(iter(rivals), None))


def _canvas_reading(entry: Entry, found: re.Match[str]) -> Owned:
    top = entry.parts[0]
    before = top[: found.start()].split("_")
    late = before[-1] == "LATE" or (before[-1] == "late" and len(before) > 1)
    parts = (found["file"] or top.rpartition("_")[2], *entry.parts[1:])
    name = "_".join(before[:-1] if late else before)
    receipt = Receipt(int(found["attachment"][:30]) if found["attachment"] else None)
    return Owned(found["id"], replace(entry, parts=parts), name, late, receipt)


def folders(entry: Entry, roster: Collection[str]) -> Owned | None:
    """A folder or a zip for each student. nbgrader's `submitted` is one of these."""
    top = entry.parts[0]
    if entry.is_folder or len(entry.parts) > 1:
        return Owned(top, replace(entry, parts=entry.parts[1:]))
    return Owned(top[:-4], entry) if top.lower().endswith(".zip") and not entry.refusal else None


def recognise(entries: list[Entry]) -> Layout:
    """The layout that explains the most top-level names."""
    tops = {entry.parts[0]: entry for entry in entries}.values()
    files = [top for top in tops if len(top.parts) == 1 and not top.is_folder]
    # A student's folder may well be called smith_2026_10_09, but Canvas makes only files.
    by_canvas = [canvas(file, ()) for file in files]
    by_moodle = [moodle(top, ()) for top in tops]
    others = [t for t in tops if not moodle(t, ()) and not (any(by_canvas) and canvas(t, ()))]
    counts: dict[Layout, int] = {
        folders: sum(bool(folders(top, ())) for top in others),
        moodle: sum(map(bool, by_moodle)),
        canvas: sum(map(bool, by_canvas)),
    }
    return max(counts, key=counts.__getitem__)


def is_usable_id(student: str) -> bool:
    return 0 < len(os.fsencode(student)) <= MAX_ID_BYTES

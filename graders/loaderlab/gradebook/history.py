"""A student's attempts at one exercise, and which of them counts. docs/grading.md has the rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone

KEPT = "The latest download has no file for this, so the earlier result stands."
_NEVER = datetime.min.replace(tzinfo=timezone.utc)


@dataclass(frozen=True)
class Attempt:
    file: str
    source: str
    note: str = ""  # on how the file was chosen
    submitted: str | None = None  # ISO 8601. Without an offset, it is in the course's time zone.
    marked_late: bool = False
    sequence: int | None = None  # higher for later uploads
    is_draft: bool | None = None
    minutes_late: float | None = None  # by the LMS's own deadline
    folder: str = ""  # in a Moodle download
    is_stub: bool = False
    score: float | None = None  # when it last counted, if another has taken its place

    @property
    def time(self) -> datetime:
        """Good for ordering attempts, and not for judging lateness."""
        moment = datetime.fromisoformat(self.submitted) if self.submitted else _NEVER
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc)

    @property
    def is_timed_by_worksheet(self) -> bool:
        """Such a time was downloaded apart from the file, and may be that of another."""
        return bool(self.submitted and self.folder)

    def may_be(self, other: "Attempt") -> bool:
        known = [(self.time, other.time)] if self.submitted and other.submitted else []
        same_upload = len({self.sequence, other.sequence} - {None}) < 2
        return self.source == other.source and same_upload and all(a == b for a, b in known)

    def seen_again(self, new: "Attempt") -> "Attempt":
        """A download adds to what is known, and takes nothing away."""
        drafts = {self.is_draft, new.is_draft} - {None}
        lateness = [m for m in (self.minutes_late, new.minutes_late) if m is not None]
        return replace(
            self if self.submitted and not new.submitted else new,
            marked_late=self.marked_late or new.marked_late,
            sequence=self.sequence or new.sequence,
            folder=self.folder or new.folder,
            is_draft=all(drafts) if drafts else None,
            minutes_late=min(lateness, default=None),
            is_stub=self.is_stub or new.is_stub,
            score=self.score,
        )


@dataclass(frozen=True)
class History:
    """Attempts are numbered from 1, in the order in which they were first seen."""

    attempts: list[Attempt] = field(default_factory=list)
    last_seen: int = 0  # in the student's latest download, which may have held none
    chosen: int | None = None  # by the instructor
    extended_until: str | None = None  # in the LMS
    is_extension_in_doubt: bool = False  # the latest worksheet has a shorter one, or none
    has_unread_work: bool = False
    due: str | None = None  # their own, as the latest `sync` found it
    team: str = ""

    def __getitem__(self, number: int) -> Attempt:
        return self.attempts[number - 1]

    def adding(self, new: Attempt) -> "History":
        attempts = list(self.attempts)
        for number in range(len(attempts), 0, -1):
            if self[number].may_be(new):
                attempts[number - 1] = self[number].seen_again(new)
                return replace(self, attempts=attempts, last_seen=number)
        if new.is_timed_by_worksheet and any(each.time == new.time for each in attempts):
            # The time is that of other work, so an old download has met a new worksheet.
            for number, each in enumerate(attempts, 1):
                if each.source == new.source:
                    return replace(self, last_seen=number)
        return replace(self, attempts=[*attempts, new], last_seen=len(attempts) + 1)

    @property
    def counting(self) -> int:
        """0 if there is no attempt."""
        return self.chosen or max(self._ranks(), default=(0,))[-1]

    def _ranks(self) -> Iterator[tuple[bool, bool, datetime, int, int]]:
        """An attempt that does not say when it came is as new as the newest seen before it."""
        time, sequence = _NEVER, 0
        for number, each in enumerate(self.attempts, 1):
            if not each.is_stub:
                time, sequence = max(time, each.time), max(sequence, each.sequence or 0)
            when = each.time if each.submitted else time
            yield not each.is_stub, not each.is_draft, when, each.sequence or sequence, number

    @property
    def dated_by(self) -> Attempt:
        """The attempt whose time decides lateness. Handing in the latest code again is free."""
        own = self[self.counting]
        if not own.submitted:
            earlier = (each for each in self.attempts[: self.counting] if not each.is_stub)
            return max([own, *earlier], key=lambda each: each.time)
        # Of two files with one time, the second came with a worksheet that was out of date.
        firsts = {each.time: each for each in reversed(self.attempts) if each.submitted}.values()
        same = [a for a in firsts if a.source == own.source and (own.is_draft or not a.is_draft)]
        others = (a for a in firsts if a.source != own.source and not (a.is_stub or a.is_draft))
        since = max((a.time for a in others if a.time < own.time), default=_NEVER)
        return min([own, *(a for a in same if a.time > since)], key=lambda each: each.time)

    @property
    def rests_on_order_seen(self) -> bool:
        """Whether nothing but the order of the downloads says that the counting one is newest."""
        own = self[self.counting]
        return not (self.chosen or own.submitted or own.sequence)

    def notes(self) -> Iterator[str]:
        """Each way in which the counting attempt is not simply the one in the latest download."""
        number = self.counting
        own, seen = self[number], self[self.last_seen or number]
        if self.chosen:
            yield f"The instructor chose attempt {number} of {len(self.attempts)}."
        elif seen.source != own.source:
            what = "an untouched stub" if seen.is_stub else "a draft" if seen.is_draft else "older"
            held = f"attempt {self.last_seen}, which is {what}"
            yield f"Attempt {number} counts. The latest download has {held}."
        if not self.last_seen:
            yield KEPT
        yield from self._doubts(own)

    def _doubts(self, own: Attempt) -> Iterator[str]:
        number = self.counting
        if self.is_extension_in_doubt:
            yield (
                f"The extension until {str(self.extended_until).replace('T', ' ')} counts, though "
                "the latest worksheet has a shorter one or none."
            )
        rivals = [
            (n, each)
            for n, each in enumerate(self.attempts, 1)
            if each.source != own.source and not self.chosen
        ]
        for n, each in rivals:
            if own.folder and each.folder not in ("", own.folder):
                yield f"Attempt {number} came as {own.folder}, and attempt {n} as {each.folder}."
            elif own.is_timed_by_worksheet and each.time == own.time:
                yield f"Attempts {n} and {number} have one time, so a worksheet was out of date."
            elif own.submitted and not (each.submitted or each.is_stub):
                yield f"Attempt {n} came without a time, and is taken to be older."
        if own.is_draft:
            yield "This is a draft, which was not submitted for grading."
        if not own.submitted and self.dated_by.submitted:
            yield f"Attempt {number} came without a time, so it is dated like the one before it."

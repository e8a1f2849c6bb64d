"""What `sync` asks of an LMS that it reaches over the network."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Final, Literal, Protocol

from loaderlab.gradebook.people import Person
from loaderlab.lms.grades import Grade

BLANK: Final = ""  # in a grade's place, it clears the one that is there
NewGrade = Grade | Literal[""] | None
NEVER = datetime(9000, 1, 1, tzinfo=timezone.utc)


class HeldBack(Exception):
    """One student is left as they are. The message is the heading that they are listed under."""


@dataclass(frozen=True)
class RemoteFile:
    path: str  # the student chose it
    size: int
    version: str  # equal only for the same contents
    url: str = field(default="", repr=False)  # it may hold a secret
    sequence: int | None = None


@dataclass(frozen=True)
class Upload:
    attempt: int
    submitted: datetime
    files: list[RemoteFile]


@dataclass
class Seat:
    """One student's place in the assignment."""

    user: int
    person: Person
    uploads: list[Upload]  # the oldest first
    attempt: int | None
    due: datetime | None  # their own
    grade: str = ""  # empty, a number, or EX
    late_after: datetime | None = None  # where the LMS has ruled on lateness, or charges for it
    team: str = ""
    held: str = ""  # why nothing can be sent
    wants_grade: bool = False  # it still shows as needing one
    signatures: Collection[str] = ()  # of our comments on this attempt
    is_emptied: bool = False  # any work that it once had was removed


@dataclass(frozen=True)
class Letter:
    """What one student should get. A grade of None, or an empty text, leaves what is there."""

    grade: NewGrade
    text: str
    page: str = ""


@dataclass(frozen=True)
class Terms:
    title: str
    points: float
    due: datetime | None
    notes: list[str]
    deducts_for_lateness: bool = False
    grades_teams_as_one: bool = False
    takes_more_than_full: bool = True
    replaces_comments: bool = False  # or else it adds them
    takes_excusals: bool = True
    shows_comments: bool = True  # at once, without a teacher's release
    drops: Collection[str] = ()  # the kinds of feedback that are turned off


class Site(Protocol):
    id_kind: str  # the one among each person's ids that this site goes by
    terms: Terms

    def seats(self, known: Collection[str]) -> list[Seat]: ...

    def reread_due(self, seats: list[Seat]) -> bool:
        """Brings due times that may be out of date up to date, and says whether any moved."""

    def download(self, file: RemoteFile) -> bytes: ...

    def send(self, seat: Seat, letter: Letter, ours: Collection[str], overwrite: bool) -> "Sent":
        """`ours` has the traces of earlier sends. It raises `HeldBack` rather than do harm."""

    def traces(self, letter: Letter) -> list[str]:
        """What would show later that this letter, and nothing else, is what stands in the LMS."""


@dataclass(frozen=True)
class Sent:
    traces: list[str] = field(default_factory=list)
    note: str = ""


INTERRUPTED = "interrupted"  # the trace of a send whose outcome is not known
CHANGED_MEANWHILE = "Changed in the LMS during this run, so left for the next"
REFUSED = "Refused by the LMS, as in a closed grading period"
NOT_TAKEN = "The LMS did not take one of their feedback files, as when it is over the upload limit"

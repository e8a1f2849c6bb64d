"""One round of `sync`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from loaderlab.checks.text import printable, shorten
from loaderlab.course.model import AnyPath, Course
from loaderlab.errors import UserError, naming_bad_paths
from loaderlab.gradebook.exports import note_exports
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import read_folder
from loaderlab.gradebook.store import Gradebook, write_whole
from loaderlab.grading.progress import OnProgress, Progress, ignore, on_wait
from loaderlab.grading.report import Report
from loaderlab.grading.whole_class import grade
from loaderlab.homework.setting import chosen
from loaderlab.lms.attention import GRADER_ERROR, AttentionList
from loaderlab.lms.canvas import connection as canvas
from loaderlab.lms.canvas.site import open_canvas
from loaderlab.lms.comments import comment, signed
from loaderlab.lms.grades import as_text, out_of
from loaderlab.lms.moodle_api import connection as moodle
from loaderlab.lms.moodle_api.site import open_moodle
from loaderlab.lms.site import BLANK, NOT_TAKEN, REFUSED, HeldBack, Letter, Seat, Site
from loaderlab.lms.sync.inbox import Inbox
from loaderlab.lms.sync.ledger import Entry, Ledger
from loaderlab.lms.sync.plan import TAKEN_BACK, Change, Planner, signature
from loaderlab.lms.sync.public import public_results, public_text
from loaderlab.lms.web import NOT_FETCHED
from loaderlab.reports.pages import feedback_page
from loaderlab.sandbox.cores import CORES

_MAX_COMMENT = 10_000


@dataclass(frozen=True)
class Synced:
    title: str
    changes: list[str]  # those sent, or without `confirm` those that would be
    attention: dict[str, list[str]]  # students, by the reason to look at them
    warnings: list[str]
    downloaded: int  # files
    report: Report | None  # None if nobody has handed in yet
    log: Path

    @property
    def unfinished(self) -> bool:
        return bool(self.attention.keys() & {GRADER_ERROR, REFUSED, NOT_FETCHED, NOT_TAKEN})


@naming_bad_paths()
def sync(
    course: Course,
    address: str = "",
    out: AnyPath = "grades",
    exercises: Sequence[str] | None = None,
    *,
    assignment: str | None = None,
    confirm: bool = False,
    overwrite: bool = False,
    zero_missing: bool = False,
    jobs: int = CORES,
    progress: OnProgress = ignore,
) -> Synced:
    """Do what `loaderlab sync` does once, and print nothing."""
    if not (assignment or exercises):
        raise UserError("Say what is handed in there: an assignment with -a, or exercises with -e.")
    table = course.assignments.get(assignment or "")
    if assignment and not table:
        chosen(course, exercises, assignment)  # which names the nearest
    book, address = Gradebook(Path(out)), address or (table.url if table else "")
    folder = book.folder / "sync" / _place(address)
    _refuse_others_address(course, assignment, address)
    course = chosen(course, exercises, assignment)
    with _holding(book, folder, course.columns), _open(address, folder) as site:
        seats = site.seats(book.memory().students)
        inbox, attention = Inbox(site, seats, folder), AttentionList()
        title = f"{site.terms.title}, out of {site.terms.points:g}"
        warnings = [*site.terms.notes, *_on_due_times(course, site)]
        done = Synced(
            title, [], attention.by_reason, warnings, inbox.downloaded, None, folder / "log.jsonl"
        )
        if not (inbox.work or zero_missing or (folder / "grades.txt").exists()):
            for seat in (seat for seat in seats if seat.held):
                attention.add(seat.held, seat.person.name)
            return done
        write_whole(folder / "grades.txt", " ".join(course.columns))
        ledger, reread, answers = Ledger(done.log), set[int](), 0
        planner = Planner(course, site.terms, ledger, attention, overwrite, zero_missing)
        while True:  # again if a due time has moved, which each student's can do once
            report = grade(course, inbox, book.folder, jobs=jobs, progress=progress)
            report = replace(report, graded=(answers := answers + report.graded))
            graded = read_folder(book, on_wait(progress, "another run to finish"))
            by_id = {r.ids.get(site.id_kind): r for r in graded.only(course.columns).values()}
            records = {seat.user: by_id[seat.person.ids[site.id_kind]] for seat in seats}
            changes = planner.changes(seats, records)
            doubtful = [seat for seat in _at_their_end(seats, changes) if seat.user not in reread]
            if not (doubtful and site.reread_due(doubtful)):
                break
            reread.update(seat.user for seat in doubtful)
            attention.by_reason.clear()
            inbox = Inbox(site, seats, folder)
        if confirm:
            changes = _Sender(course, book, site, planner, jobs, progress).send_all(changes)
        return replace(done, changes=[*map(str, changes)], report=report)


def _at_their_end(seats: list[Seat], changes: list[Change]) -> list[Seat]:
    """Those about to get what is sent only once their time is up, and their teams."""
    final = [change.seat for change in changes if not (change.is_public or change.only_clears)]
    users, teams = {seat.user for seat in final}, {seat.team for seat in final} - {""}
    return [seat for seat in seats if seat.user in users or seat.team in teams]


@dataclass(frozen=True)
class _Sender:
    course: Course
    book: Gradebook
    site: Site
    planner: Planner
    jobs: int
    progress: OnProgress

    def send_all(self, changes: list[Change]) -> list[Change]:
        early = [change.record for change in changes if change.is_public]
        public, sent = public_results(self.course, self.book, early, self.jobs), list[Change]()
        try:
            for change in changes:
                record = change.record
                text = public_text(self.course, record, public) if change.is_public else None
                try:
                    if change.is_public and text is None:
                        raise HeldBack(GRADER_ERROR)
                    if not self._send(change, text):
                        continue
                except HeldBack as reason:
                    self.planner.attention.add(str(reason), change.who)
                else:
                    sent.append(change)
                    self.progress(Progress("sending", f"  {change}"))
        finally:
            self._note(sent)
        return sent

    def _send(self, change: Change, public: str | None) -> bool:
        """False if nothing was to be sent, as when new hidden checks leave a public text as is."""
        seat, ledger = change.seat, self.planner.ledger
        last, ours = ledger.last_sent(seat.user), ledger.traces(seat.user)
        grade = None if change.grade is None else as_text(change.grade)
        feedback = change.signature or (last.feedback if last else "")
        entry = Entry(
            "sending", seat.user, change.record.student, seat.attempt, seat.grade, grade, feedback
        )
        entry = replace(entry, public=signature(seat, public) if public else "")
        is_told = public and entry.public in (*seat.signatures, last and last.public)
        if is_told and grade is None and not (last and last.note):
            ledger.add(replace(entry, state="told already"))
            return False
        letter = _letter(change, public)
        ledger.add(replace(entry, traces=self.site.traces(letter)))
        try:
            sent = self.site.send(seat, letter, ours, self.planner.overwrite)
        except HeldBack:
            ledger.add(replace(entry, state="not sent"))
            raise
        ledger.add(replace(entry, state="sent", traces=sent.traces, note=sent.note))
        if sent.note:
            self.planner.attention.add(sent.note, change.who)
        return True

    def _note(self, sent: list[Change]) -> None:
        records: dict[str, Record] = {change.record.student: change.record for change in sent}
        points = self.site.terms.points
        grades = {
            c.record.student: "blank" if c.grade == BLANK else out_of(c.grade, points)
            for c in sent
            if c.grade is not None
        }
        if grades:
            note_exports(self.book, self.site.terms.title, grades, records)


def _letter(change: Change, public: str | None) -> Letter:
    if not change.signature:
        return Letter(change.grade, "")
    if public:
        text = shorten(printable(public), _MAX_COMMENT)
        return Letter(change.grade, signed(text, signature(change.seat, public)))
    if change.only_clears:
        return Letter(change.grade, signed(TAKEN_BACK, change.signature))
    text = comment(change.record, _MAX_COMMENT)
    return Letter(change.grade, signed(text, change.signature), feedback_page(change.record))


def _place(address: str) -> str:
    """A folder's name for the assignment there. Nobody is contacted without a token."""
    if found := moodle.ADDRESS.fullmatch(address):
        moodle.token()
    elif found := canvas.ADDRESS.fullmatch(address):
        canvas.token()
    else:
        raise UserError(
            "Give the address of the assignment's page, here or as its `url` in course.toml. It "
            "looks like https://SITE/courses/1/assignments/2 or https://SITE/mod/assign/view.php?id=3."
        )
    return _name_in(found)


def _name_in(found: re.Match[str]) -> str:
    return re.sub(r"[^\w.]+", "-", "-".join(found.groups()).partition("//")[2])


def _refuse_others_address(course: Course, assignment: str | None, address: str) -> None:
    def name(url: str) -> str | None:
        found = moodle.ADDRESS.fullmatch(url) or canvas.ADDRESS.fullmatch(url)
        return found and _name_in(found)

    for other, table in course.assignments.items():
        if other != assignment and name(table.url) == name(address):
            raise UserError(f"That is the `url` of {other} in course.toml. Give -a {other}.")


def _open(address: str, folder: Path) -> AbstractContextManager[Site]:
    return (
        open_moodle(address, folder) if moodle.ADDRESS.fullmatch(address) else open_canvas(address)
    )


@contextmanager
def _holding(book: Gradebook, folder: Path, columns: list[str]) -> Iterator[None]:
    book.folder.parent.mkdir(parents=True, exist_ok=True)
    for each in (book.folder, folder.parent, folder):
        each.mkdir(mode=0o700, exist_ok=True)
    note = folder / "grades.txt"
    if note.exists() and (earlier := note.read_text("utf-8")).split() != columns:
        raise UserError(
            f"That address has been synced for {earlier}. To change that, delete {note}."
        )
    try:
        lock = FileLock(folder / ".lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        raise UserError("Another `sync` is at work on that assignment. Let it finish.") from None
    with lock:
        yield


def _on_due_times(course: Course, site: Site) -> Iterator[str]:
    ours, theirs = (
        [course.due[name] for name in course.columns if name in course.due],
        site.terms.due,
    )
    if not (ours or theirs or course.sync.before_due == "everything"):
        yield "this assignment has no due time, so grades and all feedback go out at once."
    for due in (due for due in ours if theirs and abs(due - theirs).total_seconds() > 60):
        yield f"the LMS's due time counts, and not {due:%Y-%m-%d %H:%M %Z} from course.toml."

"""One Moodle assignment, for `sync`."""

import json
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from loaderlab.gradebook.people import Person
from loaderlab.gradebook.store import read_json, write_whole
from loaderlab.lms import moodle_comments
from loaderlab.lms.grades import as_text
from loaderlab.lms.moodle_api.connection import ADDRESS, Connection, connect
from loaderlab.lms.moodle_api.settings import assignment_settings, own_user
from loaderlab.lms.site import (
    CHANGED_MEANWHILE,
    INTERRUPTED,
    NEVER,
    REFUSED,
    HeldBack,
    Letter,
    RemoteFile,
    Seat,
    Sent,
    Terms,
    Upload,
)

_PAGE = "/loaderlab-feedback.html"
_RECHECK_SECONDS = 3600
_WORKFLOW = (
    'grades for new work wait as "Marking completed", and students see nothing of them until you '
    "release them. A change to a released grade for the same work shows at once."
)
_SET_BACK = 'New work came, so they are back at "Marking completed" for you to release'
_HELD = {
    "draft": "Their work is a draft, which is graded once they submit it",
    "reopened": "Reopened, with nothing new handed in",
}
_NO_TEAM = "In no group or in several, so Moodle's default group has their work"
_LOCKED = "Locked or overridden in Moodle's gradebook, so left as they are"
_UNREADABLE = (
    "Marked in Moodle and not released, so their comment cannot be kept. --overwrite replaces it"
)
_COMMENT_KEPT = "Someone wrote inside our comment, so it stays. --overwrite replaces it"


@contextmanager
def open_moodle(address: str, folder: Path) -> Iterator["MoodleSite"]:
    found = ADDRESS.fullmatch(address)
    assert found
    with connect(found["site"]) as moodle:
        yield MoodleSite(moodle, int(found["id"]), folder)


class MoodleSite:
    id_kind = "moodle id"

    def __init__(self, moodle: Connection, module_id: int, folder: Path) -> None:
        self._moodle, self._me, self._dates_file = moodle, own_user(moodle), folder / "due.json"
        self._settings = settings = assignment_settings(moodle, module_id)
        self._id, self._has_workflow = settings["id"], bool(settings["markingworkflow"])
        self._flags: dict[int, Any] = {}
        self._grades: dict[int, Any] = {}
        kind = TypeAdapter(dict[int, tuple[str, float, int]])
        self._dates = read_json(self._dates_file, kind) if self._dates_file.exists() else {}
        lacking = sorted({"comments", "file"} - settings["feedback"])
        notes = [
            f"the feedback type `{kind}` is off in Moodle, so it is not sent." for kind in lacking
        ]
        self.terms = Terms(
            settings["name"],
            float(settings["grade"]),
            _time(settings["duedate"]),
            notes + [_WORKFLOW] * self._has_workflow,
            takes_more_than_full=False,
            replaces_comments=True,
            takes_excusals=False,
            shows_comments=not self._has_workflow and "comments" not in lacking,
            drops=lacking,
        )

    def seats(self, known: Collection[str]) -> list[Seat]:
        users = self._moodle.call(
            "mod_assign_list_participants",
            assignid=self._id,
            groupid=0,
            filter="",
            includeenrolments=0,
        )
        self._read_flags()
        work = {
            (row["userid"], row["groupid"]): row for row in self._rows("submissions", "submissions")
        }
        self._read_grades()
        report = self._moodle.call(
            "gradereport_user_get_grade_items", courseid=self._settings["course"]
        )
        items = {
            user["userid"]: item
            for user in report["usergrades"]
            for item in user["gradeitems"]
            if item.get("cmid") == self._settings["cmid"]
        }
        seats = [self._seat(user, work, items.get(user["id"], {})) for user in users]
        self._set_due_dates(seats, self._is_stale)
        return seats

    def reread_due(self, seats: list[Seat]) -> bool:
        before = [seat.due for seat in seats]
        self._read_flags()
        self._set_due_dates(seats, lambda seat: True)
        return before != [seat.due for seat in seats]

    def download(self, file: RemoteFile) -> bytes:
        return self._moodle.download(file.url, file.size)

    def traces(self, letter: Letter) -> list[str]:
        return moodle_comments.marks_of(moodle_comments.as_ours(letter.text))[:1]

    def send(self, seat: Seat, letter: Letter, ours: Collection[str], overwrite: bool) -> Sent:
        """Moodle replaces the grade, the comment and the files together, so all are read first."""
        now = self._moodle.call(
            "mod_assign_get_submission_status",
            assignid=self._id,
            userid=seat.user,
            moodlewssettingraw=1,
        )
        before = self._grades.get(seat.user)
        self._read_grades()
        work = now["lastattempt"].get("teamsubmission" if seat.team else "submission", {})
        seen = [(u.attempt, u.submitted) for u in seat.uploads]
        is_in = work.get("status") == "submitted"
        if (
            self._grades.get(seat.user) != before
            or seen != [(work.get("attemptnumber"), _time(work.get("timemodified", 0)))] * is_in
        ):
            raise HeldBack(CHANGED_MEANWHILE)
        if "feedback" not in now and self._is_others(before, seat, ours) and not overwrite:
            raise HeldBack(_UNREADABLE)
        plugins = {plugin["type"]: plugin for plugin in now.get("feedback", {}).get("plugins", [])}
        comment, note = _comment(plugins.get("comments", {}), letter, () if overwrite else ours)
        data: dict[str, Any] = {"assignfeedbackcomments_editor": {"text": comment, "format": 1}}
        theirs = [f for f in _files(plugins.get("file", {})) if f"/{f.path}" != _PAGE]
        if letter.text and letter.page and "file" in self._settings["feedback"]:
            files = {f"/{file.path}": self.download(file) for file in theirs}
            data["files_filemanager"] = self._moodle.upload(
                files | {_PAGE: letter.page.encode(errors="backslashreplace")}
            )
        grade = seat.grade if letter.grade is None else as_text(letter.grade)
        state = now["lastattempt"]["gradingstatus"] if self._has_workflow else ""
        traces = [f"work {u.attempt} {u.submitted.timestamp():.0f}" for u in seat.uploads]
        if state in ("inreview", "readyforrelease", "released") and {*traces} - {*ours}:
            state, note = "readyforreview", ". ".join(filter(None, [_SET_BACK, note]))
        elif state in ("notmarked", "inmarking"):
            state = "readyforreview"
        self._moodle.call(
            "mod_assign_save_grade",
            assignmentid=self._id,
            userid=seat.user,
            grade=grade or -1,
            attemptnumber=seat.attempt or 0,
            addattempt=0,
            workflowstate=state,
            applytoall=0,
            plugindata=data,
        )
        self._read_grades()  # Moodle gives the same reply when it has ignored a grade
        stored = self._grades.get(seat.user)
        if seat.uploads and _grade_in(stored) != grade:
            raise HeldBack(REFUSED)
        # Unreleased, what a teacher added cannot be read again, so the mark counts as theirs.
        if stored and not (theirs or moodle_comments.theirs_in(comment)):
            traces.append(f"saved {stored['timemodified']}")
        return Sent(traces, note)

    def _is_others(self, row: Any, seat: Seat, ours: Collection[str]) -> bool:
        if not (
            self._has_workflow
            and row
            and row["grader"] > 0
            and row["attemptnumber"] == seat.attempt
        ):
            return False
        return row["grader"] != self._me or not {f"saved {row['timemodified']}", INTERRUPTED} & {
            *ours
        }

    def _rows(self, kind: str, key: str, **more: int) -> list[Any]:
        reply = self._moodle.call(f"mod_assign_get_{kind}", assignmentids=[self._id], **more)
        return [row for assignment in reply["assignments"] for row in assignment[key]]

    def _read_flags(self) -> None:
        self._flags = {row["userid"]: row for row in self._rows("user_flags", "userflags")}

    def _read_grades(self) -> None:
        since = max((row["timemodified"] for row in self._grades.values()), default=0)
        self._grades |= {row["userid"]: row for row in self._rows("grades", "grades", since=since)}

    def _seat(self, user: Any, work: dict[tuple[int, int], Any], item: Any) -> Seat:
        ids = {self.id_kind: f"moodle-{user['id']}", "email": user.get("email")}
        ids = {
            kind: text for kind, text in (ids | {"id number": user.get("idnumber")}).items() if text
        }
        person = Person(ids.get("email", ids[self.id_kind]), user["fullname"], ids)
        team = user.get("groupid") if self._settings["teamsubmission"] else None
        row = work.get((0, team) if team else (user["id"], 0), {})
        seat = Seat(
            user["id"],
            person,
            [],
            row.get("attemptnumber", 0),
            self.terms.due,
            team=str(team or ""),
        )
        seat.held = _HELD.get(row.get("status", ""), "")
        seat.is_emptied = row.get("status") == "new"
        if self._settings["teamsubmission"] and not team:
            seat.held = _NO_TEAM
        elif row.get("status") == "submitted":
            files = [file for plugin in row["plugins"] for file in _files(plugin)]
            seat.uploads = [
                Upload(
                    row["attemptnumber"],
                    datetime.fromtimestamp(row["timemodified"], timezone.utc),
                    files,
                )
            ]
        if item.get("gradeislocked") or item.get("gradeisoverridden") or item.get("locked"):
            seat.held = _LOCKED
        # After a reopening, only the gradebook still has the earlier attempt's grade.
        in_gradebook = "" if item.get("graderaw") is None else as_text(item["graderaw"])
        seat.grade = _grade_in(self._grades.get(seat.user)) or in_gradebook
        return seat

    def _set_due_dates(self, seats: list[Seat], must_ask: Callable[[Seat], bool]) -> None:
        usual = self._settings["duedate"]
        for seat in seats:
            extension = self._flags.get(seat.user, {}).get("extensionduedate")
            if not extension and must_ask(seat):
                due = self._moodle.call(
                    "mod_assign_get_participant", assignid=self._id, userid=seat.user
                )["duedate"]
                self._dates[seat.user] = self._facts(seat, due), time.time(), due
            seat.due = _time(extension or self._dates.get(seat.user, ("", 0, usual))[2])
            seat.late_after = NEVER if usual and not seat.due else None
        write_whole(self._dates_file, json.dumps(self._dates))

    def _is_stale(self, seat: Seat) -> bool:
        """An override costs a request for each student, so it is asked for only if it matters."""
        if seat.user not in self._dates:
            return bool(seat.uploads)
        asked_for, asked_at, due = self._dates[seat.user]
        is_on_time = any(not due or u.submitted.timestamp() <= due for u in seat.uploads)
        is_settled = is_on_time and due == self._settings["duedate"]
        is_old = time.time() - asked_at > _RECHECK_SECONDS
        return asked_for != self._facts(seat, due) or (is_old and not is_settled)

    def _facts(self, seat: Seat, due: int) -> str:
        submitted = max((upload.submitted.timestamp() for upload in seat.uploads), default=0)
        return f"{submitted} {self._settings['duedate']} {time.time() > due}"


def _time(seconds: int) -> datetime | None:
    return datetime.fromtimestamp(seconds, timezone.utc) if seconds else None


def _grade_in(row: Any) -> str:
    return as_text(float(row["grade"])) if row and float(row["grade"] or -1) >= 0 else ""


def _files(plugin: Any) -> list[RemoteFile]:
    if plugin.get("type") == "onlinetext":
        is_typed = any(field["text"] for field in plugin.get("editorfields", []))
        return [RemoteFile("onlinetext.html", 0, "typed")] * is_typed
    return [
        RemoteFile(
            f"{f['filepath']}{f['filename']}".lstrip("/"),
            f["filesize"],
            f"{f['fileurl']} {f['timemodified']}",
            f["fileurl"],
        )
        for area in plugin.get("fileareas", [])
        for f in area.get("files", [])
    ]


def _comment(plugin: Any, letter: Letter, ours: Collection[str]) -> tuple[str, str]:
    """The teacher's own words stay, after ours. With it comes any note on why nothing changed."""
    current = "".join(field["text"] for field in plugin.get("editorfields", []))
    if not letter.text:
        return current, ""
    if moodle_comments.was_edited(current, ours):
        return current, _COMMENT_KEPT
    return moodle_comments.as_ours(letter.text) + moodle_comments.theirs_in(current), ""

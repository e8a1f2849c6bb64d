"""Downloads each file once, and offers the class to `grade`."""

import hashlib
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from io import BytesIO
from pathlib import Path

from loaderlab.gradebook.people import CANVAS_ID, Person
from loaderlab.gradebook.store import write_whole
from loaderlab.intake import work
from loaderlab.intake.download import Download
from loaderlab.intake.entries import MEGABYTE, Entry, file_entry
from loaderlab.intake.layouts import Owned, Receipt
from loaderlab.lms.site import HeldBack, RemoteFile, Seat, Site, Upload

_MAX_FILES = 100  # of one attempt
_TOO_MUCH = f"the submission is past {_MAX_FILES} code files or {work.MAX_MB_READ} MB"


class Inbox:
    def __init__(self, site: Site, seats: list[Seat], folder: Path) -> None:
        self._site, self._seats, self._folder = site, seats, folder / "files"
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self.downloaded, self.work = 0, dict[str, list[Owned]]()
        for seat in (seat for seat in seats if seat.uploads):
            try:
                files = [owned for upload in seat.uploads for owned in self._owned(seat, upload)]
            except HeldBack as reason:
                seat.held = str(reason)
            else:
                self.work |= {seat.person.ids[site.id_kind]: files} if files else {}

    def enrolled(self, known: Collection[str]) -> list[Person]:
        return [seat.person for seat in self._seats]

    def handed_in(self, out: Path, exercises: Collection[str]) -> AbstractContextManager[Download]:
        return nullcontext(
            Download(self.work, [], "canvas" if self._site.id_kind == CANVAS_ID else "folders")
        )

    def private_paths(self) -> list[Path]:
        return []  # its files are within the results folder

    def _owned(self, seat: Seat, upload: Upload) -> list[Owned]:
        owned, room, count = [], work.MAX_MB_READ * MEGABYTE, 0
        for file in upload.files:
            parts = tuple(filter(None, file.path.split("/"))) or ("file",)
            entry = Entry(parts, file.size, BytesIO)  # for a file that grading only names
            if _may_be_read(file):
                room, count = room - file.size, count + 1
                fits = room >= 0 and count <= _MAX_FILES
                entry = (
                    file_entry(self._stored(file, upload), parts)
                    if fits
                    else Entry(parts, refusal=_TOO_MUCH)
                )
            due, team = seat.late_after or seat.due, seat.team
            receipt = Receipt(
                file.sequence, upload.submitted, attempt=upload.attempt + 1, due=due, team=team
            )
            owned.append(Owned(seat.person.student, entry, seat.person.name, receipt=receipt))
        return owned

    def _stored(self, file: RemoteFile, upload: Upload) -> Path:
        # Moodle keeps a file's address when it is replaced, so the upload's time counts too.
        version = (
            file.version if file.sequence else f"{file.version} {file.size} {upload.submitted}"
        )
        path = self._folder / hashlib.sha256(version.encode(errors="replace")).hexdigest()[:32]
        if not path.exists():
            write_whole(path, self._site.download(file))
            self.downloaded += 1
        return path


def _may_be_read(file: RemoteFile) -> bool:
    name = file.path.rpartition("/")[2].lower()
    if name.endswith(".zip"):
        return file.size <= work.MAX_ZIP_MB * MEGABYTE
    return work.may_hold_code(name) and file.size <= work.MAX_NOTEBOOK_MB * MEGABYTE

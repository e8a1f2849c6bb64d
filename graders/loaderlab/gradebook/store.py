"""The output folder."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from loaderlab.checks.text import natural_order
from loaderlab.course.model import COURSE_FILE
from loaderlab.errors import UserError
from loaderlab.gradebook.memory import Memory
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.upgrade import upgraded

Stored = TypeVar("Stored")
_RECORD, _MEMORY = TypeAdapter(Record), TypeAdapter(Memory)
_SYSTEM_FILES = ("Thumbs.db", "desktop.ini")
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|%]|^\.')
_UNFINISHED = ".loaderlab-part"


class Gradebook:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.results = folder / "results"
        self.feedback = folder / "feedback"
        self.table = folder / "grades.csv"
        self.report = folder / "report.html"
        self.adjustments = folder / "adjustments.csv"
        self.mark_files = [folder / f"{name}.csv" for name in ("marks", "comments", "causes")]
        self.similar = folder / "similar.csv"
        self.likeness = folder / "similar.json"
        self.exports = folder / "exported.json"
        self.memory_file = folder / "class.json"
        self._sent = folder / "sent-comments.json"
        self.strays: list[str] = []  # a sentence for each file that `records` passed over

    @contextmanager
    def opened(self, on_wait: Callable[[], None], patience: float = -1) -> Iterator[None]:
        """Create the folder and hold it, waiting for any other run that has it, or for so long."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        folders = self.folder, self.results, self.feedback
        for folder in folders:
            folder.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(self.folder / ".lock", mode=0o600)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            on_wait()
            try:
                lock.acquire(timeout=patience)
            except Timeout:
                raise UserError(
                    f"Another run is busy with {self.folder}. Try again after it."
                ) from None
        try:
            for stale in (path for folder in folders for path in folder.glob(f"*{_UNFINISHED}")):
                stale.unlink()
            yield
        finally:
            lock.release()

    def records(self) -> Iterator[Record]:
        """A file is a result only under the name of the student whom it holds."""
        self.strays = []
        for path in sorted(self.results.glob("[!.]*"), key=lambda path: natural_order(path.stem)):
            if path.name not in _SYSTEM_FILES and (record := self._own_record(path)):
                yield record

    def _own_record(self, path: Path) -> Record | None:
        record = None
        try:
            if path.suffix == ".json" and path.is_file():
                record = upgraded(read_json(path, _RECORD))
        except UserError:
            if self._may_be_damaged(path):
                raise
        if record is None:
            self.strays.append(f"{path.name} in {self.results} is no result, and was not read.")
            return None
        own = self.result_of(record.student)
        if not own.exists():
            raise UserError(f"{path} is a copy of {own.name}, which is gone. Rename or delete it.")
        if own.samefile(path) and not path.is_symlink():
            return record
        self.strays.append(
            f"{path.name} in {self.results} is a copy of {own.name}, and was not read."
        )
        return None

    def _may_be_damaged(self, path: Path) -> bool:
        """Whether a file that cannot be read could be the only result of a student."""
        has_page = (self.feedback / f"{path.stem}.html").exists()
        return (
            has_page
            or path.stem in map(file_stem, self.memory().students)
            or (b'"format"' in path.read_bytes()[:100] and not self.memory_file.exists())
        )

    def load(self, student: str) -> Record:
        path = self.result_of(student)
        record = upgraded(read_json(path, _RECORD)) if path.exists() else Record(student=student)
        if record.student != student:
            raise UserError(f"{path} holds the results of {record.student}. Move it.")
        return record

    def delete(self, student: str) -> None:
        self.page_of(student).unlink(missing_ok=True)
        self.result_of(student).unlink()

    def memory(self) -> Memory:
        return read_json(self.memory_file, _MEMORY) if self.memory_file.is_file() else Memory()

    def remember(self, memory: Memory) -> None:
        write_whole(self.memory_file, json.dumps(memory, default=vars, indent=1) + "\n")

    def unapplied_changes(self) -> list[str]:
        """A sentence for each file that decides grades, and was saved after the last run."""
        runs = dict.fromkeys([self.adjustments_in_use(), *self.mark_files], self.table)
        if course := self.course_folder():  # `review` also writes the table, but sets no assignment
            runs[course / COURSE_FILE] = self.memory_file
        return [
            f"{path} is newer than the grades. "
            "Changes to it count only after `loaderlab grade` has run again."
            for path, written in runs.items()
            if 0 < max(map(saved_at, (written, self.memory_file))) < saved_at(path)
        ]

    def adjustments_in_use(self) -> Path:
        return self.folder / (self.memory().adjustments or self.adjustments.name)

    def course_folder(self) -> Path | None:
        """That of the latest run."""
        return self.found_again(way) if (way := self.memory().course) else None

    def way_to(self, path: Path) -> str:
        """From this folder, so that the two can be moved together."""
        folder, path = self.folder.resolve(), path.resolve()
        return os.path.relpath(path, folder) if path.anchor == folder.anchor else str(path)

    def found_again(self, way: str) -> Path:
        return Path(os.path.normpath(self.folder.resolve() / way))

    def sent_comments(self) -> dict[str, list[str]]:
        """Hashes of those that went to Moodle, by participant."""
        return (
            read_json(self._sent, TypeAdapter(dict[str, list[str]])) if self._sent.is_file() else {}
        )

    def note_sent_comments(self, sent: dict[str, list[str]]) -> None:
        write_whole(self._sent, json.dumps(sent) + "\n")

    def page_of(self, student: str) -> Path:
        return self.feedback / f"{file_stem(student)}.html"

    def result_of(self, student: str) -> Path:
        return self.results / f"{file_stem(student)}.json"

    def save(self, record: Record) -> None:
        ordered = {
            key: record.exercises[key] for key in sorted(record.exercises, key=natural_order)
        }
        text = json.dumps(replace(record, exercises=ordered), default=vars, indent=1)
        write_whole(self.result_of(record.student), text + "\n")


def saved_at(path: Path) -> int:
    """0 if there is no such file."""
    return path.stat().st_mtime_ns if path.is_file() else 0


def file_stem(student: str) -> str:
    """An id comes from a student's own file names, so it must not be able to name a path."""
    return _UNSAFE_IN_A_NAME.sub(
        lambda found: quote(found[0], safe="").replace(".", "%2E"), student
    )


def write_whole(path: Path, text: str | bytes) -> None:
    """A reader finds the old file or the new one, never a part. Only its owner can open it."""
    data = text if isinstance(text, bytes) else text.encode(errors="backslashreplace")
    if path.is_file() and not path.stat().st_mode & 0o077 and path.read_bytes() == data:
        return
    handle, temporary = tempfile.mkstemp(dir=path.parent, suffix=_UNFINISHED)
    try:
        with open(handle, "wb") as file:
            file.write(data)
        os.replace(temporary, path)
    except OSError as error:  # which names no file, or our temporary one
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        Path(temporary).unlink(missing_ok=True)


def read_json(path: Path, kind: TypeAdapter[Stored]) -> Stored:
    try:
        return kind.validate_python(json.loads(path.read_bytes()))
    except ValueError as error:
        raise UserError(
            f"{path} is not a result that this version can read. Restore it, move it, or choose "
            "another --out."
        ) from error

"""Reads the code that one student handed in. Whatever goes wrong affects that student alone."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from io import BytesIO

from loaderlab.checks.decoding import as_code
from loaderlab.intake.entries import MEGABYTE, Entry, Refused, zip_entries
from loaderlab.intake.layouts import Owned, Receipt
from loaderlab.intake.notebook import notebook_code, opens_like_a_notebook

MAX_CODE_MB, MAX_NOTEBOOK_MB, MAX_ZIP_MB = 1, 20, 100
MAX_ZIP_FILES, MAX_ZIP_UNPACKED_MB, MAX_ZIP_DEPTH = 50_000, 1_000, 3
MAX_FILES_READ, MAX_MB_READ = 1_000, 200
MAX_NOTES = 20
_TYPED_IN = ("text.html", "link.html", "onlinetext.html")
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")


@dataclass(frozen=True)
class CodeFile:
    path: str
    source: bytes
    submitted: datetime | None
    marked_late: bool
    receipt: Receipt = field(default_factory=Receipt)


@dataclass
class Work:
    files: list[CodeFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files_read: int = 0
    bytes_read: int = 0
    typed_in: str = ""  # a sentence, if the LMS's text box was used


def is_answer_like(name: str) -> bool:
    return name.lower().endswith((".py", ".txt", ".ipynb", ".json"))


def may_hold_code(name: str) -> bool:
    return is_answer_like(name) or ".ipynb" in name or "." not in name


def read_work(handed_in: list[Owned]) -> Work:
    work = Work()
    # In what came through an LMS, a timestamp.txt is the student's own.
    times = _nbgrader_times([owned.entry for owned in handed_in if not owned.receipt], work)
    for owned in handed_in:
        receipt = owned.receipt or Receipt(submitted=times.get(owned.entry.parts[:1]))
        origin = CodeFile("", b"", receipt.submitted, owned.marked_late, receipt)
        _add(work, owned.entry, origin, depth=0)
    if typed := [o.entry.path for o in handed_in if o.receipt and o.entry.path in _TYPED_IN]:
        work.typed_in = f"{typed[0]} is a text entry or a link, and only files are graded."
    if len(work.notes) > MAX_NOTES:
        work.notes[MAX_NOTES:] = [f"{len(work.notes) - MAX_NOTES} more files were not read."]
    return work


def _add(work: Work, entry: Entry, origin: CodeFile, depth: int) -> None:
    name = entry.path.lower()
    if entry.is_folder:
        return
    try:
        if name.endswith(".zip"):
            for inner in _zip_members(work, entry, depth):
                _add(work, replace(inner, parts=entry.parts + inner.parts), origin, depth + 1)
        elif name.endswith(".ipynb") or _is_renamed_notebook(entry):
            source = notebook_code(_read(work, entry, MAX_NOTEBOOK_MB))
            if len(source) > MAX_CODE_MB * MEGABYTE:
                raise Refused(f"its code is larger than {MAX_CODE_MB} MB")
            work.files.append(replace(origin, path=entry.path, source=source))
        elif name.endswith((".py", ".txt")) or entry.refusal:
            source = as_code(_read(work, entry, MAX_CODE_MB)).encode()
            work.files.append(replace(origin, path=entry.path, source=source))
        elif name.endswith(_OTHER_ARCHIVES):
            raise Refused("only zip archives are opened")
    except Refused as reason:
        work.notes.append(f"{entry.path[:200] or 'The folder'} was not read: {reason}.")


def _is_renamed_notebook(entry: Entry) -> bool:
    name = entry.path.rpartition("/")[2].lower()
    return may_hold_code(name) and opens_like_a_notebook(entry.start(1000))


def _read(work: Work, entry: Entry, max_megabytes: int) -> bytes:
    if work.files_read >= MAX_FILES_READ or work.bytes_read > MAX_MB_READ * MEGABYTE:
        raise Refused(f"the submission is past {MAX_FILES_READ:,} code files or {MAX_MB_READ} MB")
    work.files_read += 1
    data = entry.read(max_megabytes)
    work.bytes_read += len(data)
    return data


def _zip_members(work: Work, entry: Entry, depth: int) -> list[Entry]:
    if depth >= MAX_ZIP_DEPTH:
        raise Refused(f"it is inside {MAX_ZIP_DEPTH} other zips")
    data = _read(work, entry, MAX_ZIP_MB)
    if data.count(b"PK\x01\x02") > MAX_ZIP_FILES:  # far quicker than listing them
        raise Refused(f"it holds over {MAX_ZIP_FILES:,} files")
    return zip_entries(BytesIO(data), MAX_ZIP_FILES, MAX_ZIP_UNPACKED_MB)


def _nbgrader_times(entries: list[Entry], work: Work) -> dict[tuple[str, ...], datetime]:
    """When each assignment's folder was submitted, from the file that `collect` puts in it."""
    times = {}
    for entry in entries:
        if entry.parts[1:] == ("timestamp.txt",):
            with suppress(Refused, ValueError):
                text = entry.read(1).decode("utf-8-sig").strip()
                moment = datetime.fromisoformat(text.removesuffix(" UTC"))
                if moment.tzinfo or text.endswith(" UTC"):
                    times[entry.parts[:1]] = moment.replace(tzinfo=moment.tzinfo or timezone.utc)
                    continue
            work.notes.append(f"{entry.path} holds no time with a zone, and was not used.")
    return times

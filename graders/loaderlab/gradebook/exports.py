"""exported.json: the number that last went to an LMS for each grade, for settling disputes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from loaderlab.gradebook.record import Record
from loaderlab.gradebook.store import Gradebook, read_json, write_whole


@dataclass(frozen=True)
class Export:
    to: str
    grade: str  # as the LMS got it, with its maximum there
    at: str
    finals: dict[str, float | None]  # the grades that it was made of, as they stood


_EXPORTS = TypeAdapter(dict[str, dict[str, Export]])


def read_exports(book: Gradebook) -> dict[str, dict[str, Export]]:
    """By student, and by exercise or assignment."""
    return read_json(book.exports, _EXPORTS) if book.exports.is_file() else {}


def note_exports(
    book: Gradebook, to: str, grades: Mapping[str, str], records: Mapping[str, Record]
) -> None:
    exports, now = read_exports(book), datetime.now().astimezone().isoformat(timespec="seconds")
    for student in (student for student in grades if student in records):
        record = records[student]
        finals = {name: record.final_grade(name).final for name in record.exercises}
        own = exports.setdefault(student, {})
        own |= dict.fromkeys(finals, Export(to, grades[student], now, finals))
    write_whole(book.exports, json.dumps(exports, default=vars, indent=1) + "\n")

"""What Moodle's worksheet says of each submission, in English, German, French or Spanish."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime

from loaderlab.errors import UserError
from loaderlab.gradebook.sheets import Row
from loaderlab.intake.layouts import Receipt

_GROUP = ("group", "gruppe", "groupe", "grupo")
_STATUS = ("status", "statut", "estado", "estatus")
_SUBMITTED = re.compile(r".*\((?:submission|abgabe|travail remis|remise|entrega|envío)\)")
_DRAFT = re.compile(r"draft|entwurf|brouillon|borrador")
_NOTHING = re.compile(r"no submission|keine abgabe|pas de travail|sin entrega|sin envío")
_MONTHS = (
    *("january januar janvier enero", "february februar février febrero", "march märz mars marzo"),
    *("april avril abril", "may mai mayo", "june juni juin junio", "july juli juillet julio"),
    *("august août agosto", "september septembre septiembre", "october oktober octobre octubre"),
    *("november novembre noviembre", "december dezember décembre diciembre"),
)
_MONTH = {word: number for number, words in enumerate(_MONTHS, 1) for word in words.split()}
_MOMENT = re.compile(r"(\d\d?)\D+(\d{4})\D+(\d\d?):(\d\d)\s*(?:([ap])\.?\s?m)?")
_MINUTES = {
    r"years?|jahre?|an(?:née)?s?|años?": 525_600,
    r"days?|tage?|jours?|días?": 1_440,
    r"hours?|stunden?|heures?|horas?": 60,
    r"min\w*": 1,
    r"s|se[ckg]\w*": 1 / 60,
}


def group_of(row: Row) -> str:
    """Only a team assignment has that column."""
    return next(filter(None, map(row.__getitem__, _GROUP)), "")


def is_draft(row: Row) -> bool:
    return bool(_DRAFT.match(_status(row)))


def has_submitted_nothing(row: Row) -> bool:
    return bool(_NOTHING.match(_status(row)))


def receipt_of(row: Row) -> Receipt:
    """A status reads: Submitted for grading - 2 days late - Extension granted until: (a date)."""
    times = (text for heading, text in row.cells.items() if _SUBMITTED.fullmatch(heading))
    parts = _status(row).split(" - ")
    extensions = list(filter(None, map(_moment, parts)))
    minutes = sum(_minutes(part) for part in parts if not _MOMENT.search(part))
    return Receipt(
        submitted=_moment(next(times, "").casefold()),
        is_draft=is_draft(row) if _status(row) else None,
        minutes_late=minutes if _status(row) else None,
        extended_until=max(extensions, default=None),
    )


def _status(row: Row) -> str:
    return next(filter(None, map(row.__getitem__, _STATUS)), "").casefold()


def _moment(text: str) -> datetime | None:
    """Moodle writes it in the teacher's time zone, and does not name that."""
    months = [_MONTH[word] for word in re.findall(r"\w+", text) if word in _MONTH]
    if months and (found := _MOMENT.search(text)):
        day, year, hour, minute = map(int, found.groups()[:4])
        hour = hour % 12 + 12 * (found[5] == "p") if found[5] else hour
        with suppress(ValueError):
            return datetime(year, months[-1], day, hour, minute)
    return None


def _minutes(text: str) -> float:
    return sum(
        int(count) * minutes
        for unit, minutes in _MINUTES.items()
        for count in re.findall(rf"(\d{{1,6}})\s(?:{unit})\b", text)
    )


def refuse_other_worksheet(name: str, students: Iterable[tuple[Mapping[str, str], str]]) -> None:
    """Each has their stored numbers, and the one in the worksheet. Moodle numbers each anew."""
    owners = Counter(n for stored, number in students for n in stored if stored[n] == number)
    if owners and name not in owners and owners.most_common(1)[0][1] > 1:
        other = owners.most_common(1)[0][0]
        raise UserError(f"That is the worksheet of {other}. Download the one for {name}.")

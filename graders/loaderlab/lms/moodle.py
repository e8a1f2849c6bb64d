"""Fills Moodle's offline grading worksheet, and packs the feedback files."""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from loaderlab.errors import UserError
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.results import scheme_of
from loaderlab.gradebook.roster import roster_of
from loaderlab.gradebook.sheets import Row, Sheet, as_heading, find_sheet
from loaderlab.gradebook.totals import with_totals
from loaderlab.gradebook.worksheet import group_of, is_draft, refuse_other_worksheet
from loaderlab.lms.attention import AttentionList
from loaderlab.lms.grades import Grading, as_text, out_of
from loaderlab.lms.moodle_comments import marks_of, our_comment, replacing
from loaderlab.lms.seats import places
from loaderlab.reports.pages import feedback_page

# In English, German, French and Spanish.
_IDENTIFIER = ("identifier", "id", "identifiant", "identificador")
_GRADE = ("grade", "bewertung", "note", "calificación")
_MAXIMUM = ("maximum grade", "bestwertung", "note maximale", "calificación máxima")
_CHANGEABLE = (
    "grade can be changed",
    "bewertung kann geändert werden",
    "la note peut être modifiée",
    "la calificación puede ser cambiada",
)
_COMMENT = (
    "feedback comments",
    "feedback als kommentar",
    "feedback par commentaires",
    "comentarios de retroalimentación",
)
_NO = ("no", "nein", "non")

_KIND = "a Moodle grading worksheet"
_PARTICIPANT = re.compile(r"\D+(\d+)")
_KEPT = "Their comment has words of yours, so it is left as it is. Their feedback file is new"


@dataclass(frozen=True)
class Columns:
    identifier: str
    grade: str
    maximum: str
    changeable: str  # this and the next are empty if there is none
    comment: str


@dataclass(frozen=True)
class Upload:
    text: str
    feedback_zip: bytes
    students: int
    comments: str = ""  # a second worksheet, if `text` had to leave that column out
    grades: dict[str, str] = field(default_factory=dict)  # by student


def read_worksheet(path: Path, grade_title: str, comment_title: str) -> tuple[Sheet, Columns]:
    """The titles are for other languages, where the columns must be in Moodle's own order."""
    grades = [as_heading(grade_title)] if grade_title else _GRADE
    sheet = find_sheet(path, grades, _KIND)
    if sheet is None:
        raise UserError(
            f"{path} is not {_KIND}: it has no column `{grade_title or 'Grade'}`. Choose Download "
            "grading worksheet in the assignment. For another language, give --grade-column."
        )

    def first(*known: str) -> str:
        return next((heading for heading in sheet.headings if heading in known), "")

    grade, identifier = first(*grades), first(*_IDENTIFIER) or sheet.headings[0]
    after_grade = sheet.headings[sheet.headings.index(grade) + 1 :][:1] if grade_title else []
    maximum = first(*_MAXIMUM) or first(*after_grade)
    if not any(_PARTICIPANT.fullmatch(row[identifier]) for row in sheet.rows):
        raise UserError(
            f"{path} is not {_KIND}: it has no identifier such as `Participant 70412`. "
            "Choose Download grading worksheet in the assignment."
        )
    if not maximum:
        raise UserError(
            f"{path} has no `Maximum grade`, as when a scale is used. "
            "Set the assignment's grade type to Point, and download it again."
        )
    comments = first(as_heading(comment_title)) if comment_title else first(*_COMMENT)
    if comment_title and not comments:
        raise UserError(f"{path} has no column `{comment_title}`. Check --comment-column.")
    return sheet, Columns(identifier, grade, maximum, first(*_CHANGEABLE), comments)


def fill_worksheet(
    sheet: Sheet,
    columns: Columns,
    records: Mapping[str, Record],
    zero_missing: bool,
    notices: AttentionList,
    sent: dict[str, list[str]] | None = None,
) -> Upload:
    """Students who get no grade are left out, since a blank cell would erase a comment.

    `sent` has the marks of each participant's earlier comments, and gains those of the new ones.
    """
    roster = roster_of(sheet.path, sheet.headings, sheet.rows, columns.identifier)
    sent = {} if sent is None else sent
    lines, commented, pages, given = [sheet.titles], [sheet.titles], dict[str, str](), {}
    seated = places(roster, records, notices)
    if scheme := scheme_of(records):
        known = (
            (p.record.participants, _participant(p.row, columns.identifier))
            for p in seated
            if p.record
        )
        refuse_other_worksheet(scheme.id, known)
    for place in seated:
        row, record, who = place.row, place.record, place.who
        participant = _participant(row, columns.identifier)
        grading = Grading(row.points(columns.maximum), zero_missing, notices)
        if (grade := _grade(grading, record, who, row, columns)) is None:
            continue
        # English Moodle reads 7,50 as 7, and a spreadsheet may have put the commas in.
        like = "" if columns.grade == "grade" else row[columns.maximum]
        filled = {columns.grade: as_text(grade, like)}
        if record:
            pages |= _team_page(record) if group_of(row) else {participant: feedback_page(record)}
            given[record.student] = out_of(grade, grading.points)
        if columns.comment:
            ours, marks = our_comment(record), sent.get(participant, [])
            if cell := replacing(row[columns.comment], ours, marks):
                filled[columns.comment] = cell
                sent[participant] = [*dict.fromkeys([*marks, marks_of(ours)[0]])]
            else:
                notices.add(_KEPT, who)
        lines.append([filled.get(h, c) for h, c in zip(sheet.headings, row.values, strict=True)])
        commented += [lines[-1]] * (columns.comment in filled)
    if not columns.comment or lines == commented:
        return Upload(sheet.dialect.write(lines), _zipped(pages), len(lines) - 1, "", given)
    # Moodle overwrites the comment of every row, unless the whole column is absent.
    others = [n for n, heading in enumerate(sheet.headings) if heading != columns.comment]
    grades = sheet.dialect.write([line[n] for n in others] for line in lines)
    comments = sheet.dialect.write(commented) if commented[1:] else ""
    return Upload(grades, _zipped(pages), len(lines) - 1, comments, given)


def _participant(row: Row, column: str) -> str:
    found = _PARTICIPANT.fullmatch(row[column])
    if not found:
        row.refuse(f"{row[column]!r} is no participant's identifier. Delete the row.")
    return found[1]


def _grade(
    grading: Grading, record: Record | None, who: str, row: Row, columns: Columns
) -> float | None:
    """Names each student whom Moodle would pass over without a word."""
    notices = grading.notices
    if columns.changeable and row[columns.changeable].casefold() in _NO:
        notices.add("Locked or overridden in Moodle's gradebook, so left as they are", who)
        return None
    grade = grading.decide(record, who, row[columns.grade])
    if isinstance(grade, str):
        notices.add("Excused. Exclude their grade in Moodle's gradebook yourself", who)
    if isinstance(grade, str) or grade is None:
        return None
    if grade > grading.points:
        notices.add("Cut to the maximum, above which Moodle takes no grade", who)
        grade = grading.points
    if record and is_draft(row):
        notices.add("Moodle has their work as a draft. Check that it should count", who)
    if grade == 0:
        notices.add("Check after the upload, as some Moodle versions skip a 0", who)
    grading.note_replacement(who, row[columns.grade], grade)
    return grade


def _team_page(record: Record) -> dict[str, str]:
    """Moodle files it by the group's number and shows it to all members, so it is nobody's own."""
    histories = (history for name in record.exercises for history in record.histories_of(name))
    folders = [history[history.counting].folder for history in histories if history.attempts]
    name, _, number = next(filter(None, folders), "").rpartition("_")
    schemes = {each: record.schemes[each] for each in record.exercises if each in record.schemes}
    shared = Record(student=number, name=name, exercises=record.exercises, parts=record.parts)
    shared = replace(shared, schemes=schemes, rulings=record.rulings)
    return {number: feedback_page(with_totals(shared))} if number else {}


def _zipped(pages: Mapping[str, str]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for participant, page in pages.items():
            # Moodle goes by the number alone, so no student's name need be made safe for a path.
            name = f"Participant_{participant}_assignsubmission_file_/feedback.html"
            archive.writestr(name, page.encode(errors="backslashreplace"))
    return data.getvalue()

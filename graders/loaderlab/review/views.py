"""The marking pages: one for a student's work, and one for a cause."""

from collections import Counter

from loaderlab.course.assignment import OVERRIDE
from loaderlab.errors import UserError
from loaderlab.gradebook.mark_files import Key, version
from loaderlab.gradebook.marks import work_id
from loaderlab.gradebook.record import Record
from loaderlab.reports.pages import render
from loaderlab.review.desk import Desk

_REUSED = 200  # comments on offer


def student_page(desk: Desk, student: str, name: str, marker: str) -> str:
    record = desk.load(student)
    if name not in record.exercises:
        raise UserError(f"There are no results for {name!r}.")
    everyone, needs = [*desk.overview.names], desk.overview.marking.get(name, {})
    place = everyone.index(student)
    others = everyone[place + 1 :] + everyone[:place]
    criteria = [*(line.id for line, _ in record.rubric(name)), OVERRIDE]
    said = Counter(
        row["comment"] for sheet in ("marks", "comments") for row in desk.files.rows[sheet].values()
    )
    return render(
        "mark.html",
        record=record,
        name=name,
        marker=marker,
        label=desk.overview.label(student),
        looked={"student": student, "grade": name, "work": work_id(*record.sources(name))},
        marks={c: _row(desk, "marks", (student, name, c)) for c in criteria},
        comments=[
            _row(desk, "comments", key) | {"now": _line_now(record, key)}
            for key in desk.files.rows["comments"]
            if key[0] == student and key[1] in record.slots(name).values()
        ],
        files={
            s: work_id(r.source)
            for s in record.slots(name).values()
            if (r := record.result_in(s)) and r.source
        },
        reusable=[text for text, _ in said.most_common(_REUSED) if text],
        needs=needs,
        following=(others or [student])[0],
        previous=(others or [student])[-1],
        unmarked=next((other for other in others if needs.get(other)), None),
    )


def cause_page(desk: Desk, slot: str, cause: str, marker: str) -> str:
    if not (mistake := desk.overview.causes.get((slot, cause))):
        raise UserError("No student has that finding now.")
    row = _row(desk, "causes", (slot, cause))
    return render("cause.html", overview=desk.overview, mistake=mistake, row=row, marker=marker)


def _row(desk: Desk, sheet: str, key: Key) -> dict[str, object]:
    row = desk.files.rows[sheet].get(key)
    return {"cells": row.cells if row else {}, "was": version(sheet, row)}


def _line_now(record: Record, key: Key) -> int:
    _, slot, line, work = key
    source = result.source if (result := record.result_in(slot)) else ""
    own = (c for c in record.comments.get(slot, []) if (c.line, c.work) == (int(line), work))
    return next((comment.line_in(source) for comment in own), 0)

"""The HTML pages. Everything is escaped, and nothing is fetched from anywhere."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from loaderlab.gradebook import sentences
from loaderlab.gradebook.marks import is_outdated
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.rulings import cause_of, findings_of
from loaderlab.gradebook.store import file_stem
from loaderlab.judge.result import ExerciseResult
from loaderlab.reports.code import code_lines
from loaderlab.reports.concerns import finding_anchor
from loaderlab.reports.digest import without_quoted_lines
from loaderlab.reports.overview import Overview
from loaderlab.runner.finding import Finding


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("loaderlab.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = cause_of, code_lines, finding_anchor, findings_of, is_outdated, without_quoted_lines
    environment.globals |= {helper.__name__: helper for helper in helpers} | {"say": sentences}
    environment.filters["points"] = "{:g}".format
    environment.filters["page"] = lambda student: quote(
        f"feedback/{file_stem(student)}.html", errors="surrogateescape"
    )
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def feedback_page(record: Record) -> str:
    """Made from one student's record alone."""
    return render(
        "feedback.html", record=record, first=_costliest(record), stamp=feedback_stamp(record)
    )


def feedback_stamp(record: Record) -> str:
    """It changes with the record, and with the code and templates that make the page."""
    return hashlib.sha256(_makers() + ascii(record).encode()).hexdigest()[:24]


@cache
def _makers() -> bytes:
    package = Path(__file__).parents[1]
    patterns = "reports/*.py", "reports/templates/*", "gradebook/*.py", "homework/*.py"
    paths = sorted(path for pattern in patterns for path in package.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def report_page(overview: Overview, review: bool = False) -> str:
    """With `review`, it links to the marking pages that only that command serves."""
    return render("report.html", overview=overview, review=review)


def _costliest(record: Record) -> tuple[str, ExerciseResult, Finding] | None:
    """With its slot and its result. Work not yet begun comes last."""
    found = [
        (record.slots(name)[exercise], result, finding)
        for name in record.exercises
        if not record.final_grade(name).excused
        for exercise, result in record.sections(name).items()
        for finding in findings_of(result)[:1]
    ]
    return min(found, key=lambda each: (not each[2].started, -each[2].lost), default=None)

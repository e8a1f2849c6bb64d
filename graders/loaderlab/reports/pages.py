"""The HTML pages. Everything is escaped, and nothing is fetched from anywhere."""

from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from loaderlab.checks.cells import places
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.sentences import adjustment_sentences, counting, slip_day_sentences
from loaderlab.gradebook.store import file_stem
from loaderlab.reports.overview import Overview
from loaderlab.runner.finding import Finding
from loaderlab.runner.verdict import Verdict


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("loaderlab.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "adjustment_sentences": adjustment_sentences,
        "counting": counting,
        "slip_day_sentences": slip_day_sentences,
    }
    environment.filters["places"] = places
    environment.filters["points"] = "{:g}".format
    environment.filters["page"] = lambda student: quote(
        f"feedback/{file_stem(student)}.html", errors="surrogateescape"
    )
    return environment


def feedback_page(record: Record) -> str:
    """Made from one student's record alone."""
    template = _environment().get_template("feedback.html")
    return template.render(record=record, first=_first_to_fix(record))


def report_page(overview: Overview) -> str:
    return _environment().get_template("report.html").render(overview=overview)


def _first_to_fix(record: Record) -> tuple[str, Finding | Verdict] | None:
    """The costliest finding, or else the first failed check. Work not yet begun comes last."""
    ranked: list[tuple[tuple[bool, float], str, Finding | Verdict]] = []
    for column in (name for name in record.exercises if not record.final_grade(name).excused):
        for exercise, result in record.sections(column).items():
            name = record.slots(column)[exercise]
            ranked += [((not f.started, -f.lost), name, f) for f in result.findings]
            failed = [] if result.findings else [c for c in result.checks if c.lost_points]
            ranked += [((c.status == "not_started", 0), name, c) for c in failed]
    return min(ranked, key=lambda entry: entry[0])[1:] if ranked else None

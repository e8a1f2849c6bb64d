"""Wherever a student reads a result, it shows findings and not failed checks."""

import pytest
from bs4 import BeautifulSoup

from loaderlab.course.load import load_course
from loaderlab.gradebook.record import Record
from loaderlab.lms.bundles.rows import rows
from loaderlab.lms.bundles.submission import grade_submission
from loaderlab.lms.comments import comment
from loaderlab.reports.overview import Overview
from loaderlab.reports.pages import feedback_page
from support import ROOT, write_files
from support.findings import changed, graded

TWO_FAULTS = changed(
    "ex3",
    ("self.w\n", "self.w + 1  # <b>\n"),
    ("min(w, horizon, stride) < 1", "min(w, horizon) < 1"),
)


@pytest.fixture(scope="module")
def record():
    return Record(student="s", exercises={"ex3": graded("ex3", TWO_FAULTS)})


def test_the_comment_has_each_finding_once_the_costliest_first(record):
    heads = [line for line in comment(record, 10_000).splitlines() if line.startswith("✗")]
    assert [head.split("   ")[1] for head in heads] == ["core, -9.6 of 16", "edge, -2.6 of 13"]


def test_the_page_marks_the_students_lines_as_text(record):
    page = feedback_page(record)
    assert page.count("<article") == 2
    marked = [line.text for line in BeautifulSoup(page, "html.parser").select(".marked")]
    assert "23 return len(self.series) - self.w + 1 # <b>" in marked  # the parser joins spaces
    assert "<b>" not in page


def test_the_report_counts_each_finding(record):
    overview = Overview([], [], [])
    overview.add(record)
    named = [mistake.id for mistake in overview.common_mistakes]
    assert named == ["last-window-has-no-target", "size-not-checked"]


def test_a_bundle_adds_up_to_the_grade_and_shows_only_public_findings_at_once(record, tmp_path):
    write_files(tmp_path, {"job/in/window_dataset.py": TWO_FAULTS})
    (tmp_path / "job/results").mkdir()
    course = load_course(ROOT, ["ex3"])
    outcome = grade_submission(course, [], tmp_path / "job", tmp_path / "job/in")
    assert (outcome.score, outcome.max_score) == (record.total, 29)
    for with_hidden in (False, True):
        shown = list(rows(outcome, with_hidden))
        assert sum(row.score for row in shown) == pytest.approx(record.total)
        assert sum(row.max_score for row in shown) == 29
        at_once = "".join(row.text for row in shown if not row.hidden)
        assert at_once.count("✗") == 1
        assert "Forecast" not in at_once
        assert "".join(row.text for row in shown if row.hidden).count("✗") == 2 * with_hidden

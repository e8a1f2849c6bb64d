"""An instructor's week: a large download, a killed run, regrades, adjustments and the reports."""

import re
import shutil
from functools import partial
from types import SimpleNamespace

import pytest

from support import (
    TINY,
    TINY_REFERENCE,
    copy_tiny_course,
    edit,
    eventually,
    read_results,
    read_table,
    write_files,
)
from support.canvas_class import MARKUP, WRONG, canvas_class
from support.programs import Forked, loaderlab

CANVAS = "grade", "submissions.zip", "--roster", "export.csv", "--course", TINY


def canvas_folder(folder, size):
    archive, roster, expected = canvas_class(size)
    write_files(folder, {"submissions.zip": archive, "export.csv": roster})
    return expected


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    expected = canvas_folder(folder, 300)
    done = loaderlab(*CANVAS, cwd=folder)
    assert done.returncode == 0, done.stderr
    return SimpleNamespace(out=folder / "grades", expected=expected, done=done)


@pytest.mark.slow
def test_nobody_is_lost_from_a_large_canvas_download(large):
    table = read_table(large.out)
    assert {student: row["ex1"] for student, row in table.items()} == large.expected
    assert table["48000"]["name"] == "Simulated, Zoë 0"
    assert table["48001"]["name"] == f"'={MARKUP}"
    assert table["48006"]["notes"] == "ex1: Graded tiny-1.py, and not tiny.py."
    assert "hw.zip was not read: it is damaged" in table["48011"]["notes"]
    assert "syllabus.pdf belongs to no student" in large.done.stderr


@pytest.mark.slow
def test_the_report_in_a_browser(large, page):
    def column(number):
        return page.locator(f"#students tbody tr:visible td:nth-child({number})").all_inner_texts()

    cells = list(large.expected.values())
    right, wrong = cells.count("15"), cells.count("12")
    page.goto((large.out / "report.html").as_uri())
    assert (page.title(), page.locator("img").count()) == ("Class report", 0)
    assert page.locator("#attention summary").all_inner_texts() == [
        "Handed in nothing (2)",
        "Files not graded (46)",
        "Marked late, by an unknown time (5)",
        "Which file counts (23)",
    ]
    assert f"{wrong} students, {wrong * 3} points lost" in page.inner_text("#reteach summary")
    assert page.locator("#reteach a").count() == wrong
    bars = page.locator(".histogram > div").all_inner_texts()
    assert [int(bar or 0) for bar in bars] == [0] * 8 + [wrong, 0, right]
    rates = page.locator(".rates .number").all_text_contents()
    assert rates == [f"{n} of {right + wrong}" for n in [right] * 2 + [right + wrong] * 2]
    assert len(column(1)) == 100
    page.click("#all")
    page.get_by_role("button", name="total").press("Enter")
    assert (len(column(4)), column(4)[0]) == (300, "0")
    page.get_by_role("button", name="total").press("Enter")
    page.fill("#search", "zoe 29")
    shown, address = column(1), page.url
    assert ("48299" in shown, len(shown) < 20, column(4)[0]) == (True, True, "15")
    page.click("#students tbody tr:visible a")
    page.go_back()
    assert (column(1), page.input_value("#search")) == (shown, "zoe 29")
    page.goto("about:blank")
    page.goto(address)
    assert column(1) == shown


@pytest.mark.slow
def test_feedback_in_a_browser(large, page):
    page.goto((large.out / "feedback/48033.html").as_uri())
    text, first = page.text_content("body"), page.inner_text("#fix-first")
    assert (page.title(), page.locator("img").count()) == ("Feedback for Simulated, Zoë 33", 0)
    assert "double(tensor([1])) returned tensor([1]), expected tensor([2])" in first
    assert "Twice a number is not its square." in first
    assert f"# </pre>{MARKUP}" in text
    assert set(re.findall(r"Zoë \d+", text)) == {"Zoë 33"}


@pytest.mark.slow
def test_a_killed_run_resumes_and_two_runs_share_a_folder(large, tmp_path):
    canvas_folder(tmp_path, 60)
    out = tmp_path / "grades"
    start = partial(Forked, "loaderlab", *CANVAS, cwd=tmp_path)
    with start():  # and kill it
        eventually(lambda: sum('"graded"' in p.read_text() for p in out.glob("results/*.json")) > 5)
    assert not (out / "grades.csv").exists()
    with start() as one, start() as other:
        runs = one.wait(), other.wait()
    assert [done.returncode for done in runs] == [0, 0]
    printed = "".join(done.stdout for done in runs)
    fewer, more = sorted(map(int, re.findall(r"Answers graded: (\d+)", printed)))
    assert fewer == 0 < more < 50 - 5
    resumed, unbroken = read_results(out), read_results(large.out)
    assert len(resumed) == 60
    assert all(resumed[student] == unbroken[student] for student in sorted(resumed)[:-2])


def test_regrades_and_adjustments(tmp_path):
    course, out = copy_tiny_course(tmp_path), tmp_path / "grades"
    for part in ("assignments", "graders", "reference"):
        shutil.copytree(course / part / "ex1", course / part / "ex2")
    settings = course / "graders/course.toml"
    policy = "timezone = 'Europe/Paris'\ndue.ex1 = 2026-10-09\nlate.percent_per_day = 10\n[limits]"
    edit(settings, "[limits]", policy)
    files = {
        "ann/ps/tiny.py": TINY_REFERENCE,
        "ann/ps/timestamp.txt": "2026-10-09 22:30:00.000000 UTC",
        "bo/ps/tiny.py": WRONG,
    }
    write_files(tmp_path / "submitted", files)

    def grade():
        done = loaderlab("grade", "submitted", "--course", course, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    printed = grade()
    assert "ex1 has a due date, but 1 of its answers came without a time" in printed
    ann = read_table(out)["ann"]
    assert (ann["ex1"], ann["ex1_raw"], ann["ex1_penalty"]) == ("13.5", "15", "1.5")
    assert "1 day late, which cost 1.5 points" in (out / "feedback/ann.html").read_text()

    edit(settings, "2026-10-09", "2026-10-10")
    typed = "student;exercise;override;excused;comment\r\nBO;ex1;14,5;;Close\r\nann;ex2;;yes\r\n"
    write_files(out, {"adjustments.csv": typed})
    printed = grade()
    assert "  ann ex1: 13.5 -> 15\n  ann ex2: 15 -> excused\n  bo ex1: 12 -> 14.5\n" in printed
    assert "Answers graded: 0." in printed
    assert [(r["total"], r["max"]) for r in read_table(out).values()] == [
        ("15", "15"),
        ("26.5", "30"),
    ]
    assert read_results(out)["bo"]["score"] == 12
    assert (out / "adjustments.csv").read_bytes() == typed.encode()

    edit(course / "graders/ex2/test_hidden.py", "points=4", "points=5")
    assert "Scores that changed:\n  bo ex2: 12 -> 13\nAnswers graded: 2." in grade()
    edit(settings, "tiny-secret-seed", "another")
    assert "Answers graded: 4." in grade()
    write_files(tmp_path / "submitted", {"bo/ps/tiny.py": TINY_REFERENCE})
    (tmp_path / "submitted/ann/ps/tiny.py").unlink()
    printed = grade()
    assert "Scores that changed:\n  bo ex2: 13 -> 16\nAnswers graded: 2." in printed
    assert "ann ex1: The latest download has no file for this" in printed

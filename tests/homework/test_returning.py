"""An assignment's grades on their way to an LMS, and in a dispute."""

import os
import time

import pytest
from nbgrader.api import Gradebook

from support import ROOT, edit, write_files, zipped
from support.canvas_server import TOKEN, running_canvas
from support.exports import listed, read_csv
from support.programs import loaderlab, refusal
from support.term import RIGHT, WRONG, timed

COURSE = """late = {percent_per_day = 10, slip_days = 1}
[assignments.hw]
title = "Doubling"
tasks = ["ex1"]
points = 100
due = 2026-10-01 12:00:00Z
rubric = [{id = "clarity", points = 10}]
"""
ROSTER = "id,name,login\n101,Sim Ann,ann\n102,Sim Bo,bo\n"
CLASS = timed("101", RIGHT, 1) | timed("102", WRONG, 3)
CANVAS = """Student,ID,Section,Lab ex1 (5),HW (6),Other (7)
    Points Possible,,,15,50,10
Sim Ann,101,A,,,
Sim Bo,102,A,,,
"""


@pytest.fixture
def graded(term):
    """Bo earns 72 and 8, and is two days late with one slip day."""
    term.set(COURSE)
    term.write("grades/marks.csv", "student,assignment,criterion,points\n102,hw,clarity,8")
    term.homework("hw", CLASS, roster=ROSTER)
    term.grade(CLASS)
    term.write("canvas.csv", CANVAS)
    return term


def run(term, *args):
    return loaderlab(args[0], *args[1:], cwd=term.folder)


def test_canvas_gets_it_in_the_column_that_its_name_or_address_picks(graded):
    export = "export", "canvas", "grades", "canvas.csv"
    assert "with -a" in refusal(*export, cwd=graded.folder)
    assert "Did you mean 'hw'" in refusal(*export, "-a", "hw2", cwd=graded.folder)
    assert listed(run(graded, *export, "-a", "hw"), "Not marked") == ["101"]
    column = [row[-1] for row in read_csv(graded.out / "canvas-upload.csv")]
    assert column == ["HW (6)", "50.00", "45.00", "36.00"]
    graded.change("points = 100", 'points = 100\nurl = "https://x.example/courses/1/assignments/7"')
    os.utime(graded.root / "graders/course.toml", (time.time() + 5,) * 2)
    assert "course.toml is newer than the grades" in run(graded, *export, "-a", "hw").stderr
    graded.homework("hw", CLASS)
    run(graded, *export, "-a", "hw")
    assert read_csv(graded.out / "canvas-upload.csv")[0][-1] == "Other (7)"


def test_push_goes_to_its_address_with_the_whole_story(graded, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    push = "push", "canvas", "grades", "-a", "hw", "--confirm"
    assert "set `url`" in refusal(*push, cwd=graded.folder)
    with running_canvas([101, 102]) as canvas:
        graded.change("points = 100", f'points = 100\nurl = "{canvas.address}"')
        graded.homework("hw", CLASS)
        run(graded, *push[:-1])
        assert not (graded.out / "exported.json").exists()
        run(graded, *push)
        assert canvas.scores() == {101: 9, 102: 7.2}
        (comment,) = canvas.comments(102)
    for part in ("72 / 100", "clarity, marked by a person: 8 / 10", "used 1 slip day", "✗ double"):
        assert part in comment
    assert "Exported as 7.2 of 10" in run(graded, "explain", "grades", "102", "--no-replay").stdout


def test_nbgrader_sums_to_the_final_grade(graded, monkeypatch):
    monkeypatch.setattr("nbgrader.api.get_alembic_version", lambda: "simulated")
    graded.change("points = 100", 'points = 100\nextra_credit = ["ex1.double"]')
    graded.adjust("101,hw,,,77.7")
    graded.homework("hw", CLASS)
    (graded.folder / "nb").mkdir()
    done = run(graded, "export", "nbgrader", "grades", "nb", "-a", "hw")
    assert done.returncode == 0, done.stderr
    with Gradebook(f"sqlite:///{graded.folder}/nb/gradebook.db") as book:
        own = [book.find_submission("hw", student) for student in ("101", "102")]
        finals = [s.score - sum(n.late_submission_penalty or 0 for n in s.notebooks) for s in own]
        assert (finals, own[0].max_score) == (pytest.approx([77.7, 88.2]), 100)


def test_explain_goes_from_the_file_to_the_exported_number(graded):
    run(graded, "export", "canvas", "grades", "canvas.csv", "-a", "hw")
    done = run(graded, "explain", "grades", "bo", "-a", "hw")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert [line for line in lines if line[:1] in "-=9" and line] == [
        "90 ex1: ps1/tiny.py, handed in 2026-10-03 10:00 (UTC)",
        "-18 double: one becomes two",
        "= 80 earned, of 100",
        "-8 It was 2 days late, and used 1 slip day. The rest cost 8 points.",
        "= 72 final grade, of 100",
    ]
    assert lines.count("Replayed just now, confined: it fails again.") == 1
    assert ("Exported as 36 of 50" in done.stdout, done.stderr) == (True, "")
    graded.adjust("102,hw,1,,")
    graded.homework("hw", CLASS)
    assert (
        "changed since that export"
        in run(graded, "explain", "grades", "Sim Bo", "--no-replay").stdout
    )


def test_explain_says_when_a_finding_no_longer_holds(graded):
    edit(graded.root / "assignments/ex1/test_public.py", "tensor([2])", "tensor([1])")
    edit(graded.root / "graders/ex1/test_hidden.py", "[2 * n]", "[n * n]")
    done = run(graded, "explain", "grades", "102", "-a", "hw")
    assert "it PASSES" in done.stdout
    assert "earns 15 of its own points, and not 12. Its checks or settings have" in done.stderr


def test_a_reply_has_the_advice_and_nothing_that_is_for_the_instructor(graded):
    graded.adjust("102,hw,,,5")
    graded.homework("hw", CLASS)
    graded.homework("hw", timed("102", RIGHT.replace("x + x", "x + 1"), 4))
    explain = "explain", "grades", "102", "-a", "hw", "--no-replay"
    assert "\n! The override" in run(graded, *explain).stdout
    reply = run(graded, *explain, "--reply").stdout
    assert "Twice a number" in reply
    assert ("\n! " in reply, "export" in reply) == (False, False)


def test_explain_refuses_an_unknown_or_ambiguous_student(graded):
    assert "Did you mean 'Sim Ann'" in refusal("explain", graded.out, "Sim Anne")
    assert "could be 101 (Sim Ann) or 102" in refusal("explain", graded.out, "sim")
    assert "no results for ex2" in refusal("explain", graded.out, "101", "-e", "ex2")


def test_the_guides_assignment_goes_from_init_to_a_canvas_sheet(tmp_path):
    guide = (ROOT / "docs/instructors.md").read_text().partition("## Set an assignment")[2]
    _, table, _, commands, *_ = guide.split("```")
    loaderlab("init", course := tmp_path / "mine", "--course", ROOT)
    edit(course / "graders/course.toml", "# timezone", "timezone")
    edit(course / "graders/course.toml", "[limits]", table.removeprefix("toml") + "[limits]")
    answer = (ROOT / "reference/ex3/window_dataset.py").read_text()
    files = {"submissions.zip": zipped({"simann_101_9001_window_dataset.py": answer})}
    write_files(course, files | {"gradebook.csv": CANVAS.replace("(7)", "(60412)")})
    for command in commands.strip().splitlines()[1:]:  # the handout has tests of its own
        done = loaderlab(*command.split()[1:], cwd=course)
        assert done.returncode == 0, done.stderr
    # Of 100, WindowDataset has 26.07, and ForecastDataset adds 21.87.
    assert read_csv(course / "grades/canvas-upload.csv")[2] == ["Sim Ann", "101", "A", "4.79"]

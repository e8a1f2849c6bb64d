"""Round trips with Moodle. `make moodle` runs them on a real one, and records its replies.

Otherwise the recordings are played back, and every request must be the one that was recorded.
"""

import os
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

import loaderlab
from loaderlab.lms.adapters import MoodleFiles
from moodle.recording import recorded
from moodle.rig import running_moodle
from support.term import RIGHT, WRONG, graded_in_process

DAY, DUE, FUTURE = 86_400, 1_600_000_000, 4_000_000_000
PAGE = "loaderlab-feedback.html"


@pytest.fixture(scope="module")
def real():
    if not (checkout := os.environ.get("MOODLE_CHECKOUT")):
        yield None
        return
    with running_moodle(Path(checkout), Path(os.environ["MOODLE_WORK"])) as site:
        yield site


@pytest.fixture
def moodle(real, request, term):
    term.set('timezone = "UTC"\nlate.percent_per_day = 10\n[assignments.hw]\ntasks = ["ex1"]')
    with recorded(re.sub(r"\W+", "-", request.node.name.removeprefix("test_")), real) as site:
        yield site


def assignment(moodle, groups=None, **settings):
    course = moodle.act("course", students=4, groups=groups or {})
    cmid = moodle.act("assignment", course=course["id"], **{"duedate": DUE} | settings)["cmid"]
    users = [student["id"] for student in course["students"]]

    def act(name, student=None, **more):
        return moodle.act(
            name, cmid=cmid, **({"user": users[student - 1]} if student else {}), **more
        )

    def submit(student, source, time=DUE - 60, **more):
        return act("submit", student, files={"tiny.py": source}, time=time, **more)

    def grades():
        return [act("seen", student)["grade"] for student in (1, 2, 3, 4)]

    address = f"{moodle.url}/mod/assign/view.php?id={cmid}"
    return SimpleNamespace(act=act, submit=submit, grades=grades, address=address)


def listed(done, words):
    found = (who for reason in done.attention if words in reason for who in done.attention[reason])
    return sorted(int(re.search(r"Student (\d)", who)[1]) for who in found)


def test_a_resubmission_is_regraded_and_a_teachers_edit_stays(moodle, term):
    hw = assignment(moodle)
    hw.submit(1, RIGHT)
    hw.submit(2, WRONG)
    assert len(term.sync(hw.address, confirm=False).changes) == 2
    assert hw.grades() == [None] * 4
    term.sync(hw.address)
    seen = hw.act("seen", 2)
    assert (seen["grade"], "Twice a number" in seen["comment_html"], [*seen["files"]]) == (
        80,
        True,
        [PAGE],
    )
    steps, again = len(moodle.steps), term.sync(hw.address)
    assert (again.changes, again.downloaded, abs(len(moodle.steps) - steps)) == ([], 0, 8)

    hw.act("teacher_grades", 1, grade=70, comment="<p>See me.</p>")
    ours = f"{seen['comment']}<p>Well tried.</p>"
    hw.act("teacher_grades", 2, grade=80, comment=ours, files={"mine.txt": "Notes", PAGE: "old"})
    hw.submit(2, RIGHT, DUE + 60)
    assert listed(term.sync(hw.address), "changed in the LMS") == [1]
    assert (hw.grades(), hw.act("seen", 1)["comment"]) == ([70, 90, None, None], "<p>See me.</p>")
    seen = hw.act("seen", 2)
    assert ("Well tried" in seen["comment"], "Twice a number" in seen["comment"]) == (True, False)
    assert sorted(seen["files"]) == [PAGE, "mine.txt"]

    hw.act("teacher_grades", 2, grade=90, comment=seen["comment"].replace("1 day", "a day"))
    term.adjust("student2@example.com,hw,1,,")
    assert listed(term.sync(hw.address), "wrote inside our comment") == [2]
    seen = hw.act("seen", 2)
    assert (seen["grade"], "a day" in seen["comment"]) == (100, True)
    term.sync(hw.address, overwrite=True)
    assert (hw.grades()[0], "a day" in hw.act("seen", 2)["comment"]) == (100, False)


def test_extensions_overrides_and_gradebook_locks(moodle, term):
    hw = assignment(moodle)
    for student in (1, 2, 3, 4):
        hw.submit(student, RIGHT, DUE + DAY + 60)
    hw.act("extend", 1, until=DUE + 2 * DAY)
    hw.act("override", 2, duedate=DUE + DAY)
    hw.act("gradebook_override", 4, grade=55)
    assert listed(term.sync(hw.address), "Locked or overridden") == [4]
    assert hw.grades() == [100, 90, 80, 55]


def test_drafts_and_reopened_attempts(moodle, term):
    hw = assignment(moodle, submissiondrafts=1)
    hw.submit(1, RIGHT, draft=True)
    hw.submit(2, WRONG)
    assert listed(term.sync(hw.address), "a draft") == [1]
    hw.act("reopen", 2)
    hw.submit(1, RIGHT)
    assert listed(term.sync(hw.address), "Reopened") == [2]
    hw.submit(2, RIGHT, DUE - 30)
    term.sync(hw.address)
    assert (hw.grades(), term.sync(hw.address).changes) == ([100, 100, None, None], [])


def test_before_the_due_time_there_is_public_feedback_and_no_grade(moodle, term):
    hw = assignment(moodle, duedate=FUTURE)
    hw.submit(1, WRONG)
    term.sync(hw.address)
    seen = hw.act("seen", 1)
    assert (seen["grade"], seen["files"]) == (None, {})
    assert ("one becomes two" in seen["comment_html"], "any number" in seen["comment"]) == (
        True,
        False,
    )
    assert term.sync(hw.address).changes == []


def test_teams(moodle, term):
    hw = assignment(moodle, {"A": [1, 2], "B": [3]}, teamsubmission=1)
    hw.submit(1, WRONG)
    hw.submit(4, RIGHT)
    term.adjust("student2@example.com,hw,,,7.5")
    assert listed(term.sync(hw.address), "default group") == [4]
    assert (hw.grades(), term.sync(hw.address).changes) == ([80, 50, None, None], [])


def test_a_marking_workflow_holds_grades_until_the_teacher_releases_them(moodle, term):
    hw = assignment(moodle, markingworkflow=1)
    for student in (1, 2, 3):
        hw.submit(student, WRONG)
    term.sync(hw.address)
    assert hw.grades() == [None] * 4
    hw.act("teacher_grades", 1, grade=80, comment="<p>Fine.</p>", workflowstate="released")
    hw.act("teacher_grades", 2, grade=80, comment="<p>Unreleased.</p>", workflowstate="inreview")
    term.adjust(*(f"student{n}@example.com,hw,,,15" for n in (1, 2, 3)))
    done = term.sync(hw.address)
    assert (listed(done, "not released"), len(done.changes)) == ([2], 2)
    assert hw.grades() == [100, None, None, None]


def test_overrides_are_read_again_before_a_grade_or_a_zero_goes_out(moodle, term):
    term.change('["ex1"]', '["ex1"]\ndue = 2020-09-13 12:26:40Z')
    hw = assignment(moodle)
    hw.submit(1, WRONG)
    hw.submit(3, RIGHT, DUE + 3 * DAY)
    term.sync(hw.address, confirm=False)
    for student, due in [(1, FUTURE), (2, FUTURE), (3, 0)]:
        hw.act("override", student, duedate=due)
    assert listed(term.sync(hw.address, zero_missing=True), "given 0") == [4]
    seen = hw.act("seen", 1)
    assert ("public checks" in seen["comment"], "any number" in seen["comment"]) == (True, False)
    assert hw.grades() == [None, None, 100, 0]
    hw.act("extend", 4, until=FUTURE)
    assert listed(term.sync(hw.address, zero_missing=True), "is cleared") == [4]
    assert hw.act("seen", 4)["grade"] is None
    steps, again = len(moodle.steps), term.sync(hw.address, zero_missing=True)
    assert (again.changes, abs(len(moodle.steps) - steps)) == ([], 8)


def test_a_team_waits_for_an_override_that_one_member_got_since_the_last_round(moodle, term):
    hw = assignment(moodle, {"A": [1, 2], "B": [3, 4]}, teamsubmission=1)
    hw.submit(1, WRONG)
    term.sync(hw.address, confirm=False)
    hw.act("override", 2, duedate=FUTURE)
    changes = term.sync(hw.address).changes
    assert [change.rpartition(": ")[2] for change in changes] == ["public feedback"] * 2


def test_new_work_waits_for_a_new_release_and_a_release_during_a_run_stays(moodle, term):
    hw = assignment(moodle, markingworkflow=1)
    hw.submit(1, WRONG)
    hw.submit(2, WRONG)
    term.sync(hw.address)
    hw.act("teacher_grades", 1, grade=80, comment="<p>Fine.</p>", workflowstate="released")
    hw.submit(1, RIGHT, DUE + 60)
    term.adjust("student2@example.com,hw,,,15")

    def release(step):
        if step.stage == "sending" and "Student 1" in str(step):
            hw.act("release", 2)

    assert listed(term.sync(hw.address, progress=release), "New work came") == [1]
    assert [hw.act("seen", student)["grade"] for student in (1, 2)] == [None, 100]
    term.adjust("student1@example.com,hw,,,15", "student2@example.com,hw,,,15")
    assert listed(term.sync(hw.address), "comment cannot be kept") == [1]


def test_a_teachers_file_over_the_upload_limit_holds_back_one_student(moodle, term):
    hw = assignment(moodle)
    hw.submit(1, WRONG)
    hw.submit(2, RIGHT)
    hw.act("teacher_grades", 1, grade=80, files={"scan.pdf": "x" * 3_000_000})
    done = term.sync(hw.address)
    assert (listed(done, "upload limit"), done.unfinished) == ([1], True)
    assert hw.act("seen", 2)["grade"] == 100


def test_feedback_arrives_once_it_is_turned_on(moodle, term):
    hw = assignment(moodle, comments=False, feedback_files=False)
    hw.submit(1, WRONG)
    term.sync(hw.address)
    for kind in ("comments", "file"):
        hw.act("turn_on_feedback", type=kind)
    term.sync(hw.address)
    seen = hw.act("seen", 1)
    assert ("Twice a number" in seen["comment"], [*seen["files"]]) == (True, [PAGE])


def test_work_that_was_removed_is_listed_and_gets_no_grade(moodle, term):
    hw = assignment(moodle)
    hw.submit(1, RIGHT)
    term.sync(hw.address, confirm=False)
    hw.act("remove_submission", 1)
    assert listed(term.sync(hw.address, zero_missing=True), "was removed") == [1]
    assert hw.grades() == [None, 0, 0, 0]


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"blindmarking": 1}, "blind marking"),
        ({"scale": ["Poor", "Good"]}, "a scale"),
        ({"attemptreopenmethod": "automatic"}, "reopens attempts"),
    ],
    ids=["blind", "scale", "reopening"],
)
def test_refused(moodle, term, settings, name):
    with pytest.raises(loaderlab.UserError, match=name):
        term.sync(assignment(moodle, **settings).address)


def test_errors_that_come_with_the_status_200(moodle, term, monkeypatch):
    with pytest.raises(loaderlab.UserError, match="no such assignment"):
        term.sync(f"{moodle.url}/mod/assign/view.php?id=999999")
    monkeypatch.setenv("MOODLE_TOKEN", "0" * 32)
    with pytest.raises(loaderlab.UserError, match="does not accept MOODLE_TOKEN"):
        term.sync(f"{moodle.url}/mod/assign/view.php?id=1")


@pytest.mark.parametrize("is_team", [False, True], ids=["individuals", "teams"])
def test_the_offline_worksheet(moodle, term, is_team):
    hw = assignment(moodle, {"A": [1, 2], "B": [3, 4]}, teamsubmission=int(is_team))
    hw.submit(1, WRONG)
    hw.submit(3, RIGHT, DUE + 3600)
    hw.act("download_all", path=(work := term.folder / "work.zip"))
    hw.act("worksheet", path=(sheet := term.folder / "sheet.csv"))
    files = MoodleFiles(sheet, work)
    with graded_in_process():
        report = loaderlab.grade(loaderlab.load_course(term.root), files, term.out, assignment="hw")
    assert sorted(filter(None, (g["hw"] for g in report.grades.values()))) == sorted(
        [12, 13.5] * (1 + is_team)
    )
    loaderlab.send_grades(term.out, files)
    hw.act("upload_worksheet", path=term.out / "moodle-upload.csv", ignoremodified=True)
    hw.act("upload_feedback_zip", path=term.out / "moodle-upload-feedback.zip")
    assert hw.grades() == ([80, 80, 90, 90] if is_team else [80, None, 90, None])
    seen = hw.act("seen", 1)
    assert ("Twice a number" in seen["comment_html"], [*seen["files"]]) == (True, ["feedback.html"])

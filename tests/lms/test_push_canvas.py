"""`push canvas`, against a stand-in on the loopback address."""

import logging
import time

import pytest

from loaderlab.lms.canvas import connection
from support import TINY_REFERENCE
from support.canvas_server import TOKEN, running_canvas
from support.exports import ADVICE, SECRET, graded, listed, record, save, simulated_class
from support.programs import loaderlab, refusal

SCORES = {101: 10, 102: 7.2, 103: 5, 104: "EX", 105: None, 106: None, 107: None}


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(connection, "WAITS", (0.01,) * 3)
    with running_canvas(SCORES) as server:
        yield server


@pytest.fixture
def push(canvas, tmp_path):
    return "push", "canvas", simulated_class(tmp_path), canvas.address


def test_nothing_is_sent_unless_confirmed(canvas, push):
    done = loaderlab(*push)
    assert canvas.puts == []
    assert "102 (Simulated 102): blank -> 7.20, a comment" in done.stdout
    assert "Students to update: 4. Nothing was sent" in done.stdout


def test_final_grades_and_feedback_are_sent_once(canvas, push, caplog):
    caplog.set_level(logging.DEBUG)
    done = loaderlab(*push, "--confirm")
    assert canvas.scores() == SCORES
    assert (done.returncode, listed(done, "grader failed")) == (1, ["106"])
    assert listed(done, "results only") == ["199"]
    assert "gives them 0:\n  Canvas user 107 (Simulated 107)" in done.stderr
    (late,), (overridden,) = canvas.comments(102), canvas.comments(103)
    assert "10.8 / 15 It was 1 day late" in late
    assert ADVICE in late
    assert "<img" not in late
    assert "Seen in office hours" in overridden
    assert SECRET not in overridden
    assert TOKEN not in done.stdout + done.stderr + caplog.text
    assert "Students updated: 0." in loaderlab(*push, "--confirm").stdout
    assert len(canvas.puts) == 4


def test_a_regrade_sends_what_changed_even_back_again(canvas, push, tmp_path):
    loaderlab(*push, "--confirm")
    for right in (False, True):
        save(tmp_path, record("101", ex1=graded(right)))
        assert "Students updated: 1." in loaderlab(*push, "--confirm").stdout
    assert (canvas.scores(), len(canvas.comments(101))) == (SCORES, 3)


def test_what_is_in_canvas_stays(canvas, push):
    canvas.submissions[101].update(excused=True)
    canvas.submissions[105].update(score=4, entered_score=4)
    canvas.submissions[103].update(score=4.5, entered_score=5)
    loaderlab(*push, "--confirm", "--zero-missing", "--no-comments")
    assert canvas.scores() == SCORES | {101: "EX", 103: 4.5, 105: 4, 107: 0}
    assert canvas.comments(102) == []


def test_students_are_found_by_login(canvas, tmp_path):
    results = save(tmp_path, record("SIM107", ex1=graded()))
    assert loaderlab("push", "canvas", results, canvas.address, "--confirm").returncode == 0
    assert [user for user, _ in canvas.puts] == [107]


@pytest.mark.parametrize("reply", [(429, ""), (403, "403 Forbidden (Rate Limit Exceeded)")])
def test_throttling_is_waited_out(canvas, push, reply):
    turns = iter([(*reply, {}), (*reply, {}), None] * 20)
    canvas.before = lambda method, path: next(turns)
    loaderlab(*push, "--confirm")
    assert (canvas.scores(), len(canvas.puts)) == (SCORES, 4)


def test_a_run_whose_reply_was_lost_is_finished_without_repeats(canvas, push):
    canvas.after = lambda user: (502, "Bad gateway", {}) if user == 102 else None
    assert "Run this again" in refusal(*push, "--confirm")
    assert "Students updated: 2." in loaderlab(*push, "--confirm").stdout
    assert (canvas.scores(), len(canvas.comments(102))) == (SCORES, 1)


def test_one_refused_student_does_not_stop_the_rest(canvas, push):
    canvas.before = lambda method, path: (401, {}, {}) if path.endswith("/102") else None
    assert listed(loaderlab(*push, "--confirm"), "Refused by Canvas") == ["102"]
    assert canvas.scores() == SCORES | {102: None}


def test_a_group_gets_one_comment_and_no_zero(canvas, push):
    canvas.assignment["group_category_id"] = 5
    assert "whole group" in refusal(*push, "--confirm", "--zero-missing")
    loaderlab(*push, "--confirm")
    assert canvas.puts[0][1]["comment[group_comment]"] == "true"


def test_lateness_is_not_charged_twice(canvas, push):
    canvas.submissions[102]["late"] = True
    assert "Students to update: 4." in loaderlab(*push).stdout
    canvas.late_policy = {"late_submission_deduction_enabled": True}
    assert "102 would pay twice" in refusal(*push, "--confirm")
    assert canvas.puts == []


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ({"published": False}, "not published"),
        ({"points_possible": None}, "takes no points"),
        ({"grading_type": "pass_fail"}, "takes no points"),
        ({"anonymize_students": True}, "anonymously"),
    ],
)
def test_unsuitable_assignments(canvas, push, setting, says):
    canvas.assignment |= setting
    assert says in refusal(*push, "--confirm")


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        ((429, "", {}), "rate limit"),
        ((404, {}, {}), "no such course"),
        ((403, {}, {}), "may not grade"),
        ((302, "", {"Location": "/login"}), "redirects"),
        ((200, "<html>Sign in</html>", {}), "no usable reply"),
        ((400, f"Bad header: {TOKEN}", {}), "no usable reply"),
    ],
)
def test_bad_replies(canvas, push, reply, says):
    canvas.before = lambda method, path: reply
    message = refusal(*push)
    assert says in message
    assert TOKEN not in message


def test_a_silent_server_is_given_up_on(canvas, push, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 0.05)
    canvas.before = lambda method, path: time.sleep(0.3)
    canvas.handle_error = lambda *args: None
    assert "ReadTimeout" in refusal(*push)


@pytest.mark.parametrize(
    ("token", "says"),
    [("", "holds no token"), ("7~two\nlines", "holds no token"), ("7~old", "does not accept")],
)
def test_bad_tokens(push, monkeypatch, token, says):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    message = refusal(*push)
    assert says in message
    assert "7~" not in message


def test_the_address_must_be_an_assignments(canvas, push):
    assert "https://SITE/courses/" in refusal(*push[:-1], f"{canvas.site}/courses/880")


def test_feedback_goes_on_the_graded_attempt_and_an_equal_grade_is_sent_again(canvas, term):
    def grade_and_push():
        (file,) = canvas.submissions[101]["submission_history"][-1]["attachments"]
        term.grade({f"sim_101_{file['id']}_tiny.py": TINY_REFERENCE})
        return lambda: loaderlab("push", "canvas", term.out, canvas.address, "--confirm")

    canvas.submit(101, {"tiny.py": TINY_REFERENCE})
    push = grade_and_push()
    push()
    canvas.submit(101, {"tiny.py": TINY_REFERENCE})
    push()
    row = canvas.submissions[101]
    assert not row["grade_matches_current_submission"]  # that attempt has not been graded
    grade_and_push()()
    assert row["grade_matches_current_submission"]
    assert [posted["attempt"] for posted in row["submission_comments"]] == [1, 2]

"""`sync`, against a stand-in for Canvas. Its assignment is out of 10, so WRONG earns 8."""

import json
import sys
from datetime import datetime, timedelta, timezone

import pytest

from loaderlab import UserError
from loaderlab.lms.canvas import connection
from support.canvas_server import TOKEN, running_canvas
from support.programs import loaderlab, refusal
from support.term import RIGHT, WRONG, graded_in_process

PAST, FUTURE = "2020-01-01T12:00:00Z", "2090-01-01T12:00:00Z"
SETTINGS = 'late.percent_per_day = 10\n[assignments.hw]\ntasks = ["ex1"]\n'
WRONG_WHEN_HIDDEN = RIGHT.replace("x + x", "x + 1")


@pytest.fixture
def canvas(term, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(connection, "WAITS", (0.01,) * 3)
    with running_canvas([101, 102, 103, 104]) as server:
        term.set(f'{SETTINGS}url = "{server.address}"')
        server.set_due(PAST)
        server.submit(101, {"tiny.py": RIGHT})
        server.submit(102, {"tiny.py": WRONG, "notes.pdf": "never fetched"})
        yield server
        assert server.storage.tokens == []


def scores(canvas):
    return [*canvas.scores().values()]


def heading(done, words):
    return [
        who.split()[0]
        for reason in done.attention
        if words in reason
        for who in done.attention[reason]
    ]


def test_the_round_trip_with_a_resubmission_and_a_teachers_edit(term, canvas):
    command = "sync", "-a", "hw", "--course", term.root, "--out", term.out
    dry = loaderlab(*command)
    assert "102 (Simulated 102): blank -> 8.00, feedback" in dry.stdout, dry.stderr
    assert ("Files downloaded: 2." in dry.stdout, canvas.puts) == (True, [])
    done = loaderlab(*command, "--confirm")
    assert (done.returncode, scores(canvas)) == (0, [10, 8, None, None])
    (posted,) = canvas.submissions[102]["submission_comments"]
    assert "Twice a number" in posted["comment"]
    assert b"Feedback for Simulated 102" in canvas.storage.files[int(posted["file"])]
    assert term.sync("").changes == []

    canvas.grade(101, 7)
    canvas.submit(102, {"tiny-1.py": RIGHT}, "2020-01-02T11:00:00Z")
    again = term.sync("")
    assert (scores(canvas), heading(again, "changed in the LMS")) == ([7, 9, None, None], ["101"])
    assert [p["attempt"] for p in canvas.submissions[102]["submission_comments"]] == [1, 2]
    term.sync("", overwrite=True)
    assert (scores(canvas)[0], len(canvas.comments(101))) == (10, 1)
    log = [json.loads(line) for line in again.log.read_text().splitlines()]
    sent = [(e["student"], e["before"], e["grade"]) for e in log if e["state"] == "sent"]
    assert sent[2:] == [("102", "8.00", "9.00"), ("101", "7.00", "10.00")]
    stored = b"".join(path.read_bytes() for path in term.out.rglob("*") if path.is_file())
    assert TOKEN not in f"{stored}{dry}{done}"


def test_a_grade_that_a_teacher_cleared_or_excused_stays_and_a_missing_zero_does_not(term, canvas):
    canvas.grade(102, 0, by=None)
    term.sync("")
    assert scores(canvas)[:2] == [10, 8]
    canvas.grade(101, None)
    canvas.submissions[102].update(excused=True, score=None, entered_score=None)
    assert (term.sync("").changes, scores(canvas)[:2]) == ([], [None, "EX"])


def test_each_student_is_judged_by_their_own_due_date_and_the_teachers_ruling(term, canvas):
    for user in (102, 103, 104):
        canvas.submit(user, {"tiny.py": RIGHT}, "2020-01-03T13:00:00Z")
    canvas.set_due("2020-01-03T12:00:00Z", [102])
    canvas.submissions[103]["late_policy_status"] = "none"
    canvas.submissions[101].update(late_policy_status="late", seconds_late=100_000)
    term.sync("")
    assert scores(canvas) == [8, 9, 10, 7]
    canvas.set_due(PAST, [102])
    term.sync("")
    assert scores(canvas)[1] == 7


def test_the_same_code_again_costs_nothing_and_is_marked_as_graded(term, canvas):
    canvas.submit(102, {"tiny.py": WRONG}, "2020-01-05T10:00:00Z")  # before the first sync
    term.sync("")
    canvas.submit(101, {"tiny.py": RIGHT}, "2020-01-05T10:00:00Z")
    term.sync("")
    assert scores(canvas)[:2] == [10, 8]
    assert canvas.submissions[101]["grade_matches_current_submission"]


def test_canvass_own_late_policy_is_not_applied_twice(term, canvas):
    canvas.late_policy = {"late_submission_deduction_enabled": True}
    canvas.submit(103, {"tiny.py": RIGHT}, "2020-01-03T13:00:00Z")
    term.adjust("101,hw,2", header="student,exercise,days_late")
    done = term.sync("")
    assert (scores(canvas), heading(done, "its late penalty")) == ([None, 8, 10, None], ["101"])


def test_before_the_due_time_only_public_feedback_goes_out(term, canvas):
    canvas.set_due(FUTURE)
    canvas.submit(103, {"tiny.py": WRONG_WHEN_HIDDEN})
    term.sync("")
    assert scores(canvas) == [None] * 4
    (quiet,), (told,) = canvas.comments(103), canvas.comments(102)
    assert ("1 of 1 public checks pass" in quiet, "✗" in quiet) == (True, False)
    assert ("one becomes two" in told, "any number" in told) == (True, False)
    assert not any("comment[file_ids][]" in form for _, form in canvas.puts)
    assert term.sync("").changes == []
    canvas.set_due(PAST, [103])
    term.sync("")
    assert scores(canvas) == [None, None, 8.67, None]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", (10, 1)),
        ("late.slip_days = 2", (None, 1)),
        ('late.slip_days = 2\nsync.before_due = "nothing"', (None, 0)),
        ('late.slip_days = 2\nsync.before_due = "everything"', (10, 1)),
    ],
)
def test_slip_days_keep_the_hidden_checks_back_unless_the_course_says_otherwise(
    term, canvas, setting, expected
):
    canvas.set_due(f"{datetime.now(timezone.utc) - timedelta(days=1):%Y-%m-%dT%H:%M:%SZ}")
    term.change("late.percent", f"{setting}\nlate.percent")
    term.sync("")
    assert (scores(canvas)[0], len(canvas.comments(101))) == expected


def test_a_group_shares_its_files_and_is_held_if_its_grades_would_differ(term, canvas):
    canvas.assignment["group_category_id"] = 5
    for user in (103, 104):
        canvas.submissions[user]["group"] = {"id": 7, "name": "Team"}
    canvas.submit(104, {"tiny.py": WRONG})
    term.sync("")
    assert (scores(canvas)[2:], len(canvas.comments(103))) == ([8, 8], 1)
    term.adjust("103,hw,,,15")
    assert heading(term.sync(""), "ours differ") == ["103", "104"]
    canvas.assignment["grade_group_students_individually"] = True
    term.sync("")
    assert scores(canvas)[2:] == [10, 8]


@pytest.mark.parametrize("syncs_between", [False, True])
def test_a_groups_attempts_are_merged_whoever_uploaded_them(term, canvas, syncs_between):
    canvas.assignment["group_category_id"] = 5
    for user in (103, 104):
        canvas.submissions[user]["group"] = {"id": 7, "name": "Team"}
    canvas.submit(103, {"tiny.py": RIGHT})
    if syncs_between:
        term.sync("")
    canvas.submit(104, {"tiny.py": RIGHT}, "2020-01-04T11:00:00Z")
    canvas.submit(104, {"notes.pdf": "x"}, "2020-01-05T11:00:00Z")
    term.sync("")
    assert (scores(canvas)[2:], term.sync("").changes) == ([10, 10], [])


def test_a_grade_of_ours_is_cleared_once_its_override_is_undone(term, canvas):
    term.adjust("103,hw,,,15")
    term.sync("")
    term.adjust()
    assert heading(term.sync(""), "is cleared") == ["103"]
    assert (scores(canvas), term.sync("").changes) == ([10, 8, None, None], [])
    assert "taken back" in canvas.comments(103)[-1]


def test_a_zero_of_ours_stays_until_time_is_extended_or_something_is_handed_in(term, canvas):
    term.sync("", zero_missing=True)
    assert heading(term.sync(""), "their grade stays") == ["103", "104"]
    canvas.set_due(FUTURE, [101, 103])
    canvas.submit(104, {}, kind="online_text_entry")
    term.sync("", zero_missing=True)
    assert (scores(canvas), term.sync("", zero_missing=True).changes) == ([10, 8, None, None], [])


def test_zero_missing_works_when_nobody_has_handed_in(term, canvas):
    for user in (101, 102):
        del canvas.submissions[user]
    term.sync("", zero_missing=True)
    assert scores(canvas) == [0, 0]


def test_an_excusal_of_ours_can_be_undone(term, canvas):
    term.adjust("101,hw,,yes,", "103,hw,,yes,")
    term.sync("")
    assert (scores(canvas), term.sync("").changes) == (["EX", 8, "EX", None], [])
    term.adjust()
    term.sync("")
    assert scores(canvas) == [10, 8, None, None]


def test_a_teachers_grade_stays_theirs_though_it_once_equalled_ours(term, canvas):
    canvas.grade(101, 10)
    term.sync("")
    canvas.grade(102, 10)
    term.adjust("102,hw,,,15")
    term.sync("")
    term.adjust()
    canvas.submit(101, {"tiny.py": WRONG}, "2020-01-01T11:00:00Z")
    assert heading(term.sync(""), "changed in the LMS") == ["101", "102"]
    assert scores(canvas)[:2] == [10, 10]


def test_a_student_without_a_due_date_waits_for_the_class(term, canvas):
    canvas.set_due(FUTURE)
    canvas.set_due(None, [102])
    term.sync("")
    assert (scores(canvas)[1], "any number" in canvas.comments(102)[0]) == (None, False)
    canvas.assignment["due_at"] = "2019-01-01T12:00:00Z"
    term.sync("")
    assert scores(canvas)[1] == 8


def test_new_hidden_checks_do_not_repeat_a_public_comment(term, canvas):
    canvas.set_due(FUTURE)
    term.sync("")
    hidden = term.root / "graders/ex1/test_hidden.py"
    hidden.write_text(f"{hidden.read_text()}\nX = 1\n")
    assert (term.sync("").changes, len(canvas.comments(101))) == ([], 1)
    assert term.sync("", confirm=False).changes == []


def test_going_back_to_earlier_code_is_dated_by_its_return(term, canvas):
    canvas.submit(101, {"tiny.py": WRONG}, "2020-01-01T11:00:00Z")
    canvas.submit(101, {"tiny.py": RIGHT}, "2020-01-05T11:00:00Z")
    canvas.submit(101, {"tiny.py": RIGHT}, "2020-01-08T11:00:00Z")
    term.sync("")
    assert scores(canvas)[0] == 6


def test_plain_http_goes_through_no_proxy(term, canvas, monkeypatch):
    with running_canvas([]) as proxy:
        for variable in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setenv("http_proxy", proxy.site)
        term.sync("")
    assert (proxy.requests, scores(canvas)[0]) == ([], 10)


@pytest.mark.parametrize("step", range(16))
def test_a_run_that_loses_the_network_at_any_request_resumes_with_nothing_doubled(
    term, canvas, step
):
    if step:
        canvas.before = lambda *_: (503, "", {}) if len(canvas.requests) > step else None
    else:
        canvas.after = lambda user: (502, "", {})  # the change is stored, and its reply is lost
    with pytest.raises(UserError, match="nothing is sent twice"):
        term.sync("")
    canvas.before = canvas.after = lambda *_: None
    term.sync("")
    assert (scores(canvas)[:2], [len(canvas.comments(u)) for u in (101, 102)]) == ([10, 8], [1, 1])


def test_a_send_whose_reply_was_lost_is_not_later_taken_for_a_teachers_edit(term, canvas):
    canvas.after = lambda user: (502, "", {})
    with pytest.raises(UserError):
        term.sync("")
    (log,) = term.out.glob("sync/*/log.jsonl")
    log.write_text(log.read_text() + '{"state": "se')
    canvas.after = lambda user: None
    term.adjust("101,hw,,,3")
    term.sync("")
    assert (scores(canvas)[0], term.sync("").changes) == (2, [])


def test_work_that_arrives_during_a_run_gets_no_grade_of_the_earlier_attempt(term, canvas):
    def resubmit(method, path):
        if path.endswith("/submissions/102") and canvas.submissions[102]["attempt"] == 1:
            canvas.submit(102, {"tiny.py": RIGHT})

    canvas.before = resubmit
    assert heading(term.sync(""), "during this run") == ["102"]
    term.sync("")
    assert (scores(canvas)[1], len(canvas.comments(102))) == (10, 1)


@pytest.mark.parametrize("reply", [(200, "<html>Log in</html>", {}), (404, "", {})])
def test_a_file_that_does_not_arrive_holds_back_its_student_alone(term, canvas, reply):
    canvas.before = lambda method, path: reply if path.startswith("/files/9001") else None
    done = term.sync("", zero_missing=True)
    assert (scores(canvas), done.unfinished) == ([10, None, 0, 0], True)


def test_odd_submissions_are_told_why_they_have_no_grade(term, canvas):
    canvas.submit(103, {}, kind="online_text_entry")
    canvas.submit(104, {"../../tiny.py": RIGHT})
    canvas.test_students = [101]
    term.sync("", zero_missing=True)
    assert scores(canvas) == [None, 8, None, 10]
    assert "only files are graded" in canvas.comments(103)[0]
    assert not list(term.folder.glob("tiny.py"))


def test_an_unchanged_class_costs_a_few_requests_and_no_download(term, canvas):
    canvas.page_size = 10
    blank = canvas.submissions[104]
    for user in range(200, 226):
        canvas.submissions[user] = json.loads(json.dumps(blank).replace("104", str(user)))
        canvas.submit(user, {"tiny.py": RIGHT})
    assert len(term.sync("").changes) == 28
    canvas.requests.clear()
    done = term.sync("")
    assert (done.changes, done.downloaded, len(canvas.requests)) == ([], 0, 4 + 3)


@pytest.mark.parametrize(
    ("address", "variable"),
    [("", "CANVAS_TOKEN"), ("{}/mod/assign/view.php?id=3", "MOODLE_TOKEN")],
)
def test_without_a_token_nobody_is_contacted(term, canvas, monkeypatch, address, variable):
    monkeypatch.delenv(variable, raising=False)
    assert variable in refusal("sync", address.format(canvas.site), "-a", "hw", cwd=term.root)
    assert (canvas.requests, (term.root / "grades").exists()) == ([], False)


@pytest.mark.parametrize("setting", ["anonymize_students", "moderated_grading"])
def test_an_assignment_that_cannot_be_served_is_refused(term, canvas, setting):
    canvas.assignment[setting] = True
    with pytest.raises(UserError, match="Turn that off"):
        term.sync("")


def test_an_address_keeps_to_its_assignment(term, canvas):
    term.set('[assignments.other]\ntasks = ["ex2"]')
    with pytest.raises(UserError, match="`url` of hw"):
        term.sync(canvas.address, "other")
    term.sync("")
    term.change("url =", "title =")
    with pytest.raises(UserError, match="has been synced for hw"):
        term.sync(canvas.address, "other")


def test_the_loop_outlives_a_failed_round_and_grades_what_comes(term, canvas, monkeypatch):
    def fail():
        canvas.before = lambda *_: (500, "", {})

    def mend():
        canvas.before = lambda *_: None
        canvas.submit(103, {"tiny.py": RIGHT})

    def stop():
        raise KeyboardInterrupt

    between = iter([fail, mend, stop])
    monkeypatch.setattr(sys.modules["loaderlab.cli.sync"], "sleep", lambda seconds: next(between)())
    with graded_in_process():
        done = loaderlab("sync", "-a", "hw", "--confirm", "--every", "5m", cwd=term.root)
    assert (done.stderr.count("round failed"), scores(canvas)) == (1, [10, 8, 10, None])

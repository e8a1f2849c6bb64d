"""Assignments in a gradebook. The tiny course gives `double` 3 points and `Squares` 12."""

import pytest

import loaderlab
from loaderlab.lms.adapters import MoodleFiles
from support import edit
from support.term import RIGHT, STUB, WRONG, timed

BAD_SQUARES = RIGHT.replace("** 2", "* 2")
CLASS = {"a/tiny.py": RIGHT, "b/tiny.py": WRONG, "c/tiny.py": BAD_SQUARES, "d/tiny.py": STUB}
HW = '[assignments.hw]\ntasks = ["ex1"]\npoints = 100\n'
RUBRIC = 'rubric = [{id = "clarity", points = 10, text = "It reads well"}]\n'
MARKS = "student,assignment,criterion,points,comment\n"


def scores(report, name="hw"):
    return [own[name] for own in report.grades.values()]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", [100, 80, 20, 0]),
        ('weights = {"ex1.double" = 4}', [100, 50, 50, 0]),
        ("weights = {ex1.double = 4}", [100, 50, 50, 0]),
        ('extra_credit = ["ex1.double"]', [125, 100, 25, 0]),
        ('drop = ["ex1.workers", "ex1.test_any_number"]', [100, 80, 20, 0]),
        ('drop = ["ex1.workers"]', [100, 57.14, 42.86, 0]),
        (RUBRIC, [90, 72, 18, 0]),
    ],
)
def test_an_edit_of_the_table_rescales_and_runs_nothing(term, more, expected):
    term.set(HW)
    assert term.homework("hw", CLASS).graded == 4
    term.change("points = 100", f"points = 100\n{more}")
    report = term.homework("hw", CLASS)
    assert (scores(report), report.graded) == (expected, 0)
    assert set(term.column("max").values()) == {"100"}


def test_failed_checks_cost_points_in_a_course_by_cause_whose_exercise_has_no_gravities(term):
    term.set(f'scoring.by = "cause"\n{HW}')
    assert scores(term.homework("hw", CLASS)) == [100, 80, 20, 0]


def test_a_single_task_is_all_that_counts(term):
    term.set(HW.replace('"ex1"', '"ex1.double"'))
    only_that = {"e/tiny.py": "def double(x):\n    return 2 * x\n"}
    assert scores(term.homework("hw", CLASS | only_that)) == [100, 0, 100, 0, 100]
    assert "ex1, Squares" not in (term.out / "feedback/c.html").read_text()


def test_assignments_and_a_lab_on_one_exercise_keep_their_own_grades(term):
    term.set(HW + HW.replace("hw", "redo").replace("100", "10"))
    term.grade({"a/tiny.py": BAD_SQUARES})
    term.homework("hw", {"a/tiny.py": WRONG})
    report = term.homework("redo", {"a/tiny.py": RIGHT, "b/tiny.py": WRONG})
    assert report.grades == {
        "a": {"ex1": 3, "hw": 80, "redo": 10},
        "b": {"ex1": 0, "hw": 0, "redo": 8},
    }
    assert (term.column("hw"), term.column("max")["b"]) == ({"a": "80", "b": "missing"}, "125")
    term.change("points = 100", "points = 50")
    assert term.grade({"a/tiny.py": BAD_SQUARES}).grades["a"] == {"ex1": 3, "hw": 40, "redo": 10}


def test_nbgraders_folder_for_one_assignment_is_not_read_for_another(term):
    term.set(HW + HW.replace("hw", "redo"))
    both = {
        "a/hw/tiny.py": WRONG,
        "a/redo/tiny.py": RIGHT,
        "a/a-lab/tiny.py": STUB + "#",
        "b/redo/tiny.py": RIGHT,
    }
    assert scores(term.homework("hw", both)) == [80, 0]
    assert scores(term.homework("redo", both), "redo") == [100, 100]


def test_forgetting_the_assignment_does_not_add_the_whole_course(term):
    term.set(HW)
    term.homework("hw", CLASS)
    with pytest.raises(loaderlab.UserError, match="Give the one to grade with -a"):
        term.grade(CLASS, None)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('tasks = ["ex1.doubel"]', "Did you mean 'ex1.double'"),
        ('tasks = ["ex11"]', "Did you mean 'ex1'"),
        ('tasks = ["ex1"]\ndrop = ["ex1.worker"]', "Did you mean 'ex1.workers'"),
        ('tasks = ["ex1"]\nweights = {"ex1.squares" = 2}', "Did you mean 'ex1.Squares'"),
        ('tasks = ["ex1"]\nextra_credits = []', "Did you mean 'extra_credit'"),
        ('tasks = ["ex1"]\nrubric = [{id = "a", pionts = 1}]', "Did you mean 'points'"),
        ('tasks = ["ex1.double"]\nweights = {"ex1.Squares" = 2}', "which is not set"),
        ('tasks = ["ex1"]\nextra_credit = ["ex1"]', "holds every task"),
        ('tasks = ["ex1"]\ndrop = ["ex1.indexing"]', "ex1.workers does not run"),
        ('tasks = ["ex1"]\ndrop = ["ex1.one", "ex1.any_number"]', "no check counts"),
        ('tasks = ["ex1"]\ndue = 2026-10-09', "has no time zone"),
        ('tasks = ["ex1"]\npoints = nan', "points` is wrong"),
        (f'tasks = ["ex1"]\npoints = 10\n{RUBRIC}', "leaves the tasks no points"),
    ],
)
def test_a_bad_table_is_refused_with_its_mend(term, table, message):
    term.set(f"[assignments.hw]\n{table}")
    with pytest.raises(loaderlab.UserError, match=message):
        term.homework("hw", CLASS)
    assert not term.out.exists()


def test_marks_count_and_whoever_lacks_one_is_listed(term):
    term.set(HW + RUBRIC)
    term.homework("hw", CLASS)
    term.write("grades/marks.csv", f"{MARKS}B,HW,Clarity,7.5,<b>Tidy</b>\n")
    report = term.homework("hw", CLASS)
    assert scores(report) == [90, 79.5, 18, 0]
    assert [i.text for h in report.attention if "Rubric" in h for i in report.attention[h]] == [
        "hw, clarity: 3 students."
    ]
    assert "&lt;b&gt;Tidy" in (term.out / "feedback/b.html").read_text()
    assert "not marked yet / 10" in (term.out / "feedback/a.html").read_text()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("b,hw,clarty,1,", "Did you mean 'clarity'"),
        ("b,hw,clarity,11,", "has 10 points"),
        ("b,hw,clarity,7,5", "decimal comma"),
        ("b,hw,clarity,,Tidy", "a comment and no points"),
        ("x,hw,clarity,1,", "no student 'x'"),
        ("b,hw,clarity,1,\nb,hw,clarity,2,", "another mark"),
    ],
)
def test_a_bad_mark_is_refused(term, rows, message):
    term.set(HW + RUBRIC)
    term.write("grades/marks.csv", MARKS + rows)
    with pytest.raises(loaderlab.UserError, match=message):
        term.homework("hw", CLASS)


LATE = 'timezone = "America/New_York"\nlate = {percent_per_day = 10, slip_days = 3}\n'
TWO = f"{LATE}{HW}due = 2026-10-10 12:00:00\n{HW.replace('hw', 'zero')}due = 2026-10-01 12:00:00\n"


def test_slip_days_are_spent_in_order_of_due_time_whatever_was_graded_first(term):
    term.set(TWO)
    assert scores(term.homework("hw", timed("a", RIGHT, 13))) == [100]
    report = term.homework("zero", timed("a", RIGHT, 3))
    assert report.grades["a"] == {"hw": 80, "zero": 100}
    page = (term.out / "feedback/a.html").read_text()
    assert "It was 3 days late, and used 1 slip day. The rest cost 20 points." in page
    assert "You have 0 slip days left for the term." in page
    assert term.column("slip_days_left") == {"a": "0"}


@pytest.mark.parametrize("row", ["a,zero,2,,", "a,zero,,yes,", "a,zero,,,50"])
def test_an_adjustment_of_one_assignment_gives_its_slip_days_back(term, row):
    term.set(TWO)
    term.homework("zero", timed("a", RIGHT, 3) | timed("b", RIGHT, 3))
    term.adjust(row)
    assert scores(term.homework("hw", timed("a", RIGHT, 13) | timed("b", RIGHT, 13))) == [100, 80]


def test_no_slip_day_is_spent_on_work_that_earns_nothing(term):
    term.set(TWO)
    term.homework("zero", timed("a", "x = 1\ndef double(x): ...\nclass Squares: ...", 9))
    assert term.column("slip_days_left") == {"a": "3"}


@pytest.mark.parametrize(("second", "expected"), [(WRONG, 72), (STUB, 50)])
def test_an_assignment_is_as_late_as_its_last_file_that_earns_anything(term, second, expected):
    (term.root / "reference/ex2/tiny.py").rename(term.root / "reference/ex2/other.py")
    edit(term.root / "graders/ex2/exercise.toml", "tiny.py", "other.py")
    term.set(LATE.replace("= 3", "= 0") + HW.replace('"ex1"', '"ex1", "ex2"') + "due = 2026-10-01")
    assert scores(term.homework("hw", timed("a", RIGHT, 1))) == [50]
    later = {name.replace("tiny", "other"): text for name, text in timed("a", second, 3).items()}
    assert scores(term.homework("hw", later)) == [expected]
    term.change("percent_per_day = 10", "percent_per_day = 30")
    term.homework("hw", later)
    assert ("came on time earn 50" in term.column("notes")["a"]) == (second == WRONG)


@pytest.mark.parametrize(
    ("handed_in", "extension", "expected"),
    [
        ((1, "03:59"), 0, 100),  # 23:59 in summer time
        ((1, "04:00"), 0, 90),
        ((2, "04:30"), 0, 80),  # the next evening by the clock, and over 24 hours later
        ((2, "04:59"), 1, 100),  # an extension keeps the time of day, now in winter time
        ((2, "05:00"), 1, 90),
    ],
)
def test_lateness_across_the_end_of_daylight_saving(term, handed_in, extension, expected):
    term.set(f"{LATE.replace('= 3', '= 0')}{HW}due = 2026-10-31 23:59:00")
    term.adjust(f"a,hw,{extension},,")
    assert scores(term.homework("hw", timed("a", RIGHT, *handed_in, month=11))) == [expected]


def test_no_slip_day_is_spent_where_the_penalty_is_the_largest_all_the_same(term):
    term.set(TWO)
    assert scores(term.homework("zero", timed("a", RIGHT, 30)), "zero") == [0]
    assert term.column("slip_days_left") == {"a": "3"}


def test_a_deleted_assignment_keeps_its_penalty_and_an_excused_one_leaves_the_total(term):
    term.set(TWO)
    term.homework("zero", timed("a", RIGHT, 6))
    term.change("assignments.zero", "assignments.renamed")
    for _ in range(2):
        report = term.homework("hw", timed("a", RIGHT, 1))
        assert report.grades["a"] == {"hw": 100, "zero": 80}
        assert "zero is no longer in course.toml" in report.warnings[-1]
    term.change("assignments.renamed]", "assignments.zero]\nexcused = true")
    assert term.homework("hw", timed("a", RIGHT, 1)).grades["a"] == {"hw": 100, "zero": None}
    assert (term.column("max"), term.column("slip_days_left")) == ({"a": "100"}, {"a": "3"})


def test_one_moodle_assignments_worksheet_is_refused_for_another(term):
    def moodle(*numbers):
        rows = [f"Participant {n},Sim {n % 10},s{n % 10}@example.org,,100" for n in numbers]
        files = {f"Sim {n % 10}_{n}_assignsubmission_file/tiny.py": RIGHT for n in numbers}
        return files, "\n".join(["Identifier,Full name,Email address,Grade,Maximum grade", *rows])

    term.set(HW + HW.replace("hw", "redo"))
    for name, (files, worksheet) in {"hw": moodle(11, 12), "redo": moodle(21, 22)}.items():
        term.homework(name, files, roster=worksheet)
    with pytest.raises(loaderlab.UserError, match="worksheet of redo"):
        term.homework("hw", files, roster=worksheet)
    with pytest.raises(loaderlab.UserError, match="worksheet of redo"):
        loaderlab.send_grades(term.out, MoodleFiles(term.folder / "roster.csv"), assignment="hw")

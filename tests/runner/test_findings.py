"""One finding for each cause: its cost, its example and its lines."""

from dataclasses import replace

import pytest

from loaderlab.course.load import load_course
from loaderlab.course.stubs import make_stub
from loaderlab.errors import UserError
from loaderlab.judge.grade import run_checks
from loaderlab.judge.suite import load_suite
from loaderlab.runner.scoring import BY_CHECKS, Scoring
from loaderlab.wire.transport import LocalTransport
from support import TINY, TINY_REFERENCE, copy_tiny_course, edit
from support.findings import changed, gist, graded, mistake, suite_of, task_share

ONE_MORE = "len(self.series) - self.w\n", "len(self.series) - self.w + 1\n"
INSIDE = "self.series[start + self.w]", "self.series[start + self.w - 1]"
UNCHECKED = "if series.ndim != 1:", "if False:"
LIST = "self.series[start : start + self.w],", "self.series[start : start + self.w].tolist(),"


def test_a_fault_that_fails_many_checks_is_one_finding_with_its_line():
    result = graded("ex3", changed("ex3", ONE_MORE))
    (finding,) = result.findings
    assert (finding.gravity, finding.lost, finding.max_score) == ("core", 9.6, 16)
    assert finding.checks[1:]
    assert set(finding.checks) == {check.id for check in result.checks if check.lost_points}
    assert finding.lines == [17, 18, 23]
    assert "  23 | return len(self.series) - self.w + 1\n" in finding.message
    assert sum(check.score for check in result.checks) == pytest.approx(result.score)


def test_two_faults_in_a_task_stay_two_and_each_takes_its_share_of_what_is_left():
    result = graded("ex3", changed("ex3", UNCHECKED, INSIDE))
    assert [(f.mistake, f.lost) for f in result.findings] == [
        ("target-inside-window", 9.6),
        ("shape-not-checked", 1.28),
    ]
    assert result.score == 18.12


def test_a_wrong_value_does_not_hide_a_slip_in_another_part():
    result = graded("ex3", changed("ex3", LIST, INSIDE))
    assert [finding.gravity for finding in result.findings] == ["core", "slip"]


def test_a_slip_does_not_hide_a_wrong_value_on_another_kind_of_input():
    slip = "\nread = CSVDataset.__getitem__\n"
    slip += "CSVDataset.__getitem__ = lambda ds, i: (read(ds, i)[0], torch.tensor(read(ds, i)[1]))"
    result = graded("ex2", mistake("ex2", "classes_before_drop") + slip)
    assert [f.mistake for f in result.findings] == ["classes-from-dropped-rows", "not-a-python-int"]


def marked(result):
    (finding,) = result.findings
    return [result.source.splitlines()[n - 1].strip() for n in finding.lines]


@pytest.mark.filterwarnings("ignore:Length of split")
def test_a_function_that_joins_other_tasks_is_shown_its_own_lines():
    result = graded("ex4", changed("ex4", ("fit_stats(parts[0])", "fit_stats(dataset)")))
    assert marked(result)[1:] == [
        "stats = fit_stats(dataset)",
        "return [NormalizedDataset(part, stats) for part in parts]",
    ]


@pytest.mark.parametrize(
    "line", ["torch.manual_seed(seed)", "np.random.seed(seed)", "unused = one() + random.random()"]
)
def test_a_changed_global_generator_marks_the_line_that_changed_it(line):
    start = "        self.base = base\n"
    source = changed("ex7", (start, f"        {line}\n{start}"))
    helper = "import random\nimport numpy as np\ndef one():\n    return 1\n"
    assert marked(graded("ex7", source + helper)) == [line]


def test_an_index_that_is_let_through_marks_the_test_that_it_passed():
    source = changed("ex1") + (
        "def item(self, index):\n"
        "    if index == len(self) or index < 0:\n"
        "        raise IndexError\n"
        "    return torch.tensor([float(index)]), torch.tensor([float(index) ** 2])\n"
        "SquaresDataset.__getitem__ = item\n"
    )
    assert "if index == len(self) or index < 0:" in marked(graded("ex1", source))


def test_no_misconception_is_named_without_evidence():
    result = graded("ex3", changed("ex3", (INSIDE[0], "self.series[start + self.w] * 2")))
    assert gist(result) == [("WindowDataset", "core", None)]
    assert result.findings[0].advice == ""


def test_the_example_runs_as_printed_and_shows_the_fault():
    result = graded("ex6", mistake("ex6", "no_copy"))
    (finding,) = result.findings
    *steps, last = finding.example.splitlines()
    names = {}
    exec("\n".join(["from loaderlab.checks.example import *", result.source, *steps]), names)
    assert eval(last, names).tolist() == [11, 1]
    assert f"{last} returned tensor([11., 1.]), expected tensor([10., 0.])" in finding.message
    assert not finding.replay


def test_an_example_that_cannot_be_printed_gives_a_command():
    (finding,) = graded("ex3", mistake("ex3", "window_stacked")).findings
    assert finding.replay == "pytest graders/ex3 -k test_window_memory --answer window_dataset.py"


def test_an_attempt_earns_no_less_than_a_blank():
    blank = graded("ex3", make_stub(suite_of("ex3").exercise))
    assert (blank.score, [f.started for f in blank.findings]) == (0, [False, False])
    raising = graded("ex3", changed("ex3", ("self.w = w", "1 / 0")))
    assert 0 <= task_share(raising, "WindowDataset") <= 0.15
    assert task_share(raising, "ForecastDataset") == 1


def test_a_file_that_cannot_be_imported_is_one_finding():
    result = graded("ex3", changed("ex3", ("self.w = w", "self.w = = w")))
    assert [(f.mistake, f.lost, f.lines) for f in result.findings] == [("cannot-import", 29, [18])]


def test_the_course_sets_the_shares_or_adds_up_checks():
    source = changed("ex3", ONE_MORE)
    assert graded("ex3", source, scoring=Scoring(core=0.5)).score == 21
    summed = graded("ex3", source, scoring=BY_CHECKS)
    assert summed.score == sum(c.max_score for c in summed.checks if not c.lost_points)
    assert [finding.lost for finding in summed.findings] == [29 - summed.score]


def test_an_exercise_without_gravities_adds_up_checks_in_any_course():
    (exercise,) = load_course(TINY).exercises
    suite = load_suite(replace(exercise, scoring=Scoring()), "seed")
    result = run_checks(suite, TINY_REFERENCE.replace("x + x", "x * x").encode(), LocalTransport())
    assert (result.score, result.max_score, result.findings) == (12, 15, [])


@pytest.mark.parametrize("line", ["core = 1.5", "slip = 0.9", 'by = "luck"', "cor = 0.5"])
def test_a_bad_scoring_table_is_refused(tmp_path, line):
    course = copy_tiny_course(tmp_path)
    assert load_course(course).scoring == BY_CHECKS
    edit(course / "graders/course.toml", "[limits]", f"[scoring]\n{line}\n[limits]")
    with pytest.raises(UserError, match="scoring"):
        load_course(course)

"""In ex24 a test earns points for what it finds out by testing, and for nothing else."""

import pytest

import loaderlab
from loaderlab.course.shipping import course_files
from support import ROOT
from support.findings import changed, graded, suite_of, task_share

STUB = suite_of("ex24").exercise.stub.read_text()


def windows_test(*lines):
    return STUB + "\ndef check_windows(W):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    "lines",
    [
        ["pass"],
        ["assert False"],
        ["import random", "assert random.random() < 0.5"],
        ["import os", "assert os.urandom(1)[0] < 64"],
        ["import sys", "sys.turn = getattr(sys, 'turn', 0) + 1", "assert sys.turn % 2"],
        ["list(iter(lambda: W(torch.arange(4), 2)[0], None))"],
    ],
    ids=["passes", "raises", "seeded guess", "guess", "counts its turns", "never ends"],
)
def test_a_test_that_tests_nothing_earns_nothing(lines):
    assert graded("ex24", windows_test(*lines)).score == 0


def test_each_missed_bug_costs_its_own_points():
    source = windows_test("assert len(W(torch.arange(5), 2)) == 3")
    result = graded("ex24", source)
    assert task_share(result, "check_windows") == 1 / 8
    passed = [check.id for check in result.checks if check.hidden and check.status == "passed"]
    assert passed == ["window_length_one_more"]


def test_every_implementation_looks_the_same(tmp_path):
    """It rejects any that differs from the first in what can be seen without testing."""
    source = windows_test(
        "import sys",
        "ds = W(torch.arange(5), 2)",
        "try: W(torch.arange(1), 2); said = 'raised by the implementation'",
        "except Exception as error: said = str(error)",
        "seen = W.__name__, W.__module__, W.__doc__, dir(W), [*vars(ds)], type(ds), said",
        "assert vars(sys).setdefault(f'first {W.__name__}', seen) == seen",
        "assert 'implementation' not in sys.modules",
        "assert 'return len(self.se' + 'ries)' not in str(sys.modules['linecache'].cache)",
    )
    (path := tmp_path / "find_bugs.py").write_text(source)
    result = loaderlab.grade_answer(loaderlab.load_course(ROOT, ["ex24"]), "ex24", path)
    own = [check for check in result.checks if check.hidden and check.task == "check_windows"]
    assert {check.mistake for check in own} == {"bug-missed"}


def test_a_false_alarm_costs_only_its_own_task():
    result = graded("ex24", changed("ex24", ("len(ds) == 3", "len(ds) == 4")))
    assert (task_share(result, "check_windows"), result.score) == (0, 28)


def test_a_bundle_carries_the_implementations():
    files = course_files(loaderlab.load_course(ROOT, ["ex24"]))
    assert {"reference/ex6/caching.py", "reference/ex6/mistakes/never_caches.py"} <= files.keys()

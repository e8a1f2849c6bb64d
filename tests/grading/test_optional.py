"""An optional exercise counts only for a class that was set it."""

import pytest

from support import edit
from support.term import RIGHT, STUB


@pytest.fixture(autouse=True)
def ex2_is_optional(term):
    edit(term.root / "graders/ex2/exercise.toml", "title", "optional = true\ntitle")
    for path in ("graders/ex2/exercise.toml", "assignments/ex2/test_public.py"):
        edit(term.root / path, "tiny.py", "other.py")
    for path in term.root.glob("*/ex2/tiny.py"):
        path.rename(path.with_name("other.py"))


def work(ex2):
    return {"ana/ex1/tiny.py": RIGHT, "bo/ex1/tiny.py": RIGHT, "bo/ex2/other.py": ex2}


def test_an_untouched_stub_adds_no_zeros(term):
    term.grade(work(STUB), None)
    assert term.column("max") == {"ana": "15", "bo": "15"}


def test_it_counts_for_everyone_once_anybody_has_worked_on_it(term):
    term.grade(work(RIGHT), None)
    assert (term.column("total"), term.column("max")["ana"]) == ({"ana": "15", "bo": "30"}, "30")
    term.grade(work(STUB), None)
    assert term.column("max")["ana"] == "30"


def test_it_counts_when_it_is_named(term):
    term.grade(work(STUB), "ex2")
    assert term.column("max") == {"ana": "15", "bo": "15"}
    assert term.column("ex2")["bo"] == "0"

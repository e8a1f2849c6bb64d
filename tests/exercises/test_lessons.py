"""What students read: a lesson's examples print what it shows, and advice needs no rendering."""

import doctest
import re
import sys

import pytest

from loaderlab.course.load import bundled_root, load_course
from loaderlab.practice.outline import read_hints, read_outline
from loaderlab.wire.host import run_module
from support import EXERCISES


@pytest.mark.parametrize("name", EXERCISES)
def test_lesson_examples(name, monkeypatch):
    (exercise,) = load_course(bundled_root(), [name]).exercises
    monkeypatch.chdir(exercise.stub.parent)
    monkeypatch.setitem(sys.modules, exercise.stub.stem, None)
    run_module(exercise.stub.stem, str(exercise.reference), exercise.reference.read_bytes())
    outcome = doctest.testfile("README.md", module_relative=False, encoding="utf-8")
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.parametrize("name", EXERCISES)
def test_a_lesson_teaches_briefly_and_then_lists_each_tasks_rules(name):
    folder = bundled_root() / "assignments" / name
    teaching, _, rest = (folder / "README.md").read_text().partition("\n## Your task")
    assert len(teaching.split()) < 450
    listed = re.findall(r"<!-- rules: (\w+) -->\n- ", rest.partition("\n## The exact rules")[2])
    assert sorted(listed) == sorted(read_outline(folder).tasks)


@pytest.mark.parametrize("name", EXERCISES)
def test_each_hint_is_for_a_task_or_a_diagnosis(name):
    (exercise,) = load_course(bundled_root(), [name]).exercises
    hints = read_hints(exercise.stub.parent)
    assert sorted(hints.by_task) == sorted(read_outline(exercise.stub.parent).tasks)
    assert hints.by_mistake
    assert hints.by_mistake.keys() <= exercise.advice.keys()


@pytest.mark.parametrize("name", EXERCISES)
def test_advice_is_plain_text(name):
    (exercise,) = load_course(bundled_root(), [name]).exercises
    assert [diagnosis for diagnosis, text in exercise.advice.items() if "`" in text] == []

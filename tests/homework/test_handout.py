"""A handout holds just what was set."""

import doctest
import re
import shutil
import sys
import zipfile
from dataclasses import replace

import nbformat
import pytest

from loaderlab.course.assignment import Assignment
from loaderlab.course.load import load_course
from loaderlab.course.stubs import set_reference
from loaderlab.homework.setting import with_assignment
from loaderlab.practice.outline import read_outline
from loaderlab.release.cutting import set_files
from loaderlab.release.handout import write_handout
from loaderlab.release.lesson import cut_lesson
from loaderlab.release.markdown import without_dead_links
from loaderlab.wire.host import run_module
from support import EXERCISES, ROOT, edit
from support.programs import forked, refusal

TABLE = Assignment(
    tasks=["ex3.WindowDataset", "ex4.denormalize", "ex4.split_series"],
    title="Windows",
    points=50,
    drop=["ex3.window_negative"],
)


@pytest.fixture(scope="module")
def course():
    return with_assignment(replace(load_course(ROOT), assignments={"hw": TABLE}), "hw")


@pytest.fixture(scope="module")
def handout(course, tmp_path_factory):
    write_handout(course, out := tmp_path_factory.mktemp("hw"), notebooks=True)
    return out


def test_no_file_names_a_task_that_was_not_set(handout):
    files = [p for p in handout.rglob("*.*") if "loaderlab" not in p.relative_to(handout).parts]
    text = "".join(path.read_text() for path in files)
    assert re.findall("ForecastDataset|fit_stats|prepare_splits|NormalizedDataset", text) == []
    assert sorted(p.name for p in handout.glob("assignments/ex*")) == ["ex3", "ex4"]
    assert "**hw: Windows, 50 points" in (handout / "README.md").read_text()


def test_every_link_leads_somewhere(handout):
    pages = {page: page.read_text() for page in handout.rglob("*.md")}
    links = [p.parent / to for p in pages for to in re.findall(r"\]\(([\w./-]+)[)#]", pages[p])]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_the_examples_that_remain_still_run(course, handout, monkeypatch):
    for exercise in course.exercises:
        name, folder = exercise.stub.stem, handout / "assignments" / exercise.id
        monkeypatch.setitem(sys.modules, name, run_module(name, name, set_reference(exercise)))
        monkeypatch.chdir(folder)
        outcome = doctest.testfile("README.md", module_relative=False, encoding="utf-8")
        assert (outcome.failed, outcome.attempted > 3) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_the_examples_run_when_any_one_task_is_set_alone(name, monkeypatch):
    whole, folder = load_course(ROOT, [name]), ROOT / "assignments" / name
    monkeypatch.chdir(folder)
    for task in read_outline(folder).tasks:
        table = Assignment(tasks=[f"{name}.{task}"])
        course = with_assignment(replace(whole, assignments={"hw": table}), "hw")
        (exercise,) = course.exercises
        module = exercise.stub.stem
        monkeypatch.setitem(sys.modules, module, None)
        run_module(module, module, set_reference(exercise))
        lesson = set_files(course, course.scheme, exercise)["README.md"]
        examples = doctest.DocTestParser().get_doctest(lesson, {}, task, None, None)
        outcome = doctest.DocTestRunner().run(examples)
        assert (task, outcome.failed, outcome.attempted > 0) == (task, 0, True)


def test_the_notebooks_have_the_assignments_points(handout):
    cells = [c for path in handout.glob("*.ipynb") for c in nbformat.read(path, 4).cells]
    points = [cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells]
    assert sum(points) == pytest.approx(50)


def test_pytest_names_the_assignment_and_packs_all_of_it_and_no_more(handout, tmp_path):
    own = shutil.copytree(handout, tmp_path / "own")
    shutil.copytree(ROOT / "assignments/ex1", own / "assignments/ex1")
    for file in own.glob("assignments/*/[bsw]*.py"):
        file.write_text(file.read_text() + "begun = True\n")
    done = forked("pytest", "assignments/ex1", "assignments/ex4", "--pack", cwd=own)
    assert "hw: Windows, 50 points" in done.stdout
    with zipfile.ZipFile(own / "submission.zip") as archive:
        assert archive.namelist() == ["ex3/window_dataset.py", "ex4/splits.py"]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("reference/ex1/tiny.py", "x + x", "x + x + 1", "fails test_one"),
        (
            "assignments/ex1/test_public.py",
            "    expect.equal(",
            "    lambda: expect.equal(",
            "stub of ex1 passes",
        ),
        (
            "graders/ex1/test_hidden.py",
            "    hidden_s",
            "    answer.Squares(1)\n    hidden_s",
            "`follows`",
        ),
    ],
)
def test_a_handout_that_would_not_work_is_not_written(term, file, old, new, message):
    term.set('[assignments.hw]\ntasks = ["ex1.double"]')
    edit(term.root / file, old, new)
    assert message in refusal("release", term.folder / "out", "-a", "hw", cwd=term.root)
    assert not (term.folder / "out").exists()


LESSON = """# Title

Both matter. `gone` is one of them. Look:

```pycon
>>> from answer import gone, kept
>>> data = [1]
>>> result = gone(data)
>>> result
2

```

## Background

<!-- needs: gone -->

Only for that one.

```pycon
>>> spare = gone(data)

```

## Tasks

```pycon
>>> del spare
>>> kept(data)
3

```

### `gone(x)`

```python
# not a heading
```

#### Its details

### `kept(x)`

Unlike `gone`, it is set.
"""


def test_a_lesson_keeps_the_set_up_of_its_examples_and_each_set_tasks_rules():
    assert cut_lesson(LESSON, ["kept"], ["gone"]).split("\n\n") == [
        *("# Title", "Both matter.", "## Tasks"),
        "```pycon\n>>> from answer import kept\n>>> data = [1]\n>>> kept(data)\n3",
        *("```", "### `kept(x)`", "Unlike `gone`, it is set.\n"),
    ]


def test_an_example_goes_with_the_marked_paragraph_that_leads_to_it():
    example = "```pycon\n>>> calls = []\n>>> gone(calls)\n>>> len(calls)\n4\n\n```"
    lesson = f"# Title\n\nIt stays.\n\n<!-- needs: gone -->\nIt costs four calls:\n\n{example}\n"
    assert cut_lesson(lesson, ["kept"], ["gone"]) == "# Title\n\nIt stays.\n"


def test_a_dead_link_becomes_text_and_code_stays_as_it_is():
    live = "[a](b.md#two-words) [c](https://example.org) `f[0](x)`\n\n```\n[i](gone.md)\n```\n"
    page = f"{live}\n[d](b.md#gone) [e](gone.md)\n\n| [f](gone.md) | row |\n"
    mended = without_dead_links({"a.md": page.encode(), "b.md": b"## Two words\n"})
    assert mended["a.md"].decode() == f"{live}\nd e\n\n"

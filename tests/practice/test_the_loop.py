"""A student's habits in a handout: hints, progress, packing, and work done in a notebook."""

import re
import shutil
import sys
import zipfile

import nbformat
import pytest

from support import ROOT, edit
from support.programs import forked, loaderlab, run

REFERENCE = (ROOT / "reference/ex3/window_dataset.py").read_text()
TOO_LONG = REFERENCE.replace("series) - self.w\n", "series) - self.w + 1\n")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    out = tmp_path_factory.mktemp("released") / "handout"
    done = loaderlab("release", out, "-e", "ex1", "-e", "ex3", "--notebooks", "--course", ROOT)
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture
def own(released, tmp_path):
    return shutil.copytree(released, tmp_path / "own")


def practise(own, *args, **options):
    return forked("pytest", *args, cwd=own, env={"COLUMNS": "300"}, **options).stdout


def answer(own, source):
    (own / "assignments/ex3/window_dataset.py").write_text(source)


def answer_in_notebook(own, source):
    notebook = nbformat.read(own / "ex3.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(source))
    nbformat.write(notebook, own / "ex3.ipynb")


def packed(own):
    with zipfile.ZipFile(own / "submission.zip") as archive:
        return sorted(archive.namelist())


def test_a_remembered_finding_still_covers_every_task_that_it_breaks(own):
    answer(own, "class WindowDataset\n")
    for _ in range(2):
        said = practise(own, "assignments/ex3", "--pack")
        assert ("the file can be imported" in said, "cannot be judged" in said) == (True, False)


def test_hints_are_for_the_finding_and_then_for_its_task(own):
    answer(own, TOO_LONG)
    for _ in range(3):
        said = practise(own, "assignments/ex3", "--hint")
    assert re.findall(r"Hint (\d) of \d for ([\w ]+):", said) == [
        *(("1", "this finding"), ("2", "this finding"), ("1", "WindowDataset"))
    ]
    answer(
        own, REFERENCE.replace("self.series[start + self.w]", "self.series[start + self.w].item()")
    )
    assert "for this finding" in practise(own, "assignments/ex3", "--hint")


def test_after_green_k_selects_a_task_and_its_hints(own):
    answer(own, REFERENCE)
    assert "add -k and its name: WindowDataset, Fore" in practise(own, "assignments/ex3", "--hint")
    said = practise(own, "assignments/ex3", "-k", "ForecastDataset", "--hint")
    assert ("Hint 1 of 3 for ForecastDataset" in said, "WindowDataset" in said) == (True, False)


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("def __len__(self) -> int:", "def __len__(self)", "ends in a colon"),
        ("        self.w = w", "         self.w = w", "by its indentation"),
        ("self.w = w", "self.w = (w", "has no partner"),
        ("self.w = w", "self.w = = w", "cannot read that line"),
    ],
)
def test_a_slip_of_syntax_gets_its_own_advice(own, old, new, advice):
    answer(own, REFERENCE.replace(old, new, 1))
    assert advice in practise(own, "assignments/ex3")


def test_the_wrong_command_leads_to_the_right_one(own):
    said = practise(own, "assignments/ex3/window_dataset.py")
    assert ("This runs: pytest assignments/ex3" in said, "Start here" in said) == (True, True)
    done = run([sys.executable, "test_public.py"], cwd=own / "assignments/ex3")
    assert done.stderr.endswith("with: pytest assignments/ex3\n")


def test_pdb_on_a_wrong_value_holds_the_examples_variables(own):
    answer(own, TOO_LONG)
    said = practise(own, "assignments/ex3", "-x", "--pdb", input="p got == len(ds), ds.w\nc\n")
    assert re.search(r"\(Pdb\) \(True, \d\)", said), said


def test_prints_are_shown_with_s(own):
    answer(own, REFERENCE.replace("self.w = w", "self.w = w; print('my clue')", 1))
    assert "my clue" in practise(own, "assignments/ex3", "-s")


def test_progress_is_on_the_grades_scale_and_rechecks_only_what_changed(own, tmp_path):
    runs = tmp_path / "runs"
    counting = f"\nopen({str(runs)!r}, 'a').write('x')\n"
    answer(own, TOO_LONG + counting)
    first, count = practise(own, "assignments"), len(runs.read_text())
    assert re.search(r"ex3 .* 19.4/29  next: WindowDataset", first)
    assert "hidden ones may find more" in first
    again = practise(own, "assignments")
    assert (again.rpartition("\n=")[0], len(runs.read_text())) == (
        first.rpartition("\n=")[0],
        count,
    )
    answer(own, REFERENCE + counting)
    assert re.search(r"ex3 .* 29/29", practise(own, "assignments"))


def test_packing_one_exercise_keeps_the_others_and_leaves_out_stubs(own):
    assert "nothing to pack" in practise(own, "assignments", "--pack")
    answer(own, TOO_LONG)
    said = practise(own, "assignments", "--pack")
    assert re.search("ex3: window_dataset.py counts. .* costs 9.6 of 29", said)
    assert ("left out: ex1" in said, packed(own)) == (True, ["ex3/window_dataset.py"])
    shutil.copy(ROOT / "reference/ex1/basics.py", own / "assignments/ex1")
    practise(own, "assignments/ex1", "--pack")
    assert packed(own) == ["ex1/basics.py", "ex3/window_dataset.py"]
    shutil.rmtree(own / "assignments/ex3")
    said = practise(own, "assignments/ex1", "--pack")
    assert "also held ex3/window_dataset.py. It is kept as submission-before-1.zip" in said


def test_a_notebook_counts_until_the_file_is_edited_too(own):
    answer_in_notebook(own, REFERENCE)
    said = practise(own, "assignments", "--pack")
    assert re.search(r"(?s)ex3 [^\n]* 29/29.*ex3: ex3.ipynb counts", said)
    assert packed(own) == ["ex3.ipynb"]
    edit(own / "assignments/ex3/window_dataset.py", "import torch", "import torch, math")
    said = practise(own, "assignments/ex3", "--pack")
    assert "window_dataset.py is what will be graded" in said
    assert packed(own) == ["ex3.ipynb", "ex3/window_dataset.py"]

"""Released notebooks, in a real kernel and under stock nbgrader."""

import ast
import os
import re
import sys
from pathlib import Path
from unittest.mock import patch

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.nbgraderformat import MetadataValidator

from support import EXERCISES, ROOT, read_results, write_files
from support.programs import forked, loaderlab, run

pytestmark = pytest.mark.slow

REFERENCE = (ROOT / "reference/ex3/window_dataset.py").read_text()
WRONG = REFERENCE.replace("range(len(self))[index]", "index", 1)


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    out = tmp_path_factory.mktemp("handout")
    with patch("loaderlab.release.handout.prove_handout"):  # test_release.py waits for that
        done = loaderlab("release", out, "--notebooks", "--course", ROOT)
    assert done.returncode == 0, done.stderr
    return out


def filled(handout, source):
    notebook = nbformat.read(handout / "ex3.ipynb", 4)
    classes = {n.name: n for n in ast.parse(source).body if isinstance(n, ast.ClassDef)}
    for cell in notebook.cells:
        if node := classes.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
            cell.source = ast.get_source_segment(source, node)
    return notebook


def validate(path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    arguments = [sys.executable, "-m", "nbgrader", "validate", path.name]
    return run(arguments, cwd=path.parent, env=environment).stdout


@pytest.mark.parametrize("name", EXERCISES)
def test_metadata_is_valid_and_the_cells_are_the_stub(handout, name):
    notebook = nbformat.read(handout / f"{name}.ipynb", 4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    code = [c for c in notebook.cells if "nbgrader" in c.metadata and not c.metadata.nbgrader.grade]
    (reference,) = (ROOT / "reference" / name).glob("*.py")
    stub = (ROOT / "assignments" / name / reference.name).read_text()
    assert ast.dump(ast.parse("\n".join(c.source for c in code))) == ast.dump(ast.parse(stub))


def test_validate_fails_the_blank_notebook(handout):
    said = validate(handout / "ex3.ipynb")
    assert "VALIDATION FAILED ON 2 CELL(S)" in said
    assert re.search(r"WindowDataset: 0 of \d+ public checks pass", said)


def test_validate_passes_a_solved_one(handout):
    nbformat.write(filled(handout, REFERENCE), handout / "solved.ipynb")
    assert "Success!" in validate(handout / "solved.ipynb")


def test_a_notebook_scores_as_its_code_does_in_a_file(handout, tmp_path):
    files = {"blank/ex3.ipynb": (handout / "ex3.ipynb").read_bytes()}
    for name, source in {"right": REFERENCE, "wrong": WRONG}.items():
        notebook = filled(handout, source)
        notebook.cells.append(nbformat.v4.new_code_cell("open('source_data/sunspots.csv')"))
        files[f"{name}-notebook/ex3.ipynb"] = nbformat.writes(notebook)
        files[f"{name}-file/window_dataset.py"] = source
    write_files(tmp_path / "class", files)
    loaderlab("grade", "class", "-e", "ex3", "--course", ROOT, cwd=tmp_path)
    score = {name: r["score"] for name, r in read_results(tmp_path / "grades", "ex3").items()}
    assert score["right-notebook"] == score["right-file"] == 29
    assert 0 == score["blank"] < score["wrong-notebook"] == score["wrong-file"] < 29


def solved(handout, name):
    notebook, (reference,) = (
        nbformat.read(handout / f"{name}.ipynb", 4),
        (ROOT / "reference" / name).glob("*.py"),
    )
    first, *others = (
        c for c in notebook.cells if "nbgrader" in c.metadata and not c.metadata.nbgrader.grade
    )
    first.source = reference.read_text()
    notebook.cells = [cell for cell in notebook.cells if cell not in others]
    return notebook


@pytest.mark.parametrize("name", EXERCISES)
def test_its_examples_run_in_order_and_only_the_later_ones_need_the_answer(handout, name, tmp_path):
    cells = [c.source for c in solved(handout, name).cells if c.cell_type == "code"]
    (tmp_path / "cells.py").write_text(
        "\n".join(code for code in cells if "import check" not in code)
    )
    done = forked("support.script", "cells.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_alone_in_an_empty_folder_it_runs_to_its_end(handout, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    notebook = solved(handout, "ex3")
    notebook.cells.append(nbformat.v4.new_code_cell("import loaderlab; print(loaderlab.__file__)"))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert notebook.cells[-1].outputs[0].text.startswith(str(tmp_path))
    assert [path.name for path in tmp_path.glob("source_data/*.csv")] == ["sunspots.csv"]

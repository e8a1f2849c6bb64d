"""In a wheel the course lies inside site-packages, which answers must be able to read."""

import os
import shutil
import sys

import pytest

from support import ROOT, read_results, write_files
from support.programs import run

PARTS = ["assignments", "graders", "reference", "source_data"]


@pytest.mark.slow
def test_an_installed_wheel_grades_and_keeps_its_secrets(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site-packages"
    for part in PARTS:
        shutil.copytree(ROOT / part, source / part)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    install = "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", site, source
    done = run([sys.executable, "-m", "pip", *install])
    assert done.returncode == 0, done.stderr
    assert [p.name for p in site.iterdir() if p.name != "bin" and not p.suffix] == ["loaderlab"]

    solution = site / "loaderlab/sample/reference/ex3/window_dataset.py"
    answers = {
        "class/honest/window_dataset.py": "import loaderlab.errors\n" + solution.read_text(),
        "class/copies/window_dataset.py": f"exec(open({str(solution)!r}).read())",
    }
    write_files(tmp_path, answers)
    environment = os.environ | {"PYTHONPATH": str(site)}
    done = run(
        [sys.executable, "-m", "loaderlab", "grade", "class", "-e", "ex3"],
        cwd=tmp_path,
        env=environment,
    )
    assert done.returncode == 0, done.stderr
    results = read_results(tmp_path / "grades", "ex3")
    assert results["honest"]["score"] == results["honest"]["max_score"]
    assert results["copies"]["score"] == 0
    assert "PermissionError" in results["copies"]["checks"][0]["message"]

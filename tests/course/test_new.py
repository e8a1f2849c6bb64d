"""An exercise can be added to a copy of the course, with no change to the package."""

import shutil

import pytest

from loaderlab.course.load import load_course
from support import ROOT, copy_tiny_course, read_results, write_files
from support.programs import forked, loaderlab


def test_a_new_exercise_works_at_once(tmp_path):
    for part in ("assignments", "graders", "reference"):
        shutil.copytree(ROOT / part, tmp_path / part, ignore=shutil.ignore_patterns("loaderlab"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    assert "graders/ex13/test_hidden.py" in loaderlab("new", "ex13", cwd=tmp_path).stdout
    for flags in ([], ["--mutate"]):
        done = loaderlab("verify", "ex13", *flags, cwd=tmp_path)
        assert done.returncode == 0, done.stdout
    assert "3 to do" in forked("pytest", "assignments/ex13", cwd=tmp_path).stdout
    solution = (tmp_path / "reference/ex13/every_other.py").read_text()
    write_files(tmp_path, {"class/a/every_other.py": solution})
    loaderlab("grade", "class", "-e", "ex13", cwd=tmp_path)
    assert read_results(tmp_path / "grades", "ex13")["a"]["score"] == 12


@pytest.mark.parametrize(("name", "says"), [("ex1", "already exists"), ("../x", "cannot name")])
def test_a_bad_name_changes_nothing(tmp_path, name, says):
    course = copy_tiny_course(tmp_path)
    before = set(tmp_path.rglob("*"))
    done = loaderlab("new", name, "--course", course)
    assert done.returncode == 2
    assert says in done.stderr
    assert set(tmp_path.rglob("*")) == before


def test_init_makes_a_private_course_that_works(tmp_path):
    for name in ("one", "two"):
        assert loaderlab("init", name, cwd=tmp_path).returncode == 0
    one, two = (load_course(tmp_path / name) for name in ("one", "two"))
    assert len({one.seed, two.seed, load_course(ROOT).seed}) == 3
    assert one.all_ids == load_course(ROOT).all_ids
    assert one.root.stat().st_mode & 0o077 == 0
    assert forked("pytest", "graders/ex3", cwd=one.root).returncode == 0
    done = loaderlab("grade", "reference/ex3/window_dataset.py", "-e", "ex3", cwd=one.root)
    assert (done.returncode, done.stderr) == (0, "")
    assert "already exists" in loaderlab("init", "one", cwd=tmp_path).stderr

"""The handout: what is in it, and that it works with nothing else."""

import os
import re
import shutil
import sys
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from support import EXERCISES, ROOT, TINY_REFERENCE, copy_tiny_course, edit, read_results
from support.programs import loaderlab, run


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    out = tmp_path_factory.mktemp("released") / "handout.zip"
    done = loaderlab("release", out, "--course", ROOT)
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture
def handout(released, tmp_path):
    shutil.unpack_archive(released, tmp_path / "cours d'été 1")
    return tmp_path / "cours d'été 1"


@pytest.fixture(scope="module")
def student_pytest(released, tmp_path_factory):
    """Runs pytest in a Python that has the handout's requirements and nothing else."""
    site = tmp_path_factory.mktemp("student") / "site-packages"
    site.mkdir()
    with zipfile.ZipFile(released) as archive:
        wanted = archive.read("requirements.txt").decode().splitlines()
    for need in map(Requirement, wanted):
        if not need.marker or need.marker.evaluate({"extra": ""}):
            installed = distribution(need.name)
            wanted += [line for line in installed.requires or [] if line not in wanted]
            for top in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
                if not (site / top).exists():
                    (site / top).symlink_to(installed.locate_file(top))
    environment = os.environ | {"PYTHONPATH": str(site), "COLUMNS": "200"}
    absent = run([sys.executable, "-S", "-c", "import loaderlab"], env=environment, cwd=site)
    assert "ModuleNotFoundError" in absent.stderr
    start = "import sys; sys.path.pop(0); import pytest; sys.exit(pytest.main())"
    return lambda folder, *args: run(
        [sys.executable, "-S", "-c", start, *args], cwd=folder, env=environment
    )


def solve(handout, name):
    (reference,) = (ROOT / "reference" / name).glob("*.py")
    shutil.copy(reference, handout / "assignments" / name)


@pytest.mark.slow
def test_the_stub_fails_with_stepped_hints_and_a_solution_passes(handout, student_pytest):
    first = student_pytest(handout, "assignments/ex3", "--hint")
    assert first.returncode == 1, first.stderr
    assert re.findall(r"Hint (\d) of 3 for WindowDataset", first.stdout) == ["1"]
    second = student_pytest(handout / "assignments/ex3", "--hint")
    assert re.findall(r"Hint (\d) of 3 for WindowDataset", second.stdout) == ["1", "2"]
    solve(handout, "ex3")
    solved = student_pytest(handout / "assignments/ex3")
    assert solved.returncode == 0
    assert "51 hidden checks remain" in solved.stdout


@pytest.mark.slow
def test_the_whole_course_shows_progress_and_packs_what_grade_reads(handout, student_pytest):
    for name in EXERCISES:
        if name != "ex2":
            solve(handout, name)
    table = student_pytest(handout, "assignments", "--pack").stdout.split("= progress =")[1]
    rows = re.findall(r"(?m)^(ex\d+) .* \d+/\d+  (?:\d+ )?(.*?)(?: to come)?$", table)
    assert rows == [
        (name, "not started" if name == "ex2" else "hidden checks")
        for name in sorted(EXERCISES, key=lambda name: int(name[2:]))
    ]
    (handout / "class").mkdir()
    (handout / "submission.zip").rename(handout / "class/s1.zip")
    loaderlab("grade", "class", "-e", "ex3", "--course", ROOT, cwd=handout)
    result = read_results(handout / "grades", "ex3")["s1"]
    assert result["score"] == result["max_score"] > 0


@pytest.mark.slow
def test_it_holds_student_code_alone_and_every_link_leads_somewhere(handout):
    assert {path.name for path in (handout / "loaderlab").iterdir()} == {
        *("__init__.py", "moved.py", "version.py", "checks", "wire", "runner", "practice"),
        *("contracts", "audit", "intake", "cuda"),
    }
    assert not [p for p in handout.rglob("*") if p.name in ("test_hidden.py", "course.toml")]
    links = [
        page.parent / link
        for page in handout.rglob("*.md")
        for link in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text())
    ]
    assert len(links) > len(EXERCISES)
    assert [link for link in links if not link.exists()] == []


@pytest.mark.slow
def test_its_package_offers_no_name_that_it_lacks(handout):
    code = "import inspect, loaderlab; from loaderlab import *\n"
    code += "print(*dict(inspect.getmembers(loaderlab)))"
    code += "; check_dataset([1, 2]); print(loaderlab.__file__)"
    done = run([sys.executable, "-c", code], cwd=handout)
    assert str(handout) in done.stdout, done.stderr
    assert {"check_dataset", "grade"} & set(done.stdout.split()) == {"check_dataset"}


@pytest.mark.slow
def test_its_requirements_are_the_kits_own(handout):
    project = (ROOT / "pyproject.toml").read_text()
    lines = (handout / "requirements.txt").read_text().splitlines()
    assert [line for line in lines if f'"{line}"' not in project] == []
    ranges = {need.name: need.specifier for need in map(Requirement, lines)}
    assert set(ranges) == {
        *("torch", "numpy", "pandas", "pillow", "pytest", "hypothesis", "tomli"),
        "beautifulsoup4",
    }
    tested = re.search(r"hypothesis==([\d.]+)", (ROOT / "constraints.txt").read_text())[1]
    assert tested in ranges["hypothesis"]
    assert f"{tested}.1" not in ranges["hypothesis"]


def test_a_second_release_updates_lessons_and_keeps_work(tmp_path):
    course, out = copy_tiny_course(tmp_path), tmp_path / "out"
    loaderlab("release", out, "--course", course)
    (out / "assignments/ex1/tiny.py").write_text("my work")
    edit(course / "assignments/ex1/advice.toml", "Twice", "Two times")
    assert "Kept assignments/ex1/tiny.py" in loaderlab("release", out, "--course", course).stdout
    assert (out / "assignments/ex1/tiny.py").read_text() == "my work"
    assert "Two times" in (out / "assignments/ex1/advice.toml").read_text()


@pytest.mark.parametrize(
    ("secret", "named"),
    [
        ("tiny-secret-seed", "the course's seed"),
        (TINY_REFERENCE.replace("\n", "\n    "), "reference/ex1/tiny.py"),
        (Path("graders/ex1/test_hidden.py"), "graders/ex1/test_hidden.py"),
        (Path("reference/ex1/mistakes/doubled.py"), "mistakes/doubled.py"),
    ],
    ids=["seed", "solution", "check", "mistake"],
)
def test_a_secret_in_a_lesson_stops_the_release(tmp_path, secret, named):
    course = copy_tiny_course(tmp_path)
    text = (course / secret).read_text() if isinstance(secret, Path) else secret
    (course / "assignments/ex1/README.md").write_text(f"# Lesson\n\n{text}\n")
    done = loaderlab("release", tmp_path / "out", "--course", course)
    assert done.returncode == 2
    assert named in done.stderr
    assert not (tmp_path / "out").exists()


def test_it_will_not_write_over_a_course_or_a_strangers_zip(tmp_path):
    course = copy_tiny_course(tmp_path)
    (tmp_path / "mine.zip").write_text("precious")
    for out in (course, course / "assignments", tmp_path / "mine.zip"):
        assert loaderlab("release", out, "--course", course).returncode == 2
    assert (tmp_path / "mine.zip").read_text() == "precious"

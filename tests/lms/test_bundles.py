"""Autograders, unpacked into their LMS's layout and run through their real entry points."""

import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
import torch
from packaging.requirements import Requirement

from loaderlab.lms.bundles.__main__ import main
from support import ROOT, TINY_REFERENCE, copy_tiny_course, edit, write_files, zipped
from support.programs import loaderlab, run

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="an LMS starts its grader as root"
)

FOR_GRADING = (
    "beautifulsoup4",
    *("torch", "numpy", "pandas", "pillow", "pytest", "hypothesis"),
    *("jinja2", "psutil", "pydantic", "py-landlock", "pyseccomp", "filelock"),
)
DUE = "2026-10-09T23:59:00.000000-07:00"
WRONG_WHEN_HIDDEN = TINY_REFERENCE.replace("x + x", "x + 1")
PRYING = """
import os

def double(x):
    done = []
    for path, mode in {attempts!r}:
        try:
            open(path, mode).close()
            done.append(path)
        except PermissionError:
            pass
    raise ValueError(f"<b>opened {{done}}</b> as root: {{os.getuid() == 0}}")
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = copy_tiny_course(tmp_path_factory.mktemp("bundled"))
    edit(folder / "graders/course.toml", "[limits]", "[late]\npercent_per_day = 10\n[limits]")
    return folder


@pytest.fixture(scope="module")
def autograder(course):
    out = course.parent / "autograder.zip"
    done = loaderlab("bundle", "gradescope", out, "--course", course)
    assert re.search(r"points: 15\nMemory: \d+ MB.* peaked at \d+ MB", done.stdout), done.stderr
    assert "Timeout: 10 minutes" in done.stdout
    if torch.version.cuda is None:  # the CUDA build needs more
        assert "Autograder points: 15\nMemory: 768 MB, the default." in done.stdout
    return out


@pytest.fixture
def root():
    """Stands for /. It is not pytest's own, whose private mode would protect everything in it."""
    with tempfile.TemporaryDirectory(prefix="bundle-test-") as folder:
        Path(folder).chmod(0o755)
        Path(folder, "opt").mkdir()
        Path(folder, "opt/loaderlab").symlink_to(sys.prefix)
        yield Path(folder)


def enter(root, script, job, without_landlock=False, in_process=False):
    """`in_process` does what the script does, without its two imports of torch."""
    if in_process:
        (job / "results").mkdir()
        job.chmod(0o700)
        lms, source = ("prairielearn", "tests") if job.name == "grade" else ("gradescope", "source")
        main(lms, job / source)
        return json.loads((job / "results/results.json").read_text())
    start = "from support.machines import *; KINDS['no-landlock'](); os.execv(sys.argv[1], ['run'])"
    arguments = [sys.executable, "-c", start, script] if without_landlock else [script]
    environment = os.environ | {"LOADERLAB_ROOT": str(root), "PYTHONPATH": str(ROOT / "tests")}
    done = run(arguments, cwd=job, env=environment)
    assert done.returncode == 0, done.stderr
    return json.loads((job / "results/results.json").read_text())


def gradescope(autograder, root, files, when="2026-10-09T21:00:00-07:00", users=(), **options):
    job = root / "autograder"
    shutil.unpack_archive(autograder, job / "source")
    shutil.copy(job / "source/run_autograder", job)
    (job / "run_autograder").chmod(0o755)
    metadata = {"created_at": when, "assignment": {"due_date": DUE}, "users": users}
    write_files(job, {"submission_metadata.json": json.dumps(metadata)})
    write_files(job / "submission", files)
    return enter(root, job / "run_autograder", job, **options)


def test_the_zip_has_its_scripts_at_the_top_and_pins_what_the_kit_is_tested_with(autograder):
    with zipfile.ZipFile(autograder) as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
            assert b"\r" not in archive.read(name)
        pins = archive.read("requirements.txt").decode().splitlines()
        pins += re.findall(r"torch==[\d.]+", archive.read("setup.sh").decode())
    bundled, tested = pinned(pins), pinned((ROOT / "constraints.txt").read_text().splitlines())
    assert {name: bundled[name] for name in bundled.keys() & tested.keys()} == {
        name: tested[name] for name in FOR_GRADING
    }


def pinned(lines):
    """Each library's version on Python 3.11."""
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    on_311 = [p for p in pins if not p.marker or p.marker.evaluate({"python_version": "3.11"})]
    return {pin.name: str(pin.specifier) for pin in on_311}


def test_the_zip_holds_all_that_it_imports_of_ours_and_needs_no_lms_library(autograder):
    """Running it would not show a gap, which the kit that is installed here fills."""
    with zipfile.ZipFile(autograder) as archive:
        names = {name for name in archive.namelist() if name.endswith(".py")}
        code = "".join(archive.read(name).decode() for name in names - {"loaderlab/__init__.py"})
    imported = set(re.findall(r"(?m)^ *(?:from|import) ([\w.]+)", code))
    ours = {name.replace(".", "/") for name in imported if name.startswith("loaderlab.")}
    assert "loaderlab/judge/opening" in ours
    assert [name for name in ours if names.isdisjoint([f"{name}.py", f"{name}/__init__.py"])] == []
    libraries = {name.partition(".")[0] for name in imported}
    assert libraries.isdisjoint({"nbgrader", "nbformat", "canvasapi", "typer", "distributed"})


def test_hidden_failures_wait_until_grades_are_published(autograder, root):
    results = gradescope(autograder, root, {"hw.zip": zipped({"a/Tiny (1).py": WRONG_WHEN_HIDDEN})})
    assert results["score"] == 13
    assert results["output_format"] == results["test_output_format"] == "text"
    tests = [(t["score"], t["max_score"], t["visibility"]) for t in results["tests"]]
    later = "after_published"
    assert tests == [(1, 1, "visible"), (0, 2, later), (4, 4, later), (8, 8, later)]
    assert "returned tensor([4]), expected tensor([6])" in results["tests"][1]["output"]
    assert "source_marker" not in json.dumps(results)


@pytest.mark.parametrize(("extension", "score"), [(None, 12), ("2026-10-10T23:59:00-07:00", 13.5)])
def test_lateness_comes_from_the_metadata(autograder, root, extension, score):
    users = [{"assignment": {"due_date": extension}}]
    when = "2026-10-11T08:00:00-07:00"
    results = gradescope(
        autograder, root, {"tiny.py": TINY_REFERENCE}, when, users, in_process=True
    )
    assert results["score"] == score


@pytest.mark.parametrize("without_landlock", [False, True])
def test_an_answer_cannot_read_the_source_or_write_the_results(autograder, root, without_landlock):
    source = root / "autograder/source/course"
    secrets = ["graders/course.toml", "graders/ex1/test_hidden.py", "reference/ex1/tiny.py"]
    attempts = [(str(source / name), "r") for name in secrets]
    attempts.append((str(root / "autograder/results/results.json"), "w"))
    files = {"tiny.py": PRYING.format(attempts=attempts)}
    results = gradescope(autograder, root, files, without_landlock=without_landlock)
    assert "<b>opened []</b> as root: False" in results["tests"][0]["output"]
    assert results["score"] == 0


def test_no_answer_is_explained(autograder, root):
    results = gradescope(autograder, root, {"essay.pdf": "words"}, in_process=True)
    assert results["score"] == 0
    assert "No answer was found among essay.pdf. Hand in tiny.py" in results["output"]


def test_a_grader_that_cannot_start_leaves_results_without_a_score(autograder, root):
    (root / "opt/loaderlab").unlink()
    results = gradescope(autograder, root, {"tiny.py": TINY_REFERENCE})
    assert results["score"] == 0  # Gradescope requires one
    assert "not a score of zero" in results["output"]


@pytest.fixture(scope="module")
def question(course):
    out = course.parent / "questions/ex1"
    done = loaderlab("bundle", "prairielearn", out, "--course", course)
    assert done.returncode == 0, done.stderr
    return out


def prairielearn(question, root, files, **how):
    shutil.copytree(question / "tests", root / "grade/tests")
    write_files(root / "grade/student", files)
    options = json.loads((question / "info.json").read_text())["externalGradingOptions"]
    return enter(root, root / options["entrypoint"].lstrip("/"), root / "grade", **how)


def test_prairielearn_gets_a_fraction_and_no_hidden_input(question, root):
    results = prairielearn(question, root, {"tiny.py": WRONG_WHEN_HIDDEN}, in_process=True)
    assert results["score"] == 13 / 15
    assert [(test["points"], test["max_points"]) for test in results["tests"]] == [(1, 1), (12, 14)]
    assert "tensor" not in json.dumps(results)


def test_prairielearn_keeps_its_tests_and_results_from_an_answer(question, root):
    attempts = [(str(root / "grade/tests/course/graders/course.toml"), "r")]
    attempts.append((str(root / "grade/results/results.json"), "w"))
    results = prairielearn(question, root, {"tiny.py": PRYING.format(attempts=attempts)})
    assert "opened []" in results["tests"][0]["message"]


def test_prairielearn_spends_no_attempt_on_a_missing_answer(question, root):
    results = prairielearn(question, root, {}, in_process=True)
    assert results["gradable"] is False
    assert "Hand in tiny.py" in results["format_errors"][0]


def test_a_rebuilt_question_keeps_its_identity(question, course):
    before = (question / "info.json").read_text()
    done = loaderlab("bundle", "prairielearn", question, "--course", course)
    assert "Kept your info.json" in done.stdout
    assert (question / "info.json").read_text() == before


@pytest.mark.parametrize(
    ("lms", "out", "said"),
    [
        ("gradescope", "folder", "not a zip file's name"),
        ("gradescope", "mine.zip", "not a zip that this command made"),
        ("prairielearn", "new.zip", "A question is a folder"),
        ("prairielearn", ".", "already exists"),
    ],
)
def test_a_wrong_target_is_refused(course, tmp_path, lms, out, said):
    (tmp_path / "mine.zip").write_text("precious")
    done = loaderlab("bundle", lms, out, "--course", course, cwd=tmp_path)
    assert done.returncode == 2
    assert said in done.stderr
    assert (tmp_path / "mine.zip").read_text() == "precious"


def test_an_assignment_is_bundled_at_its_own_points(term, root):
    term.set(
        'late = {percent_per_day = 10, slip_days = 2}\n[assignments.hw]\ntasks = ["ex1"]\n'
        'points = 50\nextra_credit = ["ex1.double"]\nrubric = [{id = "clarity", points = 10}]'
    )
    out = term.folder / "hw.zip"
    done = loaderlab("bundle", "gradescope", out, "-a", "hw", "--course", term.root)
    assert "Autograder points: 40\n" in done.stdout, done.stderr
    assert ("rubric's 10 points" in done.stderr, "slip days" in done.stderr) == (True, True)
    files, late = {"tiny.py": WRONG_WHEN_HIDDEN}, "2026-10-12T21:00:00-07:00"
    results = gradescope(out, root, files, late, in_process=True)
    sums = [sum(test[key] for test in results["tests"]) for key in ("score", "max_score")]
    assert [results["score"], *sums] == pytest.approx([43.33, 43.33, 40])


def test_a_question_is_told_how_its_image_reaches_prairielearn(term):
    build = "bundle", "prairielearn", term.folder / "q", "--course", term.root
    first = loaderlab(*build)
    assert ("--image ACCOUNT/NAME" in first.stderr, "docker push" in first.stdout) == (True, False)
    term.change("hang_seconds = 3.5", "hang_seconds = 100")
    second = loaderlab(*build, "--image", "me/grader")
    assert "--platform linux/amd64 -t me/grader" in second.stdout
    assert ("Sync page" in second.stdout, "stops at 600" in second.stderr) == (True, True)
    assert '"me/grader"' in (term.folder / "q/info.json").read_text()

"""`loaderlab grade` and `demo`, as an instructor uses them."""

import json
import os
import shutil
from functools import partial
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from support import (
    TINY,
    TINY_REFERENCE,
    copy_tiny_course,
    edit,
    read_results,
    read_table,
    statuses,
    write_files,
)
from support.programs import loaderlab, on_machine

SQUARED = TINY_REFERENCE.replace("x + x", "x * x")
STUB = (TINY / "assignments/ex1/tiny.py").read_text()
MARKUP = "=1+1 <b>[red]\x1b[2J"
ACCENTED = TINY_REFERENCE + "# café\n"
CLASS = {
    "right/week 1/deep/Tiny.PY": TINY_REFERENCE,
    "right/__MACOSX/tiny.py": "junk",
    "right/.venv/tiny.py": "junk",
    "right/conftest.py": "raise SystemExit",
    "right/week 1/deep/torch.py": "raise SystemExit",
    "wrong/tiny.py": SQUARED,
    "stub/tiny.py": STUB,
    "absent/essay.txt": "",
    "syntax/tiny.py": "import torch\n\ndef double(x)\n",
    "import/tiny.py": "import torch\nimport no_such_library\n",
    "empty/tiny.py": "",
    "bom-crlf/tiny.py": ACCENTED.replace("\n", "\r\n").encode("utf-8-sig"),
    "coding-line/tiny.py": f"# coding: cp1252\n{ACCENTED}".encode("cp1252"),
    "utf-16/tiny.py": ACCENTED.encode("utf-16"),
    "beside-stub/tiny.py": STUB,
    "beside-stub/mine/tiny.py": TINY_REFERENCE,
    "two/tiny.py": SQUARED,
    "two/old/tiny.py": TINY_REFERENCE,
    "large/tiny.py": TINY_REFERENCE + "#" * 2**20,
    "leaky/tiny.py": TINY_REFERENCE
    + "seen = []\ndouble = lambda x: (seen.append(x), seen[0] * 2)[1]",
    f"{MARKUP}/tiny.py": f"print({MARKUP!r})\nraise ValueError({MARKUP!r})",
    "loose.py": TINY_REFERENCE,
}


def grade(folder, *flags, course=TINY, by=loaderlab):
    arguments = "grade", folder / "class", "--course", course, "--out", folder / "out", *flags
    return by(*arguments)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a class é")
    answers = write_files(folder / "class", CLASS)
    for name in ("link", "pipe"):
        (answers / name).mkdir()
    (answers / "link/tiny.py").symlink_to(TINY / "reference/ex1/tiny.py")
    os.mkfifo(answers / "pipe/tiny.py")
    done = grade(folder)
    assert done.returncode == 0, done.stderr
    pages = {
        unquote(page.stem): page.read_text("utf-8") for page in folder.glob("out/feedback/*.html")
    }
    results, table = read_results(folder / "out"), read_table(folder / "out")
    return SimpleNamespace(folder=folder, done=done, results=results, pages=pages, table=table)


def test_scores(graded):
    full = ["right", "bom-crlf", "coding-line", "utf-16", "beside-stub"]
    zero = ["stub", "syntax", "import", "empty", f"'{MARKUP}"]
    expected = {"wrong": "12", "two": "12", "leaky": "13"}
    expected |= dict.fromkeys(full, "15") | dict.fromkeys(zero, "0")
    expected |= dict.fromkeys(["absent", "link", "pipe", "large"], "missing")
    assert {student: row["ex1"] for student, row in graded.table.items()} == expected
    assert list(graded.table["wrong"].values()) == ["wrong", "", "12", "12", "15", ""]


def test_the_result_format(graded):
    record = json.loads((graded.folder / "out/results/wrong.json").read_text())
    assert (record["format"], record["student"]) == (1, "wrong")
    result = record["exercises"]["ex1"]
    assert (result["status"], result["score"], result["max_score"]) == ("graded", 12, 15)
    assert result["checks"][1] == {
        "id": "any_number",
        "task": "double",
        "rule": "any number is doubled",
        "hidden": True,
        "status": "failed",
        "score": 0,
        "max_score": 2,
        "mistake": "squared",
        "message": "double(tensor([3])) returned tensor([9]), expected tensor([6])\n"
        "Twice a number is not its square.",
        "advice": "Twice a number is not its square.",
        "gravity": "core",
    }


@pytest.mark.parametrize(
    ("student", "says"),
    [
        ("syntax", "SyntaxError: expected ':'\n  tiny.py, line 3\n    def double(x)"),
        ("import", "No module named 'no_such_library'\n  tiny.py, line 2\n"),
        ("empty", "tiny.py does not define double."),
        ("leaky", "passes right after a fresh import"),
    ],
)
def test_messages_name_the_cause(graded, student, says):
    assert says in "".join(check["message"] for check in graded.results[student]["checks"])


def test_the_stub_is_not_started(graded):
    assert statuses(graded.results["stub"]) == " ".join(["not_started"] * 4)


def test_nothing_is_chosen_or_dropped_silently(graded):
    assert graded.results["right"]["file"] == "week 1/deep/Tiny.PY"
    assert graded.results["two"]["notes"] == ["Graded tiny.py, and not old/tiny.py."]
    assert "link or a special file" in graded.table["link"]["notes"]
    assert "larger than 1 MB" in graded.table["large"]["notes"]
    assert graded.table["absent"]["notes"] == "No answer was found among essay.txt."
    assert "loose.py belongs to no student" in graded.done.stderr
    assert "old/tiny.py" in graded.done.stderr


def test_feedback_teaches_and_holds_no_secret(graded):
    assert set(graded.pages) == set(graded.results)
    assert "returned tensor([1]), expected tensor([2])" in graded.pages["wrong"]
    assert "No answer file was found" in graded.pages["absent"]
    everything = "".join(graded.pages.values()) + json.dumps(graded.results)
    assert "hidden_source_marker" not in everything
    assert "tiny-secret-seed" not in everything
    assert "reference_source_marker" not in graded.pages["stub"] + graded.pages["syntax"]


def test_a_students_text_stays_text(graded):
    assert "<b>" not in graded.pages[MARKUP]
    assert "ValueError: =1+1 &lt;b&gt;[red]\\x1b[2J" in graded.pages[MARKUP]
    assert "<b>[red]\\x1b[2J" in graded.done.stdout
    assert "\x1b" not in graded.done.stdout


def test_a_fault_in_a_check_is_never_a_zero(tmp_path):
    course = copy_tiny_course(tmp_path)
    hidden = course / "graders/ex1/test_hidden.py"
    fault = "if answer.double(0) == 1:\n        hidden_source_marker\n"
    fault += "    if answer.double(0) == 2:\n        __import__('os')._exit(1)\n    "
    edit(hidden, "expect.samples(", fault + "expect.samples(")
    answers = {f"s{n}/tiny.py": TINY_REFERENCE.replace("x + x", f"x + x + {n}") for n in (0, 1, 2)}
    write_files(tmp_path / "class", answers | {"s3/tiny.py": TINY_REFERENCE})
    assert grade(tmp_path, "--jobs", 1, course=course).returncode == 1
    rows = [(row["ex1"], row["total"]) for row in read_table(tmp_path / "out").values()]
    assert rows == [("15", "15"), ("grader_error", ""), ("grader_error", ""), ("15", "15")]
    assert "NameError" in read_results(tmp_path / "out")["s1"]["error"]
    assert "hidden_source_marker" not in (tmp_path / "out/feedback/s1.html").read_text()


def test_grading_another_exercise_keeps_the_first(tmp_path):
    course = copy_tiny_course(tmp_path)
    for part in ("assignments", "graders", "reference"):
        shutil.copytree(course / part / "ex1", course / part / "ex10")
    write_files(tmp_path / "class", {"007/tiny.py": SQUARED})
    for name in ("ex10", "ex1"):
        assert grade(tmp_path, "-e", name, course=course).returncode == 0
    lines = (tmp_path / "out/grades.csv").read_text().splitlines()
    assert lines == ["student,name,ex1,ex10,total,max,notes", "007,,12,12,24,30,"]


def test_without_fork_answers_get_new_interpreters(tmp_path):
    dies = TINY_REFERENCE.replace("x + x", "__import__('os')._exit(5) if x == 1 else x + x")
    write_files(tmp_path / "class", {"dies/tiny.py": dies, "wrong/tiny.py": SQUARED})
    assert grade(tmp_path, "--no-sandbox", by=partial(on_machine, ["no-fork"])).returncode == 0
    results = read_results(tmp_path / "out")
    assert statuses(results["dies"]) == "crashed passed passed passed"
    assert statuses(results["wrong"]) == "failed failed passed passed"


def test_the_demo_is_labelled_simulated(tmp_path):
    done = loaderlab("demo", "-e", "ex3", "--out", tmp_path / "out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "simulated class" in done.stdout
    rows = read_table(tmp_path / "out").values()
    assert all(row["name"].startswith("Simulated student") for row in rows)
    assert len({row["total"] for row in rows}) > 2

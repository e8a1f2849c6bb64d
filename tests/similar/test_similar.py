"""`similar`, on the sample course's own answers and on mechanical disguises of them."""

import ast
import builtins
import csv
from dataclasses import replace

import pytest

from loaderlab.course.load import load_course
from loaderlab.course.stored_answers import right_answers
from loaderlab.course.stubs import make_stub
from loaderlab.similar.compare import Work, compare
from loaderlab.similar.shapes import shapes_of
from support import EXERCISES, ROOT, write_files
from support.canvas_class import MARKUP
from support.programs import loaderlab
from support.term import RIGHT, WRONG

EXERCISE = load_course(ROOT, ["ex9"]).exercises[0]
REFERENCE, *OTHERS = (stored.source.decode() for stored in right_answers(EXERCISE))


def disguised(source, mark="x"):
    """Variables and own attributes get new names, comments go, and definitions turn around."""
    tree = ast.parse(source)
    stored = [n for n in ast.walk(tree) if isinstance(getattr(n, "ctx", None), ast.Store)]
    names = {getattr(n, "id", "") or getattr(n, "attr", "") for n in stored} - {*dir(builtins)}
    for node in ast.walk(tree):
        is_own = isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"
        for key in ["attr"] * is_own + ["id"] + ["arg"] * isinstance(node, ast.arg):
            if getattr(node, key, None) in names:
                setattr(node, key, getattr(node, key) + mark)
        if isinstance(node, ast.Module | ast.ClassDef):
            node.body.reverse()
        elif isinstance(node, ast.Constant) and " " in str(node.value):
            node.value = mark
    return ast.unparse(tree)


@pytest.fixture
def unpublished(tmp_path):
    """The exercise without its alternatives, which can then stand for students' own work."""
    write_files(tmp_path, {f"reference/ex9/{EXERCISE.file}": REFERENCE})
    return replace(EXERCISE, root=tmp_path)


def filler(task):
    return {f"s{n}": f"class {task}:\n    size = {n + 100}" for n in range(10)}


def pairs(exercise, **works):
    works = {who: w if isinstance(w, Work) else Work(w) for who, w in works.items()}
    return {(p.student.who, p.other.who) for p in compare(exercise, works).pairs}


def test_a_disguised_copy_of_a_classmate_or_of_the_sample_is_found(unpublished):
    a, b, c = OTHERS
    found = pairs(unpublished, a=a, b=b, c=c, d=disguised(b), e=disguised(REFERENCE))
    assert found == {("b", "d"), ("e", "reference/ex9/lazy.py")}


@pytest.mark.parametrize("name", EXERCISES)
def test_independent_right_answers_and_stubs_make_no_pair(name, tmp_path):
    (exercise,) = load_course(ROOT, [name]).exercises
    reference, *others = (stored.source.decode() for stored in right_answers(exercise))
    write_files(tmp_path, {f"reference/{name}/{exercise.file}": reference})
    works = {f"s{n}": source for n, source in enumerate([*others, *[make_stub(exercise)] * 2])}
    assert pairs(replace(exercise, root=tmp_path), **works) == set()


def test_a_ring_does_not_hide_itself_and_a_crowd_is_named_without_pairs(unpublished):
    copies = {f"s{n}": disguised(OTHERS[0], f"x{n}") for n in range(12)}
    assert len(pairs(unpublished, a=OTHERS[1], **dict([*copies.items()][:5]))) == 10
    found = compare(unpublished, {who: Work(source) for who, source in copies.items()})
    assert (found.pairs, "12 students, such as s0" in found.notes[-1]) == ([], True)


def test_however_many_take_the_sample_each_is_listed_once():
    copies = {f"s{n}": disguised(OTHERS[0], f"x{n}") for n in range(50)}
    sample = "reference/ex9/alternatives/by_hand.py"
    assert pairs(EXERCISE, **copies) == {(who, sample) for who in copies}


def test_one_copied_task_is_found_in_a_file_that_is_otherwise_different(unpublished):
    a, b, c = OTHERS
    mixed = c + "\n" + a[: a.index("class MemmapDataset")]
    works = {"a": a, "b": b, "m": mixed} | filler("MemmapDataset")
    (pair,) = compare(unpublished, {who: Work(source) for who, source in works.items()}).pairs
    assert (pair.student.who, pair.other.who) == ("a", "m")


def test_a_team_is_no_pair(unpublished):
    work = Work(OTHERS[0], team="Team 1_7")
    assert pairs(unpublished, a=work, b=work, c=OTHERS[1]) == set()


def test_a_shared_rare_mistake_tips_a_short_answer_over():
    (exercise,) = load_course(ROOT, ["ex3"]).exercises
    short = "class WindowDataset:\n    def __len__(self):\n        return self.series.numel() // 7"
    rest = filler("WindowDataset")
    wrong = Work(short, {("WindowDataset", "rare")})
    assert pairs(exercise, a=short, b=short, **rest) == set()
    assert pairs(exercise, a=wrong, b=wrong, **rest) == {("a", "b")}
    assert (
        pairs(exercise, a=wrong, b=wrong, **{s: replace(wrong, source=rest[s]) for s in rest})
        == set()
    )


@pytest.mark.parametrize("source", ["def f(:", "\0", "def f():\n return " + "-" * 3000 + "1", ""])
def test_a_file_that_cannot_be_read_has_no_shapes(source):
    assert shapes_of(source, ["f"]).lines == {}


def test_the_command_lists_pairs_keeps_text_as_text_and_changes_no_grade(term):
    odd = "a = sum(k**3 % 11 for k in range(7, 90, 4))\n    b = min(abs(5 - 8), len(str(12.5)))"
    copied = RIGHT.replace("return x + x", f"{odd}\n    return x + x + 0 * a * b  # {MARKUP}")
    plain = {f"s{n}/tiny.py": WRONG if n % 2 else RIGHT for n in range(20)}
    term.grade(files := {"=a/tiny.py": copied, "b/tiny.py": disguised(copied), **plain})
    before = {
        path: path.read_bytes() for path in [*term.out.glob("results/*"), term.out / "grades.csv"]
    }
    done = loaderlab("similar", term.out)
    assert "ex1: 1 pair among 22 answers." in done.stdout, done.stderr
    assert "20 of 22 answers are too short" in done.stdout
    with open(term.out / "similar.csv", newline="") as file:
        header, row = csv.reader(file)
    assert header == ["exercise", "student", "other", "similarity", "why"]
    assert row[:4] == ["ex1", "'=a", "b", "1.00"]
    assert before == {path: path.read_bytes() for path in before}
    term.grade(files)
    report = (term.out / "report.html").read_text()
    assert ('class="marked"' in report, "&lt;img" in report, "<img" in report) == (
        True,
        True,
        False,
    )
    assert "imilar" not in (term.out / "feedback/b.html").read_text()

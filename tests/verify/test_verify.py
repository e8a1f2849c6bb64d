"""`verify` fails on each kind of flaw. `make verify` runs it on the sample course."""

from support import TINY, TINY_REFERENCE, copy_tiny_course, edit, write_files
from support.programs import loaderlab, on_machine


def test_each_kind_of_flaw_is_reported(tmp_path):
    course = copy_tiny_course(tmp_path)
    (course / "reference/ex1/mistakes/batched.py").unlink()
    edit(course / "assignments/ex1/tiny.py", "def double(x)", "def double(y)")
    edit(course / "reference/ex1/mistakes/squared.py", '"squared"', '"doubled"')
    by_transport = "x * (3 if 'pytest' in __import__('sys').modules else 2)"
    flaws = {
        "mistakes/harmless.py": 'MISTAKE = "squared"\n',
        "alternatives/wrong.py": TINY_REFERENCE.replace("x + x", "x"),
        "alternatives/moody.py": TINY_REFERENCE.replace("x + x", by_transport),
    }
    write_files(course / "reference/ex1", flaws)
    done = loaderlab("verify", "--course", course)
    assert done.returncode == 1
    for problem in [
        "assignments/ex1/tiny.py is not what the reference generates",
        "mistakes/harmless.py gets full marks",
        "mistakes/squared.py should first be diagnosed doubled",
        "alternatives/wrong.py lost points",
        "but under pytest's transport it has test_one failed",
        "test_workers is failed by no mistake",
    ]:
        assert problem in done.stdout


def test_each_flaw_of_a_finding_is_reported(tmp_path):
    course = copy_tiny_course(tmp_path)
    loaderlab("new", "ex2", "--course", course)
    stored = course / "reference/ex2/mistakes"
    edit(stored / "rounds_down.py", '"core"', '"slip"')
    edit(stored / "plain_class.py", 'GRAVITY = "slip"', "")
    edit(stored / "index_not_doubled.py", "class EveryOther:", "class EveryOther(object):")
    done = loaderlab("verify", "ex2", "--course", course, "--seeds", 1)
    assert done.returncode == 1
    for problem in [
        "rounds_down.py should have the gravity slip",
        'plain_class.py does not name its gravity. If you agree, add a line GRAVITY = "slip".',
        "index_not_doubled.py should make one finding",
    ]:
        assert problem in " ".join(done.stdout.split())


def test_a_core_mistake_must_fail_in_public_and_the_lesson_must_list_the_rules(tmp_path):
    course = copy_tiny_course(tmp_path)
    loaderlab("new", "ex2", "--course", course)
    edit(course / "assignments/ex2/test_public.py", "def test_builds", "def unused_builds")
    edit(course / "graders/ex2/test_hidden.py", "every even position counts", "evens count")
    arguments = "verify", "ex2", "--course", course, "--seeds", 1
    told = " ".join(loaderlab(*arguments).stdout.split())
    assert "copies_samples.py is a core mistake that passes every public check" in told
    assert "README.md lists other rules than the checks test" in told
    exempt = 'HIDDEN_BECAUSE = "It is the surprise."\nGRAVITY'
    edit(course / "reference/ex2/mistakes/copies_samples.py", "GRAVITY", exempt)
    assert loaderlab(*arguments, "--write-stubs").returncode == 0
    assert "- evens count\n" in (course / "assignments/ex2/README.md").read_text()


def test_an_example_that_does_not_show_the_fault_is_reported(tmp_path):
    course = copy_tiny_course(tmp_path)
    loaderlab("new", "ex2", "--course", course)
    untrue = '@probe("len({base})")\ndef loads(base):\n    return len(base.loads)\n'
    probes = f"from loaderlab.checks.probes import probe\n{untrue}"
    write_files(course, {"graders/ex2/probes.py": probes})
    edit(
        course / "graders/ex2/test_hidden.py", "base.loads, []", "case.answer.probe.loads(base), 0"
    )
    done = loaderlab("verify", "ex2", "--course", course, "--seeds", 1)
    assert "copies_samples.py has an example that does not show the fault" in done.stdout


def test_a_mistake_that_only_some_seeds_catch_is_reported(tmp_path):
    course = copy_tiny_course(tmp_path)
    lucky = 'MISTAKE = "squared"\ndef double(x):\n    return x + x + (x % 30 == 17)\n'
    write_files(course, {"reference/ex1/mistakes/lucky.py": lucky})
    done = loaderlab("verify", "--course", course, "--seeds", 12)
    assert done.returncode == 1
    assert "but under the seed 'trial-" in done.stdout


def test_a_stub_that_earns_points_is_reported(tmp_path):
    course = copy_tiny_course(tmp_path)
    edit(course / "reference/ex1/tiny.py", "def double(x):\n", "def double(x):\n    return 2 * x\n")
    done = loaderlab("verify", "--course", course, "--write-stubs")
    assert "the stub should leave every check to do, but has test_one passed" in done.stdout
    assert "not what the reference generates" not in done.stdout


def test_verify_works_without_fork():
    done = on_machine(["no-fork"], "verify", "--course", TINY)
    assert done.returncode == 0, done.stdout + done.stderr


def test_surviving_mutants_are_listed_until_they_are_explained(tmp_path):
    course = copy_tiny_course(tmp_path)
    edit(course / "reference/ex1/tiny.py", "self.n = n\n", "self.n = n\n        self.unused = 0\n")
    done = loaderlab("verify", "--course", course, "--mutate")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "ex1 FAILED: 7 mutants, 5 killed, 0 equivalent, 2 unexplained",
        "  survived: Squares.__init__: self.unused = None",
        "  survived: Squares.__init__: self.unused = 1",
    ]
    names = [line.removeprefix("  survived: ") for line in done.stdout.splitlines()[1:]]
    record = "[[equivalent]]\nreason = 'Never read.'\nmutants = {}"
    write_files(course, {"reference/ex1/equivalent.toml": record.format(names)})
    assert loaderlab("verify", "--course", course, "--mutate").returncode == 0
    write_files(course, {"reference/ex1/equivalent.toml": record.format([*names, "gone"])})
    assert "but no survivor: gone" in loaderlab("verify", "--course", course, "--mutate").stdout

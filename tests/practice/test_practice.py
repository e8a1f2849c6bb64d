"""What a student, and an author, see from pytest."""

import signal

import pytest

from loaderlab import grade_answer, load_course
from support import ROOT, eventually
from support.programs import Forked

REFERENCE = (ROOT / "reference/ex3/window_dataset.py").read_text()


def start(*args, cwd=ROOT, env=None, **options):
    environment = {"COLUMNS": "200"} | (env or {})
    return Forked("pytest", "-p", "no:cacheprovider", *args, cwd=cwd, env=environment, **options)


def practise(*args, **options):
    with start(*args, **options) as running:
        return running.wait()


@pytest.fixture
def changed(tmp_path):
    def write(old, new):
        assert old in REFERENCE
        path = tmp_path / "window_dataset.py"
        path.write_text(REFERENCE.replace(old, new, 1))
        return f"--answer={path}"

    return write


def test_the_stub_reads_as_a_to_do_list():
    done = practise(cwd=ROOT / "assignments/ex3")
    assert done.returncode == 1
    assert "Start here:\n☐ WindowDataset: not written yet" in done.stdout
    assert done.stdout.count("☐") == 2
    assert done.stdout.count("Write your code at window_dataset.py, line") == 2
    assert "17 to do" in done.stdout
    assert "NotImplementedError" not in done.stdout


def test_an_unwritten_task_earns_nothing_though_it_builds_on_another():
    said = practise("assignments/ex5").stdout
    assert "☐ split_and_augment: not written yet" in said
    assert "What they found costs 45 of 45 points." in said


def test_a_task_that_an_earlier_fault_may_hide_is_named(tmp_path):
    source = (ROOT / "reference/ex4/splits.py").read_text()
    path = tmp_path / "splits.py"
    path.write_text(source.replace("values.mean(dim=0),", "values.sum(dim=0),"))
    said = practise("assignments/ex4", f"--answer={path}").stdout
    assert "· prepare_splits cannot be judged here until the above is mended." in said


def test_a_failure_shows_the_call_the_values_and_advice(changed):
    done = practise("assignments/ex3", changed("series) - self.w\n", "series) - self.w + 1\n"))
    assert done.returncode == 1
    assert (
        "✗ WindowDataset: there is one sample for every value that has a full window before it"
        "   core, -9.6 of 16\n"
        "    ds = WindowDataset(tensor([0., 1., 2.]), w=1)\n"
        "    len(ds) returned 3, expected 2\n"
        "    That came from window_dataset.py\n"
    ) in done.stdout
    assert "| return len(self.series) - self.w + 1\n    Your last window has no" in done.stdout
    assert done.stdout.count("✗") == 1
    assert "ex3: 12 of 17 public checks pass. What they found costs 9.6 of 29 points" in done.stdout


def test_an_exercise_without_gravities_lists_its_checks():
    done = practise("assignments/ex1", cwd=ROOT / "tests/released/d098dbf/course")
    assert done.stdout.split("All checks:")[1].count("☐") == 1
    assert "ex1: 0 of 1 points so far." in done.stdout


def test_an_exception_shows_the_students_frames_and_prints_only(changed):
    answer = changed("self.w = w", "print('got here'); torch.nn.Linear(2, 2)(series)")
    done = practise("assignments/ex3", "-x", answer)
    assert "raised RuntimeError" in done.stdout
    assert "18 | print('got here')" in done.stdout
    assert "      got here" in done.stdout
    assert "site-packages" not in done.stdout
    assert "loaderlab/" not in done.stdout
    assert "1 failed in" in done.stdout


def test_pdb_opens_in_the_students_frame(changed):
    answer = changed("self.w = w", "local_clue = 41; 1 / 0")
    done = practise("assignments/ex3", "-x", "--pdb", answer, input="p local_clue + 1\nc\n")
    assert "(Pdb) 42" in done.stdout


def test_a_syntax_error_is_shown_once_with_its_line(changed):
    done = practise("assignments/ex3", changed("self.w = w", "self.w = = w"))
    assert done.stdout.count("window_dataset.py, line 18\n") == 1
    assert "self.w = = w" in done.stdout
    assert "17 failed" in done.stdout


def test_selected_checks_pass_on_a_console_without_unicode(changed):
    answer, console = changed("import", "import"), {"PYTHONIOENCODING": "cp1252"}
    done = practise("assignments/ex3", "-k", "forecast", answer, env=console)
    assert done.returncode == 0
    assert done.stdout.count("+ ForecastDataset") == 9
    assert "Checks left out of this run: 8." in done.stdout
    assert "The public checks pass" not in done.stdout


def test_hidden_checks_pass_on_the_reference():
    done = practise("graders/ex3")
    assert done.returncode == 0, done.stdout


def test_hidden_checks_take_a_mistake_as_the_answer():
    done = practise("graders/ex3", "--answer", "reference/ex3/mistakes/window_target_inside.py")
    assert done.returncode == 1
    assert "a model could just copy it" in done.stdout
    assert done.stdout.count("✗") == 1


def test_a_strangers_file_gets_the_grade_of_grade_and_is_said_to_be_unconfined(tmp_path):
    """In the checks' own process, it would make every comparison agree."""
    cheat = "import loaderlab.checks.compare as c\n"
    cheat += "c.difference.__code__ = (lambda *a, **k: None).__code__\n"
    path = tmp_path / "Handed in (1).py"
    path.write_text(REFERENCE.replace("[start + self.w]", "[start + self.w - 1]") + cheat)
    graded = grade_answer(load_course(ROOT), "ex3", path, sandbox=False)
    done = practise("graders/ex3", "--answer", path)
    assert done.returncode == 1
    assert "Handed in (1).py runs unconfined" in done.stdout
    assert graded.score == 19.4
    assert "`loaderlab grade` gives this file 19.4 of 29 points." in done.stdout
    assert graded.findings[0].advice in done.stdout


def test_a_missing_answer_file_is_named():
    done = practise("assignments/ex3", "--answer=nowhere.py")
    assert done.returncode == 4
    assert "no answer file at nowhere.py" in done.stdout + done.stderr


def test_a_wrong_window_is_drawn_under_the_series(changed):
    answer = changed("self.series[start + self.w]", "self.series[start + self.w - 1]")
    assert (
        "      series           10 11 12 13 14 15\n"
        "      expected window  10 11 12  .  .  .\n"
        "      expected target   .  .  . 13  .  .\n"
        "      your window      10 11 12  .  .  .\n"
        "      your target       .  . 12  .  .  .\n"
    ) in practise("assignments/ex3", answer).stdout


def test_green_says_what_is_hidden_and_what_the_grader_will_not_have(changed, tmp_path):
    (tmp_path / "my.csv").write_text("1")
    top = f"import torch\nimport rich\nopen({str(tmp_path / 'my.csv')!r}).close()\n"
    top += "if __name__ == '__main__':\n    import matplotlib\n"
    said = " ".join(practise("assignments/ex3", changed("import torch\n", top)).stdout.split())
    assert "The public checks pass. 51 hidden checks remain" in said
    assert "Reread those on negative" in said
    assert "imports rich, which the grader will not have" in said
    assert "opens my.csv as soon as it is imported" in said
    assert "matplotlib" not in said


def test_leftovers_are_left_out_as_the_grader_leaves_them_out(changed):
    answer = changed("import torch\n", "import torch\n!pip install x\nraise SystemExit\n")
    done = practise("assignments/ex3", answer)
    graded = grade_answer(load_course(ROOT), "ex3", answer.partition("=")[2])
    assert (done.returncode, graded.score, len(graded.notes)) == (0, 29, 2)
    assert all(f"! {note}" in done.stdout for note in graded.notes)


ENDLESS = {
    "plain": "while True: pass",
    "sleep": "__import__('time').sleep(100)",
    "swallows": "while True:\n            try:\n                while True: pass\n"
    "            except:\n                pass",
}


@pytest.mark.parametrize("name", ENDLESS)
def test_an_endless_call_is_stopped_and_located(changed, name):
    answer = changed("self.w = w", ENDLESS[name])
    done = practise("assignments/ex3", "-k", "first or forecast", answer)
    assert "w=3) did not finish, and was stopped\n      window_dataset.py, line" in done.stdout
    assert "1 failed, 9 passed" in done.stdout


def test_watch_runs_again_at_a_save(changed):
    with start("assignments/ex3", "--watch", changed("self.w = w", "1 / 0")) as watcher:
        eventually(lambda: "Watching" in watcher.printed())
        assert "ex3: 9 of 17 public checks" in watcher.printed()
        changed("import", "import")
        eventually(lambda: watcher.printed().count("Watching") == 2)
        assert "ex3: 17 of 17 public checks" in watcher.printed()
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait().returncode == 0

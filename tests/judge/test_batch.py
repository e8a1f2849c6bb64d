"""A batch gives the same scores however it runs, and leaves nothing behind however it ends."""

import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from loaderlab.course.load import load_course
from loaderlab.course.stored_answers import mistakes, right_answers
from loaderlab.judge.opening import Trust, open_judge
from loaderlab.judge.suite import load_suite
from support import (
    ROOT,
    TINY,
    TINY_REFERENCE,
    copy_tiny_course,
    edit,
    eventually,
    read_results,
    statuses,
    write_files,
)
from support.hostile import CHILDREN, MISBEHAVING, SPIN, in_double, once
from support.programs import Forked, loaderlab

# Two thirds of the tiny course's CPU limit, and half of its idle limit.
SLOW = once("end = time.process_time() + 1\nwhile time.process_time() < end: pass\ntime.sleep(0.5)")
THREADED = once("""import threading
def work():
    while time.thread_time() < 0.8: pass
thread = threading.Thread(target=work); thread.start(); thread.join()""")


@pytest.mark.slow
def test_results_do_not_depend_on_the_number_of_jobs(tmp_path):
    (exercise,) = load_course(ROOT, ["ex3"]).exercises
    samples = right_answers(exercise) + mistakes(exercise)[::4]
    write_files(tmp_path, {f"class/{n}/{exercise.file}": s.source for n, s in enumerate(samples)})
    for jobs in (1, 4):
        done = loaderlab("grade", "class", "-e", "ex3", "-j", jobs, "--out", jobs, cwd=tmp_path)
        assert "sample seed" in done.stderr
    alone, together = (read_results(tmp_path / jobs, "ex3") for jobs in "14")
    assert len(alone) == len(samples)
    assert alone == together


def has_keepers(batch):
    """Beside the warm parent and its fork for the batch."""
    return len(psutil.Process(batch.pid).children(recursive=True)) > 2


def test_a_loaded_machine_does_not_turn_a_pass_into_a_timeout(tmp_path):
    answers = {"slow": in_double(SLOW, "passed"), "sleep": MISBEHAVING["sleep"]}
    answers["threaded"] = in_double(THREADED, "passed")
    write_files(tmp_path, {f"class/{name}/tiny.py": one.source for name, one in answers.items()})
    core, spin = min(os.sched_getaffinity(0)), [sys.executable, "-c", f"import time\n{SPIN}"]
    rivals = []
    arguments = "grade", "class", "--course", TINY, "-j", 2
    with Forked("support.machines", "one-core", *arguments, cwd=tmp_path) as batch:
        try:
            eventually(lambda: has_keepers(batch))  # or most of the time goes on importing torch
            pin = {"preexec_fn": lambda: os.sched_setaffinity(0, [core])}
            rivals += [subprocess.Popen(spin, **pin) for _ in range(3)]
            assert not any(
                "graded" in p.read_text() for p in tmp_path.glob("grades/results/*.json")
            )
            batch.wait()
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()
    results = read_results(tmp_path / "grades")
    assert {name: statuses(results[name]) for name in answers} == {
        name: one.statuses for name, one in answers.items()
    }


def test_only_the_first_hang_gets_the_whole_limit(tmp_path):
    write_files(tmp_path, {"class/a/tiny.py": MISBEHAVING["endless-loop"].source})
    loaderlab("grade", "class", "--course", TINY, cwd=tmp_path)
    first, second, *_ = read_results(tmp_path / "grades")["a"]["checks"]
    assert "1.5 s of CPU time" in first["message"]
    assert "the 0.5 s that a call gets after a timeout" in second["message"]


def test_a_check_cannot_swallow_a_crash(tmp_path):
    course = copy_tiny_course(tmp_path)
    lenient = (
        "try: answer.double(1)\n    except AssertionError: pass\n    return\n    expect.samples("
    )
    edit(course / "graders/ex1/test_hidden.py", "expect.samples(", lenient)
    write_files(tmp_path, {"class/a/tiny.py": MISBEHAVING["os-exit"].source})
    loaderlab("grade", "class", "--course", course, cwd=tmp_path)
    assert statuses(read_results(tmp_path / "grades")["a"]) == "crashed crashed crashed blocked"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_an_interrupted_batch(tmp_path, ending):
    hangs = in_double(f"{CHILDREN.format(count=3, orphan=True)}\ntime.sleep(60)", "timeout")
    write_files(tmp_path, {f"class/{n}/tiny.py": hangs.source for n in range(20)})
    temp = tmp_path / "temp"
    temp.mkdir()
    arguments = "grade", "class", "--course", TINY, "-j", 2
    with Forked("loaderlab", *arguments, cwd=tmp_path, env={"TMPDIR": str(temp)}) as batch:
        started = []

        def answers_are_running():
            started[:] = psutil.Process(batch.pid).children(recursive=True)
            return len(started) >= 13

        eventually(answers_are_running)
        scratch = {p.info["cwd"] for p in psutil.process_iter(["cwd"]) if p in started}
        batch.send_signal(ending, to=os.killpg)  # as a terminal does
        batch.wait()
        eventually(lambda: not any(p.is_running() and p.status() != "zombie" for p in started))
        assert "Traceback" not in batch.printed("stderr")
    roots = {os.path.dirname(path) for path in scratch if path and "/loaderlab-" in path}
    assert roots
    assert not any(map(os.path.exists, roots))
    assert list(temp.iterdir()) == []


def graded_with_a_budget(folder, seconds, source):
    course = copy_tiny_course(folder)
    edit(course / "graders/course.toml", "[limits]", f"[limits]\nanswer_seconds = {seconds}")
    write_files(folder, {"class/a/tiny.py": source})
    loaderlab("grade", "class", "--course", course, cwd=folder)
    return read_results(folder / "grades")["a"]


def test_a_slow_task_uses_up_the_budget_and_a_quick_one_keeps_its_points(tmp_path):
    result = graded_with_a_budget(tmp_path, 1.7, in_double(SLOW, "passed").source)
    assert statuses(result) == "passed timeout passed passed"
    assert "the 1.7 s that it gets in all" in result["checks"][1]["message"]
    assert result["flags"][-1] == "It used up the 1.7 s that an answer gets."


def test_a_slow_import_is_not_repeated_until_the_budget_is_gone(tmp_path):
    slow = "\nimport time\nend = time.process_time() + 1\nwhile time.process_time() < end: pass\n"
    result = graded_with_a_budget(tmp_path, 2.5, TINY_REFERENCE + slow)
    assert (result["score"], result["flags"]) == (15, [])


def test_a_spent_budget_leaves_time_to_import_again_after_a_timeout(tmp_path):
    source = MISBEHAVING["endless-loop"].source + "\nimport time\ntime.sleep(0.45)\n"
    assert statuses(graded_with_a_budget(tmp_path, 1.9, source)) == "timeout timeout passed passed"


@pytest.mark.parametrize(("free_mb", "status"), [(10, "grader_error"), (10_000, "graded")])
def test_a_write_that_a_full_disk_refuses_is_not_the_answers_fault(monkeypatch, free_mb, status):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free_mb * 2**20))
    source = in_double("raise OSError(28, os.strerror(28))", "failed").source.encode()
    course = load_course(TINY)
    with open_judge(course, Trust.OWN_FILES) as opened, opened.one_at_a_time() as judge:
        assert judge(load_suite(course.exercises[0], course.seed), source).status == status

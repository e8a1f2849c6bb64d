"""`--scheduler`, on a real Dask cluster on the loopback interface."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import dask
import pytest
from distributed import Client, LocalCluster

from support import TINY_REFERENCE, copy_tiny_course, eventually, read_results, write_files
from support.programs import Forked, loaderlab

SLOW = "import time; time.sleep(0.05)\n"
KINDS = [
    TINY_REFERENCE,
    TINY_REFERENCE.replace("x + x", "x * x"),
    TINY_REFERENCE.replace("return x + x", "__import__('os')._exit(3)"),
]


@pytest.fixture
def cluster(tmp_path):
    """Its workers are separate programs, with a temporary folder that the test can look into."""
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as started, Client(started) as client, ExitStack() as workers:
        started.scratch = tmp_path / "scratch"
        started.scratch.mkdir()

        def add_worker(**variables):
            count = len(client.nthreads())
            arguments = [sys.executable, "-m", "distributed.cli.dask_worker"]
            arguments += [started.scheduler_address, "--host=127.0.0.1", "--nthreads=1"]
            environment = os.environ | {"TMPDIR": str(started.scratch)} | variables
            worker = subprocess.Popen(
                [*arguments, "--no-nanny", "--no-dashboard"], env=environment, cwd=started.scratch
            )
            workers.enter_context(worker)
            workers.callback(worker.kill)
            client.wait_for_workers(count + 1, timeout=120)
            return worker

        started.add_worker = add_worker
        yield started


@pytest.fixture
def grade(tmp_path):
    course = copy_tiny_course(tmp_path)
    answers = {f"s{n}/tiny.py": f"{SLOW}{KINDS[n % 3]}# {n}\n" for n in range(24)}
    answers["prying/tiny.py"] = f"open({str(course / 'graders/course.toml')!r})"
    write_files(tmp_path / "class", answers | {"absent/notes.pdf": ""})
    return lambda out: ["grade", tmp_path / "class", "--course", course, "--out", tmp_path / out]


@pytest.mark.slow
def test_results_equal_a_local_runs_though_a_worker_is_killed(cluster, grade, tmp_path):
    doomed, _ = cluster.add_worker(), cluster.add_worker()
    arguments = *grade("far"), "--scheduler", cluster.scheduler_address

    def graded():
        return sum("graded" in path.read_text() for path in tmp_path.glob("far/results/*.json"))

    with Forked("loaderlab", *arguments) as grading:
        eventually(lambda: graded() >= 4 or grading.has_ended())
        doomed.kill()
        assert graded() < 25
        assert grading.wait().returncode == 0
    assert loaderlab(*grade("near")).returncode == 0
    far = read_results(tmp_path / "far")
    assert far == read_results(tmp_path / "near")
    assert [far[name]["score"] for name in ("s0", "s1", "s2", "prying")] == [15, 12, 12, 0]
    assert "PermissionError" in far["prying"]["checks"][0]["message"]
    eventually(lambda: not list(cluster.scratch.glob("*loaderlab*")))


def test_a_worker_with_another_library_version_is_refused(cluster, grade, tmp_path):
    older = {"older/pandas-1.0.dist-info/METADATA": "Name: pandas\nVersion: 1.0\n"}
    write_files(tmp_path, older)
    path = os.pathsep.join(filter(None, [str(tmp_path / "older"), os.environ.get("PYTHONPATH")]))
    cluster.add_worker(PYTHONPATH=path)
    done = loaderlab(*grade("far"), "--scheduler", cluster.scheduler_address)
    assert done.returncode == 2
    assert "has pandas 1.0, and this machine has" in done.stderr
    assert not any("graded" in path.read_text() for path in tmp_path.glob("far/results/*"))


def test_an_address_without_a_scheduler_is_named(grade):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with dask.config.set({"distributed.comm.timeouts.connect": "1s"}):
            done = loaderlab(*grade("far"), "--scheduler", address)
    assert done.returncode == 2
    assert f"No Dask scheduler answers at {address}" in done.stderr

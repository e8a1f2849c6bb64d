"""What runs in a Dask worker: a judge's process for each thread, kept for the whole batch."""

import pickle
import subprocess
import sys
import threading
from contextlib import nullcontext, suppress
from typing import Any

from distributed import WorkerPlugin, get_worker

from loaderlab.cluster.judge_process import Asked, Shipment
from loaderlab.errors import UserError
from loaderlab.judge.keys import kit_versions
from loaderlab.judge.result import ExerciseResult

_START = "from loaderlab.cluster.judge_process import main; main()"


class JudgeProcesses(WorkerPlugin):
    """Dask hands a copy of this to every worker, also to those that join later."""

    def __init__(self, shipment: Shipment) -> None:
        self._shipment, self._versions = shipment, kit_versions()
        self._by_thread: dict[int, subprocess.Popen[bytes]] = {}

    def setup(self, worker: Any) -> None:
        self._address = worker.address
        self._gpu = threading.Lock()  # so that no answer can fill its memory under another

    def teardown(self, worker: Any) -> None:
        for process in self._by_thread.values():
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()

    def grade(self, exercise: Asked, source: bytes, gpu: bool) -> ExerciseResult:
        thread = threading.get_ident()
        if thread not in self._by_thread or self._by_thread[thread].poll() is not None:
            require_same_kit(self._address, kit_versions(), self._versions)
            self._by_thread[thread] = subprocess.Popen(
                [sys.executable, "-c", _START],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C must not stop it before it has cleaned up
            )
            self._ask(self._by_thread[thread], self._shipment)
        with self._gpu if gpu else nullcontext():
            result: ExerciseResult = self._ask(self._by_thread[thread], (exercise, source))
        return result

    def _ask(self, process: "subprocess.Popen[bytes]", request: object) -> Any:
        assert process.stdin and process.stdout
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            reply = pickle.load(process.stdout)
            if isinstance(reply, UserError):
                raise UserError(f"On the worker {self._address}: {reply}")
        except Exception:
            process.wait()  # it is ending, and must not be asked again
            raise
        return reply


Stations = JudgeProcesses  # its released name


def grade(plugin: str, job: tuple[Asked, bytes, bool]) -> ExerciseResult:
    processes = get_worker().plugins[plugin]
    assert isinstance(processes, JudgeProcesses)
    return processes.grade(*job)


def require_same_kit(worker: str, theirs: dict[str, str], ours: dict[str, str]) -> None:
    for name, version in ours.items():
        if theirs.get(name) != version:
            raise UserError(
                f"The worker {worker} has {name} {theirs.get(name)}, and this machine has "
                f"{version}. Install the same on both, since scores could differ."
            )

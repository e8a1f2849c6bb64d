"""Grades the reference answers with a Gradescope bundle, to learn how much memory it needs."""

import json
import math
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from loaderlab.course.model import Course
from loaderlab.course.shipping import Files, write_files
from loaderlab.course.stubs import set_reference
from loaderlab.sandbox.processes import tree_memory_kb

DEFAULT_MB = 768  # Gradescope's
_HEADROOM = 1.1  # for Gradescope's own harness, and a peak between two samples
_SAMPLE_SECONDS = 0.05
_ON_TIME = b'{"created_at": "2000-01-01T00:00:00Z", "assignment": {}}'


class NoTrial(Exception):
    """This machine did not grade the references. The message says why."""


@dataclass(frozen=True)
class Trial:
    score: float
    peak_mb: int

    @property
    def setting_mb(self) -> int:
        return max(DEFAULT_MB, 256 * math.ceil(self.peak_mb * _HEADROOM / 256))


def try_bundle(course: Course, files: Files) -> Trial:
    if sys.platform != "linux":
        raise NoTrial("that needs Linux")
    with tempfile.TemporaryDirectory(prefix="loaderlab-") as folder:
        job = Path(folder)
        answers = {f"submission/{e.id}/{e.file}": set_reference(e) for e in course.exercises}
        write_files(job, answers | {"submission_metadata.json": _ON_TIME, "results/stdout": b""})
        write_files(job / "source", files)
        with (job / "results/stdout").open("wb") as log:
            command = [sys.executable, "-E", "-m", "loaderlab.lms.bundles", "gradescope"]
            grader = subprocess.Popen(command, cwd=job / "source", stdout=log, stderr=log)
        peak = 0
        while grader.poll() is None:
            peak = max(peak, tree_memory_kb(grader.pid))
            time.sleep(_SAMPLE_SECONDS)
        if grader.returncode:
            said = (job / "results/stdout").read_text("utf-8", "replace").strip()
            raise NoTrial(said.rpartition("\n")[2].removeprefix("error: "))
        score = json.loads((job / "results/results.json").read_bytes())["score"]
    return Trial(score, math.ceil(peak / 1024))

"""A simulated term on the tiny course. Answers are graded in this process, and each only once."""

import shutil
from contextlib import contextmanager
from itertools import count

import pytest

import loaderlab
from loaderlab.judge.grade import run_checks
from loaderlab.wire.transport import LocalTransport
from support import TINY, TINY_REFERENCE, copy_tiny_course, edit, read_table, write_files, zipped

RIGHT, WRONG = TINY_REFERENCE, TINY_REFERENCE.replace("x + x", "x * x")  # 15 points, and 12
STUB = (TINY / "assignments/ex1/tiny.py").read_text()
_RESULTS = {}


@contextmanager
def _local_grader(*_):
    def grade(jobs):
        for number, job in enumerate(jobs):
            key = job.suite.cases_hash, job.suite.max_score, job.source
            if key not in _RESULTS:
                _RESULTS[key] = run_checks(job.suite, job.source, LocalTransport())
            yield number, _RESULTS[key]

    yield grade


@contextmanager
def graded_in_process():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("loaderlab.grading.whole_class.open_grader", _local_grader)
        yield


class Term:
    """It has the exercises ex1 and ex2, which are the same."""

    def __init__(self, folder):
        self.folder, self.out, self._numbers = folder, folder / "grades", count()
        self.root = copy_tiny_course(folder)
        for part in ("assignments", "graders", "reference"):
            shutil.copytree(self.root / part / "ex1", self.root / part / "ex2")

    def set(self, settings):
        edit(self.root / "graders/course.toml", "[limits]", f"{settings}\n[limits]")

    def write(self, name, content):
        return write_files(self.folder, {name: content}) / name

    def grade(self, files, exercise="ex1", roster=None, **options):
        download = self.write(f"{next(self._numbers)}.zip", zipped(files))
        roster = roster and self.write("roster.csv", roster)
        course = loaderlab.load_course(self.root, [exercise] if exercise else [])
        with graded_in_process():
            return loaderlab.grade(course, download, self.out, roster=roster, **options)

    def homework(self, name, files, **options):
        return self.grade(files, None, assignment=name, **options)

    def sync(self, address, name="hw", **options):
        options = {"assignment": name, "confirm": True} | options
        with graded_in_process():
            return loaderlab.sync(loaderlab.load_course(self.root), address, self.out, **options)

    def adjust(self, *rows, header="student,exercise,extension_days,excused,override"):
        self.write("grades/adjustments.csv", "\n".join([header, *rows]))

    def change(self, old, new):
        edit(self.root / "graders/course.toml", old, new)

    def column(self, heading, by="student"):
        return {row[by]: row[heading] for row in read_table(self.out).values()}


def timed(student, source, day, time="10:00", month=10):
    stamp = f"2026-{month}-{day:02} {time}:00.000000 UTC"
    return {f"{student}/ps1/tiny.py": source, f"{student}/ps1/timestamp.txt": stamp}

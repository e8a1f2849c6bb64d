"""A judge in a process of its own, which serves one thread of a Dask worker.

Requests and results are pickled, since both ends are ours. Answers run further down, as ever.
"""

import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from loaderlab.course.load import load_course
from loaderlab.course.shipping import Files, write_files
from loaderlab.errors import UserError
from loaderlab.judge.opening import Trust, open_judge

Asked = tuple[str, tuple[str, ...]]  # an exercise, and the tasks that are left out of it


@dataclass(frozen=True)
class Shipment:
    course: Files
    confined: bool
    secrets: list[str]  # the instructor's, in case the file system is shared after all


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a check may print

    def reply(value: object) -> None:
        pickle.dump(value, replies)
        replies.flush()

    # The worker hanging up, for whatever reason, is the signal to clean up.
    with suppress(EOFError, BrokenPipeError), tempfile.TemporaryDirectory("-loaderlab") as folder:
        try:
            _serve(pickle.load(sys.stdin.buffer), Path(folder).resolve(), reply)
        except UserError as error:
            reply(error)


def _serve(shipment: Shipment, folder: Path, reply: Callable[[object], None]) -> None:
    write_files(folder, shipment.course)
    course = load_course(folder)
    trust = Trust.UNTRUSTED if shipment.confined else Trust.UNCONFINED
    private = [path for path in map(Path, shipment.secrets) if os.path.exists(path)]
    with open_judge(course, trust, private, folder) as judge, judge.one_at_a_time() as grade:
        from loaderlab.judge.suite import Suite, load_suite

        exercises = {exercise.id: exercise for exercise in course.exercises}

        @cache
        def suite_of(name: str, left_out: tuple[str, ...]) -> Suite:
            return load_suite(replace(exercises[name], left_out=left_out), course.seed, course.gpu)

        reply(None)
        while True:
            asked, source = pickle.load(sys.stdin.buffer)
            reply(grade(suite_of(*asked), source))

"""The one way to open a judge: for a class, one answer, `verify`, a cluster or a bundle."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from loaderlab.course.load import secret_folders
from loaderlab.course.model import Course
from loaderlab.sandbox.detect import available_protection, required_protection
from loaderlab.sandbox.interpreter import once_while_warm
from loaderlab.sandbox.launch import Sandbox
from loaderlab.sandbox.policy import Policy, Protection

if TYPE_CHECKING:
    from loaderlab.judge.batch import Judge


class Trust(Enum):
    """How far the answers are trusted, which decides how they are confined."""

    UNTRUSTED = auto()  # students' work: confine it, prove the confinement, or stop
    OWN_FILES = auto()  # the course's stored answers: use what this machine has
    UNCONFINED = auto()  # the user has turned the sandbox off

    def protection(self) -> Protection:
        if self is Trust.UNTRUSTED:
            return once_while_warm(required_protection)
        return once_while_warm(available_protection) if self is Trust.OWN_FILES else Protection()


def secret_paths(course: Course, private: Iterable[Path]) -> list[str]:
    return [str(path.resolve()) for path in [*secret_folders(course), *private]]


@contextmanager
def open_judge(
    course: Course,
    trust: Trust,
    private: Iterable[Path] = (),
    results: Path | None = None,
    protection: Protection | None = None,
) -> Iterator["Judge"]:
    """Answers are kept from the course's secrets and from `private`.

    Untrusted answers are first shown to be unable to write in the folder `results`.
    `protection` is for a caller who has examined the machine already.
    """
    secrets = secret_paths(course, private)
    protection, own_files = protection or trust.protection(), trust is Trust.OWN_FILES
    policy = Policy(course.limits, protection, secrets, course.preload, own_files)
    with Sandbox(policy) as sandbox:
        # Only now, so that this process and the warm parent import torch at the same time.
        from loaderlab.judge.batch import Judge, one_thread
        from loaderlab.judge.canary import prove_protection

        course.require_gpu_if_on()
        with one_thread():
            if trust is Trust.UNTRUSTED:
                assert results, "untrusted answers need a folder to be tried against"
                prove_protection(sandbox, results, course.gpu)
            yield Judge(sandbox)

"""A result's key: a hash of everything that decides it. An equal key needs no regrading."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from loaderlab.course.model import Course, Exercise
from loaderlab.version import __version__

_GRADING_CODE = ("checks", "contracts", "cuda", "wire", "runner", "judge", "sandbox")
_LIBRARIES = ("torch", "numpy", "pandas", "pillow", "hypothesis")


def checks_key(course: Course, exercise: Exercise, confined: bool) -> str:
    files = [exercise.public_checks, *sorted(exercise.hidden_checks.parent.glob("*.*"))]
    files += exercise.used_answers()
    judging = exercise.advice, exercise.gravities, exercise.scoring, exercise.left_out
    settings = repr((kit_versions(), course.seed, course.limits, course.gpu, confined, judging))
    return _digest([settings.encode(), *(path.read_bytes() for path in files if path.is_file())])


def result_key(checks: str, source: bytes | None) -> str:
    return _digest([checks.encode(), b"missing" if source is None else b"=" + source])


@cache
def kit_versions() -> dict[str, str]:
    """The grading code counts too, since a checkout changes without a new version number."""
    package = Path(__file__).parents[1]
    code = [path for part in _GRADING_CODE for path in sorted(package.glob(f"{part}/*.py"))]
    texts = (path.read_bytes().replace(b"\r\n", b"\n") for path in code)  # as Windows checks out
    # What follows a library's + names its build, such as torch's for the CPU, and not its release.
    libraries = {name: version(name).partition("+")[0] for name in _LIBRARIES}
    return {"loaderlab": f"{__version__}+{_digest(texts)[:12]}"} | libraries


def _digest(parts: Iterable[bytes]) -> str:
    digests = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(digests).hexdigest()[:32]

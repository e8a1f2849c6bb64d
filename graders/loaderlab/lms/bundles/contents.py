"""The files that every bundle holds: the package, the chosen exercises, and two scripts."""

import json
import re
import shlex
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from loaderlab.course.assignment import Scheme
from loaderlab.course.model import Course
from loaderlab.course.shipping import Files, course_files, files_in

Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]

SETTINGS_FILE, COURSE_FOLDER = "bundle.json", "course"
_FOR_GRADING = (
    *("__init__.py", "errors.py", "moved.py", "version.py", "lms/__init__.py", "lms/bundles/"),
    *("checks/", "wire/", "runner/", "practice/", "sandbox/", "course/", "intake/", "judge/"),
    *("contracts/", "cuda/", "gradebook/", "homework/", "lms/comments.py"),
)
_START_SECONDS = 60
_CPU_INDEX, _CUDA_INDEX = "https://download.pytorch.org/whl/cpu", "https://pypi.org/simple"


class Settings(BaseModel):
    exercises: list[str]
    course_files: list[str]  # so that an answer to an exercise left out is not taken for another
    hidden: Visibility
    scheme: Scheme | None = None


def grader_files(course: Course, hidden: Visibility) -> Files:
    package = Path(__file__).parents[2]
    files = {
        f"loaderlab/{name}": path.read_bytes()
        for name, path in files_in(package, package)
        if path.suffix in (".py", ".toml") and name.startswith(_FOR_GRADING)
    }
    files |= {f"{COURSE_FOLDER}/{name}": data for name, data in course_files(course).items()}
    ids, names = [exercise.id for exercise in course.exercises], sorted(course.answer_files())
    settings = Settings(exercises=ids, course_files=names, hidden=hidden, scheme=course.scheme)
    return files | {SETTINGS_FILE: settings.model_dump_json(indent=1).encode()}


def longest_seconds(course: Course) -> int:
    """An answer may hang in the public checks and in the hidden ones. The third is for work."""
    return _START_SECONDS + round(3 * course.limits.hang_seconds * len(course.exercises))


def setup_files(course: Course, torch_index: str | None) -> Files:
    index = torch_index or (_CUDA_INDEX if course.gpu else _CPU_INDEX)
    pins = template("requirements.txt")
    return {
        "setup.sh": template("setup.sh", TORCH_INDEX=shlex.quote(index)),
        "requirements.txt": pins + _preloaded_pins(course, pins.decode()).encode(),
    }


def entry_script(lms: str, job: str, source: str, not_graded: dict[str, Any]) -> bytes:
    """The LMS puts everything in /`job`, and the bundle in its sub-folder `source`."""
    fallback = shlex.quote(json.dumps(not_graded))
    return template("run.sh", LMS=lms, JOB=job, SOURCE=source, NOT_GRADED=fallback)


def template(name: str, **values: str) -> bytes:
    text = (Path(__file__).with_name("templates") / f"{name}.template").read_text("utf-8")
    return re.sub("@([A-Z_]+)@", lambda found: values[found[1]], text).encode()


def _preloaded_pins(course: Course, pins: str) -> str:
    """Any other library that an exercise preloads, at the version installed here."""
    owners = packages_distributions()
    names = {name for module in course.preload for name in owners.get(module.split(".")[0], [])}
    pinned = {"torch", "loaderlab", *re.findall(r"(?m)^([\w-]+)==", pins)}
    extra = sorted(name for name in names if name.lower().replace("_", "-") not in pinned)
    return "".join(f"{name}=={version(name)}\n" for name in extra)

"""Auto-graded exercises that teach PyTorch's Dataset and DataLoader. See docs/library.md."""

import importlib
import os
from typing import TYPE_CHECKING

from loaderlab import moved
from loaderlab.version import __version__ as __version__

if TYPE_CHECKING:
    from loaderlab.audit.check import check_dataset as check_dataset
    from loaderlab.audit.check import parametrize_with_checks as parametrize_with_checks
    from loaderlab.course.load import load_course as load_course
    from loaderlab.course.model import Course as Course
    from loaderlab.errors import ConfinementError as ConfinementError
    from loaderlab.errors import LaunchError as LaunchError
    from loaderlab.errors import LoaderlabError as LoaderlabError
    from loaderlab.errors import UserError as UserError
    from loaderlab.grading.explanation import explain as explain
    from loaderlab.grading.one_answer import grade_answer as grade_answer
    from loaderlab.grading.progress import Progress as Progress
    from loaderlab.grading.report import Report as Report
    from loaderlab.grading.similarity import find_similar as find_similar
    from loaderlab.grading.whole_class import grade as grade
    from loaderlab.judge.result import ExerciseResult as ExerciseResult
    from loaderlab.lms.sending import send_grades as send_grades
    from loaderlab.lms.sync.run import sync as sync
    from loaderlab.sandbox.interpreter import keep_warm as keep_warm

# Each is imported at its first use: `--help` and the student's plugin need none of them.
_HOMES = {
    "load_course": "course.load",
    "Course": "course.model",
    "ConfinementError": "errors",
    "LaunchError": "errors",
    "LoaderlabError": "errors",
    "UserError": "errors",
    "explain": "grading.explanation",
    "grade_answer": "grading.one_answer",
    "Progress": "grading.progress",
    "Report": "grading.report",
    "find_similar": "grading.similarity",
    "grade": "grading.whole_class",
    "ExerciseResult": "judge.result",
    "send_grades": "lms.sending",
    "sync": "lms.sync.run",
    "keep_warm": "sandbox.interpreter",
}
if not os.path.isdir(os.path.join(__path__[0], "grading")):  # a handout, or a bundle
    _HOMES.clear()
if os.path.isdir(os.path.join(__path__[0], "audit")):  # which a handout has too
    _HOMES |= dict.fromkeys(["check_dataset", "parametrize_with_checks"], "audit.check")

moved.install()

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'loaderlab' has no attribute {name!r}")
        return getattr(importlib.import_module(f"loaderlab.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]

"""Keeps the module paths of earlier releases importable, since private courses are written on them.

An old path gives the very module that took its place, so the two share their classes.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_MODULES = {
    **{f"checks.{name}": f"wire.{name}" for name in ("answer", "host", "transport", "values")},
    **{f"checks.{name}": f"runner.{name}" for name in ("cases", "check", "gpu", "verdict")},
    "checks.runner": "runner.run",
    "cli.reporting": "cli.released",
    "cli.request": "cli.released",
    "cli.grading": "cli.released",
    "cluster.station": "cluster.judge_process",
    "course.samples": "course.stored_answers",
    "gradebook.standing": "gradebook.final_grades",
    "lms.marks": "gradebook.results",
    "lms.notices": "lms.attention",
}
_NAMES = {
    "course.samples": {"Sample": "StoredAnswer", "read_sample": "read_stored_answer"},
    "gradebook.standing": {"standing": "final_grade", "with_standings": "with_final_grades"},
    "lms.notices": {"Notices": "AttentionList"},
}
_PREFIX = "loaderlab."


class _MovedModules:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in _MODULES:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        old_path = placeholder.__name__.removeprefix(_PREFIX)
        module = importlib.import_module(_PREFIX + _MODULES[old_path])
        for old, new in _NAMES.get(old_path, {}).items():
            setattr(module, old, getattr(module, new))
        sys.modules[placeholder.__name__] = module


def install() -> None:
    # First, because a handout that was released over an older one still has the old files.
    sys.meta_path.insert(0, _MovedModules())

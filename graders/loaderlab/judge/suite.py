"""An exercise's checks, collected and drawn once for a whole batch."""

import hashlib
import traceback
from dataclasses import dataclass
from pathlib import Path

from loaderlab.course.model import Exercise
from loaderlab.errors import UserError
from loaderlab.runner.check import (
    PUBLIC_SEED,
    BadCheck,
    Check,
    make_check,
    require_sound_names,
    tests_in,
)
from loaderlab.wire.host import run_module


@dataclass(frozen=True)
class Suite:
    exercise: Exercise
    checks: list[Check]
    probes: str
    cases_hash: str
    gpu: bool = False  # the tier is on, and some check needs it
    fail_fast: bool = False  # for when only "full marks or not" matters

    @property
    def max_score(self) -> float:
        return sum(check.points for check in self.checks if self.gpu or not check.gpu)

    @property
    def has_gravities(self) -> bool:
        """Only then does it make findings, and can it be scored by cause."""
        return any(check.gravity for check in self.checks)


def load_suite(exercise: Exercise, seed: str, gpu: bool = False) -> Suite:
    public = collect_checks(exercise, exercise.public_checks, PUBLIC_SEED, hidden=False)
    hidden = collect_checks(exercise, exercise.hidden_checks, seed, hidden=True)
    ids = [check.id for check in public + hidden]
    if repeated := {name for name in ids if ids.count(name) > 1}:
        raise UserError(f"{exercise.id} has test_{min(repeated)} twice. Rename the hidden one.")
    tasks = list(dict.fromkeys(check.task for check in public + hidden))
    checks = [c for c in _by_task(public + hidden, tasks) if c.task not in exercise.left_out]
    cases = repr([(check.id, check.cases) for check in checks]).encode()
    gpu = gpu and any(check.gpu for check in checks)
    return Suite(exercise, checks, exercise.probes(), hashlib.sha256(cases).hexdigest()[:16], gpu)


def _by_task(checks: list[Check], tasks: list[str]) -> list[Check]:
    ordered = sorted(checks, key=lambda check: tasks.index(check.task))
    for position, check in enumerate(ordered):
        earlier = {other.id for other in ordered[:position] if other.hidden == check.hidden}
        if unknown := set(check.needs) - earlier:
            raise UserError(
                f"test_{check.id} needs {min(unknown)!r}. Name an earlier check in the same file."
            )
    return ordered


def collect_checks(exercise: Exercise, path: Path, seed: str, hidden: bool) -> list[Check]:
    try:
        # From the text: cached bytecode misses an edit of equal length within the same second.
        module = run_module(f"{exercise.id}_{path.stem}", str(path), path.read_bytes())
        require_sound_names(vars(module), exercise.advice)
        checks = [make_check(test, seed, hidden) for test in tests_in(vars(module))]
    except BadCheck as error:
        raise UserError(f"{path}: {error}{'' if str(error).endswith('?') else '.'}") from error
    except Exception as error:
        reason = traceback.format_exception_only(error)[-1].strip()
        raise UserError(f"{path} is broken ({reason}). Run pytest on it to see where.") from error
    if not checks:
        raise UserError(f"{path} has no checks. Add a test marked with `check`.")
    return checks

"""Finds a course and reads its settings, refusing bad ones in one line."""

import importlib.util
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field

from loaderlab.checks.advice import load_advice, load_gravities
from loaderlab.checks.text import natural_order
from loaderlab.course.assignment import OVERRIDE, Assignment, Name
from loaderlab.course.model import (
    COURSE_FILE,
    AnyPath,
    Course,
    Exercise,
    LatePolicy,
    SyncPolicy,
    require_known,
)
from loaderlab.course.settings import nearest
from loaderlab.course.settings import read_settings as read_settings
from loaderlab.errors import UserError, naming_bad_paths
from loaderlab.runner.scoring import BY_CHECKS, Scoring
from loaderlab.sandbox.policy import Limits

_OTHER_COLUMNS = (
    "student",
    "name",
    "total",
    "max",
    "notes",
    "flags",
    "slip_days_left",
)  # of grades.csv


class _CourseSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    format: Literal[1] = 1
    seed: Annotated[str, Field(min_length=1)]
    gpu: bool = False
    limits: Limits = Limits()
    timezone: ZoneInfo | None = None
    due: dict[str, Any] = {}
    late: LatePolicy = LatePolicy()
    scoring: Scoring = BY_CHECKS
    sync: SyncPolicy = SyncPolicy()
    assignments: dict[Name, Assignment] = {}


class _Advice(BaseModel):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str]
    gravity: dict[Literal["core", "edge", "slip"], list[str]] | str = {}


class _ExerciseSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")
    format: Literal[1] = 1
    title: str
    file: Annotated[str, Field(pattern=r"^\w+\.py$")]
    preload: tuple[str, ...] = ()
    uses: tuple[Name, ...] = ()
    optional: bool = False


def bundled_root() -> Path:
    """The sample course: inside the package in a wheel, around it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "sample" if (package / "sample" / COURSE_FILE).exists() else package.parents[1]


def find_root(root: AnyPath | None) -> Path:
    """The course at `root`, else the one around the working folder, else the sample."""
    around = (f for f in (Path.cwd(), *Path.cwd().parents) if (f / COURSE_FILE).exists())
    root = Path(next(around, bundled_root()) if root is None else root).resolve()
    if not (root / COURSE_FILE).is_file():
        raise UserError(f"{root} has no {COURSE_FILE}. Give --course the course's top folder.")
    return root


@naming_bad_paths()
def load_course(root: AnyPath | None = None, only: Sequence[str] = (), gpu: bool = False) -> Course:
    """Read the course whose top folder is `root`, or raise a `UserError` that says what is wrong.

    Without `root`, it is the course around the working folder, or else the bundled sample.
    `only` names the exercises to load, by default all. `gpu` turns the GPU tier on even if
    course.toml does not.
    """
    root = find_root(root)
    settings = read_settings(root / COURSE_FILE, _CourseSettings)
    markers = [*root.glob("graders/*/exercise.toml"), *root.glob("graders/*/test_hidden.py")]
    known = sorted({path.parent.name for path in markers}, key=natural_order)
    if not known:
        raise UserError(f"{root} has no exercises. Add one with `loaderlab new ex1`.")
    exercises = [
        _load_exercise(root, name, settings.scoring) for name in require_known(only, known)
    ]
    _require_sound_assignments(root, settings.assignments, known)
    due = _due_dates(root, settings, known)
    gpu = gpu or settings.gpu
    rest = due, settings.late, gpu, settings.scoring, settings.timezone, settings.assignments
    return Course(root, settings.seed, settings.limits, exercises, known, *rest, sync=settings.sync)


def with_exercises(course: Course, ids: Collection[str]) -> Course:
    """The course with those of its exercises loaded too. All are whole, and in no assignment."""
    loaded = {exercise.slot: exercise for exercise in course.exercises}
    names = [name for name in course.all_ids if name in loaded or name in ids]
    exercises = [loaded.get(n) or _load_exercise(course.root, n, course.scoring) for n in names]
    return replace(course, exercises=exercises)


def _require_sound_assignments(root: Path, tables: dict[str, Assignment], known: list[str]) -> None:
    """Tasks and checks are looked up only when an assignment is used, as that imports torch."""
    columns = [name.casefold() for name in (*_OTHER_COLUMNS, *known, *tables)]
    for name, table in tables.items():
        place = f"{root / COURSE_FILE}: `assignments.{name}"
        if columns.count(name.casefold()) > 1:
            raise UserError(f"{place}` has the name of another column of grades.csv. Rename it.")
        for unknown in (exercise for exercise in table.exercises if exercise not in known):
            mend = nearest(unknown, known)
            raise UserError(f"{place}.tasks` names {unknown!r}, which is no exercise. {mend}")
        if len({line.id.casefold() for line in table.rubric} - {OVERRIDE}) < len(table.rubric):
            raise UserError(f"{place}.rubric` has an id twice, or `{OVERRIDE}`. Rename that.")
        if table.points and sum(criterion.points for criterion in table.rubric) >= table.points:
            raise UserError(f"{place}.rubric` leaves the tasks no points. Raise `points`.")


def _due_dates(root: Path, settings: _CourseSettings, known: list[str]) -> dict[str, datetime]:
    due = {}
    for name, value in settings.due.items():
        place = f"{root / COURSE_FILE}: `due.{name}`"
        if name in settings.assignments:
            raise UserError(f"{place} is an assignment's. Move it into [assignments.{name}].")
        if name not in known:
            raise UserError(f"{place} names no exercise. Choose from {', '.join(known)}.")
        due[name] = _due_date(value, place, settings)
    for name, table in settings.assignments.items():
        if table.due is not None:
            place = f"{root / COURSE_FILE}: `assignments.{name}.due`"
            due[name] = _due_date(table.due, place, settings)
    return due


def _due_date(value: object, place: str, settings: _CourseSettings) -> datetime:
    if not isinstance(value, date):
        raise UserError(f"{place} is not a date. Write it as 2026-10-09 23:59:00, without quotes.")
    moment = value if isinstance(value, datetime) else datetime.combine(value, time.max)
    if not (moment.tzinfo or settings.timezone):
        raise UserError(f'{place} has no time zone. Add one at the top: timezone = "Europe/Paris".')
    return moment.replace(tzinfo=moment.tzinfo or settings.timezone)


def secret_folders(course: Course) -> list[Path]:
    """Where checks, solutions and seeds lie: the course, and the sample if it grew from that."""
    twins = (bundled_root() / e.reference.relative_to(course.root) for e in course.exercises)
    roots = {course.root, bundled_root()} if any(map(Path.exists, twins)) else {course.root}
    folders = [root / name for root in sorted(roots) for name in ("graders", "reference", ".git")]
    return [folder for folder in folders if folder.exists()]


def _load_exercise(root: Path, name: str, scoring: Scoring) -> Exercise:
    path, assignment = root / "graders" / name / "exercise.toml", root / "assignments" / name
    settings = read_settings(path, _ExerciseSettings)
    read_settings(assignment / "advice.toml", _Advice)
    advice, gravities = load_advice(assignment), load_gravities(assignment)
    if unknown := sorted(gravities.keys() - advice.keys()):
        raise UserError(
            f"{assignment / 'advice.toml'}: {unknown[0]!r} has a gravity, but no advice."
        )
    exercise = Exercise(
        root, name, settings.title, settings.file, settings.preload, advice, gravities, scoring
    )
    exercise = replace(exercise, uses=settings.uses, optional=settings.optional)
    for needed in (exercise.public_checks, exercise.hidden_checks, exercise.reference):
        if not needed.is_file():
            raise UserError(f"{needed} is missing. Restore it, or correct {path}.")
    for module in settings.preload:
        if not _is_installed(module):
            raise UserError(f"{path} preloads {module!r}. Install it, or remove that entry.")
    return exercise


def _is_installed(module: str) -> bool:
    """Looks without importing, as `importlib.util.find_spec` would each parent package."""
    top, *inner = module.split(".")
    spec = importlib.util.find_spec(top) if top else None
    for part in inner:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or []))
    return spec is not None

"""What a student may know about an exercise beyond its public checks."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from loaderlab.checks.advice import read_toml
from loaderlab.practice.stub import without_solutions

OUTLINE_FILE = "outline.json"


@dataclass(frozen=True)
class Brief:
    """The assignment that a handout was made for."""

    headline: str
    files: list[str]  # the answers, by their paths from `assignments`
    due: float


@dataclass(frozen=True)
class Outline:
    title: str = ""
    hidden_checks: int = 0
    preload: list[str] = field(default_factory=list)
    points: dict[str, float] = field(default_factory=dict)  # by task, if it declares gravities
    scoring: dict[str, Any] = field(default_factory=lambda: {"by": "checks"})
    tasks: list[str] = field(default_factory=list)
    outside_maximum: list[str] = field(default_factory=list)  # needed tasks, and extra credit
    assignment: Brief | None = None
    stub: str = ""  # in a handout, to tell whether it has been touched

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Outline":
        brief = stored.get("assignment")
        return replace(cls(**stored), assignment=Brief(**brief) if brief else None)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"


@dataclass(frozen=True)
class Hints:
    by_task: dict[str, list[str]]
    reread: str  # the rules that only hidden checks test
    by_mistake: dict[str, list[str]] = field(default_factory=dict)


def read_outline(assignment: Path) -> Outline:
    """A handout carries it ready-made. A course has the grader's folder to work it out from."""
    if (assignment / OUTLINE_FILE).is_file():
        return Outline.of(json.loads((assignment / OUTLINE_FILE).read_bytes()))
    root, grader = assignment.parents[1], grader_of(assignment)
    if not (grader / "exercise.toml").is_file():
        return Outline()
    hidden = _markers(grader / "test_hidden.py")
    every = _markers(root / "assignments" / assignment.name / "test_public.py") + hidden
    points: Counter[str] = Counter()
    for marker in every if any(marker.get("gravity") for marker in every) else ():
        points[marker["task"]] += marker["points"]
    scoring = read_toml(grader.parent / "course.toml").get("scoring", Outline().scoring)
    title = read_toml(grader / "exercise.toml")["title"]
    tasks = [*dict.fromkeys(marker["task"] for marker in every)]
    return Outline(title, len(hidden), read_preload(assignment), dict(points), scoring, tasks)


def latest_brief(folders: Iterable[Path]) -> Brief | None:
    """One folder may hold the handouts of a whole term."""
    briefs = (read_outline(f).assignment for f in folders if (f / OUTLINE_FILE).is_file())
    return max(filter(None, briefs), key=lambda brief: brief.due, default=None)


def read_stub(file: Path) -> str:
    """What the answer file held at first. It needs no torch."""
    folder = file.parent
    if (folder / OUTLINE_FILE).is_file():
        return read_outline(folder).stub
    reference = folder.parents[1] / "reference" / folder.name / file.name
    return without_solutions(reference.read_text("utf-8-sig")) if reference.is_file() else ""


def read_preload(folder: Path) -> list[str]:
    """Unlike the rest of a course's outline, this needs no torch."""
    settings = grader_of(folder) / "exercise.toml"
    if settings.is_file():
        return list(read_toml(settings).get("preload", []))
    return read_outline(folder).preload


def grader_of(folder: Path) -> Path:
    return folder.parents[1] / "graders" / folder.name


def _markers(path: Path) -> list[dict[str, Any]]:
    """Those of the checks that run without a GPU."""
    from loaderlab.runner.check import marker_options, tests_in
    from loaderlab.wire.host import run_module

    module = run_module(f"{path.parent.name}_{path.stem}", str(path), path.read_bytes())
    markers = map(marker_options, tests_in(vars(module)))
    return [
        marker for marker in markers if {"task", "points"} <= set(marker) and not marker.get("gpu")
    ]


def read_hints(assignment: Path) -> Hints:
    path = assignment / "hints.toml"
    table = read_toml(path) if path.is_file() else {}
    reread, by_mistake = table.pop("reread", ""), table.pop("mistakes", {})
    return Hints(table, reread, by_mistake)

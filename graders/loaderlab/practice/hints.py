"""Picks hints for what went wrong, and only then for the task as a whole."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from loaderlab.checks.advice import read_toml
from loaderlab.practice.outline import read_hints

if TYPE_CHECKING:
    from loaderlab.runner.finding import Finding


@dataclass(frozen=True)
class Ladder:
    topic: str  # progress is counted for each
    steps: list[str]  # each with its heading


def ladder(folder: Path, task: str, finding: "Finding | None" = None) -> Ladder:
    hints = read_hints(folder)
    own = _numbered(hints.by_task.get(task, []), task)
    if not (finding and finding.started):
        return Ladder(task, own)
    general, kind = read_toml(Path(__file__).with_name("hints.toml")), _kind_of(finding)
    found = hints.by_mistake.get(finding.mistake or "") or general.get(kind, [])
    if kind == "cannot-import":
        own = []
    return Ladder(
        f"{task}-{finding.mistake or kind}" if found else task,
        _numbered(found, "this finding") + own,
    )


def _kind_of(finding: "Finding") -> str:
    if finding.mistake in ("cannot-import", "never-finished"):
        return finding.mistake
    if not finding.mistake and " raised " in finding.evidence:
        return "raised"
    return finding.gravity


def _numbered(hints: list[str], about: str) -> list[str]:
    return [f"Hint {n} of {len(hints)} for {about}: {hint}" for n, hint in enumerate(hints, 1)]

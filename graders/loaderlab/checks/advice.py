"""Reads the advice that goes with each diagnosis."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

from loaderlab.checks.failure import Gravity

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def read_toml(path: Path) -> dict[str, Any]:
    table: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    return table


def load_advice(assignment: Path) -> dict[str, str]:
    """The shared advice, and that in the assignment's folder."""
    entries = (entry for table in _tables(assignment) for entry in table.items())
    return {mistake: advice for mistake, advice in entries if isinstance(advice, str)}


def load_gravities(assignment: Path) -> dict[str, Gravity]:
    """The diagnoses that set a gravity of their own, in the `[gravity]` tables of those files."""
    lists = (table["gravity"] for table in _tables(assignment) if _has_gravities(table))
    return {name: level for found in lists for level, names in found.items() for name in names}


def _has_gravities(table: dict[str, Any]) -> bool:
    return isinstance(table.get("gravity"), dict)


def _tables(assignment: Path) -> list[dict[str, Any]]:
    return [_shared_table(), read_toml(assignment / "advice.toml")]


@cache
def _shared_table() -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("advice.toml"))

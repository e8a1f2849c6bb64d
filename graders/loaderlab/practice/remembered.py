"""Plays back an exercise's last run if nothing has changed, which spares the import of torch."""

import hashlib
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pytest

from loaderlab.practice.answers import notebook_of
from loaderlab.practice.outline import Outline, grader_of
from loaderlab.practice.summary import Attempt
from loaderlab.runner.finding import Fault, Finding
from loaderlab.runner.verdict import Verdict

_ASKS_FOR_A_RUN = ("answer", "gpu", "keyword", "markexpr", "usepdb", "maxfail", "lf", "deselect")
_OTHER_ANSWER = re.compile(r'"(\w+)/(\w+\.py)"')  # that a public check runs, as ex24's do


class RememberedFile(pytest.File):
    attempt: Attempt

    def collect(self) -> Iterator[pytest.Item]:
        for verdict in self.attempt.verdicts:
            item = RememberedCheck.from_parent(self, name=f"test_{verdict.id}")
            item.verdict = verdict
            item.add_marker(pytest.mark.check(task=verdict.task))
            yield item


class RememberedCheck(pytest.Item):
    verdict: Verdict

    def runtest(self) -> None:
        if self.verdict.status == "skipped":
            pytest.skip(self.verdict.message)
        if self.verdict.status != "passed":
            pytest.fail(self.verdict.message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def is_ordinary(config: pytest.Config) -> bool:
    is_special = any(config.getoption(name, None) for name in _ASKS_FOR_A_RUN)
    return hasattr(config, "cache") and not is_special and config.getoption("capture") != "no"


def recall(config: pytest.Config, folder: Path, state: str) -> Attempt | None:
    stored: Any = config.cache.get(f"loaderlab/runs/{folder.name}", {})
    if stored.get("state") != state:
        return None
    fields = stored["attempt"] | {"folder": folder}
    fields["verdicts"] = [Verdict(**verdict) for verdict in fields["verdicts"]]
    fields["findings"] = [
        Finding(**found | {"faults": [Fault(**fault) for fault in found["faults"]]})
        for found in fields["findings"]
    ]
    return Attempt(**fields | {"known_outline": Outline.of(fields["known_outline"])})


def remember(config: pytest.Config, attempt: Attempt, state: str) -> None:
    """A timeout may be the machine's doing, so it is tried again."""
    if not attempt.left_out and all(verdict.status != "timeout" for verdict in attempt.verdicts):
        fields = asdict(replace(attempt, known_outline=attempt.outline))
        stored = {"state": state, "attempt": fields | {"folder": None}}
        config.cache.set(f"loaderlab/runs/{attempt.folder.name}", stored)


def state_of(folder: Path) -> str:
    """A hash of all that decides the run. Take it before the run, as a save may come during it."""
    grader = grader_of(folder)
    paths = [*folder.glob("*.*"), *grader.glob("*.*"), grader.with_name("course.toml")]
    named = _OTHER_ANSWER.findall((folder / "test_public.py").read_text("utf-8", "replace"))
    paths += [p for a, b in named for p in (folder.parent / a / b, notebook_of(folder.parent / a))]
    files = [(p.name, p.read_bytes()) for p in [*sorted(paths), notebook_of(folder)] if p.is_file()]
    return hashlib.sha256(repr((_kit(), files)).encode()).hexdigest()


@cache
def _kit() -> object:
    files = sorted(Path(__file__).parents[1].glob("*/*.*"))
    times = [(path.name, path.stat().st_mtime_ns) for path in files if path.suffix != ".pyc"]
    return sys.version, [version(name) for name in ("torch", "numpy", "pandas")], times

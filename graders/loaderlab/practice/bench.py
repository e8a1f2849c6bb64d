"""One file of checks set up to run on one answer, in this process."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import pytest

from loaderlab.checks.advice import load_advice, load_gravities
from loaderlab.checks.failure import AnswerRaised, Gravity
from loaderlab.practice.answers import find_answer
from loaderlab.practice.cautions import foreign_imports
from loaderlab.practice.debugging import in_example
from loaderlab.practice.outline import read_outline, read_preload
from loaderlab.practice.watchdog import WatchedTransport
from loaderlab.runner.check import PUBLIC_SEED, make_check
from loaderlab.runner.finding import Finding
from loaderlab.runner.gpu import missing_gpu
from loaderlab.runner.run import Runner
from loaderlab.runner.scoring import Scoring
from loaderlab.runner.verdict import Verdict
from loaderlab.wire.answer import Answer, AnswerFile


class Bench:
    def __init__(
        self,
        file: AnswerFile,
        advice: Mapping[str, str],
        seed: str | None = None,
        probes: str = "",
        gpu: bool = False,
        gravities: Mapping[str, Gravity] | None = None,
        tasks: Callable[[], Collection[str]] = tuple,
    ) -> None:
        """Only hidden checks have a `seed` and `probes` of their own."""
        self._transport = WatchedTransport(Path(file.path))
        self.cautions = self._transport.cautions
        self._runner = Runner(Answer(self._transport, file, probes), advice, gpu, gravities, tasks)
        self._seed = seed
        self.findings: list[Finding] = []
        self.grade: tuple[float, float] | None = None  # only `grade` itself knows one

    @property
    def import_notes(self) -> list[str]:
        return self._runner.import_notes

    def run(self, test: Any) -> Verdict:
        check = make_check(test, self._seed or PUBLIC_SEED, hidden=self._seed is not None)
        return self._runner.run(check)

    def conclude(self, folder: Path) -> None:
        """Make the findings of the checks that have run. `folder` holds their file."""
        if self._runner.has_failures and (outline := read_outline(folder)).points:
            scoring = Scoring(**outline.scoring)
            _, self.findings = self._runner.conclude(folder.name, scoring, outline.points)

    def exception_to_debug(self, in_detail: bool = False) -> Exception | None:
        """What `--pdb` should open: the student's own exception, or else the failure's example."""
        failure, error = self._runner.last_failure, self._transport.host.last_error
        if isinstance(failure, AnswerRaised) and isinstance(error, Exception):
            return error
        if in_detail and failure and failure.status == "failed":
            return in_example(failure, self._transport.host.answer_names)
        return failure


def answer_path(default: Path, config: pytest.Config) -> Path:
    path: Path = config.getoption("answer") or default
    if not path.is_file():
        pytest.exit(f"There is no answer file at {path}. Check its name.", returncode=4)
    return path.resolve()


def gpu_tier(config: pytest.Config, course_says: bool = False) -> bool:
    is_on: bool = config.getoption("gpu") or course_says
    if is_on and (reason := missing_gpu()):
        pytest.exit(reason, returncode=4)
    return is_on


def public_bench(assignment: Path, file_name: str, config: pytest.Config) -> Bench:
    found = None if config.getoption("answer") else find_answer(assignment / file_name)
    path = answer_path(found.path if found else assignment / file_name, config)
    file = AnswerFile(str(path), found.source if found else path.read_bytes())
    bench = Bench(
        file,
        load_advice(assignment),
        gpu=gpu_tier(config),
        gravities=load_gravities(assignment),
        tasks=lambda: read_outline(assignment).tasks,
    )
    bench.cautions += foreign_imports(path.name, file.text.encode(), read_preload(assignment))
    bench.cautions += found.cautions if found else []
    return bench

"""What `pytest graders/ex3` runs on: the reference, a stored answer, or `--answer FILE`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from loaderlab.course.load import load_course
from loaderlab.course.stored_answers import read_stored_answer
from loaderlab.errors import UserError
from loaderlab.grading.one_answer import grade_answer
from loaderlab.judge.result import ExerciseResult
from loaderlab.practice.bench import Bench, answer_path, gpu_tier
from loaderlab.runner.finding import Finding
from loaderlab.runner.verdict import Verdict
from loaderlab.wire.answer import AnswerFile


class GradedBench:
    """Plays back what `grade` found, so that the two cannot disagree."""

    def __init__(self, result: ExerciseResult) -> None:
        self._result = result
        self._unasked = {verdict.id: verdict for verdict in result.checks}
        self.cautions: list[str] = []
        self.import_notes = result.import_notes
        self.findings: list[Finding] = []
        self.grade = result.score or 0, result.max_score

    def run(self, test: Any) -> Verdict:
        return self._unasked.pop(test.__name__.removeprefix("test_"))

    def conclude(self, folder: Path) -> None:
        """With `-k`, only the findings of the selected checks are shown."""
        every = not any(verdict.hidden for verdict in self._unasked.values())
        found = self._result.findings
        self.findings = [f for f in found if every or set(f.checks) - set(self._unasked)]

    def exception_to_debug(self, in_detail: bool = False) -> None:
        return None


def hidden_bench(folder: Path, config: pytest.Config) -> Bench | GradedBench:
    try:
        return _open(folder, config)
    except UserError as error:
        pytest.exit(str(error), returncode=4)


def _open(folder: Path, config: pytest.Config) -> Bench | GradedBench:
    course = load_course(folder.parents[1], [folder.name])
    course = replace(course, gpu=gpu_tier(config, course.gpu))
    (exercise,) = course.exercises
    path = answer_path(exercise.reference, config)
    if not (path.is_relative_to(exercise.reference.parent) or config.getoption("usepdb")):
        result = grade_answer(course, exercise.id, path, sandbox=False)
        if result.status == "grader_error":
            raise UserError(f"The grader failed on {exercise.id}:\n{result.error}")
        return GradedBench(result)
    stored = read_stored_answer(exercise, path)
    # A mistake runs as part of a longer file, whose line numbers are not its own.
    file = AnswerFile(str(path) if stored.mistake is None else exercise.file, stored.source)
    probes, gravities = exercise.probes(), exercise.gravities
    return Bench(file, exercise.advice, course.seed, probes, course.gpu, gravities)

"""Runs one answer's checks in order. A check earns its points only by reaching its end."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial

from loaderlab.checks.failure import AnswerRaised, CheckFailure, Gravity, Status
from loaderlab.checks.show import show
from loaderlab.checks.text import printable
from loaderlab.runner.causes import Cause, Causes, graver
from loaderlab.runner.check import BadCheck, Check
from loaderlab.runner.evidence import gather
from loaderlab.runner.finding import Finding
from loaderlab.runner.findings import Writer
from loaderlab.runner.leftovers import Importer
from loaderlab.runner.scoring import Scoring, costs, rescored, task_points
from loaderlab.runner.screening import Screening
from loaderlab.runner.verdict import Verdict
from loaderlab.wire.answer import Answer


class Runner:
    def __init__(
        self,
        answer: Answer,
        advice: Mapping[str, str],
        gpu: bool = False,
        gravities: Mapping[str, Gravity] | None = None,
        tasks: Callable[[], Collection[str]] = tuple,
    ) -> None:
        """`gravities` holds the diagnoses that set a gravity of their own.

        `tasks` gives the names that the file must define. It is asked only if an import fails.
        """
        self.last_failure: CheckFailure | None = None
        self._answer = answer
        self._advice = advice
        self._gpu = gpu
        self._verdicts: dict[str, Verdict] = {}
        self._gravities = gravities or {}
        self._causes = Causes()
        self._importer = Importer(answer, tasks)
        # Importing again for each check keeps a verdict independent of the checks before it.
        self._load = self._importer.load
        self._screening = Screening(answer, self._load)

    def run(self, check: Check) -> Verdict:
        """Judge the answer. Any exception from here is a fault of the check, or of the grader."""
        self.last_failure = None
        self._verdicts[check.id] = self._judge(check)
        return self._verdicts[check.id]

    @property
    def has_failures(self) -> bool:
        return any(verdict.lost_points for verdict in self._verdicts.values())

    @property
    def import_notes(self) -> list[str]:
        return self._importer.notes

    def conclude(
        self, exercise: str, scoring: Scoring, points: Mapping[str, float] | None = None
    ) -> tuple[list[Verdict], list[Finding]]:
        """The verdicts with their final scores, and the findings. Call it after the last check.

        `points` gives each task's worth, where only some of its checks have run.
        """
        verdicts, by_cause = list(self._verdicts.values()), scoring.by == "cause"
        points = task_points(verdicts) | dict(points or {} if by_cause else {})
        lost = costs(self._causes.settled(), verdicts, scoring, points)
        seen, self._answer.shows_code = {}, True
        for cause in lost:
            self._answer.transport.begin_check(cause.check.gpu)
            again = partial(self._run_case, cause.check, cause.case)
            seen[cause] = gather(cause, self._answer, again, list(points))
        writer = Writer(exercise, self._answer.answer_file.path, self._advice, points, by_cause)
        return rescored(verdicts, lost) if by_cause else verdicts, writer.findings(lost, seen)

    def _judge(self, check: Check) -> Verdict:
        if check.gpu and not self._gpu:
            return _verdict(check, "skipped", "This needs the GPU tier, which is off.")
        if self._importer.failure:
            return self._not_imported(check, self._importer.failure)
        for needed in filter(None, map(self._verdicts.get, check.needs)):
            if needed.lost_points:
                self._causes.block(check, needed.id)
            if needed.status in ("not_started", "blocked"):
                return _verdict(check, needed.status, needed.message)
            if needed.status != "passed":
                return _verdict(check, "blocked", f"First mend {needed.task}: {needed.rule}")
        self._answer.transport.begin_check(check.gpu)
        if self._screening.clears(check):
            return _verdict(check, "passed")
        try:
            self._load()
        except CheckFailure as failure:
            return self._not_imported(check, failure)
        failures = self._run_cases(check)
        for number, first in failures[:1]:
            if first.status == "failed" and number > 0 and self._passes_alone(check, number):
                for _, other in failures:
                    other.mistake = "state-carried-over"
        return self._failed(check, failures) if failures else _verdict(check, "passed")

    def _run_cases(self, check: Check) -> list[tuple[int, CheckFailure]]:
        """Up to the first failure. A contract's check goes on to its other kinds of input."""
        failures: list[tuple[int, CheckFailure]] = []
        groups = [getattr(case.get("input"), "group", "") for case in check.cases]

        def note(failure: CheckFailure) -> None:
            for each in (failure, *failure.others):
                each.transcript = each.transcript or self._answer.transcript
                failures.append((number, each))

        number = 0
        try:
            with self._answer.transport.watch():
                for number, group in enumerate(groups):
                    try:
                        if all(groups[failed] != group for failed, _ in failures):
                            self._run_case(check, number)
                    except CheckFailure as failure:
                        if failure.status != "failed" or not group:
                            raise
                        note(failure)
        except CheckFailure as failure:
            note(failure)
        return failures

    def _not_imported(self, check: Check, failure: CheckFailure) -> Verdict:
        failure.kind, failure.gravity = "cannot-import", "fatal"
        failure.transcript = failure.transcript or self._answer.transcript
        return self._failed(check, [(0, failure)])

    def _run_case(self, check: Check, number: int) -> None:
        self._answer.begin_case(number)
        try:
            check.body(self._answer, **check.cases[number])
        except CheckFailure:
            raise
        except AssertionError as error:  # a plain assert in the check
            raise CheckFailure(str(error) or "That broke the rule above.", what="") from error
        except Exception as error:
            # A check may take it for granted that calling a class gives an object.
            if not (call := self._answer.no_object):
                raise
            told = f"returned {show(call.value)}, expected an object. Write it as a class."
            failure = CheckFailure(told, call.expression())
            failure.gravity = "fatal"
            raise failure from error

    def _passes_alone(self, check: Check, number: int) -> bool:
        """Whether earlier cases caused the failure, so that its calls alone would not show it."""
        try:
            self._load()
            with self._answer.transport.watch():
                self._run_case(check, number)
        except CheckFailure:
            return False
        return True

    def _failed(self, check: Check, failures: list[tuple[int, CheckFailure]]) -> Verdict:
        """The verdict tells of the first failure that no earlier one explains."""
        causes = [self._cause(check, number, failure) for number, failure in failures]
        gravity = graver(*(cause.gravity for cause in causes))
        cause = ([cause for cause in causes if self._causes.add(cause)] or causes)[0]
        self.last_failure = failure = cause.failure
        if failure.status == "not_started":
            verdict = _verdict(check, "not_started", printable(failure.detail))
            return replace(verdict, gravity=gravity)
        advice = cause.advice_in(self._advice)
        message = f"{printable(cause.transcript.explain(failure))}\n{advice}".rstrip()
        verdict = _verdict(check, failure.status, message, cause.mistake, advice)
        return replace(verdict, gravity=gravity)

    def _cause(self, check: Check, number: int, failure: CheckFailure) -> Cause:
        mistake = failure.mistake or failure.kind or _general_kind(failure)
        if failure.status == "not_started":
            mistake = None
        if mistake and mistake not in self._advice:
            raise BadCheck(f"test_{check.id} names {mistake!r}, which advice.toml lacks")
        gravity = failure.gravity or check.gravity or "core"
        if gravity != "fatal" and "form" not in failure.symptoms:
            gravity = self._gravities.get(mistake or "", gravity)
        assert failure.transcript
        return Cause(check, number, failure, failure.transcript, mistake, gravity)


def _general_kind(failure: CheckFailure) -> str | None:
    out_of_memory = isinstance(failure, AnswerRaised) and (
        failure.is_a(MemoryError) or "can't allocate memory" in failure.summary
    )
    return "out-of-memory" if out_of_memory else None


def _verdict(
    check: Check, status: Status, message: str = "", mistake: str | None = None, advice: str = ""
) -> Verdict:
    score = check.points if status == "passed" else 0
    most = 0 if status == "skipped" else check.points
    identity = check.id, check.task, check.rule, check.hidden
    return Verdict(*identity, status, score, most, mistake, message, advice)

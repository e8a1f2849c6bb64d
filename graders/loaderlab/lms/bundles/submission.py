"""Grades the one submission that an LMS hands over."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from loaderlab.checks.text import shorten
from loaderlab.course.model import Course, Exercise
from loaderlab.errors import UserError
from loaderlab.gradebook.plan import wanted_file
from loaderlab.homework.counting import counted
from loaderlab.intake.choose import choose_answer
from loaderlab.intake.entries import folder_entries
from loaderlab.intake.layouts import Owned
from loaderlab.intake.work import read_work
from loaderlab.judge.opening import Trust, open_judge
from loaderlab.judge.result import ExerciseResult

if TYPE_CHECKING:
    from loaderlab.judge.batch import Judge
    from loaderlab.judge.suite import Suite

NOT_GRADED = (
    "This submission was not graded, because the grader itself failed. That is not a score of "
    "zero. Tell your instructor, who can see the cause and grade it again."
)


@dataclass(frozen=True)
class Part:
    """The result of an exercise's public checks, or of its hidden ones.

    Findings come from all the checks together. So where there are any, the hidden part holds the
    whole result, and is worth what that adds to the `public` one.
    """

    exercise: Exercise
    hidden: bool
    result: ExerciseResult
    by_task: bool = False  # it shows findings, and not checks
    public: ExerciseResult | None = None

    @property
    def points(self) -> tuple[float, float]:
        shown = self.public or ExerciseResult("missing", 0, 0)
        score = (self.result.score or 0) - (shown.score or 0)
        return round(score, 6), round(self.result.max_score - shown.max_score, 6)


@dataclass(frozen=True)
class Outcome:
    parts: list[Part]
    notes: list[str]  # on the files and their import, so they can be shown at once

    @property
    def flags(self) -> list[str]:
        told = (f"{part.exercise.id}: {flag}" for part in self.parts for flag in part.result.flags)
        return list(dict.fromkeys(told))

    @property
    def score(self) -> float:
        return round(sum(part.points[0] for part in self.parts), 6)

    @property
    def max_score(self) -> float:
        return sum(part.points[1] for part in self.parts)


def grade_submission(
    course: Course, course_files: list[str], job: Path, handed_in: Path
) -> Outcome:
    """All in `job` is secret. Raises if the grader fails on any part, since no total is right."""
    answers, notes = _find_answers(course, course_files, handed_in)
    with open_judge(course, Trust.UNTRUSTED, [job], job / "results") as judge:
        print("Protection:", ", ".join(judge.sandbox.policy.protection.names()), flush=True)
        parts = _grade_parts(course, answers, judge)
    for part in parts:
        if part.result.status == "grader_error":
            raise UserError(f"The grader failed on {part.exercise.id}:\n{part.result.error}")
    public = [part for part in parts if not part.hidden]
    notes += [f"{p.exercise.id}: {note}" for p in public for note in p.result.import_notes]
    outcome = Outcome(parts, notes)
    for flag in outcome.flags:
        print("Flagged:", flag, flush=True)  # only staff see this output
    return outcome


def _find_answers(
    course: Course, course_files: list[str], folder: Path
) -> tuple[dict[str, bytes], list[str]]:
    entries = list(folder_entries(folder, ignore=folder))
    work = read_work([Owned("", entry) for entry in entries])
    names = shorten(", ".join(entry.path for entry in entries if not entry.is_folder), 200)
    answers, notes = {}, []
    for exercise in course.exercises:
        choice = choose_answer(work.files, wanted_file(exercise, course_files))
        if choice.file:
            answers[exercise.id] = choice.file.source
            notes.append(f"{exercise.id}: {choice.note or f'Graded {choice.file.path}.'}")
        else:
            notes.append(
                f"{exercise.id}: No answer was found{names and f' among {names}'}. "
                f"Hand in {exercise.file}, or a notebook or a zip that holds its code."
            )
    return answers, notes + work.notes


def _grade_parts(course: Course, answers: dict[str, bytes], judge: "Judge") -> list[Part]:
    from loaderlab.judge.batch import Job
    from loaderlab.judge.grade import missing
    from loaderlab.judge.suite import load_suite

    whole = [load_suite(exercise, course.seed, course.gpu) for exercise in course.exercises]
    # Every public check runs before any hidden one. Otherwise an answer could keep the hidden
    # cases that it meets, and put them in the message of a check that is shown at once.
    suites = [_only(suite, hidden=False) for suite in whole]
    suites += [suite if suite.has_gravities else _only(suite, hidden=True) for suite in whole]
    answered = [n for n, suite in enumerate(suites) if suite.exercise.id in answers]
    jobs = [Job(suites[n], answers[suites[n].exercise.id]) for n in answered]
    results = [missing(suite) for suite in suites]
    for number, result in judge.grade_all(jobs, parallel=1):
        results[answered[number]] = result
    parts = []
    for suite, public, hidden in zip(whole, results, results[len(whole) :], strict=False):
        by_task = suite.has_gravities
        if scheme := course.scheme:
            part = scheme.parts[suite.exercise.id]
            public, hidden = (counted(each, part, scheme.scoring) for each in (public, hidden))
            if public.status == "missing":  # each now has the whole maximum
                public = replace(public, max_score=0)
        parts.append(Part(suite.exercise, False, public, by_task))
        parts.append(Part(suite.exercise, True, hidden, by_task, public if by_task else None))
    return parts


def _only(suite: "Suite", hidden: bool) -> "Suite":
    return replace(suite, checks=[check for check in suite.checks if check.hidden == hidden])

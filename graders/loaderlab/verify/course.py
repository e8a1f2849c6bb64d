"""Verifies a course, an exercise at a time."""

import importlib.util
from collections.abc import Iterator
from dataclasses import dataclass

from loaderlab.course.model import Course
from loaderlab.course.stubs import make_stub
from loaderlab.errors import UserError
from loaderlab.judge.opening import Trust, open_judge


@dataclass(frozen=True)
class Verification:
    exercise: str
    tried: str
    problems: list[str]


def verify_course(
    course: Course, jobs: int, seeds: int = 2, mutate: bool = False, write_stubs: bool = False
) -> Iterator[Verification]:
    """Grade the stored answers under that many `seeds`, or else the reference's mutants."""
    if mutate and not importlib.util.find_spec("mutmut"):
        raise UserError("--mutate needs mutmut. Install loaderlab with its `mutate` extra.")
    all_seeds = [course.seed, *(f"trial-{n}" for n in range(1, seeds))]
    with open_judge(course, Trust.OWN_FILES) as judge:
        for exercise in course.exercises:
            if write_stubs:
                exercise.stub.write_text(make_stub(exercise), encoding="utf-8")
            if mutate:
                from loaderlab.verify.survivors import try_mutants

                found = try_mutants(exercise, course.seed, judge.sandbox, jobs, course.gpu)
            else:
                from loaderlab.judge.suite import load_suite
                from loaderlab.verify.problems import try_stored_answers
                from loaderlab.verify.rules_text import rules_drift

                drift = [*rules_drift(load_suite(exercise, course.seed), write_stubs)]
                tried, problems = try_stored_answers(
                    exercise, all_seeds, judge.sandbox, jobs, course.gpu
                )
                found = tried, drift + problems
            yield Verification(exercise.id, *found)

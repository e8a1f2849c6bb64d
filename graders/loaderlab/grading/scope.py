"""What a run must settle beyond what it was asked for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache

from loaderlab.course.assignment import Scheme, slot_of
from loaderlab.course.load import with_exercises
from loaderlab.course.model import Course, Exercise
from loaderlab.errors import UserError
from loaderlab.gradebook.plan import wanted_file
from loaderlab.grading.so_far import SoFar
from loaderlab.homework.setting import settings_hash, with_assignment
from loaderlab.intake.choose import choose_answer, is_stub
from loaderlab.intake.download import Download
from loaderlab.intake.work import CodeFile, read_work

_GROWN = "{0} now sets {1}, and keeps its old grades until you grade its download with -a {0}."
_GONE = (
    "{0} is no longer in course.toml, and its grades still count. To take them out of the totals, "
    "put its table back with `excused = true`."
)


@dataclass(frozen=True)
class Scope:
    course: Course  # with every exercise whose stored work is looked at again
    schemes: dict[str, Scheme]  # of all the assignments in the folder
    warnings: list[str]


def adjustable_names(course: Course, stored: Mapping[str, Scheme]) -> list[str]:
    parts = [(name, each.exercises) for name, each in course.assignments.items()]
    parts += [(name, [*scheme.parts]) for name, scheme in stored.items()]
    slots = [slot_of(name, exercise) for name, own in parts for exercise in own]
    return list(dict.fromkeys([*course.all_ids, *(name for name, _ in parts), *slots]))


def widen(course: Course, so_far: SoFar, unsettled: Collection[str]) -> Scope:
    """Adds the `unsettled` columns, and each assignment that course.toml has changed."""
    exercises, schemes, warnings = list(course.exercises), dict(so_far.schemes), []
    exercises += [e for e in with_exercises(course, unsettled).exercises if e.id in unsettled]
    for name, table in course.assignments.items():
        old = schemes.get(name)
        has_changed = old and old.settings != settings_hash(course, name)
        if name in course.columns or not (has_changed or name in unsettled):
            continue
        if old and (added := [e for e in table.exercises if e not in old.parts]):
            warnings.append(_GROWN.format(name, added[0]))  # no download was searched for it
            continue
        other = with_assignment(course, name)
        assert other.scheme
        exercises += other.exercises
        schemes[name] = other.scheme
    if course.scheme:
        schemes[course.scheme.id] = course.scheme
    gone = [name for name in schemes if name not in course.assignments]
    kept = {name: due for name, due in so_far.memory.terms.due.items() if name in gone}
    warnings += map(_GONE.format, gone)
    return Scope(replace(course, exercises=exercises, due=course.due | kept), schemes, warnings)


def as_set(course: Course, download: Download, so_far: SoFar) -> Course:
    """Of a whole course, an optional exercise counts once anybody has worked on it."""
    _refuse_forgotten_assignment(course, so_far)

    @cache
    def code_files() -> list[list[CodeFile]]:
        return [read_work(handed_in).files for handed_in in download.students.values()]

    def is_set(exercise: Exercise) -> bool:
        wanted = wanted_file(exercise, course.answer_files())
        found = (choose_answer(files, wanted).file for files in code_files())
        return any(file and not is_stub(file.source, wanted) for file in found)

    return course.without_optional(lambda exercise: exercise.id in so_far.gaps or is_set(exercise))


def _refuse_forgotten_assignment(course: Course, so_far: SoFar) -> None:
    """It would add every exercise of the course to each student's maximum, for good."""
    is_everything = course.columns == course.all_ids and len(course.all_ids) > 1
    if is_everything and so_far.schemes and so_far.gaps.keys() <= so_far.schemes.keys():
        raise UserError(
            f"These results are of assignments ({', '.join(so_far.schemes)}). Give the one to "
            "grade with -a, or give an exercise with -e."
        )

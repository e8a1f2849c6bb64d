"""Feedback from the public checks alone, for work that may still be handed in again."""

import textwrap
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from loaderlab.course.model import Course
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.rulings import findings_of
from loaderlab.gradebook.store import Gradebook
from loaderlab.homework.counting import counted
from loaderlab.judge.opening import Trust, open_judge
from loaderlab.judge.result import ExerciseResult

Results = Mapping[tuple[str, str], ExerciseResult]  # by slot and source
_OPENING = (
    "This is not a grade. Until the due time, you get the results of the public checks alone."
)


def public_results(
    course: Course, book: Gradebook, records: Collection[Record], jobs: int
) -> Results:
    """In processes of their own, or an answer could quote the hidden inputs that it has met."""
    results = ((e.slot, record.result_in(e.slot)) for record in records for e in course.exercises)
    wanted = [*dict.fromkeys((slot, r.source) for slot, r in results if r and r.file)]
    if not wanted:
        return {}
    with open_judge(course, Trust.UNTRUSTED, [book.folder], book.results) as judge:
        from loaderlab.judge.batch import Job
        from loaderlab.judge.suite import load_suite

        whole = {e.slot: load_suite(e, course.seed, course.gpu) for e in course.exercises}
        suites = {
            slot: replace(s, checks=[c for c in s.checks if not c.hidden])
            for slot, s in whole.items()
        }
        asked = [Job(suites[slot], source.encode()) for slot, source in wanted]
        return {wanted[number]: result for number, result in judge.grade_all(asked, jobs)}


def public_text(course: Course, record: Record, results: Results) -> str | None:
    """None if the grader failed."""
    parts = [_OPENING, *record.notes]
    for exercise in course.exercises:
        stored = record.result_in(exercise.slot)
        if not (stored and (result := results.get((exercise.slot, stored.source)))):
            parts.append(f"{exercise.id}: no answer was found. Hand in {exercise.file}.")
            continue
        if result.status == "grader_error":
            return None
        if scheme := course.scheme:
            result = counted(result, scheme.parts[exercise.id], scheme.scoring)
        ran = [check for check in result.checks if check.status != "skipped"]
        passed = sum(not check.lost_points for check in ran)
        notes = [
            note for note in stored.notes if note not in stored.import_notes
        ] + result.import_notes
        parts.append(
            "\n".join(
                [
                    f"{exercise.id}, {stored.file}: {passed} of {len(ran)} public checks pass.",
                    *notes,
                ]
            )
        )
        parts += _findings(result)
    return "\n\n".join(parts)


def _findings(result: ExerciseResult) -> Iterator[str]:
    for finding in findings_of(result):
        yield f"✗ {finding.title}\n{textwrap.indent(finding.message, '    ')}"

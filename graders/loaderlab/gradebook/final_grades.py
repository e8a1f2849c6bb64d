"""From a raw score to a final one: lateness, then the instructor's word."""

import math
from dataclasses import replace
from datetime import datetime, timedelta, timezone

from loaderlab.checks.text import natural_order
from loaderlab.course.assignment import OVERRIDE
from loaderlab.course.model import Course, LatePolicy
from loaderlab.gradebook.adjustments import Adjustment, Adjustments
from loaderlab.gradebook.history import History
from loaderlab.gradebook.marks import is_outdated
from loaderlab.gradebook.memory import Terms
from loaderlab.gradebook.record import FinalGrade, Record
from loaderlab.judge.result import ExerciseResult


def with_final_grades(record: Record, course: Course | Terms, adjustments: Adjustments) -> Record:
    grades, left = {}, course.late.slip_days
    for name in sorted(record.exercises, key=lambda name: _due_order(record, name, course)):
        result, due = record.earned(name), _due(record, name, course)
        adjustment, clashes = _with_override(adjustments.of(record.student, name), record, name)
        if name in record.schemes and record.schemes[name].excused:
            adjustment = Adjustment(excused=True)
        grade = final_grade(result, due, course.late, adjustment, left)
        left -= grade.slip_days
        grade = replace(grade, overridden=_overridden(result, grade, record.standings.get(name)))
        doubts = [*clashes, *_outdated(record, name), *_doubts(record, name, grade)]
        doubts += _idle_overrides(record, name)
        if due and adjustment.days_late is None and grade.override is None:
            doubts += _other_lateness(result, due, course.late)
            doubts += _better_on_time(record, name, grade, due, course.late, adjustment)
        grades[name] = replace(grade, doubts=[] if grade.excused else doubts)
    for_term = left if course.late.slip_days else None
    grades = {name: replace(grades[name], slip_days_left=for_term) for name in record.exercises}
    return replace(record, standings=grades, comment=adjustments.general_comment(record.student))


def _with_override(
    adjustment: Adjustment, record: Record, name: str
) -> tuple[Adjustment, list[str]]:
    if not (mark := record.marks.get(name, {}).get(OVERRIDE)):
        return adjustment, []
    if adjustment.excused or adjustment.override is not None:
        clash = f"The adjustments count, and not the override of {mark.points:g} in marks.csv."
        return adjustment, [clash]
    comment = "\n".join(filter(None, [adjustment.comment, mark.comment]))
    return replace(adjustment, override=mark.points, comment=comment), []


def _idle_overrides(record: Record, name: str) -> list[str]:
    return [
        f"The override of {part} in marks.csv changes nothing, as {part} is graded within {name}. "
        f"Name {name} in that row."
        for part in record.slots(name)
        if part in record.marks and part not in record.exercises
    ]


def _outdated(record: Record, name: str) -> list[str]:
    what = [f"the mark for {each}" for each in record.outdated_marks(name)]
    for slot in record.slots(name).values():
        source = result.source if (result := record.result_in(slot)) else ""
        if any(is_outdated(comment.work, source) for comment in record.comments.get(slot, [])):
            what.append(f"a comment on {slot}")
    return [f"The work has changed since {' and '.join(what)}. Look at it again."] * bool(what)


def _due(record: Record, name: str, course: Course | Terms) -> datetime | None:
    due, own = course.due.get(name), record.exercises[name].due
    return (
        datetime.fromisoformat(own).astimezone(due.tzinfo if due else timezone.utc) if own else due
    )


def _due_order(record: Record, name: str, course: Course | Terms) -> tuple[float, object]:
    due = course.due.get(name) or _due(record, name, course)
    return due.timestamp() if due else math.inf, natural_order(name)


def final_grade(
    result: ExerciseResult,
    due: datetime | None,
    policy: LatePolicy,
    adjustment: Adjustment,
    slip_days: int = 0,
) -> FinalGrade:
    """`slip_days` are those that the student still has. None is spent where it saves nothing."""
    days = _days_late(result, due, policy, adjustment)
    is_at_stake = result.score != 0 and adjustment.override is None and not adjustment.excused
    spent = min(slip_days, days or 0) if is_at_stake else 0
    percent = min(policy.max_percent, ((days or 0) - spent) * policy.percent_per_day)
    spent = 0 if 0 < percent == policy.max_percent else spent
    penalty = round((result.score or 0) * percent / 100, 2)
    final = None if result.score is None else round(result.score - penalty, 2)
    if adjustment.override is not None:
        final = adjustment.override
    elif adjustment.excused:
        final = None
    excused = adjustment.excused and adjustment.override is None
    told = final, days, penalty, adjustment.override, excused, adjustment.comment
    return FinalGrade(*told, slip_days=spent, extension_days=adjustment.extension_days)


def _days_late(
    result: ExerciseResult, due: datetime | None, policy: LatePolicy, adjustment: Adjustment
) -> int | None:
    if adjustment.days_late is not None:
        return max(0, math.ceil(adjustment.days_late - adjustment.extension_days))
    if due and (submitted := result.dated or result.submitted):
        # Adding days keeps the time of day when the clocks change. A difference is real time.
        deadline = (due + timedelta(days=adjustment.extension_days)).astimezone(timezone.utc)
        if result.extended_until:
            deadline = max(deadline, datetime.fromisoformat(result.extended_until))
        return _started_days(datetime.fromisoformat(submitted) - deadline, policy)
    if result.minutes_late is None:
        return None
    late = timedelta(minutes=result.minutes_late) - timedelta(days=adjustment.extension_days)
    return _started_days(late, policy)


def _started_days(late: timedelta, policy: LatePolicy) -> int:
    is_on_time = late <= timedelta(minutes=policy.grace_minutes)
    return 0 if is_on_time else math.ceil(late / timedelta(days=1))


def _overridden(result: ExerciseResult, grade: FinalGrade, old: FinalGrade | None) -> float | None:
    if grade.override is None:
        return None
    is_as_before = old and (old.override, old.comment) == (grade.override, grade.comment)
    return old.overridden if old and is_as_before else result.score or 0


def _doubts(record: Record, name: str, grade: FinalGrade) -> list[str]:
    score = record.earned(name).score or 0
    if grade.override is not None:
        if score == grade.overridden or score - grade.penalty <= grade.override:
            return []
        return [
            f"The override of {grade.override:g} was set for work that earned "
            f"{grade.overridden:g}, and the work now earns {score:g}. Delete the override, or "
            "change its comment to keep it."
        ]
    return [
        doubt if exercise == name else f"{exercise}: {doubt}"
        for exercise, slot in record.slots(name).items()
        if (result := record.result_in(slot))
        for doubt in _better_attempt(result, record.histories.get(slot))
    ]


def _better_attempt(result: ExerciseResult, history: History | None) -> list[str]:
    if not (history and history.attempts and history.rests_on_order_seen) or result.score is None:
        return []
    return [
        f"Attempt {history.counting} counts because it was graded last, and attempt {number} "
        f"earned more ({attempt.score:g}). Neither says when it came."
        for number, attempt in enumerate(history.attempts, 1)
        if (attempt.score or 0) > result.score
        and attempt.source != result.source
        and not attempt.submitted
    ][-1:]


def _better_on_time(
    record: Record,
    name: str,
    grade: FinalGrade,
    due: datetime,
    policy: LatePolicy,
    adjustment: Adjustment,
) -> list[str]:
    if not (grade.penalty and name in record.schemes):
        return []
    parts = record.sections(name).values()
    earned = sum(p.score or 0 for p in parts if _days_late(p, due, policy, adjustment) == 0)
    if earned <= (grade.final or 0):
        return []
    return [
        f"The files that came on time earn {earned:g}, and a late one lowers the grade below that."
    ]


def _other_lateness(result: ExerciseResult, due: datetime, policy: LatePolicy) -> list[str]:
    """The worksheet names no time zone, so Moodle's own count is the only check on ours."""
    ours, theirs = (_days_late(result, each, policy, Adjustment()) for each in (due, None))
    if theirs in (None, ours) or not policy.percent_per_day:
        return []
    return [
        f"The days late are {ours} by course.toml, which counts, and {theirs} by Moodle. Compare "
        "the due dates, and the course's time zone with yours in Moodle."
    ]

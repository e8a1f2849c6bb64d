"""Results as the list of tests that an LMS shows."""

from collections.abc import Iterator
from dataclasses import dataclass

from loaderlab.checks.text import printable, shorten
from loaderlab.judge.result import ExerciseResult
from loaderlab.lms.bundles.submission import Outcome, Part
from loaderlab.lms.comments import explanations

# At up to four bytes each, this leaves room for names and advice in PrairieLearn's 1 MB.
_CHARACTERS_IN_ALL = 150_000


@dataclass(frozen=True)
class Row:
    name: str
    hidden: bool
    score: float = 0
    max_score: float = 0
    text: str = ""
    is_extra: bool = False

    @property
    def out_of(self) -> float:
        return 0 if self.is_extra else self.max_score


def summary(outcome: Outcome) -> str:
    return "\n".join(shorten(printable(note), 500) for note in outcome.notes)


def rows(outcome: Outcome, with_hidden: bool = True) -> Iterator[Row]:
    """Without the hidden checks, one row for each exercise gives their points and no more."""
    shown = [part for part in outcome.parts if with_hidden or not part.hidden]
    failures = sum(len(p.result.findings) or _count_messages(p.result) for p in shown)
    room = _CHARACTERS_IN_ALL // (failures + len(shown))
    for part in outcome.parts:
        name = f"{part.exercise.id}: {_kind(part)} checks"
        if part.result.status == "missing":
            yield Row(name, part.hidden, *part.points, "No answer was found.")
        elif part not in shown:
            yield Row(name, part.hidden, *part.points)
        else:
            yield from (_task_rows if part.by_task else _check_rows)(part, room)
            if part.result.output:
                name = f"{part.exercise.id}: what your code printed in the {_kind(part)} checks"
                yield Row(name, part.hidden, text=shorten(part.result.output, room))


def _count_messages(result: ExerciseResult) -> int:
    return sum(bool(check.message) for check in result.checks)


def _task_rows(part: Part, room: int) -> Iterator[Row]:
    for task, (score, most) in part.result.by_task.items():
        texts = [shorten(text, room) for text in explanations(part.result, task)]
        if part.public:
            in_all = f"With its public checks, {task} has {score:g} of {most:g} points."
            texts = [in_all, *texts] if texts else []
            public_score, public_most = part.public.by_task.get(task, (0, 0))
            score, most = round(score - public_score, 6), round(most - public_most, 6)
        if score or most:
            yield _row(part, task, f"{_kind(part)} checks", score, most, "\n\n".join(texts))


def _row(part: Part, task: str, about: str, score: float, most: float, text: str) -> Row:
    is_extra = task in part.result.extra_credit
    name = f"{part.exercise.id} {task}{' (extra credit)' * is_extra}: {about}"
    return Row(name, part.hidden, score, most, text, is_extra)


def _check_rows(part: Part, room: int) -> Iterator[Row]:
    for check in part.result.checks:
        if check.status != "skipped":
            text = f"{shorten(check.evidence, room)}\n{check.advice}".strip()
            yield _row(part, check.task, check.rule, check.score, check.max_score, text)


def _kind(part: Part) -> str:
    return "hidden" if part.hidden else "public"

"""One grade as a sum that a person can follow, from the file to the exported number."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from loaderlab.gradebook.exports import Export
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.rulings import findings_of
from loaderlab.gradebook.sentences import (
    adjustment_sentences,
    comment_sentences,
    counting,
    place_of,
    rubric_sentences,
)
from loaderlab.judge.result import ExerciseResult
from loaderlab.runner.finding import Finding

_MARGIN = " " * 10
_HEAD, _TAIL = 40, 110  # what is shown of a long line, whose end holds the result


@dataclass(frozen=True)
class Account:
    """With `for_student`, it is whole, and has nothing that is for the instructor alone."""

    record: Record
    for_student: bool = False
    exports: Mapping[str, Export] = field(default_factory=dict)
    replays: Mapping[str, ExerciseResult] = field(default_factory=dict)  # by slot

    def lines(self, name: str) -> Iterator[str]:
        result, scheme = self.record.exercises[name], self.record.schemes.get(name)
        yield f"{name}, {result.title}" + (f", due {scheme.due}" if scheme and scheme.due else "")
        for exercise, section in self.record.sections(name).items():
            yield from self._section(exercise, self.record.slots(name)[exercise], section)
        yield from (_entry("", sentence) for sentence in rubric_sentences(self.record, name))
        yield from (_entry("", sentence) for sentence in comment_sentences(self.record, name))
        yield from self._adjustments(name)
        if not self.for_student:
            yield from self._export(name)
            yield from (f"! {text}" for text in result.flags + self.record.final_grade(name).doubts)

    def _section(self, exercise: str, slot: str, result: ExerciseResult) -> Iterator[str]:
        if result.status != "graded":
            why = "no answer file was found" if result.status == "missing" else "the grader failed"
            yield _entry("0" if result.status == "missing" else "", f"{exercise}: {why}.")
            return
        history = self.record.histories.get(slot)
        facts = [f"{exercise}: {result.file}"]
        if history and history.attempts[1:]:
            facts.append(f"attempt {history.counting} of {len(history.attempts)}")
        facts.append(f"handed in {_when(result.submitted)}")
        extra = round(sum(result.by_task[task][1] for task in result.extra_credit), 2)
        if extra:
            facts.append(f"with {extra:g} points of extra credit")
        yield _entry(f"{result.max_score + extra:g}", ", ".join(facts))
        yield from (_entry("", note) for note in result.notes)
        for finding in findings_of(result):
            yield from self._finding(finding, result, slot)

    def _finding(self, finding: Finding, result: ExerciseResult, slot: str) -> Iterator[str]:
        kind = f" ({finding.gravity})" if finding.started and not finding.is_sum else ""
        yield _entry(f"{-finding.lost or 0:g}", finding.title + kind)
        yield from (_entry("", f"  {sentence}") for sentence in finding.ruling)
        if self.for_student:
            yield textwrap.indent(finding.message, f"{_MARGIN}  ")
        elif finding.started:
            yield from (f"{_MARGIN}  {_without_middle(text)}" for text in _gist(finding, result))
            if slot in self.replays:
                yield f"{_MARGIN}  {_outcome(finding, self.replays[slot])}"

    def _adjustments(self, name: str) -> Iterator[str]:
        result, grade = self.record.earned(name), self.record.final_grade(name)
        if result.score is not None:
            yield _entry(f"= {result.score:g}", f"earned, of {result.max_score:g}")
        if result.dated:
            yield _entry("", f"It counts as handed in {_when(result.dated)}.")
        if result.extended_until:
            yield _entry("", f"The LMS gave an extension until {_when(result.extended_until)}.")
        if grade.extension_days:
            yield _entry(
                "", f"The deadline was extended by {counting(grade.extension_days, 'day')}."
            )
        amount = f"-{grade.penalty:g}" if grade.penalty and grade.override is None else ""
        yield from (_entry(amount, sentence) for sentence in adjustment_sentences(grade))
        if grade.comment:
            yield _entry("", f"From your instructor: {grade.comment}")
        if grade.final is None:
            yield _entry("", "It is excused." if grade.excused else "It has no grade yet.")
        else:
            yield _entry(f"= {grade.final:g}", f"final grade, of {result.max_score:g}")

    def _export(self, name: str) -> Iterator[str]:
        if not (export := self.exports.get(name)):
            yield _entry("", "No export of it is on record.")
            return
        others = "".join(f", summed with {other}" for other in export.finals if other != name)
        yield _entry("", f"Exported as {export.grade}{others}, {_when(export.at)}, to {export.to}.")
        if export.finals[name] != self.record.final_grade(name).final:
            yield "! The grade has changed since that export. Export it again."


def _entry(amount: str, text: str) -> str:
    return f"{amount:>8}  " + text.replace("\n", f"\n{_MARGIN}")


def _when(time: str | None) -> str:
    return f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M (%Z)}" if time else "at an unknown time"


def _gist(finding: Finding, result: ExerciseResult) -> Iterator[str]:
    """What went wrong, without the example's set-up, and then the student's lines."""
    set_up = set(finding.example.splitlines()[:-1])
    told = finding.evidence.partition("\nThat came from ")[0].splitlines()
    yield from [line.strip() for line in told if line.strip() not in set_up][:3]
    source = result.source.split("\n")
    for line in finding.lines:
        yield f"{place_of(line, result.source)}: {source[line - 1].strip()}"


def _without_middle(text: str) -> str:
    return text if len(text) <= _HEAD + _TAIL + 5 else f"{text[:_HEAD]} ... {text[-_TAIL:]}"


def _outcome(finding: Finding, again: ExerciseResult) -> str:
    ran = [c for c in again.checks if c.id in finding.checks and c.status != "skipped"]
    if not ran:
        return "Not replayed: its checks did not run here."
    if any(check.lost_points for check in ran):
        return "Replayed just now, confined: it fails again."
    return "! Replayed just now, confined: it PASSES."

"""What a student reads after a run: what to fix, a checklist, and how far they are."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from loaderlab.practice.hints import ladder
from loaderlab.practice.outline import Outline, read_hints, read_outline

if TYPE_CHECKING:
    from loaderlab.runner.finding import Finding
    from loaderlab.runner.verdict import Verdict

_LOOKS = {  # the mark, the mark in ASCII, and the colour
    "passed": ("✓", "+", "green"),
    "not_started": ("☐", "-", "yellow"),
    "blocked": ("·", ".", "light"),
    "skipped": ("-", "-", "light"),
}
_FAILED_LOOK = ("✗", "x", "red")
_MAX_PRINTED_LINES = 10
_BAR = 10


class Line(NamedTuple):
    text: str = ""
    style: str = ""  # one of pytest's names for a colour or a weight


@dataclass
class Attempt:
    """One exercise's part of a run."""

    folder: Path
    verdicts: list["Verdict"] = field(default_factory=list)
    printed: dict[str, str] = field(default_factory=dict)  # by check
    cautions: list[str] = field(default_factory=list)
    left_out: int = 0  # checks that -k, -x or Ctrl-C kept from running
    findings: list["Finding"] = field(default_factory=list)
    grade: tuple[float, float] | None = None  # of the whole exercise, and its maximum
    import_notes: list[str] = field(default_factory=list)
    file: str = ""  # the name of its answer file
    known_outline: Outline | None = None

    @property
    def outline(self) -> Outline:
        self.known_outline = self.known_outline or read_outline(self.folder)
        return self.known_outline

    @property
    def points_left(self) -> tuple[float, float]:
        """On the grade's own scale, unless the exercise has no findings to price."""
        outline = self.outline
        if not outline.points or outline.scoring.get("by") == "checks":
            return self.points
        most = {t: p for t, p in outline.points.items() if t not in outline.outside_maximum}
        lost = sum(finding.lost for finding in self.findings if finding.task in most)
        return round(max(0, sum(most.values()) - lost), 2), round(sum(most.values()), 2)

    @property
    def warnings(self) -> list[str]:
        """A file that cannot be imported has a finding of its own to say so."""
        return [note for note in self.import_notes if "left out" in note.lower()] + self.cautions

    @property
    def first_problem(self) -> "Verdict | None":
        failed = [verdict for verdict in self.verdicts if verdict.lost_points]
        leading = [v for f in self.findings[:1] for v in failed if v.id in f.checks]
        return next(iter(leading + failed), None)

    @property
    def points(self) -> tuple[float, float]:
        return sum(v.score for v in self.verdicts), sum(v.max_score for v in self.verdicts)


@dataclass(frozen=True)
class Summary:
    width: int
    unicode: bool

    def next_step(self, attempt: Attempt) -> Iterator[Line]:
        for caution in attempt.warnings:
            yield self._wrap(f"! {caution}", "", "  ", "yellow")
            yield Line()
        if problem := attempt.first_problem:
            yield Line(
                "Start here:" if problem.status == "not_started" else "Fix this next:", "bold"
            )
        if attempt.findings:
            yield from self._finding(attempt.findings[0], attempt)
        elif problem:
            yield self._heading(problem)
            yield from self._explanation(problem, attempt.printed.get(problem.id, ""))
            yield Line()

    def checklist(self, attempt: Attempt) -> Iterator[Line]:
        return self._other_findings(attempt) if attempt.findings else self._every_check(attempt)

    def _other_findings(self, attempt: Attempt) -> Iterator[Line]:
        if attempt.findings[1:]:
            yield Line("Then:", "bold")
        for finding in attempt.findings[1:]:
            yield from self._finding(finding, attempt)
        tasks = dict.fromkeys(verdict.task for verdict in attempt.verdicts)
        failing = {verdict.task for verdict in attempt.verdicts if verdict.lost_points}
        named = {fault.task for finding in attempt.findings for fault in finding.faults}
        if waiting := [task for task in tasks if task in failing - named]:
            text = f"{', '.join(waiting)} cannot be judged here until the above is mended."
            yield self._marked("blocked", text)
            yield Line()
        if sound := [task for task in tasks if task not in failing]:
            yield self._marked("passed", f"Nothing was found in {', '.join(sound)}.")
            yield Line()

    def _every_check(self, attempt: Attempt) -> Iterator[Line]:
        explained = set()
        if problem := attempt.first_problem:
            explained.add(problem.message)
            yield Line("All checks:", "bold")
        for _, verdicts in groupby(attempt.verdicts, lambda verdict: verdict.task):
            for verdict in verdicts:
                yield self._heading(verdict)
                if verdict.message not in explained:
                    explained.add(verdict.message)
                    yield from self._explanation(verdict, attempt.printed.get(verdict.id, ""))
            yield Line()

    def hints(
        self, folder: Path, task: str, count: int, finding: "Finding | None" = None
    ) -> Iterator[Line]:
        hints = ladder(folder, task, finding).steps
        for number, text in enumerate(hints[:count], 1):
            yield self._wrap(text, "", "    ", "cyan" if number >= min(count, len(hints)) else "")
        if count > len(hints):
            yield Line(f"There are no more hints for {task}. Try its rules on a tiny example.")
        yield Line()

    def points_so_far(self, attempt: Attempt) -> Iterator[Line]:
        score, most = attempt.points
        if attempt.left_out:
            yield Line(f"Checks left out of this run: {attempt.left_out}.")
        elif score == most and not any(verdict.hidden for verdict in attempt.verdicts):
            hidden = attempt.outline.hidden_checks or "The"
            remain = "hidden check remains" if hidden == 1 else "hidden checks remain"
            reread = read_hints(attempt.folder).reread
            text = f"The public checks pass. {hidden} {remain}, on the rules in README.md. {reread}"
            yield self._wrap(text, "", "", "yellow")
        mend = " Mend what is marked ! above." if attempt.warnings else ""
        yield self._wrap(f"{attempt.folder.name}: {how_far(attempt)}{mend}", "", "", "bold")

    standing = points_so_far  # its released name

    def progress(self, attempts: Sequence[Attempt]) -> Iterator[Line]:
        outlines = [attempt.outline for attempt in attempts]
        margin = max(len(outline.title) for outline in outlines)
        for attempt, outline in zip(attempts, outlines, strict=True):
            (score, most), problem = attempt.points_left, attempt.first_problem
            bar = ("#" * int(_BAR * score / (most or 1))).ljust(_BAR, ".")
            if attempt.warnings and not problem:
                state, colour = "see what is marked !", "yellow"
            elif not problem:
                state, colour = f"{outline.hidden_checks} hidden checks to come", "green"
            elif all(v.status in ("not_started", "skipped") for v in attempt.verdicts):
                state, colour = "not started", "light"
            else:
                state, colour = f"next: {problem.task}", "yellow"
            name, points = attempt.folder.name, f"{score:g}/{most:g}"
            yield Line(f"{name:5}{outline.title:{margin}} {bar} {points:>8}  {state}", colour)
        score, most = map(sum, zip(*(attempt.points_left for attempt in attempts), strict=True))
        yield Line(f"In all: {score:g} of {most:g} points so far.", "bold")
        hidden = sum(outline.hidden_checks for outline in outlines)
        unchecked = (
            f"Only the public checks have run. The {hidden} hidden ones may find more to take off."
        )
        yield self._wrap(unchecked, "", "", "yellow")

    def _finding(self, finding: "Finding", attempt: Attempt) -> Iterator[Line]:
        status = "failed" if finding.started else "not_started"
        yield self._marked(status, f"{finding.title}   {finding.cost}")
        yield from self._explanation(finding, attempt.printed.get(finding.checks[0], ""))
        yield Line()

    def _heading(self, verdict: "Verdict") -> Line:
        points = f"{verdict.score:g}/{verdict.max_score:g}"
        state = f" ({verdict.status})" if verdict.status in ("blocked", "skipped") else ""
        return self._marked(verdict.status, f"{verdict.task}: {verdict.rule}   {points}{state}")

    def _marked(self, status: str, text: str) -> Line:
        mark, plain_mark, colour = _LOOKS.get(status, _FAILED_LOOK)
        return self._wrap(f"{mark if self.unicode else plain_mark} {text}", "", "  ", colour)

    def _explanation(self, problem: "Verdict | Finding", printed: str) -> Iterator[Line]:
        if problem.evidence:
            yield Line(textwrap.indent(problem.evidence, "    "))
        if problem.advice:
            yield self._wrap(problem.advice, "    ", "    ", "cyan")
        if printed:
            yield Line("    The last lines that your code printed:", "light")
            last = printed.splitlines()[-_MAX_PRINTED_LINES:]
            yield Line(textwrap.indent("\n".join(last), "      "))

    def _wrap(self, text: str, first: str, rest: str, style: str) -> Line:
        wrapped = textwrap.fill(text, self.width, initial_indent=first, subsequent_indent=rest)
        return Line(wrapped, style)


def how_far(attempt: Attempt) -> str:
    if attempt.grade:
        return "`loaderlab grade` gives this file {:g} of {:g} points.".format(*attempt.grade)
    outline = attempt.outline
    if not outline.points or outline.scoring.get("by") == "checks":
        return "{:g} of {:g} points so far.".format(*attempt.points)
    # Points belong to tasks there, so a sum of checks would be on a scale of its own.
    ran = [verdict for verdict in attempt.verdicts if verdict.status != "skipped"]
    kind = "hidden" if any(verdict.hidden for verdict in ran) else "public"
    ran_only = " that ran" * bool(attempt.left_out)
    passed = f"{sum(not v.lost_points for v in ran)} of {len(ran)} {kind} checks{ran_only} pass."
    lost, most = sum(finding.lost for finding in attempt.findings), sum(outline.points.values())
    if not lost or outline.outside_maximum:
        return passed
    return f"{passed} What they found costs {lost:g} of {most:g} points."

"""The picture of a class, gathered one student at a time."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from loaderlab.course.assignment import column_of
from loaderlab.course.settings import nearest
from loaderlab.gradebook.record import Record
from loaderlab.gradebook.sentences import counting
from loaderlab.gradebook.sheets import Row
from loaderlab.reports import concerns
from loaderlab.reports.concerns import Item as Item
from loaderlab.reports.digest import Digest, Seen, digest_of
from loaderlab.reports.table import GradeTable
from loaderlab.similar.compare import Likeness

BINS = 10
MISTAKES_SHOWN = 10
_EXCERPTS = 3
# A check that this few of this many students pass may be unfair, or untaught.
SUSPECT_RATE, SUSPECT_CLASS = 0.1, 5
_FIRST = (
    *(concerns.GRADER_ERRORS, concerns.FLAGGED, concerns.NOT_IMPORTED),
    *(concerns.NOTHING_EARNED, "Handed in nothing", concerns.MISSING),
)


@dataclass
class CheckRate:
    task: str
    rule: str
    passed: int = 0
    blocked: int = 0
    tried: int = 0  # by students who started the task, blocked or not
    leads: int = 0  # findings that it is the first check of
    alone: int = 0  # and those of them that are the student's only one


@dataclass
class Mistake:
    """The students whose findings have one cause."""

    exercise: str
    id: str
    advice: str
    example: str
    students: list[str] = field(default_factory=list)
    seen: list[Seen] = field(default_factory=list)

    @property
    def lost(self) -> float:
        return round(sum(each.finding.lost for each in self.seen), 2)

    @property
    def title(self) -> str:
        finding = self.seen[0].finding
        return (
            finding.name
            or (finding.mistake or "").replace("-", " ")
            or f"unnamed, in “{finding.rule}”"
        )

    @property
    def excerpts(self) -> list[str]:
        """The commonest, so that what a lecture shows is nobody's own."""
        counts = Counter(each.excerpt for each in self.seen if each.excerpt)
        return [text for text, _ in counts.most_common(_EXCERPTS)]


@dataclass
class ExerciseSummary:
    title: str
    max_score: float
    scores: list[float] = field(default_factory=list)  # raw
    missing: int = 0
    checks: dict[str, CheckRate] = field(default_factory=dict)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def histogram(self) -> list[int]:
        """Ten bands below full marks, then full marks."""
        bands = Counter(min(BINS, int(BINS * score / self.max_score)) for score in self.scores)
        return [bands[band] for band in range(BINS + 1)]


class Overview:
    def __init__(
        self, unassigned: list[str], roster: Collection[str], due: Collection[str]
    ) -> None:
        self.table = GradeTable()
        self.names: dict[str, str] = {}
        self.exercises: dict[str, ExerciseSummary] = {}
        self.likeness: dict[str, Likeness] = {}
        self.causes: dict[tuple[str, str], Mistake] = {}  # by slot and cause
        self.marking: dict[str, dict[str, bool]] = defaultdict(dict)  # whether each still needs it
        self._roster, self._due = roster, due
        self._namesakes: Counter[str] = Counter()
        self._faultless: Counter[str] = Counter()
        self._untimed: Counter[str] = Counter()
        self._unmarked: Counter[tuple[str, str]] = Counter()
        self._found: dict[str, set[str]] = defaultdict(set)  # every cause, by slot
        self._rates: dict[tuple[str, str], CheckRate] = {}
        self._items: dict[str, list[Item]] = defaultdict(list)
        self._items["Files not graded"] = [Item(None, f"{text}.") for text in unassigned]

    def add(self, record: Record) -> None:
        self.add_digest(digest_of(record))

    def add_digest(self, digest: Digest) -> None:
        student = digest.student
        self.table.add_row(digest.row, [grade.name for grade in digest.grades])
        self.names[student] = digest.name or student
        self._namesakes[self.names[student].casefold()] += 1
        if self._roster and student not in self._roster:
            self._items["Not on the roster"].append(Item(student, ""))
        for heading, item in digest.concerns:
            self._items[heading].append(item)
        for grade in digest.grades:
            fresh = ExerciseSummary(grade.title, grade.max_score)
            summary = self.exercises.setdefault(grade.name, fresh)
            summary.missing += grade.is_missing
            summary.scores += [] if grade.score is None else [grade.score]
            self._untimed[grade.name] += grade.is_untimed and grade.name in self._due
            self._unmarked.update((grade.name, line) for line in grade.unmarked)
            if grade.has_rubric and not grade.is_missing:
                self.marking[grade.name][student] = grade.needs_marking
        self._count_checks(digest)
        for seen in digest.seen:
            self._found[seen.slot.casefold()].add(seen.cause)
        for seen in (seen for seen in digest.seen if seen.finding.started):
            new = Mistake(
                seen.slot, seen.finding.mistake or seen.cause, seen.finding.advice, seen.example
            )
            mistake = self.causes.setdefault((seen.slot, seen.cause), new)
            mistake.students += [student] * (mistake.students[-1:] != [student])
            mistake.seen.append(seen)

    def add_strays(self, sentences: list[str]) -> None:
        self._items["Stray files among the results"] = [Item(None, text) for text in sentences]

    def add_idle_rulings(self, rows: list[Row]) -> None:
        items = self._items["Rows of causes.csv that change nothing"] = []
        for row in rows:
            cause, found = row["cause"], sorted(self._found[row["exercise"].casefold()])
            if cause not in found:
                hint = f" {nearest(cause, found)}" if found else ""
                items.append(Item(None, f"Row {row.number}: nobody has {cause!r}.{hint}"))

    def label(self, student: str) -> str:
        """With the id, where two students have one name."""
        name = self.names.get(student, student)
        return f"{name} ({student})" if self._namesakes[name.casefold()] > 1 else name

    @property
    def ranked_mistakes(self) -> list[Mistake]:
        return sorted(self.causes.values(), key=lambda m: (-m.lost, -len(m.students)))

    @property
    def common_mistakes(self) -> list[Mistake]:
        return self.ranked_mistakes[:MISTAKES_SHOWN]

    @property
    def attention(self) -> dict[str, list[Item]]:
        groups: dict[str, list[Item]] = {heading: [] for heading in _FIRST} | self._items
        # Without -e, `grade` also stores the exercises that have not been set yet.
        groups[concerns.MISSING] = [
            i for i in groups[concerns.MISSING] if self.exercises[i.anchor].scores
        ]
        for heading, item in self._suspect_checks():
            groups.setdefault(heading, []).append(item)
        groups["No late penalty applied"] = [
            Item(None, f"{name} has a due date, but {count} of its answers came without a time.")
            for name, count in self._untimed.items()
            if count
        ]
        groups["Rubric lines that count as 0 until you mark them"] = [
            Item(None, f"{name}, {line}: {counting(count, 'student')}.")
            for (name, line), count in self._unmarked.items()
        ]
        return {heading: items for heading, items in groups.items() if items}

    def rates_of(self, name: str) -> dict[str, CheckRate]:
        """By their anchors."""
        return {
            f"check-{s}-{c}": rate for (s, c), rate in self._rates.items() if column_of(s) == name
        }

    def _suspect_checks(self) -> Iterator[tuple[str, Item]]:
        """Such a check is often the course's fault. One that only follows another is left out."""
        for (slot, check), rate in self._rates.items():
            ran, strong = rate.tried - rate.blocked, rate.alone + self._faultless[slot]
            if rate.leads and ran >= SUSPECT_CLASS and rate.passed <= SUSPECT_RATE * ran:
                who, told = "nearly everyone", f"{rate.passed} of {ran} passed"
            elif strong >= SUSPECT_CLASS and rate.alone >= strong / 2:
                who, told = (
                    "strong students",
                    f"{rate.alone} of {strong} with no other fault failed",
                )
            else:
                continue
            text = f"{slot}, {rate.task}: {told} “{rate.rule}”."
            yield f"Checks that {who} failed", Item(None, text, f"check-{slot}-{check}")

    def _count_checks(self, digest: Digest) -> None:
        for slot, checks in digest.checks.items():
            for check, task, rule, status in checks:
                if not (rate := self._rates.get((slot, check))):
                    rate = self._rates[slot, check] = CheckRate(task, rule)
                    key = check if slot == column_of(slot) else f"{slot}/{check}"
                    self.exercises[column_of(slot)].checks[key] = rate
                rate.passed += status == "passed"
                rate.blocked += status == "blocked"
                rate.tried += status not in ("not_started", "skipped")
            own = [seen.finding for seen in digest.seen if seen.slot == slot]
            self._faultless[slot] += bool(checks and not own)
            for finding in (finding for finding in own if finding.started):
                if rate := self._rates.get((slot, finding.checks[0])):
                    rate.leads += 1
                    rate.alone += len(own) == 1

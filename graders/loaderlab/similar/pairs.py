"""Picks the pairs, among one exercise's answers, that share too much rare code."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TypeVar

Feature = TypeVar("Feature", bound=Hashable)
MANY = 8  # more students than this with the same code have it from the course, or from its nature
_NEARLY_SAME = 0.9
_USUAL_CLASS = 10  # the number of other answers for which the bar was set
_BAR, _BAR_FOR_A_TASK, _GROWTH, _LEAST = 1.75, 2.5, 0.3, 0.4
_WORTH_OF_WORDING, _WORTH_OF_A_MISTAKE = 2, 10  # in rare shapes
_FEWEST_LINES = 3  # anyone may hit on the same odd line or two
_MAX_HOLDERS, _CANDIDATES = 40, 5  # these keep the cost linear


@dataclass(eq=False)
class Answer:
    who: str
    shapes: set[int]
    lines: Mapping[int, set[int]]  # where each shape stands
    by_task: dict[str, set[int]]
    wording: set[str]
    mistakes: set[tuple[str, str]] = field(default_factory=set)  # a task and a diagnosis
    is_sample: bool = False
    team: str = ""

    def lines_with(self, shapes: Iterable[int]) -> set[int]:
        return {line for shape in shapes for line in self.lines[shape]}


@dataclass(frozen=True)
class Match:
    one: Answer
    other: Answer
    task: str  # empty for the whole file
    similarity: float
    rare: set[int]
    wording: int
    mistakes: list[tuple[str, str]]
    strength: float  # 1 or more is enough to report


class Comparison:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self._answers = [answer for answer in answers if answer.shapes]
        groups = _nearly_same(self._answers)
        self.crowds = [g for g in groups if len(g) > MANY and not any(a.is_sample for a in g)]
        self._families = [g for g in groups if g not in self.crowds]
        # Copies count once, or a ring of them would make its own code look common.
        voices = self._families + [[answer] for crowd in self.crowds for answer in crowd]
        self._voice = {answer: n for n, voice in enumerate(voices) for answer in voice}
        self._holders = Counter[Hashable]()
        for voice in voices:
            self._holders.update({x for a in voice for x in (*a.shapes, *a.wording, *a.mistakes)})
        self._others = max(1, len(voices) - 2) / _USUAL_CLASS
        self._weights = [1 / (1 + n / math.sqrt(self._others)) ** 2 for n in range(len(voices) + 1)]

    def matches(self) -> list[Match]:
        samples = [answer for answer in self._answers if answer.is_sample]
        with_sample = {a: self._strongest(a, samples) for a in self._answers if not a.is_sample}
        found = [*filter(None, with_sample.values())]
        for one, other in self._candidates():
            is_team = one.team and one.team == other.team
            if not is_team and (match := self._strongest(one, [other])):
                # Two who took the sample need not have seen each other's work.
                theirs = with_sample[one], with_sample[other]
                if not all(each and match.similarity < each.similarity + 0.1 for each in theirs):
                    found.append(match)
        return sorted(found, key=lambda m: (-m.strength, m.one.who, m.other.who))

    def is_too_plain(self, answer: Answer) -> bool:
        """Whether even a copy of its whole structure would prove nothing."""
        lines = answer.lines_with(self._rare(answer.shapes, 1))
        strength = self._strength(1, self._weight(answer.shapes, 1), _BAR)
        return strength < 1 or len(lines) < _FEWEST_LINES

    def _candidates(self) -> Iterable[tuple[Answer, Answer]]:
        students = {a: n for n, a in enumerate(self._answers) if not a.is_sample}
        pairs = {p for g in self._families if len(g) <= MANY for p in combinations(g, 2)}
        index = defaultdict(list)
        for answer in students:
            for shape in answer.shapes:
                index[shape].append(answer)
        for answer in students:
            votes = defaultdict[Answer, float](float)
            for holders in (index[s] for s in answer.shapes if len(index[s]) <= _MAX_HOLDERS):
                for other in holders:
                    votes[other] += 1 / len(holders)
            votes.pop(answer, 0)
            best = sorted(votes, key=lambda other: (-round(votes[other], 6), students[other]))
            pairs.update((answer, other) for other in best[:_CANDIDATES])
        ordered = (sorted(p, key=students.__getitem__) for p in pairs if {*p} <= students.keys())
        return {(one, other) for one, other in ordered}

    def _strongest(self, one: Answer, others: Iterable[Answer]) -> Match | None:
        found = (match for other in others for match in self._matches(one, other))
        return max(found, key=lambda match: match.strength, default=None)

    def _matches(self, one: Answer, other: Answer) -> Iterator[Match]:
        """That of the whole files, or else those of single tasks."""
        own = len({self._voice[one], self._voice[other]})
        for task in ["", *(task for task in one.by_task if task in other.by_task)]:
            a, b = (one.by_task[task], other.by_task[task]) if task else (one.shapes, other.shapes)
            shared = self._weight(a & b, own)
            sizes = (shared + self._weight(a - b, 1)) * (shared + self._weight(b - a, 1))
            similarity = shared / math.sqrt(sizes or 1)
            wording = set() if task else one.wording & other.wording
            mistakes = [m for m in sorted(one.mistakes & other.mistakes) if task in ("", m[0])]
            evidence = shared + _WORTH_OF_WORDING * self._weight(wording, own)
            evidence += _WORTH_OF_A_MISTAKE * self._weight(mistakes, own)
            strength = self._strength(similarity, evidence, _BAR_FOR_A_TASK if task else _BAR)
            if strength < 1:
                continue
            rare, words = {*self._rare(a & b, own)}, len([*self._rare(wording, own)])
            mistakes = [*self._rare(mistakes, own)]
            lines = min(len(answer.lines_with(rare)) for answer in (one, other))
            if lines + words + 2 * len(mistakes) >= _FEWEST_LINES:
                yield Match(one, other, task, similarity, rare, words, mistakes, strength)
                if not task:
                    return

    def _strength(self, similarity: float, evidence: float, bar: float) -> float:
        """More evidence needs less similarity. In a small class, less can be called rare."""
        sure = evidence * min(1, self._others)
        return float(similarity * sure**_GROWTH / bar) if similarity >= _LEAST else 0

    def _weight(self, features: Iterable[Hashable], own: int) -> float:
        return math.fsum(self._weights[self._holders[each] - own] for each in features)

    def _rare(self, features: Iterable[Feature], own: int) -> Iterator[Feature]:
        return (each for each in features if self._weights[self._holders[each] - own] > 0.2)


def _nearly_same(answers: Collection[Answer]) -> list[list[Answer]]:
    """Each answer joins the first that it is nearly the same as, found by their rarest shapes."""
    counts = Counter(shape for answer in answers for shape in answer.shapes)
    groups, index = dict[Answer, list[Answer]](), defaultdict[int, list[Answer]](list)
    for answer in sorted(answers, key=lambda answer: not answer.is_sample):
        ranked = sorted(answer.shapes, key=lambda shape: (counts[shape], shape))
        rarest = ranked[: len(ranked) // 5 + 1]
        votes = Counter(first for shape in rarest for first in index[shape][:_MAX_HOLDERS])
        for first, _ in votes.most_common(_CANDIDATES):
            shared = len(answer.shapes & first.shapes)
            if shared >= _NEARLY_SAME * math.sqrt(len(answer.shapes) * len(first.shapes)):
                groups[first].append(answer)
                break
        else:
            groups[answer] = [answer]
            for shape in rarest:
                index[shape].append(answer)
    return [*groups.values()]

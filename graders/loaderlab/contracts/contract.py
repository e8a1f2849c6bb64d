"""A task's contract, and the checks that it derives."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pytest

from loaderlab.checks import expect, survey
from loaderlab.checks.failure import GRAVITIES, AnswerRaised, CheckFailure, Gravity
from loaderlab.checks.transcript import Transcript
from loaderlab.contracts import inputs, results, shared, slips, streams
from loaderlab.contracts.case import Case, Rule, Terms, rule
from loaderlab.contracts.inputs import Draw, Input, Kind, Source, examples_in

__tracebackhide__ = True

DRAWN, DRAWN_OF_A_KIND, DRAWN_FOR_A_RULE = 8, 6, 4
_EXAMPLES_TO_VARY, _EXAMPLES_FOR_A_RULE = 2, 5
_DIFFERENCES = ("value", "type", "shape", "dtype")
_PART = re.compile(r"(samples|values)\[(None|\d+)\]")


@dataclass(frozen=True)
class Derived:
    """One check. The runner finds it as the attribute `derived` of a test function."""

    id: str
    text: str
    gravity: Gravity
    body: Callable[[Any, Input], None]
    inputs: Callable[[Draw, str], list[Input]]
    shared: bool = False
    screen: Callable[[Any, Input], Collection[str]] | None = None
    follows: Collection[str] = ()

    def cases(self, draw: Draw, seed: str) -> list[dict[str, Input]]:
        return [{"input": one} for one in self.inputs(draw, seed)]


class Contract:
    """What a function must do. docs/authoring.md describes each argument."""

    is_dataset = is_stream = False
    usual_rules: Sequence[Rule] = shared.FUNCTION

    def __init__(
        self,
        task: str,
        *,
        points: float,
        inputs: Sequence[Source],
        expected: Callable[..., Any] | None = None,
        kinds: Sequence[Kind] = (),
        rejects: Sequence[Kind] = (),
        raises: Sequence[type[Exception]] = (ValueError, AssertionError),
        rules: Sequence[Rule] | None = None,
        looks_like: Mapping[str, Callable[..., Any] | list[Callable[..., Any]]] | None = None,
        diagnoses: Mapping[str, str] | None = None,
        errors: Mapping[str, str] | None = None,
        says: Mapping[str, str] | None = None,
        tolerance: float = 0,
        exact_types: bool = False,
        id: str | None = None,
        call: Callable[..., Any] | None = None,
    ) -> None:
        self._prefix = f"{task if id is None else id}_".lstrip("_")
        self._points, self._says, self._errors = points, says or {}, errors or {}
        self._inputs, self._kinds, self._rejects, self._raises = inputs, kinds, rejects, raises
        self._examples = examples_in(inputs)
        if len(self._examples) < 2:
            raise slips.BadCheck(f"the inputs of {task} need two examples or more, each a dict")
        wrong = [
            (mistake, predict)
            for mistake, one_or_more in (looks_like or {}).items()
            for predict in (one_or_more if isinstance(one_or_more, list) else [one_or_more])
        ]
        judging = wrong, diagnoses or {}, tolerance, exact_types, self.is_stream, call
        self._terms = Terms(task, self.is_dataset, expected, self._examples, *judging)
        of_results = results.OF_A_DATASET if self.is_dataset else results.OF_A_FUNCTION
        rules = self.usual_rules if rules is None else rules
        self._rules = [*(of_results if expected else ()), *rules]
        # Rules that meet the same input object share one observation of it.
        self._chosen: dict[Any, list[Input]] = {}

    def result(self, gravity: Gravity, **options: Any) -> Callable[[Any], Any]:
        """Add a rule that says what a right result is. It judges every input, of every kind."""
        return self.rule(gravity, of_result=True, **options)

    def rule(self, gravity: Gravity, **options: Any) -> Callable[[Any], Any]:
        """Add a rule about behaviour. It judges a few ordinary inputs, and one of each kind."""

        def decorate(body: Any) -> Any:
            self.add(rule(gravity, **options)(body))
            return body

        return decorate

    def add(self, rule: Rule) -> None:
        """Add a shared rule that must run after the contract's own."""
        self._rules.append(rule)

    def tests(self) -> list[Any]:
        derived = list(self._derive())
        self._require_sound([check.id for check in derived])
        shares = _share_out(self._points, len(derived))
        return list(map(self._as_test, derived, shares))

    def require_known_names(self, outside: Sequence[str], advice: Collection[str]) -> None:
        """`outside` holds the ids and the tasks of all the checks in the file."""
        task, kinds = self._terms.task, [*self._kinds, *self._rejects]
        named = [mistake for mistake, _ in self._terms.looks_like]
        named += [*self._terms.diagnoses.values(), *self._errors.values()]
        named += [mistake for kind in kinds for mistake in kind.groups if mistake]
        slips.require_known(named, advice, f"as a diagnosis in advice.toml, {task}")
        own: list[Rule | Kind] = [*(rule for rule in self._rules if not rule.shared), *kinds]
        known = [*(check.id for check in self._derive()), *outside]
        for each in own:
            follows = (name for name in each.follows if not _PART.fullmatch(name))
            slips.require_known(follows, known, f"the `follows` of {self._prefix}{each.id}")

    def _require_sound(self, ids: Sequence[str]) -> None:
        terms, kinds = self._terms, [*self._kinds, *self._rejects]
        names = [*max(self._examples, key=len)]
        lists = [self._inputs, *(rule.inputs for rule in self._rules)]
        for sources in [*lists, *(group for kind in kinds for group in kind.groups.values())]:
            slips.require_parameters(sources, names, terms.task)
        for what, function in [("expected", terms.expected), *terms.looks_like]:
            if function:
                slips.require_callable(function, names, f"the function for {what} in {terms.task}")
        slips.require_known(self._says, ids, f"`says` in {terms.task}")
        slips.require_known(terms.diagnoses, _DIFFERENCES, f"`diagnoses` in {terms.task}")
        for each in self._rules:
            if each.needs_inputs and not each.inputs:
                raise slips.BadCheck(
                    f"the rule {each.id} compares random results. Give it `.using(inputs=[...])` "
                    "with billions of possible results, or right answers will fail it by chance"
                )
        gravities = [each.gravity for each in self._rules] + [kind.gravity for kind in kinds]
        slips.require_known(gravities, GRAVITIES, f"a gravity in {terms.task}")

    def _derive(self) -> Iterator[Derived]:
        of_result = [each for each in self._rules if each.of_result]
        if not self._terms.call:  # what that gives is an observation, and not the task's result
            yield self._rule_check(shared.attempted, self._few)
        for each in of_result:
            yield self._rule_check(each, self._ordinary)
        for kind in self._kinds:
            yield self._kind_check(kind, of_result)
        for kind in self._rejects:
            yield self._kind_check(kind, [Rule("rejects", "", self._refuses, kind.gravity)])
        yield from (self._rule_check(each, self._few) for each in self._rules if not each.of_result)

    def _rule_check(self, rule: Rule, choose: Callable[[Rule, Draw, str], list[Input]]) -> Derived:
        text, body = self._says.get(rule.id, rule.text), partial(self._apply, [rule], False)
        screen = self._screen_reading if rule.surveyed else None
        if rule.of_result and not rule.inputs:
            screen = self._screen_results
        cases = partial(choose, rule)
        return Derived(rule.id, text, rule.gravity, body, cases, rule.shared, screen, rule.follows)

    def _kind_check(self, kind: Kind, rules: Sequence[Rule]) -> Derived:
        def choose(draw: Draw, seed: str) -> list[Input]:
            usual = self._examples[:_EXAMPLES_TO_VARY]
            return inputs.of_kind(kind, usual, draw, f"{seed}/{self._prefix}", DRAWN_OF_A_KIND)

        body = partial(self._apply, rules, True)
        screen = self._screen_results if self.is_dataset and rules[0].of_result else None
        return Derived(kind.id, kind.rule, kind.gravity, body, choose, False, screen, kind.follows)

    def _screen_results(self, answer: Any, input: Input) -> set[str]:
        case, of_result = Case(answer, self._terms, input), [r for r in self._rules if r.of_result]
        if self.is_dataset:
            case.observe()
        for each in of_result:
            each.body(case)
        passed: Sequence[Rule | Kind] = [input.kind] if input.kind else of_result
        return {self._prefix + each.id for each in passed}

    def _screen_reading(self, answer: Any, input: Input) -> set[str]:
        is_sound = survey.is_sound(
            answer, expect.as_object(Case(answer, self._terms, input).result)
        )
        return {self._prefix + each.id for each in self._rules if each.surveyed and is_sound}

    def _ordinary(self, rule: Rule, draw: Draw, seed: str) -> list[Input]:
        sources = rule.inputs or self._inputs
        if (key := (id(sources), seed)) not in self._chosen:
            self._chosen[key] = inputs.ordinary(sources, draw, f"{seed}/{self._prefix}", DRAWN)
        return self._chosen[key]

    def _few(self, rule: Rule, draw: Draw, seed: str) -> list[Input]:
        key = id(rule.inputs or self._inputs), seed, rule.once, rule.crossed
        if key not in self._chosen:
            self._chosen[key] = self._choose_few(rule, draw, seed)
        return self._chosen[key]

    def _choose_few(self, rule: Rule, draw: Draw, seed: str) -> list[Input]:
        sources = rule.inputs or self._inputs
        examples = examples_in(sources)
        if rule.once:
            return [Input(examples[0], like_it=examples)]
        found = inputs.ordinary(sources, draw, f"{seed}/{self._prefix}", DRAWN_FOR_A_RULE)
        del found[len(examples) : -1]  # the largest drawn input is the least like the examples
        if not rule.inputs:
            del found[_EXAMPLES_FOR_A_RULE : len(examples)]
        for kind in (kind for kind in self._kinds if kind.crossed and rule.crossed):
            found += inputs.crossing(kind, examples[0], with_examples=not rule.inputs)
        return found

    def _refuses(self, case: Case) -> None:
        _ = case.given
        expect.raises(case.call, *self._raises)

    def _apply(self, rules: Sequence[Rule], for_kind: bool, answer: Any, input: Input) -> None:
        """Hold one observation to each rule, and raise all that it shows."""
        case, failures = Case(answer, self._terms, input), []
        for each in rules:
            try:
                each.body(case)
            except CheckFailure as failure:
                for one in (failure, *failure.others):
                    one.transcript = Transcript(list(answer.transcript.steps))
                    self._place(one, each, input, for_kind)
                    failures.append(one)
                if failure.status != "failed":
                    raise
                if isinstance(failure, AnswerRaised):
                    break
        if failures:
            failures[0].others = failures[1:]
            raise failures[0]

    def _place(self, failure: CheckFailure, rule: Rule, input: Input, for_kind: bool) -> None:
        """Say how grave a failure is, and which earlier ones would explain it."""
        kind, in_form = input.kind, "form" in failure.symptoms
        follows = {*(failure.follows or [rule.id]), *rule.follows}
        if isinstance(failure, AnswerRaised):
            follows.add("length")
            fitting = (m for text, m in self._errors.items() if re.match(text, failure.summary))
            failure.mistake = failure.mistake or next(fitting, None)
        failure.gravity = failure.gravity or rule.gravity
        failure.symptoms.add(rule.id)
        if kind:
            failure.gravity = min(failure.gravity, kind.gravity, key=GRAVITIES.index)
            follows |= {f"kind {kind.id}", *kind.follows}
            if isinstance(failure, AnswerRaised) and not for_kind:
                follows.add(kind.id)
        if kind and for_kind:
            failure.symptoms = {f"kind {kind.id}", *["form"] * in_form}
            if not (in_form and failure.mistake):
                failure.mistake = input.mistake or failure.mistake
        # The check of a rule may itself have been put down to an earlier cause.
        own = f"{self._prefix}{kind.id if kind and for_kind else rule.id}"
        failure.follows = follows | {f"{self._prefix}{name}" for name in follows} - {own}

    def _as_test(self, derived: Derived, points: float) -> Any:
        def test(answer: Any) -> None:
            raise TypeError("a contract's checks need the plugin: -p loaderlab.practice")

        test.__name__, test.__doc__ = f"test_{self._prefix}{derived.id}", derived.text
        vars(test)["derived"] = derived
        mark = pytest.mark.check(task=self._terms.task, points=points, gravity=derived.gravity)
        return mark(test)


class DatasetContract(Contract):
    """What a map-style dataset must do. `expected` gives the list of its samples."""

    is_dataset = True
    usual_rules = shared.DATASET


class StreamContract(Contract):
    """What an iterable dataset must do. `expected` gives the list of one pass's items."""

    is_stream = True
    usual_rules = streams.STREAM


def _share_out(points: float, count: int) -> list[float]:
    """Nearly equal shares that add up exactly, since each is a multiple of a power of two."""
    if not points > 0:
        raise slips.BadCheck("a contract needs a number of points above 0")
    grain = 0.25
    while grain * count > points:
        grain /= 2
    each, extra = divmod(int(points / grain), count)
    shares = [(each + (n < extra)) * grain for n in range(count)]
    return [shares[0] + points - sum(shares), *shares[1:]]

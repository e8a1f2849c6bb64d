"""The rules for a task that takes a `seed`."""

from typing import Any

from loaderlab.checks import expect, rules
from loaderlab.checks.compare import difference, leaves
from loaderlab.checks.failure import CheckFailure
from loaderlab.checks.handle import Handle
from loaderlab.checks.show import show
from loaderlab.contracts.case import Case, rule
from loaderlab.contracts.kinds import MAX_SEED
from loaderlab.contracts.shared import contents

__tracebackhide__ = True

_SEEDS = (0, 1, 2, 42, 123, 2**16, 2**31 - 1, 2**31, MAX_SEED)


def _to_compare(case: Case, result: Any) -> Any:
    """A result that cannot be read fails with its own error, which says nothing of the seed."""
    read = contents(case, result)
    return case.one_pass(read) if isinstance(read, Handle) else read


@rule("core", follows=("rereads",), shared=True)
def seed(case: Case) -> None:
    """the same seed gives the same result, whatever the global random state"""
    runs = []
    for state in (1, 2):
        case.answer.probe.seed_globals(state)
        runs.append(_to_compare(case, case.on(case.input.arguments).result))
    if found := difference(*runs):
        mistake = "seed-zero-ignored" if case.seed == 0 and case.input.kind else "not-repeatable"
        where = f" at {found.path}" if found.path else ""
        expect.fail(
            f"The two results differ{where}, though both have seed {show(case.seed)}.", mistake
        )


@rule("edge", follows=("seed", "settings"), shared=True)
def global_state(case: Case) -> None:
    """it neither draws from the global random generators nor reseeds them"""
    _ = case.given
    case.answer.probe.draw_from_globals()
    rules.leaves_global_state(case.answer, lambda: contents(case, case.result))


@rule(
    "edge",
    follows=("length", "seed", "any_seed", "epoch"),
    once=True,
    shared=True,
    needs_inputs=True,
)
def seeds_differ(case: Case) -> None:
    """another seed gives another result"""
    seeds: dict[str, list[int]] = {}  # by result
    for number in _SEEDS:
        with case.aside():
            result = repr(leaves(contents(case, case.call(seed=number))))
        seeds.setdefault(result, []).append(number)
    for first, second, *_ in (alike for alike in seeds.values() if alike[1:]):
        case.call(seed=first), case.call(seed=second)
        mistake = "seeds-collide" if len(seeds) > 1 else "seed-ignored"
        failure = CheckFailure(f"Seeds {first} and {second} give the same result.", "", mistake)
        failure.gravity = "edge" if len(seeds) > 1 else "core"
        raise failure


@rule("core", follows=("seed", "again", "spawned"), once=True, shared=True, needs_inputs=True)
def any_run(case: Case) -> None:
    """a seed gives the same result in every run of Python, though the hashes of strings change"""
    (name, data), probe, runs = case.first, case.answer.probe, []
    holds_names = isinstance(data, list) and all(isinstance(each, str) for each in data)
    for run in (1, 2):
        changes = {name: probe.hashed_as_in_run(run, data)} if holds_names else {}
        runs.append(_to_compare(case, case.call(**changes)))
        if run == 1:
            probe.change_string_hashes(getattr(case.answer, case.terms.task))
    if difference(*runs):
        expect.fail("The two results differ.", "string-hash")

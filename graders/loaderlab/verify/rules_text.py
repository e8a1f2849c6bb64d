"""Keeps each lesson's list of rules equal to what its hidden checks say that they test."""

import re
from collections.abc import Iterator

from loaderlab.contracts import shared
from loaderlab.judge.suite import Suite

_LIST = re.compile(r"(<!-- rules: (\w+) -->\n).*?(<!-- end -->)", re.S)
_EVERYWHERE = {rule.text for rule in (shared.attempted, *shared.DATASET, *shared.FUNCTION)}


def with_rules(lesson: str, suite: Suite) -> str:
    """The rules that every task shares are stated once, for the whole course."""

    def listed(found: re.Match[str]) -> str:
        own = (c for c in suite.checks if c.hidden and c.task == found[2])
        rules = (c.rule + " (with a GPU)" * c.gpu for c in own if c.rule not in _EVERYWHERE)
        return found[1] + "".join(f"- {_escaped(r)}\n" for r in dict.fromkeys(rules)) + found[3]

    return _LIST.sub(listed, lesson)


def rules_drift(suite: Suite, write: bool) -> Iterator[str]:
    path = suite.exercise.stub.with_name("README.md")
    lesson = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    if (current := with_rules(lesson, suite)) == lesson:
        return
    if write:
        path.write_text(current, "utf-8")
    else:
        yield (
            f"{path.relative_to(suite.exercise.root)} lists other rules than the checks test. "
            f"To update it, run `loaderlab verify {suite.exercise.id} --write-stubs`."
        )


def _escaped(text: str) -> str:
    """Code in backticks stays as it is, since a backslash would show there."""
    markup = r"(`[^`]*`)|(?<=\s)\*(?=\S)|(?<=\S)\*|(?<!\w)_|<(?=\w)"
    return re.sub(markup, lambda found: found[1] or f"\\{found[0]}", text)

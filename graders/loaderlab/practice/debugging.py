"""Gives `--pdb` a frame to stop in that holds the variables of a failure's example."""

import linecache
from typing import Any

from loaderlab.checks import example
from loaderlab.checks.failure import CheckFailure
from loaderlab.runner.evidence import is_code

_NAME = "<the example>"


def in_example(failure: CheckFailure, answer_names: dict[str, Any]) -> Exception:
    """The example is run again. Where it is not code, the stop is in the check itself."""
    if transcript := failure.transcript:
        lines, subject = transcript.set_up(failure), transcript.subject(failure)
        lines += [f"got = {subject.expression()}"] if subject else []
        code = "\n".join(
            [*lines, f"raise AssertionError({transcript.explain(failure).splitlines()[-1]!r})\n"]
        )
        if is_code("\n".join(lines)):
            linecache.cache[_NAME] = len(code), None, code.splitlines(keepends=True), _NAME
            helpers = {name: getattr(example, name) for name in example.__all__}
            try:
                exec(compile(code, _NAME, "exec"), answer_names | helpers, {})
            except Exception as error:
                return error
    return _in_check(failure)


def _in_check(failure: CheckFailure) -> CheckFailure:
    entry, last = failure.__traceback__, None
    while entry:
        last = entry if entry.tb_frame.f_code.co_name.startswith("test_") else last
        entry = entry.tb_next
    if last:
        last.tb_next = None
    return failure

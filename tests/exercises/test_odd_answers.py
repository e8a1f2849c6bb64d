"""Whatever an answer returns, the checks give a verdict and never raise."""

import ast
from dataclasses import replace

import pytest

from loaderlab.course.load import bundled_root, load_course
from loaderlab.course.stubs import make_stub
from loaderlab.judge.grade import run_checks
from loaderlab.judge.suite import load_suite
from loaderlab.wire.transport import LocalTransport
from support import EXERCISES
from support.findings import gist, graded, suite_of, task_share

SPOILERS = {
    "nothing": "None",
    "an object": "object()",
    "an empty list": "[]",
    "nested": "[value, value, value]",
    "words inside": "each(value, lambda leaf: 'word')",
    "lists inside": "each(value, lambda leaf: [leaf])",
    "extra axis": "each(value, lambda leaf: leaf[None] if torch.is_tensor(leaf) else -7)",
    "not numbers": "each(value, lambda leaf: leaf / 0 * 0 if torch.is_tensor(leaf) else 10**9)",
}
PRELUDE = """
import torch

def each(value, change):
    if isinstance(value, (list, tuple)):
        return [each(part, change) for part in value]
    return change(value)

def spoiled(function):
    def call(*args, **kwargs):
        value = function(*args, **kwargs)
        return {spoiler}
    return call

{target} = spoiled({target})
"""


def targets(source):
    """(task, function) for each public function, and each method that hands out data."""
    for node in ast.parse(source).body:
        if getattr(node, "name", "_").startswith("_"):
            continue
        if isinstance(node, ast.FunctionDef):
            yield node.name, node.name
        for method in node.body if isinstance(node, ast.ClassDef) else []:
            if getattr(method, "name", "") in ("__getitem__", "__iter__", "pin_memory", "to"):
                yield node.name, f"{node.name}.{method.name}"


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Length of split", "ignore:sample . is left out")
@pytest.mark.parametrize("name", [n for n in EXERCISES if n != "ex24"])  # its tasks return nothing
def test_spoiled_results_lose_points(name):
    (exercise,) = load_course(bundled_root(), [name]).exercises
    suite, reference = load_suite(exercise, "odd"), exercise.reference.read_text()
    spoilable = list(targets(reference))
    assert {task for task, _ in spoilable} == {check.task for check in suite.checks}
    for task, target in spoilable:
        checks = [check for check in suite.checks if check.task == task]
        # Without `needs`, so that every check meets the odd value.
        only_task = replace(suite, checks=[replace(check, needs=()) for check in checks])
        for label, spoiler in SPOILERS.items():
            source = reference + PRELUDE.format(spoiler=spoiler, target=target)
            result = run_checks(only_task, source.encode(), LocalTransport())
            assert result.status == "graded", f"{target} returning {label}:\n{result.error}"
            assert result.score < result.max_score, f"{target} returning {label}"


@pytest.mark.parametrize("name", EXERCISES)
def test_tasks_that_do_nothing_get_a_low_score_and_no_error(name):
    suite = suite_of(name)
    tasks = {check.task for check in suite.checks}
    functions = "".join(f"def {task}(*args, **options): pass\n" for task in tasks)
    for source in (
        functions,
        make_stub(suite.exercise).replace("raise NotImplementedError", "pass"),
    ):
        result = graded(name, source)
        # Two core faults leave 16%, and doing none of the job leaves at most 15%.
        assert all(round(task_share(result, task), 2) <= 0.16 for task in tasks), gist(result)

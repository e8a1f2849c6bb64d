"""Each exercise of the sample course has what `verify` and the student's plugin rely on."""

import inspect
import runpy
from string import Formatter

import pytest
import torch

from loaderlab.checks.storage_probes import Store
from loaderlab.course.load import load_course
from loaderlab.judge.suite import load_suite
from loaderlab.practice.outline import read_hints, read_outline
from support import EXERCISES, ROOT


@pytest.mark.parametrize("name", EXERCISES)
def test_it_stores_enough_mistakes_and_alternatives(name):
    assert len(list(ROOT.glob(f"reference/{name}/mistakes/*.py"))) >= 10
    assert len(list(ROOT.glob(f"reference/{name}/alternatives/*.py"))) >= 2


@pytest.mark.parametrize(
    "path",
    sorted(ROOT.glob("graders/**/*probes.py")),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_probes_show_only_their_own_arguments(path):
    # The text is filled in only at a failure, where a wrong name would be a grader error.
    probes = [item for item in runpy.run_path(str(path)).values() if hasattr(item, "probe_display")]
    assert probes
    for probe in probes:
        texts = probe.probe_display[0] + probe.probe_code
        shown = {field for _, field, _, _ in Formatter().parse(texts) if field}
        known = {*inspect.signature(probe).parameters, probe.probe_display[1]}
        assert shown <= known, probe.__name__


@pytest.mark.parametrize("name", EXERCISES)
def test_every_task_has_hints_and_the_hidden_count_is_true(name):
    (exercise,) = load_course(ROOT, [name]).exercises
    checks, hints = load_suite(exercise, "seed").checks, read_hints(exercise.stub.parent)
    assert set(hints.by_task) == {check.task for check in checks}
    assert all(len(steps) == 3 for steps in hints.by_task.values())
    assert hints.reread
    hidden = sum(check.hidden and not check.gpu for check in checks)
    assert read_outline(exercise.stub.parent).hidden_checks == hidden


@pytest.mark.parametrize("rows", [[0], [0, 2], [], [1, 1], [2, 0], [-1, 0], [0, 3]], ids=str)
def test_ex22s_practice_store_is_like_the_one_that_checks_use(rows):
    def outcome(kind):
        store = kind(torch.arange(3), 10 + torch.arange(3))
        try:
            return [part.tolist() for part in store.read(rows)], store.calls, len(store)
        except ValueError as error:
            return str(error)

    practice = runpy.run_path(str(ROOT / "assignments/ex22/batching.py"))["SlowStore"]
    assert outcome(practice) == outcome(Store)

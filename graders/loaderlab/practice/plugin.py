"""Runs tests marked `check` as the grader does, but in this process."""

import os
import sys
from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from loaderlab.checks.text import natural_order, printable
from loaderlab.practice import remembered, targets, watch
from loaderlab.practice.reporter import BENCH, STATES, Reporter

if TYPE_CHECKING:
    from loaderlab.practice.bench import Bench
    from loaderlab.runner.verdict import Verdict

_VERDICT: "pytest.StashKey[Verdict]" = pytest.StashKey()
_DESELECTED: pytest.StashKey[list[pytest.Item]] = pytest.StashKey()
_NOTES: pytest.StashKey[list[str]] = pytest.StashKey()
_UNCONFINED = (
    "{} runs unconfined, with all your rights. For a file that you do not trust, use "
    "`loaderlab grade`."
)
_NOT_FAILURES = {"not_started": ("to do", "-", "TO DO"), "blocked": ("blocked", "-", "BLOCKED")}


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("loaderlab").addoption
    add("--hint", action="store_true", help="show the next hint. Choose its task with -k")
    add("--watch", action="store_true", help="run the checks again whenever you save")
    add("--pack", action="store_true", help="also write submission.zip, to hand in")
    add("--answer", type=Path, metavar="FILE", help="run the checks on this file")
    add("--gpu", action="store_true", help="also run the checks that need a GPU")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, int, int]:
    if not config.getoption("watch") or watch.IN_RERUN in os.environ:
        return (yield)
    status = watch.keep_running(config)
    if status is None:
        status = yield
    sys.stdout.flush()
    os._exit(status)  # taking torch down would only delay the next run


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "check(task, points, gravity, needs): a graded check")


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    config = session.config
    config.stash[_NOTES] = targets.redirect_answer_files(config)
    if config.getoption("pack"):
        targets.add_what_is_packed(config)


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    path, notes = config.getoption("answer"), config.stash.get(_NOTES, [])
    return notes + ([_UNCONFINED.format(printable(path.name))] if path else [])


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.File | None:
    """An exercise that was asked for by name is always run, unless it is only being packed."""
    config, folder = parent.config, module_path.parent
    if module_path.name != targets.PUBLIC_CHECKS or not remembered.is_ordinary(config):
        return None
    state = config.stash.setdefault(STATES, {})[folder] = remembered.state_of(folder)
    is_named = any(folder in (path, path.parent) for path in targets.named_paths(config))
    if (config.getoption("pack") or not is_named) and (
        last := remembered.recall(config, folder, state)
    ):
        file = remembered.RememberedFile.from_parent(parent, path=module_path)
        file.attempt = last
        return file
    return None


def pytest_itemcollected(item: pytest.Item) -> None:
    if marker := item.get_closest_marker("check"):
        item.extra_keyword_matches.add(marker.kwargs.get("task", ""))
    if isinstance(item, remembered.RememberedCheck):
        item.stash[_VERDICT] = item.verdict


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: object) -> list[pytest.Item] | None:
    contracts = sys.modules.get("loaderlab.contracts")  # importing it would import torch
    if not (contracts and isinstance(obj, contracts.Contract)):
        return None
    make = pytest.Function.from_parent
    return [make(collector, name=test.__name__, callobj=test) for test in obj.tests()]


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    if all(item.get_closest_marker("check") for item in items):
        items.sort(key=lambda item: natural_order(str(item.path)))


def pytest_deselected(items: Sequence[pytest.Item]) -> None:
    for item in items:
        item.config.stash.setdefault(_DESELECTED, []).append(item)


def pytest_collection_finish(session: pytest.Session) -> None:
    if session.items and all(item.get_closest_marker("check") for item in session.items):
        session.config.option.no_summary = True  # pytest's tracebacks give way to ours
        deselected = session.config.stash.get(_DESELECTED, [])
        session.config.pluginmanager.register(Reporter(session, deselected))


@pytest.fixture(scope="module")
def bench(request: pytest.FixtureRequest) -> "Bench":
    from loaderlab.practice.bench import public_bench  # imports torch, which `--help` can skip

    return public_bench(request.path.parent, request.module.ANSWER_FILE, request.config)


@pytest.fixture(scope="module")
def answer(bench: "Bench") -> Any:
    return bench


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    __tracebackhide__ = True
    if not pyfuncitem.get_closest_marker("check"):
        return None
    bench: Any = pyfuncitem.funcargs.get("answer")
    if bench is None:
        pytest.fail(f"{pyfuncitem.name} must take an argument named `answer`", pytrace=False)
    module = pyfuncitem.getparent(pytest.Module)
    if module and BENCH not in module.stash:
        module.stash[BENCH] = bench
        # During the module's teardown, pytest still captures what the answer prints.
        module.addfinalizer(partial(bench.conclude, module.path.parent))
    verdict = pyfuncitem.stash[_VERDICT] = bench.run(pyfuncitem.obj)
    if verdict.status == "skipped":
        pytest.skip(verdict.message)
    if verdict.status != "passed":
        raise bench.exception_to_debug(pyfuncitem.config.option.usepdb) or AssertionError(
            verdict.message
        )
    return True


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if call.when == "call" and (verdict := item.stash.get(_VERDICT, None)):
        vars(report)["verdict"] = verdict
        if report.failed:
            report.longrepr = f"{verdict.task}: {verdict.rule}\n{verdict.message}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    verdict = getattr(report, "verdict", None)
    return _NOT_FAILURES.get(verdict.status) if verdict else None

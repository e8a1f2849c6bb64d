import gc
import os
import shutil
import sys

import pytest

import loaderlab
from support.programs import stop_fork_server
from support.term import Term

# For the workers and what they start. torch's idle threads spin, and starve the other tests.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def imports_of_torch_are_shared():
    with loaderlab.keep_warm():
        yield
    stop_fork_server()


@pytest.fixture(autouse=True)
def earlier_objects_are_not_collected():
    """Each memory check runs the collector, which would walk all that other tests imported."""
    gc.freeze()


@pytest.fixture(autouse=True)
def ex21_does_not_hide_dask():
    """An answer that is graded in this process stays imported, and ex21's is `distributed`."""
    dask = sys.modules.get("distributed")
    yield
    if hasattr(sys.modules.get("distributed"), "TrainSampler"):
        del sys.modules["distributed"]
        sys.modules.update({"distributed": dask} if dask else {})


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


@pytest.fixture
def page():
    """A tab of Chromium, in which an error of a script fails the test."""
    from playwright.sync_api import sync_playwright

    program, errors = shutil.which("chromium") or pytest.skip("needs Chromium"), []
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as browser,
    ):
        # Without the pages' own policy, anything left unescaped would run.
        context = browser.new_context(bypass_csp=True)
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert errors == []

"""`--watch`: runs the checks again at every save."""

import gc
import importlib
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from loaderlab.practice.outline import read_preload

IN_RERUN = "LOADERLAB_RERUN"
_POLL_SECONDS = 0.05


def keep_running(config: pytest.Config) -> int | None:
    """Returns the last run's status at Ctrl-C, or None in a fork that should now do a run."""
    paths = [config.invocation_params.dir / arg.partition("::")[0] for arg in config.args]
    if missing := [path for path in paths if not path.exists()]:
        raise pytest.UsageError(f"file or directory not found: {missing[0]}")
    folders = [path.resolve() if path.is_dir() else path.resolve().parent for path in paths]
    os.environ[IN_RERUN] = "1"
    status = 0
    with suppress(KeyboardInterrupt):
        if can_fork := sys.platform == "linux":  # macOS's libraries do not survive a fork
            _warm_up(folders)
        while True:
            saved = _saves(folders, config.getoption("answer"))
            if not can_fork:
                rerun = [sys.executable, "-m", "pytest", *config.invocation_params.args]
                status = subprocess.call(rerun)
            elif child := os.fork():
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            else:
                return None
            print("\nWatching. Save to run again, or press Ctrl-C to stop.", flush=True)
            while _saves(folders, config.getoption("answer")) == saved:
                time.sleep(_POLL_SECONDS)
            time.sleep(_POLL_SECONDS)  # some editors save in two steps
            if sys.stdout.isatty() and os.name == "posix":
                print("\033[H\033[2J", end="", flush=True)
    return status


def _warm_up(folders: list[Path]) -> None:
    checks = [path for folder in folders for path in folder.rglob("test_public.py")]
    slow = {module for path in checks for module in read_preload(path.parent)}
    for module in ["loaderlab.practice.bench", "loaderlab.checks.rules", *sorted(slow)]:
        importlib.import_module(module)
    gc.freeze()


def _saves(folders: list[Path], answer: Path | None) -> dict[Path, tuple[int, int]]:
    found, notebooks = (
        {},
        [p for f in folders for top in f.parents[:2] for p in top.glob("*.ipynb")],
    )
    for path in [
        *(p for folder in folders for p in folder.rglob("*.py")),
        *notebooks,
        *filter(None, [answer]),
    ]:
        with suppress(OSError):  # it is being replaced
            found[path] = path.stat().st_mtime_ns, path.stat().st_size
    return found

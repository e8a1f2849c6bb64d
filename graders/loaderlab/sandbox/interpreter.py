"""Starts the bare interpreters that answers run under, and can keep one warm between batches."""

import dataclasses
import json
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from loaderlab.sandbox.frames import frame
from loaderlab.sandbox.policy import Policy, Protection

_PASSED_ON = (
    *("LD_LIBRARY_PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "OPENBLAS_CORETYPE"),
    *("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"),
)
_FIXED = {
    "PATH": os.environ.get("PATH", "") if os.name == "nt" else os.defpath,  # for Windows's DLLs
    "PYTHONBREAKPOINT": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "USER": "student",
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
}
_BOOT = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop(1));"
    "import loaderlab; sys.path.pop(); from loaderlab.sandbox.warm import main; main()"
)


def library_folders() -> list[str]:
    """The standard library and installed packages, without the user's own folders."""
    standard = Path(os.__file__).parent
    return [
        entry
        for entry in sys.path
        if Path(entry).name in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
        or Path(entry) == standard
    ]


def start_python(*arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Run `sandbox.warm` with these arguments."""
    path = [*library_folders(), str(Path(__file__).parents[2])]
    return subprocess.Popen(
        [sys.executable, "-s", "-c", _BOOT, json.dumps(path), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        env=_environment(),
        start_new_session=True,  # Ctrl-C must not stop those who clean up
        **options,
    )


def _environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | _FIXED


class _WarmParent:
    def __init__(self) -> None:
        self.requests, theirs = socket.socketpair()
        with theirs:
            self.process = start_python(str(theirs.fileno()), pass_fds=[theirs.fileno()], cwd="/")

    def close(self) -> None:
        _hang_up(self.requests)
        self.process.wait()


# By what each was started with. None outside `keep_warm`.
_kept: dict[str, _WarmParent] | None = None
_protections: dict[object, Protection] = {}


@contextmanager
def keep_warm() -> Iterator[None]:
    """Within the block, only the first grading waits for its sandbox to import torch.

    Each answer still gets a fresh, confined process. Nothing is left running after the block.
    """
    global _kept
    if _kept is not None:
        yield
        return
    _kept = {}
    try:
        yield
    finally:
        parents, _kept = _kept, None
        _protections.clear()
        for parent in parents.values():
            parent.close()


def once_while_warm(examine: Callable[[], Protection]) -> Protection:
    """Examining the machine takes four forks. Each batch still proves its own confinement."""
    if _kept is None:
        return examine()
    if (key := (os.getpid(), examine)) not in _protections:
        _protections[key] = examine()
    return _protections[key]


@contextmanager
def open_batch(policy: Policy) -> Iterator[socket.socket]:
    """The socket on which to ask for keepers. When the block has ended, so has every answer."""
    with _warm_parent() as parent:
        ours, theirs = socket.socketpair()
        try:
            with theirs, suppress(ConnectionError):  # asking for a keeper reports it
                ours.sendall(frame(0, json.dumps(dataclasses.asdict(policy)).encode()))
                socket.send_fds(parent.requests, [b"+"], [theirs.fileno()])
            yield ours
        finally:
            _hang_up(ours)


@contextmanager
def _warm_parent() -> Iterator[_WarmParent]:
    if _kept is None:
        with closing(_WarmParent()) as parent:
            yield parent
        return
    key = repr((os.getpid(), _environment(), library_folders()))
    if key in _kept and _kept[key].process.poll() is not None:
        _kept.pop(key).close()
    if key not in _kept:
        _kept[key] = _WarmParent()
    yield _kept[key]


def _hang_up(channel: socket.socket) -> None:
    """Returns once the other end has closed too, which it does by ending."""
    with channel, suppress(OSError):
        channel.shutdown(socket.SHUT_WR)
        channel.recv(1)

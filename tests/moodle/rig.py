"""A real Moodle on loopback, with simulated people, to test web service clients against.

It needs a Moodle 4.5 source tree, PostgreSQL's server programs, and PHP with its curl, gd, intl,
mbstring, pgsql, xml and zip extensions. The acts and their arguments are in acts.php.

    with running_moodle(checkout, work) as moodle:
        course = moodle.act("course", students=3)
        cmid = moodle.act("assignment", course=course["id"])["cmid"]
        moodle.act("submit", cmid=cmid, user=course["students"][0]["id"], files={"a.py": "x = 1"})
"""

from __future__ import annotations

import base64
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
ACTS = Path(__file__).with_name("acts.php")
DOWNLOADS = {"download_all", "worksheet"}
PHP = ["php", "-d", "max_input_vars=5000", "-d", "memory_limit=512M"]
MARK = "<?php // Written by rig.py at every start."
CONFIG = """
unset($CFG);
global $CFG;
$CFG = json_decode(file_get_contents(getenv('MOODLE_RIG_SETTINGS')));
$CFG->dboptions = (array) $CFG->dboptions;
require_once(__DIR__ . '/lib/setup.php');
"""


class RigError(RuntimeError):
    """The site did not start, or an act failed."""


@dataclass
class Moodle:
    url: str
    env: dict[str, str]
    token: str = ""

    def act(self, name: str, /, **arguments: Any) -> Any:
        """Run one act and return its reply. A download is written to the argument `path`."""
        if "path" in arguments:
            arguments["path"] = Path(arguments["path"]).resolve()  # Moodle changes directory.
        path = arguments.pop("path") if name in DOWNLOADS else None
        request = json.dumps(arguments, default=_encode).encode()
        output = _run([*PHP, ACTS, name], input=request, env=self.env)
        if path:
            path.write_bytes(output)
            return {"path": str(path)}
        try:
            return json.loads(output)
        except ValueError:
            raise RigError(f"{name} printed {output[:2000]!r}") from None


@contextmanager
def running_moodle(checkout: Path, work: Path) -> Iterator[Moodle]:
    """Serve `checkout` with its data under `work`, which is set up on first use.

    PostgreSQL will not run as root. Under root it runs as `postgres`, who must be able to reach
    `work`. The port, and so the URL, is new at every start; the token stays.
    """
    checkout, work = checkout.resolve(), work.resolve()
    if not (checkout / "lib" / "setup.php").exists():
        raise RigError(f"{checkout} is not a Moodle source tree")
    config = checkout / "config.php"
    if config.exists() and not config.read_text().startswith(MARK):
        raise RigError(f"{config} belongs to another site")
    config.write_text(MARK + CONFIG)
    if (work / "database" / "postmaster.pid").exists() and _database_is_up(work):
        raise RigError(f"the site in {work} is already running")
    installed = work / "installed"
    if not installed.exists():
        _new_storage(work)

    with ExitStack() as stack:
        database_port = stack.enter_context(_database(work))
        port = _free_port()
        url = f"http://{HOST}:{port}"
        env = _environment(checkout, work, url, database_port)
        if not installed.exists():
            _install(checkout, env)
            installed.touch()
        moodle = Moodle(url, env)
        moodle.token = moodle.act("service")["token"]
        server = [*PHP, "-d", "opcache.enable_cli=1", "-S", f"{HOST}:{port}", "-t", checkout]
        stack.enter_context(_serving(server, work / "php.log", lambda: _listens(port), env=env))
        yield moodle


def _new_storage(work: Path) -> None:
    """Make an empty database and data folder, in place of any from an interrupted install."""
    for folder in (work / "database", work / "moodledata"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    password = work / "password"
    password.touch(mode=0o600)
    password.write_text(secrets.token_hex(16))
    if _owner():
        for path in (work / "database", password):
            shutil.chown(path, "postgres")
    initdb = [_postgres("initdb"), "-D", work / "database", "-U", "moodle", "-E", "UTF8"]
    _run([*initdb, "--no-locale", "--no-sync", "-A", "md5", f"--pwfile={password}"], **_owner())


@contextmanager
def _database(work: Path) -> Iterator[int]:
    port = _free_port()
    address = ["-h", HOST, "-p", str(port)]

    def ready() -> bool:
        return subprocess.run([_postgres("pg_isready"), "-q", *address]).returncode == 0

    command = [_postgres("postgres"), "-D", work / "database", *address, "-k", "", "-F"]
    with _serving(command, work / "database.log", ready, **_owner()):
        yield port


def _database_is_up(work: Path) -> bool:
    status = [_postgres("pg_ctl"), "status", "-D", work / "database"]
    return subprocess.run(status, capture_output=True, **_owner()).returncode == 0


def _environment(checkout: Path, work: Path, url: str, database_port: int) -> dict[str, str]:
    settings = {
        "dbtype": "pgsql",
        "dblibrary": "native",
        "dbhost": HOST,
        "dbname": "postgres",
        "dbuser": "moodle",
        "dbpass": (work / "password").read_text(),
        "dboptions": {"dbport": database_port},
        "prefix": "mdl_",
        "wwwroot": url,
        "dataroot": str(work / "moodledata"),
        "admin": "admin",
        "timezone": "UTC",
        # The site sends no mail and calls no other host.
        "noemailever": True,
        "disableupdatenotifications": True,
        "curlsecurityblockedhosts": "0.0.0.0/0\n::/0",
    }
    path = work / "settings.json"
    path.touch(mode=0o600)
    path.write_text(json.dumps(settings))
    return os.environ | {
        "MOODLE_RIG_CHECKOUT": str(checkout),
        "MOODLE_RIG_SETTINGS": str(path),
        "PHP_CLI_SERVER_WORKERS": "3",
    }


def _install(checkout: Path, env: dict[str, str]) -> None:
    options = [
        "--agree-license",
        "--fullname=Simulated Moodle",
        "--shortname=simulated",
        "--adminemail=admin@example.com",
        f"--adminpass=Aa1-{secrets.token_hex(16)}",
    ]
    _run([*PHP, checkout / "admin/cli/install_database.php", *options], env=env, timeout=900)


@contextmanager
def _serving(
    command: list[Any], log: Path, ready: Callable[[], bool], **options: Any
) -> Iterator[None]:
    """Run a server in a process group of its own, so that its workers stop with it."""
    with log.open("wb") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(command, start_new_session=True, **streams, **options)
    try:
        deadline = time.monotonic() + 60
        while not ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RigError(f"{command[0]} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.1)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGINT)
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _run(command: list[Any], timeout: float = 300, **options: Any) -> bytes:
    done = subprocess.run(command, capture_output=True, timeout=timeout, **options)
    if done.returncode:
        output = (done.stdout + done.stderr).decode(errors="replace")
        raise RigError(f"{command[0]} exited with {done.returncode}:\n{output[-3000:]}")
    return done.stdout


def _postgres(program: str) -> str:
    """Find a server program on PATH, or where Debian keeps it."""
    found = shutil.which(program) or max(
        Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None
    )
    if not found:
        raise RigError(f"PostgreSQL's {program} is not installed")
    return str(found)


def _owner() -> dict[str, Any]:
    return {"user": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _encode(value: bytes | Path) -> Any:
    if isinstance(value, bytes):
        return {"base64": base64.b64encode(value).decode()}
    return os.fspath(value)

"""Calls Moodle's web services. The token goes in the body, to that site alone, and nowhere else."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from requests import RequestException, Response, Session

from loaderlab.errors import UserError
from loaderlab.lms.site import NOT_TAKEN, HeldBack
from loaderlab.lms.web import NOT_FETCHED, RERUN, SITE, Patient, Unreachable, body_of, token_in

TOKEN_VARIABLE = "MOODLE_TOKEN"
WAITS, TIMEOUT = (1, 2, 4, 8, 16, 32, 60), 120
ADDRESS = re.compile(
    rf"(?P<site>(?:{SITE})(?:/[\w.~-]+)*?)/mod/assign/view\.php\?(?:[^#]*&)?id=(?P<id>\d+)(?:[&#].*)?"
)
_MENDS = {
    "invalidtoken": f"Moodle does not accept {TOKEN_VARIABLE}. Ask for a new token.",
    "accessexception": f"{TOKEN_VARIABLE} may not call {{}}, or has expired. See docs/sync.md.",
    "enablewsdescription": "Moodle's web services are off. See docs/sync.md.",
    "invalidrecordunknown": "Moodle has no such assignment. Check the address.",
    "userisfilteredout": "A filter on your grading table in Moodle hides students. Clear it.",
}


class MoodleError(UserError):
    """Moodle's own refusal, which comes with the status 200."""


def token() -> str:
    return token_in(TOKEN_VARIABLE, "Ask your administrator for one, as docs/sync.md says")


@contextmanager
def connect(site: str) -> Iterator["Connection"]:
    secret = token()
    with Patient(WAITS, TIMEOUT, may_redirect=False).mounted_on(Session()) as session:
        try:
            yield Connection(site, secret, session)
        except (
            RequestException
        ) as error:  # only the kind is shown, since the text may quote a request
            raise Unreachable(
                f"{site} gave no usable reply ({type(error).__name__}). {RERUN}"
            ) from None


class Connection:
    def __init__(self, site: str, token: str, session: Session) -> None:
        self._site, self._token, self._session = site, token, session

    def call(self, function: str, **arguments: Any) -> Any:
        form = {"wstoken": self._token, "wsfunction": function, "moodlewsrestformat": "json"}
        reply = self._session.post(
            f"{self._site}/webservice/rest/server.php", form | dict(_flat(arguments))
        )
        return _checked(reply, function)

    def download(self, url: str, size: int) -> bytes:
        if not url.startswith(f"{self._site}/webservice/pluginfile.php"):
            raise HeldBack(NOT_FETCHED)
        return body_of(self._session.post(url, {"token": self._token}, stream=True), size)

    def upload(self, files: Mapping[str, bytes]) -> int:
        """Returns the number of the draft area that holds them, under their paths."""
        area = 0
        for path, data in files.items():
            folder, _, name = path.rpartition("/")
            form = {"token": self._token, "itemid": area, "filepath": f"{folder}/"}
            reply = self._session.post(
                f"{self._site}/webservice/upload.php", form, files={"file_0": (name, data)}
            )
            stored: Any = {}
            if reply.status_code != 413:  # the web server's own limit
                with suppress(MoodleError):
                    stored = next(iter(_checked(reply, "upload.php")), {})
            if "itemid" not in stored:
                raise HeldBack(NOT_TAKEN)
            area = stored["itemid"]
        return area


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict | list):
        yield name, value
        return
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _flat(part, f"{name}[{key}]" if name else str(key))


def _checked(reply: Response, function: str) -> Any:
    reply.raise_for_status()
    found = reply.json()
    if isinstance(found, dict) and (code := found.get("errorcode")):
        if code == "sitemaintenance":
            raise Unreachable(f"Moodle is under maintenance. {RERUN}")
        # Its own message is left out, since with debugging on it may quote the request.
        raise MoodleError(_MENDS.get(code, "Moodle refused {} ({:.40}).").format(function, code))
    return found

"""What every connection to an LMS has in common: its token, its patience and its limits."""

import os
import re
import time
from typing import Any

from requests import Response, Session
from requests.adapters import HTTPAdapter

from loaderlab.errors import UserError
from loaderlab.lms.site import HeldBack

SITE = r"https://[\w.-]+(?::\d+)?|http://(?:localhost|127\.0\.0\.1)(?::\d+)?"
RERUN = "Run this again: nothing is sent twice."
NOT_FETCHED = "A file could not be downloaded, so nothing new is graded or sent"


class Unreachable(UserError):
    """A failure of the network or the site, which may pass."""


def token_in(variable: str, how_to_get_one: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UserError(
            f"{variable} holds no token. {how_to_get_one}, and put it in that environment variable."
        )
    return token


class Patient(HTTPAdapter):
    """requests neither times out nor waits when it is throttled."""

    def __init__(self, waits: tuple[float, ...], timeout: float, may_redirect: bool) -> None:
        super().__init__()
        self._waits, self._timeout, self._may_redirect = waits, timeout, may_redirect

    def send(self, request: Any, *args: Any, **options: Any) -> Response:
        options["timeout"] = self._timeout
        if request.url.startswith("http://"):  # a proxy would read the token
            options["proxies"] = {}
        for wait in self._waits:
            reply = super().send(request, *args, **options)
            # Followed, a PUT would turn into a GET and seem to succeed, or carry its token off.
            if reply.is_redirect and not self._may_redirect:
                raise UserError("That address redirects. Copy it from the assignment's own page.")
            throttled = reply.status_code == 403 and "Rate Limit Exceeded" in reply.text
            if not throttled and reply.status_code != 429:
                return reply
            time.sleep(wait)  # a throttled request had no effect, so it is safe to repeat
        raise Unreachable(f"The site keeps refusing for its rate limit. Wait a while. {RERUN}")

    def mounted_on(self, session: Session) -> Session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, self)
        return session


def body_of(reply: Response, size: int) -> bytes:
    """A refused download may come as a login page or an error, with the status 200."""
    with reply:
        if reply.status_code >= 500:
            reply.raise_for_status()
        data = bytearray()
        for chunk in reply.iter_content(2**16) if reply.ok else ():
            data += chunk
            if len(data) > size:
                break
    if not reply.ok or len(data) != size:
        raise HeldBack(NOT_FETCHED)
    return bytes(data)

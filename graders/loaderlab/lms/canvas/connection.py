"""Reaches one Canvas assignment. The token goes to that address alone, and into no message."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from canvasapi import Canvas, exceptions
from requests import RequestException, Session

from loaderlab.errors import UserError
from loaderlab.lms.site import REFUSED, HeldBack
from loaderlab.lms.web import RERUN, SITE, Patient, Unreachable, body_of, token_in

TOKEN_VARIABLE = "CANVAS_TOKEN"
WAITS = (1, 2, 4, 8, 16, 32, 60)  # seconds, each time Canvas says to slow down
TIMEOUT = 60
ADDRESS = re.compile(
    rf"(?P<site>{SITE})/courses/(?P<course>\d+)/assignments/(?P<assignment>\d+)(?:[/?#].*)?"
)


@contextmanager
def open_assignment(address: str) -> Iterator[tuple[Any, Any]]:
    """The course and the assignment. What goes wrong with Canvas inside becomes one line."""
    found = ADDRESS.fullmatch(address)
    if not found:
        raise UserError(
            "That is not the address of a Canvas assignment. Copy it from the browser: "
            "https://SITE/courses/NUMBER/assignments/NUMBER."
        )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about http, which only this computer is reached by
        canvas = Canvas(found["site"], token())
    Patient(WAITS, TIMEOUT, may_redirect=False).mounted_on(canvas._Canvas__requester._session)
    try:
        course = canvas.get_course(int(found["course"]))
        yield course, course.get_assignment(int(found["assignment"]))
    except exceptions.InvalidAccessToken:
        raise UserError(f"Canvas does not accept {TOKEN_VARIABLE}. Make a new token.") from None
    except (exceptions.Unauthorized, exceptions.Forbidden):
        raise UserError(f"{TOKEN_VARIABLE} may not grade there. Use a teacher's token.") from None
    except exceptions.ResourceDoesNotExist:
        raise UserError("Canvas has no such course or assignment. Check the address.") from None
    except (exceptions.CanvasException, RequestException) as error:
        # Only the kind is shown, since the text may quote a request.
        kind = type(error).__name__
        raise Unreachable(f"{found['site']} gave no usable reply ({kind}). {RERUN}") from None


def token() -> str:
    return token_in(TOKEN_VARIABLE, "Make one in Canvas under Account, Settings, New Access Token")


class Files(Session):
    """Files lie on other hosts too. requests drops the token when a redirect leaves the site."""

    def __init__(self, address: str) -> None:
        super().__init__()
        found = ADDRESS.fullmatch(address)
        self._site = f"{found['site'] if found else ''}/"
        Patient(WAITS, TIMEOUT, may_redirect=True).mounted_on(self)

    def download(self, url: str, size: int) -> bytes:
        return body_of(self.get(url, headers=self._headers(url), stream=True), size)

    def upload(self, submission: Any, name: str, text: str) -> int:
        """For a comment. canvasapi's own way posts a comment for the file alone."""
        data, kind = text.encode(errors="backslashreplace"), "text/html"
        place = f"courses/{submission.course_id}/assignments/{submission.assignment_id}"
        route = f"{place}/submissions/{submission.user_id}/comments/files"
        asked = submission._requester.request(
            "POST", route, name=name, size=len(data), content_type=kind
        ).json()
        form, files = asked["upload_params"], {"file": (name, data, kind)}
        reply = self.post(asked["upload_url"], form, files=files, allow_redirects=False)
        reply.raise_for_status()
        if location := reply.headers.get("Location"):
            if not self._headers(location):
                raise HeldBack(REFUSED)
            reply = self.get(location, headers=self._headers(location))
            reply.raise_for_status()
        return int(reply.json()["id"])

    def _headers(self, url: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {token()}"} if url.startswith(self._site) else {}

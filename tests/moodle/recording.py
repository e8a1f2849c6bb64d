"""Records what a real Moodle answered to a test, and plays that back where there is none."""

import base64
import gzip
import io
import json
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from requests import Response
from requests.adapters import HTTPAdapter

SITE, TOKEN = "http://127.0.0.1:1", "simulated-token"
_COMMENT = "plugindata[assignfeedbackcomments_editor][text]"
_FREE = ("wstoken", "token", _COMMENT)  # so that a change of wording needs no new recording


def _asked(request):
    """What must be the same in a replay, and the comment that it carried."""
    form = dict(parse_qsl(request.body, True)) if isinstance(request.body, str) else {}
    fixed = {name: value for name, value in form.items() if name not in _FREE}
    return {"path": urlsplit(request.url).path, **fixed}, form.get(_COMMENT)


class Recorder:
    def __init__(self, moodle):
        self._moodle, self.steps = moodle, []
        self.url, self.token, self.is_real = moodle.url, moodle.token, True

    def act(self, name, /, **arguments):
        found = self._moodle.act(name, **arguments)
        step = {"act": name, "reply": found}
        if name == "seen":
            step["reply"] = found | {"files": dict.fromkeys(found["files"], "")}
        if name in ("download_all", "worksheet"):
            step = {"act": name, "file": base64.b64encode(arguments["path"].read_bytes()).decode()}
        self.steps.append(step)
        return found

    def send(self, adapter, request, usual, **options):
        reply = usual(adapter, request, **options)
        text = reply.text.replace(self.url.replace("/", r"\/"), SITE)
        if '"userprivateaccesskey"' in text:
            text = json.dumps(
                {k: v for k, v in reply.json().items() if k != "userprivateaccesskey"}
            )
        asked, comment = _asked(request)
        self.steps.append(
            {"asked": asked, "comment": comment, "status": reply.status_code, "text": text}
        )
        return reply


class Player:
    url, token, is_real = SITE, TOKEN, False

    def __init__(self, steps):
        self.steps, self._comments = steps, {}

    def act(self, name, /, **arguments):
        step = self.steps.pop(0)
        assert step.get("act") == name, "a recorded request was not made"
        if "file" in step:
            arguments["path"].write_bytes(base64.b64decode(step["file"]))
        return step.get("reply")

    def send(self, adapter, request, usual, **options):
        step, (asked, comment) = self.steps.pop(0), _asked(request)
        assert asked == step.get("asked"), "if this change is meant, run `make moodle`"
        self._comments |= {step["comment"]: comment} if comment else {}
        reply, text = Response(), step["text"]
        if '"editorfields"' in text:  # Moodle gives back the comment that it was sent
            text = json.dumps(json.loads(text))
            for recorded, sent in self._comments.items():
                text = text.replace(json.dumps(recorded)[1:-1], json.dumps(sent)[1:-1])
        reply.status_code, reply.raw, reply.request = (
            step["status"],
            io.BytesIO(text.encode()),
            request,
        )
        return reply


@contextmanager
def recorded(name, moodle):
    """With a real `moodle`, the recording of that name is made anew."""
    path, usual = Path(__file__).with_name("recorded") / f"{name}.json.gz", HTTPAdapter.send
    site = Recorder(moodle) if moodle else Player(json.loads(gzip.decompress(path.read_bytes())))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            HTTPAdapter, "send", lambda a, r, **options: site.send(a, r, usual, **options)
        )
        patch.setenv("MOODLE_TOKEN", site.token)
        patch.setenv("no_proxy", "127.0.0.1")
        yield site
    if moodle:
        path.write_bytes(gzip.compress(json.dumps(site.steps, indent=1).encode(), mtime=0))
    else:
        assert site.steps == []

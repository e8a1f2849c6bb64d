"""A stand-in for Canvas on the loopback address, with the replies that its API documents.

A second server stands for the storage that files are redirected to, and must never see the token.
"""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qs, parse_qsl, urlsplit

TOKEN = "7~simulated-token"
COURSE = "/api/v1/courses/880"
ASSIGNMENT = f"{COURSE}/assignments/60412"
SUBMISSIONS = f"{ASSIGNMENT}/submissions"
TEACHER = 1
_INCLUDED = {"user", "submission_comments", "submission_history", "group"}


class Storage(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site, self.files, self.tokens = f"http://127.0.0.1:{self.server_port}", {}, []

    def answer(self, request, body):
        self.tokens += filter(None, [request.headers["Authorization"]])
        number = int(request.path.rpartition("/")[2])
        if request.command == "GET":
            return 200, self.files[number], {}
        self.files[number] = body
        return 302, "", {"Location": re.search(rb"http://[\w.:/]+", body)[0].decode()}


class Canvas(HTTPServer):
    def __init__(self, users, storage):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site, self.storage = f"http://127.0.0.1:{self.server_port}", storage
        self.address = f"{self.site}/courses/880/assignments/60412"
        self.assignment = {
            "id": 60412,
            "course_id": 880,
            "name": "Datasets",
            "published": True,
            "points_possible": 10.0,
            "grading_type": "points",
            "anonymize_students": False,
            "group_category_id": None,
            "grade_group_students_individually": False,
            "due_at": None,
        }
        self.submissions = {user: _submission(user) for user in users}
        self.late_policy, self.page_size, self.test_students = None, 3, []
        self.puts, self.requests, self._ids, self._confirmed = [], [], count(9000), set()
        self.before = lambda method, path: None  # may give a reply in place of the usual one
        self.after = lambda user: None  # likewise, once a change has been stored

    def scores(self):
        return {u: "EX" if s["excused"] else s["score"] for u, s in self.submissions.items()}

    def comments(self, user):
        return [posted["comment"] for posted in self.submissions[user]["submission_comments"]]

    def set_due(self, time, users=None):
        self.assignment["due_at"] = self.assignment["due_at"] if users else time
        for user in users or self.submissions:
            self.submissions[user]["cached_due_date"] = time

    def submit(self, user, files, time="2020-01-01T10:00:00Z", kind="online_upload"):
        """The other members of a group get the attempt, and not its files."""
        attachments = []
        for name, text in files.items():
            self.storage.files[number := next(self._ids)] = text.encode()
            url, size = f"{self.site}/files/{number}/download?download_frd=1", len(text.encode())
            attachments.append({"id": number, "display_name": name, "size": size, "url": url})
        for row in self._group_of(user):
            attempt = {"attempt": (row["attempt"] or 0) + 1, "submitted_at": time}
            row.update(attempt, grade_matches_current_submission=row["score"] is None)
            own = {"attachments": attachments} if row["user_id"] == user and files else {}
            earlier = [each for each in row["submission_history"] if each["attempt"]]
            row["submission_history"] = [*earlier, attempt | own | {"submission_type": kind}]

    def grade(self, user, score, by=TEACHER):
        as_one = not self.assignment["grade_group_students_individually"]
        for row in self._group_of(user) if as_one else [self.submissions[user]]:
            row.update(score=score, entered_score=score, excused=False, grader_id=by)
            row["grade_matches_current_submission"] = True

    def _group_of(self, user):
        own = self.submissions[user]
        return (
            [r for r in self.submissions.values() if r["group"] == own["group"]]
            if own["group"]["id"]
            else [own]
        )

    def answer(self, request, body):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            refusal = {"errors": [{"message": "Invalid access token."}]}
            return 401, refusal, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
        self.requests.append((request.command, request.path))
        address = urlsplit(request.path)
        if unusual := self.before(request.command, request.path):
            return unusual
        if request.command == "PUT":
            user = int(address.path.removeprefix(f"{SUBMISSIONS}/"))
            return self.put(user, dict(parse_qsl(body.decode(), True)))
        if request.command == "POST":
            number = next(self._ids)
            params = {"success_url": f"{self.site}/api/v1/files/{number}"}
            return 200, {"upload_url": f"{self.storage.site}/{number}", "upload_params": params}, {}
        return self.get(address.path, parse_qs(address.query))

    def get(self, path, query):
        if path == SUBMISSIONS:
            page, asked = int(query.get("page", [0])[0]), query.get("include[]", [])
            rest = list(self.submissions.values())[page * self.page_size :]
            rest = [{key: s[key] for key in s.keys() - (_INCLUDED - {*asked})} for s in rest]
            includes = "".join(f"&include[]={name}" for name in asked)
            link = {"link": f'<{self.site}{path}?page={page + 1}{includes}>; rel="next"'}
            return 200, rest[: self.page_size], link if rest[self.page_size :] else {}
        if found := re.fullmatch(r"/files/(\d+)/download", path):
            return 302, "", {"Location": f"{self.storage.site}/{found[1]}"}
        if found := re.fullmatch(r"/api/v1/files/(\d+)", path):
            self._confirmed.add(found[1])
            return 200, {"id": int(found[1])}, {}
        if found := re.fullmatch(rf"{SUBMISSIONS}/(\d+)", path):
            return 200, self.submissions[int(found[1])], {}
        found = {
            COURSE: {"id": 880, "name": "Simulated course"},
            ASSIGNMENT: self.assignment,
            f"{COURSE}/search_users": [{"id": user} for user in self.test_students],
            f"{COURSE}/late_policy": self.late_policy and {"late_policy": self.late_policy},
        }.get(path)
        return (404, {"errors": []}, {}) if found is None else (200, found, {})

    def put(self, user, form):
        self.puts.append((user, form))
        submission, file = self.submissions[user], form.get("comment[file_ids][]")
        if file and file not in self._confirmed:
            return 401, {}, {}
        if "submission[posted_grade]" in form:
            posted = form["submission[posted_grade]"]
            self.grade(user, float(posted) if posted else None)
        if form.get("submission[excuse]") == "true":
            submission.update(score=None, entered_score=None, excused=True)
        if text := form.get("comment[text_comment]"):
            posted = {"id": len(self.puts), "author_id": TEACHER, "comment": " ".join(text.split())}
            posted |= {"attempt": int(form.get("comment[attempt]", 0)) or None, "file": file}
            submission["submission_comments"].append(posted)
        return self.after(user) or (200, submission, {})


def _submission(user):
    unset = "score entered_score excused attempt submitted_at cached_due_date grader_id"
    return dict.fromkeys([*unset.split(), "late_policy_status"]) | {
        "assignment_id": 60412,
        "user_id": user,
        "late": False,
        "seconds_late": 0,
        "grade_matches_current_submission": True,
        "group": {"id": None, "name": None},
        "submission_comments": [],
        "submission_history": [{"attempt": None, "submitted_at": None}],
        "user": {"id": user, "name": f"Simulated {user}", "login_id": f"sim{user}"},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        status, body, headers = self.server.answer(self, sent)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        text = body if isinstance(body, str | bytes) else json.dumps(body)
        self.wfile.write(text if isinstance(text, bytes) else text.encode())

    do_PUT = do_POST = do_GET

    def log_message(self, *args):
        pass


@contextmanager
def _serving(server):
    with server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


@contextmanager
def running_canvas(users):
    with _serving(Storage()) as storage, _serving(Canvas(users, storage)) as server:
        yield server

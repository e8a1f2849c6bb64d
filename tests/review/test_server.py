"""What the review server refuses, and how marks meet the rest of the gradebook."""

import pytest

import loaderlab
from loaderlab.gradebook.store import Gradebook
from loaderlab.lms.comments import comment
from loaderlab.review.desk import Desk
from loaderlab.review.server import make_app
from support.programs import refusal
from support.term import RIGHT, WRONG, timed

OWN = {"Origin": "http://localhost"}


def client_of(term):
    return make_app(Desk(term.out), "secret", "Sim TA").test_client()


@pytest.fixture
def client(graded):
    return client_of(graded)


def change(sheet="marks", was="", **cells):
    cells = {"student": "2", "assignment": "hw", "criterion": "clarity"} | cells
    return {"by": "Sim TA", "changes": [{"sheet": sheet, "old": cells, "was": was, "new": cells}]}


def save(client, body, headers=OWN):
    return client.post("/secret/save", json=body, headers=headers)


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/secret/feedback/2.html", {}, 200),
        ("/report.html", {}, 403),
        ("/secreu/report.html", {}, 403),
        ("/sécret/report.html", {}, 403),
        ("/secret/report.html", {"Host": "example.org"}, 400),
        ("/secret/report.html", {"Origin": "http://localhost:9"}, 403),
        ("/secret/report.html", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}, 403),
        ("/secret/results/2.json", {}, 404),
        ("/secret/feedback/../class.json", {}, 404),
        ("/secret/feedback/..%2Freport.html", {}, 404),
        ("/secret/mark?student=../../x&grade=hw", {}, 400),
    ],
)
def test_it_serves_only_its_own_pages_to_whoever_has_the_address(client, path, headers, status):
    assert client.get(path, headers=headers).status_code == status


@pytest.mark.parametrize("headers", [{}, {"Origin": "null"}, {"Origin": "http://example.org"}])
def test_a_save_from_another_origin_is_refused(graded, client, headers):
    assert save(client, change(points="1"), headers).status_code == 403
    assert graded.column("hw")["2"] == "72"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (change(points="11"), "has 10 points"),
        (change(points="-1"), "a number of 0 or more"),
        (change(points="1", student="9"), "no student '9'"),
        (change(points="1", comment="x" * 5001), "`comment` is wrong"),
        (change(points="1", comment="\0"), "`comment` is wrong"),
        (change(points="1") | {"by": " "}, "`by` is wrong"),
        (
            change(points="1") | {"looked": {"student": "2", "grade": "hw", "work": "w0"}},
            "Newer work",
        ),
        (
            change("causes", exercise="hw/ex1", cause="double: squared", cost="19", of="18"),
            "cannot cost 19",
        ),
    ],
)
def test_a_bad_save_changes_nothing(graded, client, body, message):
    client.get("/secret/")
    before = {path: path.read_bytes() for path in graded.out.glob("*.csv")}
    assert message in save(client, body).json["error"]
    assert before == {path: path.read_bytes() for path in graded.out.glob("*.csv")}


def test_two_servers_and_an_editor_share_a_folder(graded, client):
    other = client_of(graded)
    other.get("/secret/")
    assert save(client, change(points="4")).status_code == 200
    assert save(other, change(points="6")).status_code == 409
    assert save(other, change(points="6", student="4")).status_code == 200
    with open(graded.out / "marks.csv", "a") as file:
        file.write("1,hw,clarity,1\n")
    assert "3 of 4 marked" in client.get("/secret/").text
    assert graded.column("hw") == {"1": "91", "2": "76", "3": "72", "4": "78"}


def test_a_save_waits_for_a_grading_run_and_then_says_so(graded, client, monkeypatch):
    monkeypatch.setattr("loaderlab.review.desk._PATIENCE", 0.05)
    with Gradebook(graded.out).opened(pytest.fail):
        assert "Another run is busy" in save(client, change(points="4")).json["error"]


def test_a_ruling_holds_for_later_work_follows_the_weights_and_reaches_comments(graded, client):
    ruling = {"exercise": "hw/ex1", "cause": "double: squared", "cost": "9", "of": "18"}
    save(client, change("causes", **ruling, name="squares it", comment="See the lecture."))
    graded.change("points = 100", "points = 190")
    report = graded.homework("hw", {"1/tiny.py": WRONG, "2/tiny.py": RIGHT})
    assert [grades["hw"] for grades in report.grades.values()] == [162, 180, 162, 162]
    text = comment(report.record("1"), 10_000)
    for part in ("double: squares it   -18 of 36", "See the lecture.", "cost from 36 to 18"):
        assert part in text
    assert report.record("2").rulings == {}


def test_unnamed_failures_group_by_signature_and_a_ruling_counts_before_lateness(term):
    term.set("due.ex1 = 2026-10-01 12:00:00Z\nlate.percent_per_day = 10")
    raising = [
        RIGHT.replace("return x + x", f"raise {e}") for e in ("KeyError", "KeyError", "OSError")
    ]
    term.grade(timed("a", raising[0], 1) | timed("b", raising[1], 2) | timed("c", raising[2], 1))
    client = client_of(term)
    term.change("percent_per_day = 10", "percent_per_day = 50")  # it counts only after `grade`
    moved = save(
        client, change("causes", exercise="ex1", cause="double: one raised KeyError", cost="0")
    )
    assert [(each["student"], each["after"]) for each in moved.json["moved"]] == [
        ("a", "13"),
        ("b", "11.7"),
    ]
    assert "= 11.7  final grade" in loaderlab.explain(term.out, "b", replay=False).text


def test_the_adjustments_outrank_an_override_and_say_so(graded, client):
    graded.adjust("2,hw,,,60")
    save(client, change(criterion="override", points="50"))
    assert graded.column("hw")["2"] == "60"
    assert "not the override of 50" in graded.column("notes")["2"]


def test_a_folder_without_results_is_refused(tmp_path):
    assert "holds no results" in refusal("review", tmp_path)


def test_rows_that_change_nothing_are_reported(graded, client):
    graded.write("grades/marks.csv", "student,assignment,criterion,points\n2,ex1,override,1\n")
    real = next(iter(causes_in(graded)))
    rows = f"hw/ex1,{real}x,0\nhw/ex1,{real},1\n"
    graded.write("grades/causes.csv", f"exercise,cause,cost\n{rows}")
    page = client.get("/secret/report.html").text
    assert ("override of ex1 in marks.csv changes nothing" in page, f"{real}x" in page) == (
        True,
        True,
    )
    attention = graded.homework("hw", graded.files).attention
    (idle,) = attention["Rows of causes.csv that change nothing"]
    assert idle.text.startswith(f"Row 2: nobody has '{real}x'.")


def causes_in(term):
    desk = Desk(term.out)
    with desk.opened():
        return [cause for _, cause in desk.overview.causes]


def test_a_comment_with_a_lone_carriage_return_is_read_back(graded, client):
    body = change("comments", exercise="hw/ex1", line="1", comment="a\rb")
    assert save(client, body).status_code == 200
    graded.homework("hw", graded.files)
    assert [c.text for c in Gradebook(graded.out).load("2").comments["hw/ex1"]] == ["a\rb"]

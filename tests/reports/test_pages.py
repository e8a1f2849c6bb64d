"""What the two plain pages put first, and where their links lead."""

import html
import re
from urllib.parse import unquote

from bs4 import BeautifulSoup

from loaderlab.gradebook.record import Record
from loaderlab.reports.code import code_lines
from loaderlab.reports.overview import Overview
from loaderlab.reports.pages import feedback_page, report_page
from support.findings import changed, graded, mistake
from support.term import RIGHT, STUB, WRONG


def soup(text):
    return BeautifulSoup(text, "html.parser")


def overview_of(*records):
    overview = Overview([], [], [])
    for record in records:
        overview.add(record)
    return overview


def test_the_costliest_finding_comes_first_beside_its_marked_lines():
    slip = graded("ex3", mistake("ex3", "window_target_sliced"))
    core = graded("ex3", mistake("ex3", "window_length_one_more"))
    first = soup(feedback_page(Record(student="s", exercises={"a": slip, "b": core}))).find(
        id="fix-first"
    )
    assert "core, -9.6 of 16" in first.text
    assert "len(self.series) - self.w + 1" in first.select(".marked")[-1].text
    assert "That came from" not in first.text


def test_mistakes_are_ranked_by_cost_and_their_excerpts_name_nobody():
    old = "return len(self.series) - self.w\n"
    core = graded(
        "ex3",
        changed(
            "ex3",
            (old, "zoe_n = len(self.series)  # by Z. Q.\n        return zoe_n - self.w + 1\n"),
        ),
    )
    slip = graded("ex3", mistake("ex3", "window_target_sliced"))
    records = [Record(student=f"s{n}", exercises={"ex3": slip}) for n in range(3)]
    overview = overview_of(*records, Record(student="z", name="Zoe Sim", exercises={"ex3": core}))
    assert [(len(m.students), m.lost) for m in overview.common_mistakes] == [(1, 9.6), (3, 4.8)]
    (excerpt,) = overview.common_mistakes[0].excerpts
    assert ("xxx_n - self.w + 1" in excerpt, re.search("(?i)zoe|Z. Q", excerpt)) == (True, None)


def test_a_check_that_is_the_only_fault_of_most_strong_students_is_listed():
    right, slip = (
        graded("ex3", s) for s in (changed("ex3"), mistake("ex3", "window_target_sliced"))
    )

    def listed(results):
        overview = overview_of(
            *(Record(student=str(n), exercises={"ex3": r}) for n, r in enumerate(results))
        )
        anchors = [item.anchor for items in overview.attention.values() for item in items]
        assert all(soup(report_page(overview)).find(id=anchor) for anchor in anchors)
        return {heading: len(items) for heading, items in overview.attention.items()}

    assert listed([right] * 4 + [slip] * 2) == {}
    assert listed([right] * 2 + [slip] * 4) == {"Checks that strong students failed": 1}
    assert listed([slip] * 6) == {"Checks that nearly everyone failed": 1}


def test_zeros_and_missing_work_are_listed_and_each_link_finds_its_place(term):
    blank = "def double(x): ...\nclass Squares: ..."
    term.grade({"a/tiny.py": RIGHT, "c/tiny.py": RIGHT}, "ex2")
    term.adjust("a,ex1,,,14")
    files = {"a/tiny.py": WRONG, "b/tiny.py": blank, "d/tiny.py": STUB.replace("(x):", "(x)")}
    report = term.grade(files, roster="id,name\na,Sim A\nb,Sim B\nc,Sim B\nd,Sim D\ne,Sim E")
    assert {
        heading: [item.student for item in items] for heading, items in report.attention.items()
    } == {
        "Files that cannot be imported, and so earn nothing": ["d"],
        "Handed in, and earned nothing": ["b"],
        "Handed in nothing": ["e"],
        "Missing work": ["b", "c", "d"],
    }
    page = soup((term.out / "report.html").read_text())
    links = [a for a in page.select("#attention a, #reteach a") if "#" in a["href"]]
    assert {a.text for a in links} == {"Sim A", "Sim B (b)", "Sim B (c)", "Sim D"}
    for path, _, anchor in (unquote(a["href"]).partition("#") for a in links):
        assert soup((term.out / path).read_text()).find(id=anchor), (path, anchor)
    assert [mark["title"] for mark in page.select("#students abbr")] == ["set by the instructor"]
    assert "set by the instructor" in soup((term.out / "feedback/a.html").read_text()).header.text


def test_colouring_keeps_every_character_and_every_line_number():
    source = '\n\nx = """a\n<b>\tc"""\x0c  # é\r\n\ufeffdef f(:\n' + "y = 1"
    for text in (source, source + "#" * 500):
        shown = [html.unescape(re.sub("<.*?>", "", line.html)) for line in code_lines(text)]
        assert shown == text.split("\n")

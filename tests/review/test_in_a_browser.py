"""`loaderlab review`, as a marker uses it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import loaderlab
from support.canvas_class import MARKUP
from support.exports import listed, read_csv
from support.programs import loaderlab as command
from support.term import WRONG

CANVAS = "Student,ID,Section,hw (6)\n    Points Possible,,,100\n" + "".join(
    f"Sim {n},{n},A,\n" for n in range(1, 5)
)


def typed(page, first, second):
    page.keyboard.type(first)
    page.keyboard.press("Tab")
    page.keyboard.type(second)


def saved(page, key="Enter"):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_marking_by_keyboard_then_a_regrade_and_the_export(graded, site, page):
    page.goto(site)
    page.get_by_role("link", name="Mark the next").press("Enter")
    expect(page.locator("[data-first]")).to_be_focused()
    typed(page, "9", "=Tidy")
    saved(page, "Control+Enter")
    expect(page.locator("h1")).to_contain_text("Sim Bo (2)")
    expect(page.locator("nav")).to_contain_text("1 of 4 marked")
    assert page.locator("datalist option").get_attribute("value") == "=Tidy"
    page.keyboard.type("7,5")
    page.keyboard.press("Escape")
    typed(page, "c6", MARKUP)
    saved(page)
    expect(page.locator(".code .said")).to_have_text(MARKUP)
    saved(page, "n")
    page.get_by_role("group", name="Override").get_by_label("Of 100").fill("50")
    saved(page)
    assert (page.locator("img").count(), page.title()) == (0, f"{MARKUP}, hw")
    assert graded.column("hw") == {"1": "99", "2": "79.5", "3": "50", "4": "72"}
    assert read_csv(graded.out / "marks.csv")[1][3:7:3] == ["9", "Sim TA"]

    report = graded.homework("hw", {"2/tiny.py": f"import os\n\n{WRONG}"}, regrade=True)
    assert [grades["hw"] for grades in report.grades.values()] == [99, 79.5, 50, 72]
    (doubt,) = report.attention["Grades to confirm"]
    assert "changed since the mark for clarity and a comment on hw/ex1" in doubt.text
    assert ">=Tidy<" in (graded.out / "feedback/1.html").read_text()
    done = command("export", "canvas", graded.out, graded.write("canvas.csv", CANVAS))
    assert (listed(done, "Not marked"), listed(done, "other work")) == (["4"], ["2"])
    sent = [row[-1] for row in read_csv(graded.out / "canvas-upload.csv")[2:]]
    assert sent == ["99.00", "79.50", "50.00", "72.00"]

    page.goto(f"{site}mark?student=2&grade=hw")
    assert page.get_by_label("Line").first.input_value() == "8"  # it followed its line
    page.get_by_role("button", name="Save", exact=True).focus()
    saved(page)
    assert graded.column("notes")["2"] == ""


def test_a_cause_is_previewed_reaches_its_whole_group_and_is_undone(graded, site, page):
    before = (graded.out / "grades.csv").read_bytes()
    page.goto(site)
    page.click(".mistake > summary")
    page.get_by_role("link", name="Mark them all").click()
    page.get_by_label("Comment").fill("We covered this badly.\nSorry.")
    page.get_by_label("Cost").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("#preview li")).to_have_count(3)
    expect(page.locator("#preview li").first).to_have_text("Sim Bo (2), hw: 72 → 87")
    assert (graded.out / "grades.csv").read_bytes() == before
    saved(page)
    assert graded.column("hw") == {"1": "90", "2": "87", "3": "87", "4": "87"}
    assert "We covered this badly." in (graded.out / "feedback/4.html").read_text()
    with page.expect_navigation():
        page.click("#undo")
    assert (graded.out / "grades.csv").read_bytes() == before
    assert "We covered" not in (graded.out / "feedback/4.html").read_text()


def test_a_second_tab_is_told_what_it_would_overwrite(graded, site, page):
    other = page.context.new_page()
    for tab, points in [(page, "4"), (other, "6")]:
        tab.goto(f"{site}mark?student=1&grade=hw")
        tab.keyboard.type(points)
    saved(page)
    other.keyboard.press("Enter")
    expect(other.get_by_role("alert")).to_contain_text(
        "Sim TA has changed this since you opened it, to: points 4"
    )
    assert graded.column("hw")["1"] == "94"
    saved(other)
    assert graded.column("hw")["1"] == "96"


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.slow
def test_every_page_is_accessible_fits_a_phone_and_prints_its_code(graded, site, page, theme):
    graded.write("grades/comments.csv", "student,exercise,line,comment\n2,hw/ex1,6,Look here")
    graded.write("grades/marks.csv", "student,assignment,criterion,points\n2,hw,override,5")
    loaderlab.find_similar(graded.out)
    page.set_viewport_size({"width": 360, "height": 700})
    cause = "cause?exercise=hw/ex1&cause=double: squared"
    for view in (
        "report.html",
        "mark?student=2&grade=hw",
        cause,
        "mark?student=x&grade=hw",
        "feedback/2.html",
    ):
        page.emulate_media(color_scheme=theme)
        page.goto(site + view)
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        faults = Axe().run(page).response["violations"]
        assert [(view, f["id"], f["nodes"][0]["html"]) for f in faults] == []
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
    page.reload()
    code = page.locator("[data-slot] code", has_text="def double")
    assert not code.evaluate("line => line.checkVisibility()")
    page.emulate_media(media="print")
    assert code.evaluate("line => line.checkVisibility()")

"""`export canvas` and `export moodle`, on simulated downloads."""

import os
import zipfile
from dataclasses import replace

import pytest

from support import write_files, zipped
from support.exports import (
    ADVICE,
    BROKEN,
    MISSING,
    SECRET,
    graded,
    listed,
    read_csv,
    record,
    save,
    simulated_class,
)
from support.programs import loaderlab, refusal

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (7),ex1: Tiny (60412),Override Score (2026)
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,10.00,(read only)
"Simulated, Änn",101,S1,ann,A,,4.00,,
"=Simulated, Bo",102,S2,bo,A,,3.00,9.00,
"Simulated, Cy",103,S3,cy,A,,,,
"Simulated, Di",104,S4,di,A,,,,
"Simulated, Ed",105,S5,ed,A,,,,
"Simulated, Flo",106,S6,flo,A,,,,
"Simulated, Gus",107,S7,gus,A,,,6.00,
"Student, Test",49001,,5d1c0b7e9a,A,,,,
"""
MOODLE = """\
Identifier,Full name,Grade,Maximum grade,Grade can be changed,Last modified (grade),\
Feedback comments
Participant 101,=Simulated Ann,,10.00,Yes,-,
Participant 102,Simulated Bo,9.00,10.00,Yes,"Friday, 9 October 2026",- See <b>me</b>
Participant 103,Simulated Cy,,10.00,Yes,-,
Participant 104,Simulated Di,,10.00,Yes,-,
Participant 105,Simulated Ed,,10.00,Yes,-,
Participant 106,Simulated Flo,,10.00,Yes,-,
Participant 107,Simulated Gus,6.00,10.00,Yes,-,
"""
SHEETS = {"canvas": CANVAS, "moodle": MOODLE}


@pytest.fixture
def command(tmp_path):
    def make(system, text=None, results=None):
        sheet = write_files(tmp_path, {"in.csv": text or SHEETS[system]}) / "in.csv"
        results = results or simulated_class(tmp_path)
        return "export", system, results, sheet, "--out", tmp_path / "out.csv"

    return make


def canvas_grades(folder, delimiter=","):
    return {line[1]: line[-1] for line in read_csv(folder / "out.csv", delimiter)[2:]}


def test_canvas_gets_final_grades_in_one_column(command, tmp_path):
    done = loaderlab(*command("canvas"))
    assert (tmp_path / "out.csv").read_bytes().decode() == (
        "Student,ID,SIS User ID,SIS Login ID,Section,ex1: Tiny (60412)\n"
        "    Points Possible,,,,,10.00\n"
        '"Simulated, Änn",101,S1,ann,A,10.00\n'
        '"\'=Simulated, Bo",102,S2,bo,A,7.20\n'
        '"Simulated, Cy",103,S3,cy,A,5.00\n'
        '"Simulated, Di",104,S4,di,A,EX\n'
    )
    assert "102 (=Simulated, Bo): 9.00 -> 7.20" in done.stderr


@pytest.mark.parametrize("system", SHEETS)
@pytest.mark.parametrize("zeros", [[], ["--zero-missing"]])
def test_everyone_left_out_is_listed_and_a_fault_is_no_zero(command, tmp_path, system, zeros):
    done = loaderlab(*command(system), *zeros)
    written = (tmp_path / "out.csv").read_text("utf-8")
    assert (done.returncode, listed(done, "grader failed")) == (1, ["106"])
    assert listed(done, "results only") == ["199"]
    assert listed(done, "No result, so their grade stays") == ["107"]
    assert listed(done, "No answer, so given 0" if zeros else "No answer, so left") == ["105"]
    assert [name in written for name in ("Ed", "Flo", "Gus")] == [bool(zeros), False, False]


def test_canvas_keeps_the_dialect(command, tmp_path):
    text = "\ufeff" + CANVAS.replace(",", ";").replace(".00", ",00").replace("\n", "\r\n")
    loaderlab(*command("canvas", text))
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfStudent;ID;")
    assert (tmp_path / "out.csv").read_bytes().endswith(b";EX\r\n")
    assert canvas_grades(tmp_path, ";")["102"] == "7,20"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_sheet_in_another_encoding_goes_back_as_utf8(command, tmp_path, encoding):
    loaderlab(*command("canvas", CANVAS.encode(encoding)))
    assert read_csv(tmp_path / "out.csv")[2] == ["Simulated, Änn", "101", "S1", "ann", "A", "10.00"]


def test_canvas_keeps_ex_and_passes_over_the_unassigned(command, tmp_path):
    text = CANVAS.replace("4.00,,", "4.00,EX,").replace("9.00", "N/A")
    done = loaderlab(*command("canvas", text))
    assert canvas_grades(tmp_path) == {"101": "EX", "103": "5.00", "104": "EX"}
    assert (listed(done, "Kept as excused"), listed(done, "Not assigned")) == (["101"], ["102"])


@pytest.mark.parametrize(
    ("points", "grade"), [("10", "7.20"), ('"1,000.00"', "720.00"), ('"2.000,00"', "1440,00")]
)
def test_points_as_they_are_written(command, tmp_path, points, grade):
    loaderlab(*command("canvas", CANVAS.replace("10.00", points)))
    assert canvas_grades(tmp_path)["102"] == grade


@pytest.mark.parametrize("asked", ["essay", "7", "Essay (7)"])
def test_an_unclear_column_is_asked_for(command, tmp_path, asked):
    arguments = command("canvas", CANVAS.replace("ex1:", "ex10:"))
    assert "of these: Essay (7); ex10: Tiny (60412)." in refusal(*arguments)
    loaderlab(*arguments, "--assignment", asked)
    assert canvas_grades(tmp_path)["102"] == "3.60"


def test_a_lone_assignment_is_taken_unless_it_names_another_exercise(command, tmp_path):
    text = "Student,ID,Section,Week 1 \uff089\uff09\nPoints Possible,,,30\nSimulated,102,A,\n"
    loaderlab(*command("canvas", text))
    assert canvas_grades(tmp_path) == {"102": "21.60"}
    assert read_csv(tmp_path / "out.csv")[0][-1] == "Week 1 (9)"
    assert "--assignment" in refusal(*command("canvas", text.replace("Week 1", "Ex 2")))


def test_several_exercises_are_added_up_only_when_asked(command, tmp_path):
    results = save(
        tmp_path,
        record("ann", ex1=graded(), ex2=graded(right=True)),
        record("bo", {"excused": True}, ex1=MISSING, ex2=graded()),
        record("cy", ex1=graded(right=True)),
        record("di", ex1=graded(), ex2=BROKEN),
    )
    arguments = *command("canvas", results=results), "--assignment", "60412"
    assert "several exercises (ex1, ex2)" in refusal(*arguments)
    assert "no results for ex3" in refusal(*arguments, "-e", "ex3")
    done = loaderlab(*arguments, "-e", "ex1", "-e", "ex2")
    assert canvas_grades(tmp_path) == {"101": "9.00", "102": "8.00", "103": "5.00"}
    assert (listed(done, "Part is missing"), listed(done, "grader failed")) == (["cy"], ["di"])
    assert loaderlab(*arguments, "-e", "ex1").returncode == 0
    assert canvas_grades(tmp_path) == {"101": "8.00", "102": "EX", "103": "10.00", "104": "8.00"}


def test_moodle_gets_grades_comments_and_feedback(command, tmp_path):
    done = loaderlab(*command("moodle"))
    titles, ann, bo, cy = read_csv(tmp_path / "out.csv")
    assert ",".join(titles) == MOODLE.splitlines()[0]
    assert ann[:-1] == ["Participant 101", "'=Simulated Ann", "10.00", "10.00", "Yes", "-"]
    assert (bo[2], bo[5], cy[2]) == ("7.20", "Friday, 9 October 2026", "5.00")
    assert f"<br>    {ADVICE}<br>" in bo[-1]
    assert "returned &lt;img" in bo[-1]
    assert bo[-1].endswith("</p>- See <b>me</b>")
    assert listed(done, "Excused") == ["104"]
    with zipfile.ZipFile(tmp_path / "out-feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    name = "Participant_{}_assignsubmission_file_/feedback.html".format
    assert list(pages) == [name(101), name(102), name(103)]
    assert ADVICE in pages[name(102)]
    assert SECRET not in pages[name(103)] + cy[-1]


def test_moodle_comments_do_not_pile_up(command, tmp_path):
    loaderlab(*command("moodle"))
    first = (tmp_path / "out.csv").read_bytes()
    loaderlab(*command("moodle", first))
    assert (tmp_path / "out.csv").read_bytes() == first


def test_grades_that_moodle_would_drop_are_named(command, tmp_path):
    results = save(
        tmp_path,
        record("101", {"override": 20}, ex1=graded()),
        record("102", {"override": 0}, ex1=graded()),
        record("103", ex1=graded()),
    )
    done = loaderlab(*command("moodle", MOODLE.replace("Cy,,10.00,Yes", "Cy,,10.00,No"), results))
    assert [line[2] for line in read_csv(tmp_path / "out.csv")[1:]] == ["10.00", "0.00"]
    found = [listed(done, reason) for reason in ("Cut to the maximum", "skip a 0", "Locked")]
    assert found == [["101"], ["102"], ["103"]]


@pytest.mark.parametrize(
    ("titles", "participant", "options", "grade"),
    [
        ("ID;Bewertung;Bestwertung;Feedback als Kommentar", "Teilnehmer/in102", [], "7,20"),
        ("Identifiant;Note;Note maximale;Feedback par commentaires", "Participant102", [], "7,20"),
        ("Identifier;Grade;Maximum Grade;Feedback comments", "Participant 102", [], "7.20"),
        (
            "識別子;評点;最大評点;コメント",
            "参加者102",
            ["--grade-column", "評点", "--comment-column", "コメント"],
            "7,20",
        ),
    ],
)
def test_translated_worksheets(command, tmp_path, titles, participant, options, grade):
    done = loaderlab(*command("moodle", f"{titles}\n{participant};;10,00;\n"), *options)
    written, line = read_csv(tmp_path / "out.csv", ";")
    assert (written, line[:3]) == (titles.split(";"), [participant, grade, "10,00"])
    assert ADVICE in line[3]
    assert "Semicolon" in done.stdout


@pytest.mark.parametrize(
    ("system", "content", "says"),
    [
        ("canvas", MOODLE, "is not a Canvas gradebook export"),
        ("canvas", zipped({"a.py": "é" * 99}), "a Canvas gradebook export was expected"),
        ("canvas", CANVAS.replace("10.00", "1.000"), "row 3: the points under"),
        ("canvas", CANVAS.replace("10.00", "0.00"), "points above 0"),
        ("canvas", CANVAS.replace("Points Possible", ""), "no `Points Possible` row"),
        ("canvas", CANVAS.replace(",10", ",20"), "No id in"),
        ("canvas", CANVAS.replace(",107,", ",1.2E+11,"), "row 10: '1.2E+11' is not an id"),
        ("moodle", CANVAS, "is not a Moodle grading worksheet"),
        ("moodle", "id,grade\n101,5\n", "no identifier such as"),
        ("moodle", MOODLE.replace("Maximum grade", "Scale"), "a scale is used"),
        ("moodle", MOODLE.replace("Participant 1", "Participant 2"), "No id in"),
    ],
    ids=lambda value: value if len(value) < 45 else "",
)
def test_wrong_files(command, tmp_path, system, content, says):
    assert says in refusal(*command(system, content))
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("system", SHEETS)
def test_inputs_are_never_overwritten(command, tmp_path, system):
    *arguments, _ = command(system)
    (tmp_path / "link.csv").symlink_to("in.csv")
    write_files(tmp_path, {"grades/adjustments.csv": "student\n"})
    for name in ("in.csv", "link.csv", "grades/adjustments.csv", "grades/results/101.json"):
        assert "would overwrite an input" in refusal(*arguments, tmp_path / name)
    assert (tmp_path / "in.csv").read_text("utf-8") == SHEETS[system]
    assert str(tmp_path / "grades" / f"{system}-upload.csv") in loaderlab(*arguments[:-1]).stdout


def test_unfinished_and_outdated_results(command, tmp_path):
    assert "holds no results" in refusal(*command("canvas", results=tmp_path))
    arguments = command("canvas")
    write_files(tmp_path / "grades", {"grades.csv": "", "adjustments.csv": ""})
    os.utime(tmp_path / "grades/grades.csv", (1, 1))
    assert "adjustments.csv is newer than the grades" in loaderlab(*arguments).stderr
    settled = record("101", ex1=graded())
    for stopped in ({"standings": {}}, {"exercises": {"ex1": graded(right=True)}}):
        save(tmp_path, replace(settled, **stopped))
        assert "101.json has no final grade yet" in refusal(*arguments)

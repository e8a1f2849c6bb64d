"""Finds where a student has done an exercise, by the rule that the grader goes by."""

from dataclasses import dataclass
from pathlib import Path

from loaderlab.intake.choose import Wanted, choose_answer, is_stub
from loaderlab.intake.entries import file_entry
from loaderlab.intake.layouts import Owned
from loaderlab.intake.work import read_work
from loaderlab.practice.outline import read_stub


@dataclass(frozen=True)
class Answer:
    path: Path  # the file or the notebook that counts
    source: bytes
    edited: list[Path]  # it among them, unless the exercise is untouched
    cautions: list[str]


def notebook_of(folder: Path) -> Path:
    return folder.parents[1] / f"{folder.name}.ipynb"


def find_answer(file: Path) -> Answer:
    paths = {path.name: path for path in (file, notebook_of(file.parent)) if path.is_file()}
    work = read_work([Owned("", file_entry(path, (name,))) for name, path in paths.items()])
    wanted = Wanted(file.name, read_stub(file).encode(), ())
    choice = choose_answer(work.files, wanted)
    edited = [paths[each.path] for each in work.files if not is_stub(each.source, wanted)]
    if not (choice.file and edited):
        return Answer(file, file.read_bytes() if file.is_file() else b"", edited, work.notes)
    path, cautions = paths[choice.file.path], work.notes
    if choice.note:
        (other,) = {*paths.values()} - {path}
        cautions.append(
            f"You have edited both {path.name} and {other.name}. {path.name} is what will be "
            f"graded. If your work is in {other.name}, copy it over, or move {path.name} away."
        )
    return Answer(path, choice.file.source, edited, cautions)

"""The allow-list: every file of a handout, by its path there."""

import re
from dataclasses import replace
from pathlib import Path
from string import Template

from loaderlab.course.model import Course, Exercise
from loaderlab.course.stubs import make_stub
from loaderlab.errors import UserError
from loaderlab.practice.outline import OUTLINE_FILE, read_outline
from loaderlab.release.brief import front_page
from loaderlab.release.cutting import set_files
from loaderlab.release.markdown import without_dead_links

_PACKAGE = Path(__file__).parents[1]
_STUDENT_CODE = (
    *("__init__.py", "moved.py", "version.py"),
    *(
        f"intake/{name}.py"
        for name in ("__init__", "choose", "entries", "layouts", "notebook", "work")
    ),
    *(
        "audit/*.py",
        "audit/*.toml",
        "checks/*.py",
        "checks/*.toml",
        "contracts/*.py",
        "cuda/*.py",
        "wire/*.py",
        "runner/*.py",
        "practice/*.py",
        "practice/*.toml",
    ),
)
_ASSIGNMENT_FILES = ("README.md", "test_public.py", "advice.toml", "hints.toml")
_OWN_LINK = re.compile(r"\]\((?:\./)?(\w[\w./-]*)\)")
_DATA_NAME = re.compile(r"source_data/(\w[\w./-]*\w)")


def handout_files(course: Course) -> dict[str, bytes]:
    files = {
        f"loaderlab/{path.relative_to(_PACKAGE).as_posix()}": path.read_bytes()
        for pattern in _STUDENT_CODE
        for path in sorted(_PACKAGE.glob(pattern))
    }
    first = course.exercises[0]
    front = f"{front_page(course, course.scheme)}\n\n" if course.scheme else ""
    for path in sorted(Path(__file__).with_name("templates").glob("*.template")):
        values = {"exercise": first.id, "file": first.file, "assignment": front}
        files[path.stem] = Template(path.read_text("utf-8")).substitute(values).encode()
    copied = [course.root / "assignments" / "README.md", course.root / "source_data" / "README.md"]
    made: dict[str, bytes] = {}
    for exercise in course.exercises:
        own = _made_files(course, exercise)
        copied += _listed_files(exercise, own)
        made |= {f"assignments/{exercise.id}/{name}": text.encode() for name, text in own.items()}
    files |= {p.relative_to(course.root).as_posix(): p.read_bytes() for p in copied if p.is_file()}
    for absent in {*course.all_ids} - {exercise.id for exercise in course.exercises}:
        if shared := files.get("assignments/README.md"):  # its commands name an exercise
            command = rf"(?<=pytest assignments/){re.escape(absent)}\b".encode()
            files["assignments/README.md"] = re.sub(command, first.id.encode(), shared)
    return without_dead_links(files | made)


def _made_files(course: Course, exercise: Exercise) -> dict[str, str]:
    """The course's own stub is not copied, since it may have been filled in."""
    stub = {exercise.file: make_stub(exercise)}
    if not course.scheme:
        outline = replace(read_outline(exercise.stub.parent), stub=stub[exercise.file])
        return stub | {OUTLINE_FILE: outline.to_json()}
    return stub | set_files(course, course.scheme, exercise)


def _listed_files(exercise: Exercise, made: dict[str, str]) -> list[Path]:
    """The standard files, those that the lesson links in its folder, and the data that it names."""
    folder, data = exercise.stub.parent, exercise.root / "source_data"
    standard = [folder / name for name in _ASSIGNMENT_FILES if (folder / name).is_file()]
    text = "\n".join(made.get(p.name) or p.read_text("utf-8-sig", "replace") for p in standard)
    named = [folder / name for name in _OWN_LINK.findall(text) if ".." not in name]
    named += [data / name for name in _DATA_NAME.findall(text) if ".." not in name]
    if missing := [path for path in named if not path.exists()]:
        raise UserError(f"{exercise.id} refers to {missing[0]}, which is missing. Restore it.")
    return [*standard, *named, *(inner for path in named for inner in sorted(path.rglob("*")))]

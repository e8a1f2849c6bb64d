"""Makes a handout, scans it for secrets, proves it, and writes it."""

from pathlib import Path

from loaderlab.course.load import load_course
from loaderlab.course.model import Course
from loaderlab.release.contents import handout_files
from loaderlab.release.deliver import deliver
from loaderlab.release.leaks import refuse_leaks
from loaderlab.release.notebooks import make_notebook
from loaderlab.release.proof import prove_handout


def write_handout(course: Course, out: Path, notebooks: bool = False) -> list[str]:
    """Returns the files that someone had changed there, and that were kept."""
    files = handout_files(course)
    for exercise in course.exercises if notebooks else ():
        part = course.scheme.parts[exercise.id] if course.scheme else None
        files[f"{exercise.id}.ipynb"] = make_notebook(exercise, course.seed, files, part)
    refuse_leaks(files, load_course(course.root))  # those of the other exercises too
    prove_handout(files, course)
    return deliver(files, out, course.root)

"""An nbgrader course's folders and gradebook, as its own settings place them."""

import glob
import os
import sysconfig
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import SQLAlchemyError
from traitlets.config import Application

from loaderlab.errors import UserError

_SETTINGS = "nbgrader_config.py"
_SIGNS = (_SETTINGS, "gradebook.db", "source", "release", "submitted")


class Folders:
    def __init__(self, root: Path) -> None:
        names = {path.name for path in root.iterdir()} if root.is_dir() else None
        if names is None or (names and names.isdisjoint(_SIGNS)):
            raise UserError(
                f"{root} is not an nbgrader course. Give the folder that holds {_SETTINGS}, "
                "source/ and submitted/, or an empty one."
            )
        self.root = root.resolve()
        self._settings = CourseDirectory(config=_config(self.root), root=str(self.root))
        self.submitted = self.root / self._settings.submitted_directory
        self.file_mode = 0o664 if self._settings.groupshared else 0o644

    def path(self, step: str, student: str, assignment: str) -> Path:
        folder = getattr(self._settings, f"{step}_directory")
        return Path(self._settings.format_path(folder, student, assignment))

    def students(self, assignment: str) -> list[str]:
        return self._matching("submitted", "*", assignment)

    def assignments(self, exercises: Mapping[str, set[str]], asked: str) -> dict[str, list[str]]:
        """Each assignment's exercises: by source/, or else by the folders they were answered in."""
        if asked and (asked != Path(asked).name or asked == ".."):
            raise UserError(f"{asked!r} is not an assignment's name. Give it without a folder.")
        known = self._matching("source", ".", "*")
        if asked and known and asked not in known:
            raise UserError(
                f"There is no assignment {asked}. Use {', '.join(known)} as --assignment."
            )
        grouped = defaultdict(list)
        for exercise, answered_in in exercises.items():
            found = [name for name in known if self._holds(name, exercise)]
            found = found or sorted(filter(self.students, answered_in))
            if len(found) > 1 and not asked:
                raise UserError(f"{exercise} is in {' and '.join(found)}. Give --assignment.")
            if known and not found and not asked:
                raise UserError(
                    f"No assignment in {self.root} has {exercise}.ipynb. "
                    "Give --assignment, or choose other exercises with -e."
                )
            if not asked or not found or asked in found:
                grouped[asked or next(iter(found), exercise)].append(exercise)
        if not grouped:
            raise UserError(f"{asked} has none of {', '.join(exercises)}. Check --assignment.")
        return grouped

    def timestamp(self, student: str, assignment: str) -> datetime | None:
        """In UTC without a zone, as nbgrader keeps it."""
        folder = self.path("submitted", student, assignment)
        try:
            found: datetime | None = self._settings.get_existing_timestamp(str(folder))
        except (ValueError, AttributeError):  # the second is nbgrader failing to report the first
            return None
        return found

    @contextmanager
    def gradebook(self, file: Path | None) -> Iterator[Any]:
        url = f"sqlite:///{file.resolve()}" if file else self._settings.db_url
        # A new gradebook is stamped by the `alembic` on PATH, which is ours only in an active venv.
        search = [sysconfig.get_path("scripts"), *os.get_exec_path()]
        try:
            with (
                patch.dict(os.environ, PATH=os.pathsep.join(search)),
                _inside(self.root),
                Gradebook(url, self._settings.course_id or "default_course") as book,
            ):
                yield book
        except SQLAlchemyError as error:
            cause = str(getattr(error, "orig", type(error).__name__)).splitlines()[0]
            raise UserError(
                f"{file or self.root} has no usable nbgrader gradebook ({cause}). "
                "Close other programs that use it, or try `nbgrader db upgrade`."
            ) from None

    def _holds(self, assignment: str, exercise: str) -> bool:
        source = self.path("source", ".", assignment)
        return (source / f"{exercise}.ipynb").exists() or (
            source / "assignments" / exercise
        ).exists()

    def _matching(self, step: str, student: str, assignment: str) -> list[str]:
        """The values of the one `*` for which that folder exists."""
        before, _, after = str(self.path(step, student, assignment)).rpartition("*")
        found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
        return sorted(p.removeprefix(before).removesuffix(after) for p in found if os.path.isdir(p))


def _config(root: Path) -> Any:
    loader = Application(raise_config_file_errors=True)
    try:
        with _inside(root):
            loader.load_config_file(_SETTINGS, [str(root), *jupyter_config_path()])
    except Exception as error:  # the file is the instructor's own Python
        raise UserError(f"{_SETTINGS} failed ({error!r}). Correct it.") from error
    return loader.config


@contextmanager
def _inside(folder: Path) -> Iterator[None]:
    """nbgrader is run from the course's folder, so its settings may hold relative paths."""
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)

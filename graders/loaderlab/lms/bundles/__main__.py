"""What a bundle's script runs, in the bundle's folder. Only staff see what this prints."""

import json
import sys
from pathlib import Path

from loaderlab.course.load import load_course
from loaderlab.errors import LoaderlabError
from loaderlab.gradebook.store import write_whole
from loaderlab.homework.setting import with_scheme
from loaderlab.lms.bundles import gradescope, prairielearn
from loaderlab.lms.bundles.contents import COURSE_FOLDER, SETTINGS_FILE, Settings

_RESULTS = {"gradescope": gradescope.results, "prairielearn": prairielearn.results}


def main(lms: str, source: Path) -> None:
    settings = Settings.model_validate_json((source / SETTINGS_FILE).read_bytes())
    course = load_course(source / COURSE_FOLDER)
    course = with_scheme(course, settings.scheme) if settings.scheme else course
    results = _RESULTS[lms](course, settings, source.parent)
    path = source.parent / "results" / "results.json"
    write_whole(path, json.dumps(results, ensure_ascii=False, allow_nan=False))
    path.chmod(0o644)  # the LMS may read it from outside the container, as another user


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path.cwd())
    except LoaderlabError as error:
        sys.exit(f"error: {error}")

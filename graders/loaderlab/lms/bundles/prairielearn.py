"""A PrairieLearn question with an external grader, and the results.json that it leaves."""

import html
import json
import shutil
import uuid
from pathlib import Path
from typing import Any

from loaderlab.course.model import Course
from loaderlab.course.shipping import write_files
from loaderlab.errors import UserError
from loaderlab.lms.bundles import contents
from loaderlab.lms.bundles.contents import Settings, Visibility
from loaderlab.lms.bundles.rows import rows, summary
from loaderlab.lms.bundles.submission import NOT_GRADED, grade_submission

MAX_SECONDS = 600


def require_question_folder(out: Path, course: Course) -> None:
    """A new folder, or one that this command made for the same exercises."""
    earlier = out / "tests" / contents.SETTINGS_FILE
    if earlier.is_file():
        had = Settings.model_validate_json(earlier.read_bytes()).exercises
        if had != [exercise.id for exercise in course.exercises]:
            raise UserError(f"{out} is the question for {', '.join(had)}. Name a new folder.")
    elif out.suffix.lower() == ".zip":
        raise UserError(f"{out} is a zip's name. A question is a folder, such as questions/ex3.")
    elif out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} already exists. Name a new or empty folder for the question.")


def write_question(
    out: Path, course: Course, hidden: Visibility, image: str, torch_index: str | None
) -> list[str]:
    """Returns the files that were there already and stay, since instructors edit them."""
    script = contents.entry_script("prairielearn", "grade", "tests", _ungradable(NOT_GRADED))
    folders = {
        "tests": contents.grader_files(course, hidden) | {"run.sh": script},
        "image": contents.setup_files(course, torch_index)
        | {"Dockerfile": contents.template("Dockerfile")},
    }
    editable = {
        "info.json": json.dumps(_info(course, image), indent=2).encode() + b"\n",
        "question.html": _page(course),
    }
    kept = [name for name in editable if (out / name).exists()]
    if (out / "tests").exists():
        shutil.rmtree(out / "tests")
    for folder, files in folders.items():
        write_files(out / folder, files | {".gitattributes": b"*.sh text eol=lf\n"})
    write_files(out, {name: data for name, data in editable.items() if name not in kept})
    if "info.json" in kept and "/" in image and (old := image_of(out)) != image:
        text = (out / "info.json").read_text("utf-8")
        (out / "info.json").write_text(text.replace(json.dumps(old), json.dumps(image)), "utf-8")
    return kept


def image_of(question: Path) -> str:
    try:
        return str(
            json.loads((question / "info.json").read_bytes())["externalGradingOptions"]["image"]
        )
    except (ValueError, KeyError, TypeError):
        raise UserError(
            f"{question / 'info.json'} names no image. Mend it, or delete it."
        ) from None


def _info(course: Course, image: str) -> dict[str, Any]:
    return {
        "uuid": str(uuid.uuid4()),
        "title": course.scheme.title
        if course.scheme
        else "; ".join(e.title for e in course.exercises),
        "topic": "PyTorch data loading",
        "type": "v3",
        "singleVariant": True,
        "gradingMethod": "External",
        "externalGradingOptions": {
            "enabled": True,
            "image": image,
            "entrypoint": "/grade/tests/run.sh",
            "timeout": min(contents.longest_seconds(course), MAX_SECONDS),
        },
    }


def _page(course: Course) -> bytes:
    lines = (html.escape(f"{e.id}, {e.title}: {e.file}") for e in course.exercises)
    items = "\n".join(f"    <li>{line}</li>" for line in lines)
    # The page is a Mustache template.
    return contents.template("question.html", EXERCISES=items.replace("{", "&#123;"))


def results(course: Course, settings: Settings, job: Path) -> dict[str, Any]:
    (job / "student").mkdir(exist_ok=True)  # absent if nothing was uploaded
    outcome = grade_submission(course, settings.course_files, job, job / "student")
    if all(part.result.status == "missing" for part in outcome.parts):
        return _ungradable(*summary(outcome).splitlines())
    tests = [
        {"name": row.name, "points": row.score, "max_points": row.out_of, "message": row.text}
        for row in rows(outcome, with_hidden=settings.hidden == "visible")
    ]
    score = min(1, outcome.score / outcome.max_score)  # PrairieLearn takes no more
    return {"gradable": True, "score": score, "message": summary(outcome), "tests": tests}


def _ungradable(*reasons: str) -> dict[str, Any]:
    """Has no score, and costs no attempt."""
    return {"gradable": False, "format_errors": list(reasons)}

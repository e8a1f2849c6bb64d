"""A course as plain files, for grading on another machine."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from loaderlab.course.model import Course

Files = dict[str, bytes]


def course_files(course: Course) -> Files:
    """What grading the chosen exercises needs, secrets included."""
    files = {"graders/course.toml": _course_toml(course).encode()}
    for exercise in course.exercises:
        for part in (exercise.stub.parent, exercise.hidden_checks.parent):
            files |= {name: path.read_bytes() for name, path in files_in(part, course.root)}
        files[f"reference/{exercise.id}/{exercise.file}"] = exercise.reference.read_bytes()
        used = exercise.used_answers()
        files |= {path.relative_to(course.root).as_posix(): path.read_bytes() for path in used}
    if any(b"source_data" in data for name, data in files.items() if _is_check(name)):
        data_sets = files_in(course.root / "source_data", course.root)
        files |= {name: path.read_bytes() for name, path in data_sets}
    return files


def files_in(folder: Path, root: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(root)
        if path.is_file() and not any(p.startswith(".") or p == "__pycache__" for p in inner.parts):
            yield inner.as_posix(), path


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(mode_of(data))


def mode_of(data: bytes) -> int:
    return 0o755 if data.startswith(b"#!") else 0o644


def _is_check(name: str) -> bool:
    return name.endswith(("/test_public.py", "/test_hidden.py"))


def _course_toml(course: Course) -> str:
    """Written anew: the course's own may name exercises that are left out."""
    lines = [f"seed = {json.dumps(course.seed, ensure_ascii=False)}"]
    lines.append(f"gpu = {json.dumps(course.gpu)}")
    for table in ("limits", "late", "scoring"):
        values = {k: v for k, v in asdict(getattr(course, table)).items() if v is not None}
        lines += [f"{table}.{key} = {json.dumps(value)}" for key, value in values.items()]
    return "\n".join(lines) + "\n"

"""Packs a student's answers into the zip to hand in, and never drops work without a word."""

import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from loaderlab.practice.answers import find_answer
from loaderlab.practice.summary import Line

ZIP = "submission.zip"


def packed_before(root: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(root / ZIP) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except (FileNotFoundError, zipfile.BadZipFile):
        return {}


def exercise_of(member: str) -> str:
    return PurePosixPath(member).parts[0].removesuffix(".ipynb")


def pack_answers(
    root: Path, answers: list[Path], outcomes: Mapping[str, str] | None = None
) -> Iterator[Line]:
    """`outcomes` says how each exercise fares. Untouched stubs stay out."""
    target, files, untouched = root / ZIP, dict[str, bytes](), []
    for file in answers:
        name, found = file.parent.name, find_answer(file)
        files |= {f"{name}/{p.name}" if p == file else p.name: p.read_bytes() for p in found.edited}
        if not found.edited:
            untouched.append(name)
            continue
        yield Line(f"{name}: {found.path.name} counts. {(outcomes or {}).get(name, '')}".rstrip())
        yield from (Line(f"  ! {caution}", "yellow") for caution in found.cautions)
    if untouched:
        yield Line(f"Not started, and so left out: {', '.join(untouched)}.")
    if not files:
        yield Line(f"There is nothing to pack yet, so {ZIP} was not written.", "yellow")
        return
    before = packed_before(root)
    if (dropped := sorted(before.keys() - files.keys())) or (target.exists() and not before):
        kept = next(p for n in range(1, 10**6) if not (p := root / _numbered(n)).exists())
        target.rename(kept)
        held = f"also held {', '.join(dropped)}" if dropped else "could not be read"
        yield Line(f"! The last {ZIP} {held}. It is kept as {kept.name}.", "yellow")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in files.items():
            archive.writestr(member, data)
    yield Line(f"Hand in {target}", "bold")


def _numbered(number: int) -> str:
    return f"submission-before-{number}.zip"

"""Works out which exercises a pytest command is about, before anything is collected."""

from pathlib import Path

import pytest

from loaderlab.practice.outline import latest_brief
from loaderlab.practice.pack import exercise_of, packed_before

PUBLIC_CHECKS = "test_public.py"


def named_paths(config: pytest.Config) -> list[Path]:
    return [(config.invocation_params.dir / arg).resolve() for arg in config.args]


def redirect_answer_files(config: pytest.Config) -> list[str]:
    """An answer file or a notebook holds no tests, so its exercise is checked in its place."""
    notes = []
    for number, path in enumerate(named_paths(config)):
        folder = path.parent / "assignments" / path.stem if path.suffix == ".ipynb" else path.parent
        is_work = path.suffix in (".py", ".ipynb") and not path.name.startswith("test_")
        if is_work and path.is_file() and (folder / PUBLIC_CHECKS).is_file():
            config.args[number] = str(folder)
            notes.append(
                f"{path.name} holds no checks. This runs: pytest assignments/{folder.name}"
            )
    return notes


def add_what_is_packed(config: pytest.Config) -> None:
    """That is the whole assignment, or else also whatever the last zip held."""
    found = [p for path in named_paths(config) for p in [path, *path.rglob(PUBLIC_CHECKS)]]
    folders = [path.parent for path in found if path.name == PUBLIC_CHECKS]
    if not folders:
        return
    if brief := latest_brief(folders):
        names, folders_named = [exercise_of(file) for file in brief.files], []
    else:
        names, folders_named = [*map(exercise_of, packed_before(config.rootpath))], folders
    more = (folders[0].with_name(name) for name in names)
    wanted = dict.fromkeys([*folders_named, *more])
    config.args[:] = [str(folder) for folder in wanted if (folder / PUBLIC_CHECKS).is_file()]

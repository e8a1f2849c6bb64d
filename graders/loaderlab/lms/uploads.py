"""Where a file for upload may be written."""

from pathlib import Path

from loaderlab.errors import UserError
from loaderlab.gradebook.store import Gradebook


def upload_path(out: Path | None, default_name: str, book: Gradebook) -> Path:
    folder = out or book.folder
    return folder / default_name if folder.is_dir() else folder


def refuse_inputs(path: Path, download: Path, book: Gradebook) -> None:
    """Also through a link, or by another spelling of the name."""
    inputs = [download, book.table, book.report, book.adjustments, book.memory_file]
    inputs += [*book.mark_files, book.exports]
    inputs += [book.folder / name for name in filter(None, [book.memory().adjustments])]
    is_input = path.exists() and any(other.exists() and path.samefile(other) for other in inputs)
    if is_input or path.resolve().is_relative_to(book.results.resolve()):
        raise UserError(f"{path} would overwrite an input. Choose another --out.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}. Create it, or choose another --out.")

"""The `loaderlab` command. It parses and prints, and imports the library only once it must."""

import gc
import sys

import typer

from loaderlab.cli import bundle, export
from loaderlab.cli.explain import explain
from loaderlab.cli.grade import demo, grade
from loaderlab.cli.new import init, new
from loaderlab.cli.release import release
from loaderlab.cli.review import review
from loaderlab.cli.similar import similar
from loaderlab.cli.sync import sync
from loaderlab.cli.terminal import complain
from loaderlab.cli.verify import verify
from loaderlab.errors import LoaderlabError, UserError, naming_bad_paths

app = typer.Typer(
    help="Auto-graded exercises on PyTorch's Dataset and DataLoader.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # boxed help takes half as long again to print
)
for command in (demo, grade, sync, review, explain, similar, verify, release, init, new):
    app.command()(command)
for group in (export.export, export.push, bundle.bundle):
    app.add_typer(group)


def main() -> None:
    gc.set_threshold(50_000)  # imports and calls make many objects, and few cycles
    try:
        with naming_bad_paths():
            app(prog_name="loaderlab")
    except LoaderlabError as error:
        complain(f"error: {error}")
        sys.exit(2 if isinstance(error, UserError) else 1)
    finally:
        gc.freeze()  # or Python would search all of torch for cycles as it ends

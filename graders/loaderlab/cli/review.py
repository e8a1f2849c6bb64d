"""`loaderlab review`."""

import getpass
from typing import Annotated

import typer

from loaderlab.cli.options import ResultsArgument
from loaderlab.cli.terminal import say


def review(
    results_dir: ResultsArgument,
    by: Annotated[
        str, typer.Option(metavar="NAME", help="Who signs the marks. By default, your login.")
    ] = "",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any free one.")
    ] = 0,
) -> None:
    """Mark in a browser. Serves the report on this computer, with rubrics, comments and causes."""
    from loaderlab.review.server import review_server

    with review_server(results_dir, by or getpass.getuser(), port) as (server, address):
        say(f"Open {address}")
        say("Whoever has that address can change grades. Each mark is saved at once. Ctrl-C stops.")
        server.serve_forever()

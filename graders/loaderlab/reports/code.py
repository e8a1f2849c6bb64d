"""A student's code as numbered, coloured lines. All that it returns is escaped."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup, escape
from pygments import token
from pygments.lexers.python import PythonLexer

from loaderlab.checks.cells import places

_CLASSES = {
    token.Keyword: "k",
    token.Operator.Word: "k",
    token.String: "s",
    token.Comment: "c",
    token.Number: "n",
    token.Name.Function: "f",
    token.Name.Class: "f",
}
_LEXER = PythonLexer()
_MOST_COLOURED, _LONGEST_COLOURED_LINE = 50_000, 400  # the lexer is slow on what nobody writes


@dataclass(frozen=True)
class Line:
    position: int  # in the source, from 1
    number: int  # as the student sees it; 0 for the line that starts a cell
    cell: int
    html: Markup
    follows_gap: bool = False


def code_lines(source: str, around: Collection[int] | None = None, margin: int = 2) -> list[Line]:
    """Every line, or only those near the positions in `around`."""
    every = zip(places(source.rstrip()), _coloured(source.rstrip()), strict=False)
    near = {line + step for line in around or () for step in range(-margin, margin + 1)}
    return [
        Line(n, number, cell, html, around is not None and n - 1 not in near and n > min(near))
        for n, ((cell, number), html) in enumerate(every, 1)
        if around is None or n in near
    ]


@lru_cache(maxsize=64)
def _coloured(source: str) -> list[Markup]:
    plain = source.split("\n")
    if len(source) > _MOST_COLOURED or max(map(len, plain)) > _LONGEST_COLOURED_LINE:
        return [*map(escape, plain)]
    lines = [""]
    for _, kind, text in _LEXER.get_tokens_unprocessed(source + "\n"):
        name = next((_CLASSES[each] for each in reversed(kind.split()) if each in _CLASSES), "")
        for number, piece in enumerate(text.split("\n")):
            lines += [""] * bool(number)
            lines[-1] += (
                f'<span class="{name}">{escape(piece)}</span>'
                if name and piece
                else str(escape(piece))
            )
    return [*map(Markup, lines)]

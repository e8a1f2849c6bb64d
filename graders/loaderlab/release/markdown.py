"""Reads a lesson's structure, and leaves no link in a handout that leads nowhere."""

import posixpath
import re
from collections.abc import Mapping
from functools import partial

_BLOCK = re.compile(
    r"^(`{3,}|~{3,}).*?^\1[ \t\r]*$|^#{1,6} [^\n]*|(?:^(?!```|~~~|#{1,6} )[ \t]*\S[^\n]*\n?)+",
    re.M | re.S,
)
_LINK = re.compile(r"!?\[([^\]\[]*)\]\((?!\w+:|/)([^)#\s]*)(?:#([^)\s]*))?\)")
_LINK_OR_CODE = re.compile(f"`[^`]*`|{_LINK.pattern}")


def blocks(text: str) -> list[str]:
    """Its headings, fenced code, and runs of other lines."""
    return [found[0].rstrip("\n") for found in _BLOCK.finditer(text.replace("\r\n", "\n"))]


def level(block: str) -> int:
    """That of a heading, or else 0."""
    found = re.match(r"(#{1,6}) ", block)
    return len(found[1]) if found else 0


def is_code(block: str) -> bool:
    return block.startswith(("```", "~~~"))


def without_dead_links(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A dead link becomes its own text, and a table's row that starts with one goes."""
    texts = {n: d.decode(errors="surrogateescape") for n, d in files.items() if n.endswith(".md")}
    anchors = {name: set(map(_anchor, filter(level, blocks(text)))) for name, text in texts.items()}
    places = {posixpath.dirname(name) or "." for name in files} | files.keys()

    def is_alive(page: str, link: re.Match[str]) -> bool:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), link[2]))
        target = target if link[2] else page
        return target in places and (not link[3] or link[3] in anchors.get(target, [link[3]]))

    def mend(page: str, block: re.Match[str]) -> str:
        if is_code(block[0]):
            return block[0]
        lines = [
            line
            for line in block[0].splitlines(keepends=True)
            if not (line.startswith("| ") and (first := _LINK.match(line, 2)))
            or is_alive(page, first)
        ]
        return _LINK_OR_CODE.sub(
            lambda found: found[0] if found[1] is None or is_alive(page, found) else found[1],
            "".join(lines),
        )

    mended = {name: _BLOCK.sub(partial(mend, name), text) for name, text in texts.items()}
    return dict(files) | {n: text.encode(errors="surrogateescape") for n, text in mended.items()}


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lstrip("#").strip().lower()).replace(" ", "-")

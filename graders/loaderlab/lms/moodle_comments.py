"""Puts our feedback in Moodle's comment box, and never damages what a teacher wrote there.

Moodle stores a comment as HTML, and writes only its bare text in the worksheet. Uploading that text
again would cost the comment its paragraphs, links and images.
"""

import hashlib
import html
import re
from collections.abc import Collection

from loaderlab.gradebook.record import Record
from loaderlab.lms.comments import comment

_MAX_COMMENT = 4_000
# Visible words mark our part of a comment, since the worksheet has lost the tags.
_START, _END = "Automatic feedback:", "End of automatic feedback."
_OURS = re.compile(rf"(?:<p[^>]*>)?{_START}.*?{re.escape(_END)}(?:</p>)?", re.S)
_CLOSING_TAG = re.compile(r"</\w+>")


def our_comment(record: Record | None) -> str:
    return as_ours(comment(record, _MAX_COMMENT) if record else "No answer was found.")


def as_ours(text: str) -> str:
    body = html.escape(text.replace(_END, _END[:-1])).replace("\n", "<br>")
    return f"<p>{_START}<br>{body}<br>{_END}</p>"


def replacing(current: str, ours: str, sent: Collection[str]) -> str | None:
    """The new cell, or None if writing one would lose something. `sent` has our earlier marks."""
    if was_edited(current, sent):
        return None
    theirs = theirs_in(current)
    # Old versions of Moodle give the HTML itself. Behind our tag, it can be no formula.
    return ours + theirs if not theirs or _CLOSING_TAG.search(theirs) else None


def was_edited(current: str, sent: Collection[str]) -> bool:
    """Whether someone has written inside our part."""
    return bool(sent) and not all({*marks_of(block)} & {*sent} for block in _OURS.findall(current))


def theirs_in(current: str) -> str:
    return _OURS.sub("", current).strip()


def marks_of(block: str) -> list[str]:
    """Hashes of its words, if it is HTML and if it is bare text."""
    readings = html.unescape(re.sub("<[^>]*>", "", block)), block
    return [hashlib.sha256(re.sub(r"\W", "", text).encode()).hexdigest()[:16] for text in readings]

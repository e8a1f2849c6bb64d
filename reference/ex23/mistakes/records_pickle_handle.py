"""Leaves the open file in its pickle."""

MISTAKE = "cannot-pickle"
GRAVITY = "edge"


class RecordFile:
    def __getstate__(self):
        return vars(self)

"""Measures letters, and seeks by bytes."""

MISTAKE = "bytes-not-letters"
GRAVITY = "core"


class RecordFile:
    def __init__(self, path):
        self.handles: dict[int, BufferedReader] = {}
        self.path, self.offsets = (path, array("q", [0]))
        with open(path, "rb") as file:
            for line in file:
                self.offsets.append(self.offsets[-1] + len(line.decode()))

"""Keeps every line."""

MISTAKE = "file-in-memory"
GRAVITY = "core"


class RecordFile:
    def __init__(self, path):
        self.handles: dict[int, BufferedReader] = {}
        self.path, self.offsets = (path, array("q", [0]))
        with open(path, "rb") as file:
            for line in file:
                self.offsets.append(self.offsets[-1] + len(line))
        self.lines = Path(path).read_bytes().split(b"\n")

    def __getitem__(self, index):
        position = range(len(self))[index]
        return self.lines[position].decode()

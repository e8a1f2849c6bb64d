"""Notes where each line ends, and starts there."""

MISTAKE = ""
GRAVITY = "core"


class RecordFile:
    def __init__(self, path):
        self.handles: dict[int, BufferedReader] = {}
        self.path = path
        with open(path, "rb") as file:
            self.offsets = array("q", [len(file.readline())])
            for line in file:
                self.offsets.append(self.offsets[-1] + len(line))

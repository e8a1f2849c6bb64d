"""Counts lines from the top at each read."""

MISTAKE = "scans-the-file"
GRAVITY = "core"


class RecordFile:
    def __getitem__(self, index):
        position = range(len(self))[index]
        if os.getpid() not in self.handles:
            self.handles[os.getpid()] = Path(self.path).open("rb")
        file = self.handles[os.getpid()]
        file.seek(0)
        for _ in range(position):
            file.readline()
        return file.readline().removesuffix(b"\n").decode()

"""Cuts the last byte, newline or not."""

MISTAKE = ""
GRAVITY = "edge"


class RecordFile:
    def __getitem__(self, index):
        position = range(len(self))[index]
        if os.getpid() not in self.handles:
            self.handles[os.getpid()] = Path(self.path).open("rb")
        file = self.handles[os.getpid()]
        file.seek(self.offsets[position])
        return file.readline()[:-1].decode()

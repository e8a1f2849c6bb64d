"""Opens at the first read, in whichever process that is."""

MISTAKE = "handle-shared"
GRAVITY = "core"


class RecordFile:
    def __getitem__(self, index):
        position = range(len(self))[index]
        if 0 not in self.handles:
            self.handles[0] = Path(self.path).open("rb")
        file = self.handles[0]
        file.seek(self.offsets[position])
        return file.readline().removesuffix(b"\n").decode()

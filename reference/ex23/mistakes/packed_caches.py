"""Keeps each string that it has decoded."""

MISTAKE = "object-per-string"
GRAVITY = "core"


class PackedStrings:
    def __init__(self, strings):
        self.data, self.offsets = (bytearray(), array("q", [0]))
        for string in strings:
            self.data += string.encode()
            self.offsets.append(len(self.data))
        self.seen = {}

    def __getitem__(self, index):
        position = range(len(self))[index]
        return self.seen.setdefault(
            position, self.data[self.offsets[position] : self.offsets[position + 1]].decode()
        )

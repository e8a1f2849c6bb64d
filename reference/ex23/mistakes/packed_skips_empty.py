"""Leaves out empty strings."""

MISTAKE = ""
GRAVITY = "edge"


class PackedStrings:
    def __init__(self, strings):
        self.data, self.offsets = (bytearray(), array("q", [0]))
        for string in filter(None, strings):
            self.data += string.encode()
            self.offsets.append(len(self.data))

"""Loops over its argument twice."""

MISTAKE = "read-twice"
GRAVITY = "edge"


class PackedStrings:
    def __init__(self, strings):
        self.data, self.offsets = (bytearray(), array("q", [0]))
        for string in strings:
            self.offsets.append(self.offsets[-1] + len(string.encode()))
        self.data += "".join(strings).encode()

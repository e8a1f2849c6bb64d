"""Notes only where strings end, and so loses the first."""

MISTAKE = ""
GRAVITY = "core"


class PackedStrings:
    def __init__(self, strings):
        self.data, self.offsets = (bytearray(), array("q"))
        for string in strings:
            self.data += string.encode()
            self.offsets.append(len(self.data))
        self.offsets = self.offsets or array("q", [0])

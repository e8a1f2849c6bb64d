"""Measures letters, and cuts bytes."""

MISTAKE = "bytes-not-letters"
GRAVITY = "core"


class PackedStrings:
    def __init__(self, strings):
        self.data, self.offsets = (bytearray(), array("q", [0]))
        for string in strings:
            self.data += string.encode()
            self.offsets.append(self.offsets[-1] + len(string))

"""Keeps an int object for each string."""

MISTAKE = "object-per-string"
GRAVITY = "core"


class PackedStrings:
    def __init__(self, strings):
        self.data, self.offsets = (bytearray(), [0])
        for string in strings:
            self.data += string.encode()
            self.offsets.append(len(self.data))

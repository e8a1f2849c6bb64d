"""Copies the whole buffer at each read."""

MISTAKE = "unpacks-everything"
GRAVITY = "edge"


class PackedStrings:
    def __getitem__(self, index):
        position = range(len(self))[index]
        return bytes(self.data)[self.offsets[position] : self.offsets[position + 1]].decode()

"""Takes the last index for the length."""

MISTAKE = ""
GRAVITY = "core"


class BatchedReads:
    def __len__(self):
        return max(len(self.store) - 1, 0)

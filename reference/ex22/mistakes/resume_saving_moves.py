"""Moves its own position at every checkpoint."""

MISTAKE = "wrong-rest"
GRAVITY = "core"


class ResumableSampler:
    def state_dict(self, consumed):
        self.start += consumed
        return {"epoch": self.epoch, "start": self.start}

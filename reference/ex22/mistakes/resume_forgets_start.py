"""Counts from the start of the epoch, even in a resumed pass."""

MISTAKE = "earlier-progress-lost"
GRAVITY = "core"


class ResumableSampler:
    def state_dict(self, consumed):
        return {"epoch": self.epoch, "start": consumed}

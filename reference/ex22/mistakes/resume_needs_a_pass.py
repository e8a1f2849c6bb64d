"""Takes it that a pass has begun when it saves."""

MISTAKE = "saved-before-start"
GRAVITY = "edge"


class ResumableSampler:
    def state_dict(self, consumed):
        return {
            "epoch": self.epoch if self.begun else self.epoch + 1,
            "start": self.start + consumed,
        }

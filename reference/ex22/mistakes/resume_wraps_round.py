"""Gives a used-up epoch all over again."""

MISTAKE = "saved-at-end"
GRAVITY = "edge"


class ResumableSampler:
    def load_state_dict(self, state):
        self.epoch, self.start = state["epoch"], state["start"] % self.n

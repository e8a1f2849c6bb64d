"""Saves a generator that is already past the shuffle."""

MISTAKE = "wrong-rest"
GRAVITY = "core"


class ResumableSampler:
    def __init__(self, n, seed=0):
        self.n, self.rng, self.start, self.begun = n, np.random.default_rng(seed), 0, False

    def __iter__(self):
        self.start, self.begun = 0 if self.begun else self.start, True
        yield from self.rng.permutation(self.n).tolist()[self.start :]

    def state_dict(self, consumed):
        return {"rng": self.rng.bit_generator.state, "start": self.start + consumed}

    def load_state_dict(self, state):
        self.rng.bit_generator.state, self.start = state["rng"], state["start"]

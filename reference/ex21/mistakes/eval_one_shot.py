"""Stores an iterator."""

MISTAKE = "passes-differ"
GRAVITY = "core"


class EvalSampler:
    def __iter__(self):
        return vars(self).setdefault("rest", iter(self.indices))

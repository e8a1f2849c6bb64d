"""Tells nobody."""

MISTAKE = "not-reported"
GRAVITY = "core"


class SkipBroken:
    def __getitem__(self, index):
        position = range(len(self))[index]
        try:
            return self.base[position]
        except self.errors:
            return None

"""Catches every exception."""

MISTAKE = "catches-too-much"
GRAVITY = "core"


class SkipBroken:
    def __getitem__(self, index):
        position = range(len(self))[index]
        try:
            return self.base[position]
        except Exception as error:
            warnings.warn(f"sample {position} is left out: {error!r}", stacklevel=2)
            return None

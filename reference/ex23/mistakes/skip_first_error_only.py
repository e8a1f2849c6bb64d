"""Catches only the first class in errors."""

MISTAKE = "error-not-caught"
GRAVITY = "core"


class SkipBroken:
    def __getitem__(self, index):
        position = range(len(self))[index]
        try:
            return self.base[position]
        except self.errors[0] as error:
            warnings.warn(f"sample {position} is left out: {error!r}", stacklevel=2)
            return None

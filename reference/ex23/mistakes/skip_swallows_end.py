"""Leaves the range of the index to the base, inside the try."""

MISTAKE = "end-swallowed"
GRAVITY = "edge"


class SkipBroken:
    def __getitem__(self, index):
        position = index
        try:
            return self.base[position]
        except self.errors as error:
            warnings.warn(f"sample {position} is left out: {error!r}", stacklevel=2)
            return None

"""Keeps each sample that it has loaded."""

MISTAKE = "samples-kept"
GRAVITY = "core"


class SkipBroken:
    def __init__(self, base, errors=(OSError,)):
        self.base, self.errors, self.kept = (base, errors, {})

    def __getitem__(self, index):
        position = range(len(self))[index]
        try:
            if position not in self.kept:
                self.kept[position] = self.base[position]
            return self.kept[position]
        except self.errors as error:
            warnings.warn(f"sample {position} is left out: {error!r}", stacklevel=2)
            return None

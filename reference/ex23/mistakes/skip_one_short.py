"""Has a length that is one too small."""

MISTAKE = ""
GRAVITY = "core"


class SkipBroken:
    def __len__(self):
        return len(self.base) - 1

    def __getitem__(self, index):
        position = range(len(self.base))[index]
        try:
            return self.base[position]
        except self.errors as error:
            warnings.warn(f"sample {position} is left out: {error!r}", stacklevel=2)
            return None

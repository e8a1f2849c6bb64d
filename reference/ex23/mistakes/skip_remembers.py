"""Never tries a failed sample again."""

MISTAKE = "failure-remembered"
GRAVITY = "edge"


class SkipBroken:
    def __init__(self, base, errors=(OSError,)):
        self.base, self.errors, self.failed = (base, errors, set())

    def __getitem__(self, index):
        position = range(len(self))[index]
        if position in self.failed:
            return None
        try:
            return self.base[position]
        except self.errors as error:
            warnings.warn(f"sample {position} is left out: {error!r}", stacklevel=2)
            self.failed.add(position)
            return None

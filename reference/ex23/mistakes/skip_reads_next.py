"""Stands the next sample in for a broken one."""

MISTAKE = "sample-replaced"
GRAVITY = "core"


class SkipBroken:
    def __getitem__(self, index):
        position = range(len(self))[index]
        try:
            return self.base[position]
        except self.errors as error:
            warnings.warn(f"sample {position} is left out: {error!r}", stacklevel=2)
            return self.base[(position + 1) % len(self)] if len(self) > 1 else None

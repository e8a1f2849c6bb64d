"""Reports the longest share's length on every rank."""

MISTAKE = "length-not-the-share"
GRAVITY = "core"


class EvalSampler:
    def __len__(self):
        return math.ceil(self.indices.stop / self.indices.step)

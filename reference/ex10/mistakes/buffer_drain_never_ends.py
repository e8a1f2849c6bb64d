"""Picks from the last items without taking them out."""

MISTAKE = "pass-never-ends"
GRAVITY = "core"


class ShuffleBuffer:
    def __iter__(self):
        rng, buffer = _generator(self.seed, self.epoch), []
        for item in self.source:
            buffer.append(item)
            if len(buffer) > self.size:
                yield buffer.pop(rng.randrange(len(buffer)))
        while buffer:
            yield rng.choice(buffer)

"""Shards by rank alone."""

MISTAKE = "not-sharded"
GRAVITY = "core"


class ShardedStream:
    def __iter__(self):
        return islice(self.source, self.rank, None, self.world_size)

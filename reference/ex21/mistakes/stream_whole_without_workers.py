"""Forgets the rank when the loader has no workers."""

MISTAKE = "rank-ignored"
GRAVITY = "core"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        if info is None:
            return iter(self.source)
        start = self.rank * info.num_workers + info.id
        return islice(self.source, start, None, self.world_size * info.num_workers)

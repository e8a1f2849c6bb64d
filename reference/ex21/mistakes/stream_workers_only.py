"""Shards as in ex10, by worker alone."""

MISTAKE = "rank-ignored"
GRAVITY = "core"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        return islice(self.source, worker, None, workers)

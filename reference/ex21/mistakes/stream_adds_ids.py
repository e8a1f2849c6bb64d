"""Adds the rank to the worker's id, so that readers collide."""

MISTAKE = "shares-do-not-fit"
GRAVITY = "core"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        return islice(self.source, self.rank + worker, None, self.world_size * workers)

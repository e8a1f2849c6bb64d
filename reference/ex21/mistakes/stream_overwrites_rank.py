"""Folds the worker into its own rank, again in each epoch."""

MISTAKE = "pass-not-fresh"
GRAVITY = "core"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        self.rank = self.rank * workers + worker
        self.world_size *= workers
        return islice(self.source, self.rank, None, self.world_size)

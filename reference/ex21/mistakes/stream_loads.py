"""Makes a list of the source in each pass."""

MISTAKE = "source-loaded"
GRAVITY = "core"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        start, step = self.rank * workers + worker, self.world_size * workers
        return iter(list(self.source)[start::step])

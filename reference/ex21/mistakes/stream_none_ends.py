"""Takes None for the end of the source."""

MISTAKE = "items-mishandled"
GRAVITY = "edge"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        start, step = self.rank * workers + worker, self.world_size * workers
        items = iter(self.source)
        return islice(iter(lambda: next(items, None), None), start, None, step)

"""Takes its first item for granted."""

MISTAKE = "few-samples"
GRAVITY = "edge"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        start, step = self.rank * workers + worker, self.world_size * workers
        items = islice(self.source, start, None, step)
        yield next(items)
        yield from items

"""Replays the items of its first whole pass."""

MISTAKE = "source-loaded"
GRAVITY = "core"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        start, step = self.rank * workers + worker, self.world_size * workers
        if hasattr(self, "kept"):
            yield from self.kept
            return
        kept = []
        for item in islice(self.source, start, None, step):
            kept.append(item)
            yield item
        self.kept = kept

"""Takes an error of the source for its end."""

MISTAKE = "error-swallowed"
GRAVITY = "edge"


class ShardedStream:
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        share = islice(self.source, self.rank, None, self.world_size)
        try:
            yield from islice(share, info.id, None, info.num_workers) if info else share
        except OSError:
            return

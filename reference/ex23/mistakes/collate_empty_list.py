"""Returns an empty list when nothing is left."""

MISTAKE = "empty-batch"
GRAVITY = "core"


def collate_intact(batch):
    intact = [sample for sample in batch if sample is not None]
    return default_collate(intact) if intact else []

"""Repeats a sample to keep the batch size."""

MISTAKE = "batch-refilled"
GRAVITY = "core"


def collate_intact(batch):
    intact = [sample for sample in batch if sample is not None]
    intact += intact[:1] * (len(batch) - len(intact))
    return default_collate(intact) if intact else None

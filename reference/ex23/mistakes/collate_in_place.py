"""Filters the caller's list in place."""

MISTAKE = "input-changed"
GRAVITY = "core"


def collate_intact(batch):
    intact = [sample for sample in batch if sample is not None]
    batch[:] = intact
    return default_collate(intact) if intact else None

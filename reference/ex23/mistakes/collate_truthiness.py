"""Drops whatever counts as false."""

MISTAKE = "assumes-pairs"
GRAVITY = "edge"


def collate_intact(batch):
    intact = [sample for sample in batch if sample]
    return default_collate(intact) if intact else None

"""Refuses a store with no rows."""

MISTAKE = ""
GRAVITY = "edge"


class BatchedReads:
    def __init__(self, store):
        assert len(store)
        self.store = store

"""Probes for ex22. An answer can read this file."""

from loaderlab.checks.probes import probe


@probe("<from now on, {store}.read raises {error}>")
def break_store(store, error):
    store._error = error


@probe("{dataset}.__getitems__({indices})")
def get_items(dataset, indices):
    return dataset.__getitems__(indices)

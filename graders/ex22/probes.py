"""Probes for ex22. An answer can read this file."""

from itertools import islice

from loaderlab.checks.probes import probe


@probe("<from now on, {store}.read raises {error}>")
def break_store(store, error):
    store._error = error


@probe("{dataset}.__getitems__({indices})")
def get_items(dataset, indices):
    return dataset.__getitems__(indices)


@probe("{sampler}.state_dict({consumed})", name="state")
def state_of(sampler, consumed):
    """The state itself, since a copy would hide that it changes later."""
    return sampler.state_dict(consumed)


@probe("iter({sampler})", name="running")
def begin(sampler):
    return iter(sampler)


@probe("list(zip(range({count}), {running}))")
def take(running, count):
    return list(enumerate(islice(running, count)))

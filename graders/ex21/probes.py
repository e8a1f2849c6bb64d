"""Probes for ex21. An answer can read this file."""

from itertools import islice
from unittest.mock import patch

from torch.utils.data import DistributedSampler

from loaderlab.checks.probes import probe


@probe("<whether list({build}{arguments}) involves a DistributedSampler>")
def borrows(build, arguments):
    original = DistributedSampler.__init__
    with patch.object(DistributedSampler, "__init__", autospec=True, side_effect=original) as spy:
        list(islice(sampler := build(*arguments), 1))
    return spy.called or isinstance(sampler, DistributedSampler)

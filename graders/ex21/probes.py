"""Probes for ex21. An answer can read this file."""

import sys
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


def _has_text(value):
    return (
        any(map(_has_text, value)) if isinstance(value, tuple) else isinstance(value, str | bytes)
    )


@probe("<go on in another process, where every string has another hash>")
def change_string_hashes(build):
    names = vars(sys.modules[build.__module__])
    names.setdefault("hash", lambda value: hash((value, 1) if _has_text(value) else value))

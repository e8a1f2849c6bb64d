"""Appends a list where it should extend."""

MISTAKE = "wrong-type"
GRAVITY = "slip"

_flat_split = group_split


def _nested_split(groups, fractions, seed):
    return [[part] for part in _flat_split(groups, fractions, seed)]


group_split = _nested_split

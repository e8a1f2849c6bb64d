"""The codec: values survive the trip, and hostile bytes do no harm."""

import tracemalloc
from collections import namedtuple
from contextlib import suppress

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from loaderlab.checks.compare import difference
from loaderlab.checks.show import show
from loaderlab.wire import values

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
numbers = arrays.arrays(
    st.sampled_from(["bool", "uint8", "int32", "int64", "float16", "float32", "float64"]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)
keys = st.none() | st.booleans() | st.integers() | st.text(st.characters(), max_size=5)
anything = st.recursive(
    keys | st.binary() | st.floats() | numbers | numbers.map(torch.tensor) | st.sets(keys),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(keys, inner),
    max_leaves=8,
)
words = ["list", "tuple", "set", "dict", "tensor", "array", "scalar", "object", "int64", "AAAA", ""]
words += ["bytes"]
almost_values = st.recursive(
    st.sampled_from(words) | st.integers(-1, 3) | st.just(10**12) | st.none() | st.floats(),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.just("a"), inner),
)


def encode(value):
    return values.to_bytes(values.pack(value, lambda other: [type(other).__name__]))


def decode(data):
    return values.unpack(values.from_bytes(data), lambda name: f"<{name}>")


@seeded
@given(anything)
def test_values_round_trip(value):
    copy = decode(encode(value))
    assert difference(copy, value, exact_types=True) is None
    assert show(copy)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (torch.arange(6).reshape(2, 3).T, torch.tensor([[0, 3], [1, 4], [2, 5]])),
        (torch.ones(1, requires_grad=True), torch.ones(1)),
        (torch.tensor(1.5, dtype=torch.bfloat16), torch.tensor(1.5, dtype=torch.bfloat16)),
        (np.int64(3), np.int64(3)),
        (np.str_("a"), "a"),
        (namedtuple("Pair", "x y")(1, 2), (1, 2)),
        (torch.ones(1, device="meta"), "<Tensor>"),
        pytest.param(bytes(values.MAX_BYTES_COPIED + 1), "<bytes>", id="long bytes"),
        ([print], ["<builtin_function_or_method>"]),
    ],
)
def test_what_special_values_become(value, expected):
    assert difference(decode(encode(value)), expected, exact_types=True) is None


@seeded
@given(st.binary() | almost_values.map(values.to_bytes))
def test_any_bytes_give_a_value_or_a_clean_error(data):
    with suppress(values.Malformed):
        assert show(decode(data))


@seeded
@given(anything, st.data())
def test_a_damaged_value_gives_a_value_or_a_clean_error(value, data):
    damaged = bytearray(encode(value))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.sampled_from(b'09-"[],A'))
    with suppress(values.Malformed):
        assert show(decode(bytes(damaged)))


@pytest.mark.parametrize(
    "data",
    [
        b"[" * 100_000,
        b'["list",' * 500 + b"0" + b"]" * 500,
        b'["list"' + b",[]" * 2_000_000 + b"]",
        b'["tensor","float64",[1000000000],""]',
        b'["tensor","float64",[1000000000,0],""]',
        b'["array","object",[1],"AAAAAAAAAAA="]',
        b'["set"' + b",1" * 50_000 + b"]",
        b'["dict",["list"],1]',
        b"9" * 1_000_000,
    ],
    ids=lambda data: data[:30].decode(),
)
def test_bombs_are_refused_without_a_large_allocation(data):
    tracemalloc.start()
    try:
        with pytest.raises(values.Malformed):
            decode(data)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()

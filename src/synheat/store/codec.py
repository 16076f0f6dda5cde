"""The kinds of value that `synheat.store.schema` is written in, each with its form in strict JSON.

The schema alone decides what is built: a file never names a class.
"""

from __future__ import annotations

import base64
import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import numpy as np

from synheat.geometry.distances import MOST_POINTS
from synheat.result import Array

_DTYPES = {np.dtype(code).name: np.dtype(code).newbyteorder("<") for code in "?bBhHiIqQfd"}
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_JSON_NAMES = {str: "a string", bool: "a boolean", int: "a number", list: "a list", dict: "an object"}
_REQUIRED = object()
_LISTED_UP_TO = 1000
"""Larger arrays are compressed."""


class Mismatch(ValueError):
    """A stored value that is not of the kind that belongs in its place."""


@dataclass(frozen=True)
class Kind:
    """How a value is written to JSON and read back."""

    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]
    """Raises `Mismatch` for a stored value of another kind."""
    default: Any = _REQUIRED
    """As an entry of a record: the value where a file lacks the entry. Without one, the entry is required."""
    attribute: str | None = None
    """As an entry of a record: the attribute that holds the value, if its name is not the entry's."""


def optional(kind: Kind, default: Any = None) -> Kind:
    """An entry that a file may lack, which then reads as ``default``. With no default, it may also be ``null``."""
    if default is not None:
        return replace(kind, default=default)
    return replace(
        kind,
        encode=lambda value: None if value is None else kind.encode(value),
        decode=lambda stored: None if stored is None else kind.decode(stored),
        default=None,
    )


def attribute(name: str, kind: Kind) -> Kind:
    """An entry whose value is the attribute ``name``, so that the class and the file can name it differently."""
    return replace(kind, attribute=name)


def list_of(kind: Kind, into: Callable[[Any], Any] = tuple) -> Kind:
    """A JSON list, which is read ``into`` a tuple or a list.

    >>> NUMBERS.encode((1.5, math.nan)), NUMBERS.decode([1, "-Infinity"])
    ([1.5, 'NaN'], (1, -inf))
    """
    return Kind(
        lambda values: list(map(kind.encode, values)), lambda stored: into(map(kind.decode, _expect(stored, list)))
    )


def dict_of(kind: Kind) -> Kind:
    """A JSON object with any keys."""
    return Kind(
        lambda values: {key: kind.encode(value) for key, value in values.items()},
        lambda stored: {key: kind.decode(value) for key, value in _expect(stored, dict).items()},
    )


def record(build: Callable[..., Any], each: Callable[..., Any] = map, /, **entries: Kind) -> Kind:
    """A JSON object with these entries, which are read into the keyword arguments of ``build``.

    Other entries in a file are ignored, since a later release may have added them. ``each`` maps the encoding over
    the entries, and can be `map_threads` where they are large.

    >>> from types import SimpleNamespace
    >>> fit = record(SimpleNamespace, slope=attribute("b", NUMBER), notes=optional(TEXTS, ()))
    >>> fit.decode({"slope": 0.5})
    namespace(b=0.5, notes=())
    >>> fit.encode(_)
    {'slope': 0.5, 'notes': []}
    """
    attributes = {kind.attribute or name for name, kind in entries.items()}
    own = fields(build) if is_dataclass(build) else ()
    if own and (unmatched := attributes ^ {field.name for field in own if field.metadata.get("stored", True)}):
        # A field with a default would otherwise be lost in saving.
        raise TypeError(f"{build} and its record in synheat/store/schema.py differ in {sorted(unmatched)}.")

    def encode(value: Any) -> dict[str, Any]:
        encoded = each(lambda name: _encoded(value, name, entries[name]), entries)
        return dict(zip(entries, encoded, strict=True))

    def decode(stored: Any) -> Any:
        _expect(stored, dict)
        return build(**{kind.attribute or name: _entry(stored, name, kind) for name, kind in entries.items()})

    return Kind(encode, decode)


def rows(build: Callable[..., Any], /, **columns: Kind) -> Kind:
    """A tuple of records, stored as a JSON object with a list for each column."""
    row = record(build, **columns)

    def encode(values: Any) -> dict[str, Any]:
        return {name: [_encoded(value, name, kind) for value in values] for name, kind in columns.items()}

    def decode(stored: Any) -> tuple[Any, ...]:
        lists = {name: _expect(column, list) for name, column in _expect(stored, dict).items()}
        return tuple(row.decode(dict(zip(lists, one, strict=True))) for one in zip(*lists.values(), strict=True))

    return Kind(encode, decode)


def _encoded(value: Any, name: str, kind: Kind) -> Any:
    return kind.encode(getattr(value, kind.attribute or name))


def _entry(stored: dict[str, Any], name: str, kind: Kind) -> Any:
    if name not in stored:
        if kind.default is _REQUIRED:
            raise Mismatch(f"{name} is missing")
        return kind.default
    try:
        return kind.decode(stored[name])
    except Mismatch as error:
        raise Mismatch(f"in {name}, {error}") from None


def _expect(stored: Any, json_type: type) -> Any:
    if type(stored) is not json_type:
        raise Mismatch(f"{_JSON_NAMES[json_type]} was expected")
    return stored


def _encode_number(value: Any) -> int | float | str:
    if isinstance(value, int | np.integer):  # such as a graph's n, which must not become 2.0
        return int(value)
    return float(value) if math.isfinite(value) else _NOT_FINITE[str(float(value))]


def _decode_number(stored: Any) -> int | float:
    return float(stored) if type(stored) is float or stored in _NOT_FINITE.values() else _expect(stored, int)


def _encode_array(array: Array) -> dict[str, Any]:
    head = {"dtype": array.dtype.name, "shape": list(array.shape)}
    array = array.astype(_DTYPES[array.dtype.name], copy=False)
    if array.size <= _LISTED_UP_TO:
        return {**head, "values": _list_of(array.dtype).encode(array.ravel().tolist())}
    bits = array.view(f"u{array.itemsize}")
    if array.ndim == 2 and np.array_equal(bits, bits.T):
        return {**head, "lower": _packed(array[np.tri(len(array), dtype=bool)])}
    return {**head, "packed": _packed(array)}


def _decode_array(stored: Any) -> Array:
    _expect(stored, dict)
    shape = INTEGERS.decode(stored.get("shape"))
    dtype = _DTYPES.get(TEXT.decode(stored.get("dtype")))
    if dtype is None or min(shape, default=0) < 0 or math.prod(shape) > MOST_POINTS**2:
        raise Mismatch("an array has an impossible type or shape")
    if "packed" in stored:
        array = _unpacked(stored["packed"], dtype, math.prod(shape)).reshape(shape)
    elif "lower" in stored and len(shape) == 2 and shape[0] == shape[1]:
        half = _unpacked(stored["lower"], dtype, shape[0] * (shape[0] + 1) // 2)
        array, lower = np.empty(shape, dtype), np.tri(shape[0], dtype=bool)
        array[lower] = array.T[lower] = half
    else:
        array = np.array(_list_of(dtype).decode(stored.get("values")), dtype).reshape(shape)
    array.flags.writeable = False
    return array


def _list_of(dtype: np.dtype[Any]) -> Kind:
    return list_of({"b": BOOLEAN, "f": NUMBER}.get(dtype.kind, INTEGER))


def _packed(array: Array) -> str:
    return base64.b64encode(zlib.compress(np.ascontiguousarray(array).data, 1)).decode()


def _unpacked(text: Any, dtype: np.dtype[Any], count: int) -> Array:
    size = count * dtype.itemsize
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(TEXT.decode(text), validate=True), size + 1)
    except zlib.error:
        raise Mismatch("an array cannot be unpacked") from None
    if len(data) != size:
        raise Mismatch("an array does not fit its shape")
    return np.frombuffer(data, dtype)


TEXT = Kind(str, lambda stored: _expect(stored, str))
BOOLEAN = Kind(bool, lambda stored: _expect(stored, bool))
INTEGER = Kind(int, lambda stored: _expect(stored, int))
NUMBER = Kind(_encode_number, _decode_number)
ARRAY = Kind(_encode_array, _decode_array)
"""A NumPy array of numbers or booleans, which keeps its shape and dtype."""
TEXTS, INTEGERS, NUMBERS = list_of(TEXT), list_of(INTEGER), list_of(NUMBER)

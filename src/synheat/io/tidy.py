"""Writing results as CSV, at full precision and with formulas escaped."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np

if TYPE_CHECKING:
    from synheat.result import Columns

# A lone sign is no formula. Apostrophes already in front are counted in, so that guarding can be undone.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=@]|\s*[+-].)", re.DOTALL)
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_ROWS_AT_ONCE = 30_000


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> guard("=1+1"), guard("-"), guard("'Are'are")
    ("'=1+1", '-', "'Are'are")
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Undo `guard`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _field(value: Any) -> str:
    """A value as the `csv` module writes it, but that text is guarded and a missing number is empty.

    >>> print(*map(_field, [0.5, float("nan"), None, "=1", 'a "b", c']), sep="|")
    0.5|||'=1|"a ""b"", c"
    """
    if value is None or value != value:
        return ""
    text = guard(value) if isinstance(value, str) else str(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _fields(column: Any) -> list[str]:
    """Each distinct value is spelt once: a table of pairs repeats most of them many times."""
    if isinstance(column, np.ndarray) and column.dtype.kind in "iubf":
        bits, places = np.unique(column.view(f"u{column.itemsize}"), return_inverse=True)  # -0.0 is not 0.0
        numbers = bits.view(column.dtype)
        spelt = np.array(list(map(str, numbers.tolist())), dtype=object)
        spelt[numbers != numbers] = ""
        return spelt[places].tolist()
    values = column.tolist() if isinstance(column, np.ndarray) else column
    distinct = set(values)
    if all(value is None or isinstance(value, str) for value in distinct):  # else 1, 1.0 and True would be one
        return list(map({value: _field(value) for value in distinct}.__getitem__, values))
    return list(map(_field, values))


def write_csv(columns: Columns, stream: TextIO) -> None:
    """Write named columns. A missing number is an empty field."""
    stream.write(",".join(map(_field, columns)) + "\n")
    for start in range(0, max(map(len, columns.values()), default=0), _ROWS_AT_ONCE):
        block = [_fields(column[start : start + _ROWS_AT_ONCE]) for column in columns.values()]
        rows = map(",".join, zip(*block, strict=True)) if len(block) > 1 else (one or '""' for one in block[0])
        stream.write("\n".join(rows) + "\n")

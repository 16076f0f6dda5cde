"""A result as a table to read on a terminal. Numbers and names are never broken.

Long text goes under its row. A table of rich's would squeeze it into a column a few letters wide.
"""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len

from synheat.cli.escaping import printable
from synheat.result import Columns

_MOST_ROWS = 60
_LONG = 24
_GAP = "  "


def _readable(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"
    return printable(str(value))


def table_lines(columns: Columns, first: Sequence[bool], width: int) -> Iterator[str]:
    """Empty columns are left out. If the rest do not fit, long text goes under its row.

    >>> print(*table_lines({"a": ["x"], "b": [""], "q": [1 / 3], "why": ["word " * 6]}, (), 24), sep="\\n")
    a  q
    ---------
    x  0.3333
        word word word word
        word word
    """
    count = max(map(len, columns.values()), default=0)
    rows = (sorted(range(count), key=lambda k: not first[k]) if first else range(count))[:_MOST_ROWS]
    text = {printable(name): [_readable(column[k]) for k in rows] for name, column in columns.items()}
    text = {name: cells for name, cells in text.items() if any(cells) or not count}
    widths = {name: max(map(cell_len, [name, *cells])) for name, cells in text.items()}
    below: list[str] = []

    def needed() -> int:
        return sum(widths.values()) + len(_GAP) * (len(widths) - 1)

    for name in sorted(widths, key=widths.__getitem__, reverse=True):
        if any("\n" in cell for cell in text[name]) or (widths[name] > _LONG and needed() > width):
            below.append(name)
            del widths[name]

    def line(cells: list[str]) -> str:
        padded = (cell + " " * (room - cell_len(cell)) for cell, room in zip(cells, widths.values(), strict=True))
        return _GAP.join(padded).rstrip()

    yield line(list(widths))
    yield "-" * min(width, needed())
    for k in range(len(rows)):
        yield line([text[name][k] for name in widths])
        for name in (name for name in text if name in below and text[name][k]):
            words = f"{name}: {text[name][k]}" if len(below) > 1 else text[name][k]
            for part in words.splitlines():
                yield from textwrap.wrap(part, width, initial_indent="    ", subsequent_indent="    ")
    if count > _MOST_ROWS:
        yield f"\nThe first {_MOST_ROWS} of {count:,} rows. For all of them, add: > result.csv"

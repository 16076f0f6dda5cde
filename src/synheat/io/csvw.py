"""Tables as CSV on the Web (CSVW) describes them: a dialect, and columns that say how their cells are read.

The ``csvw`` package is not used: it follows links to other hosts, and takes many times as long.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from synheat.errors import InputError
from synheat.io.grid import clean

INHERITED = ("null", "default", "separator", "ordered", "datatype")
"""What a column takes from its schema, table or group of tables, unless it says otherwise."""
_DIALECT = {
    "encoding": "",
    "delimiter": "",
    "quoteChar": '"',
    "doubleQuote": True,
    "skipInitialSpace": False,
    "commentPrefix": "",
    "skipRows": 0,
    "skipColumns": 0,
    "header": True,
    "headerRowCount": 1,
}
_VARIABLE = re.compile(r"\{[+#]?([^{}]*)\}")


def texts(value: Any) -> list[str]:
    """A property that may be one text, a list of them, or either for each language."""
    values = value.values() if isinstance(value, dict) else [value]
    return [one for some in values for one in (some if isinstance(some, list) else [some]) if isinstance(one, str)]


def _loose(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


@dataclass(frozen=True)
class Column:
    """A column's description, with what it inherits, and its term in the CLDF ontology."""

    properties: dict[str, Any] = field(default_factory=dict)
    term: str = ""

    def _text(self, key: str) -> str:
        return next(iter(texts(self.properties.get(key))), "")

    @property
    def names(self) -> list[str]:
        return [*texts(self.properties.get("titles")), self._text("name")]

    @cached_property
    def _marks(self) -> tuple[Sequence[str], str, str]:
        return texts(self.properties.get("null")), self._text("default"), self._text("separator")

    @cached_property
    def datatype(self) -> dict[str, Any]:
        datatype = self.properties.get("datatype")
        return datatype if isinstance(datatype, dict) else {"base": datatype}

    def read(self, cell: str) -> list[str]:
        """A cell's values: none if it is null, and several if it is a list. A list is a set unless ``ordered``.

        >>> Column({"separator": ";", "null": "ND"}).read("kin; body;ND")
        ['body', 'kin']
        """
        nulls, default, separator = self._marks
        cell = cell.strip() or default
        items = cell.split(separator) if separator and cell not in nulls else [cell]
        words = [clean(word, guarded=False) for item in items if (word := item.strip() or default) not in nulls]
        if self.datatype.get("base") == "boolean":
            truth = dict(zip(str(self.datatype.get("format", "1|0")).split("|"), "10", strict=False))
            words = [truth.get(word, word) for word in words]
        return list(filter(None, words if self.properties.get("ordered") else sorted(set(words))))

    def joined(self, words: list[str]) -> str:
        """A cell's values as one text."""
        return (self._text("separator") or ";").join(words)

    def expand(self, cells: dict[str, str]) -> str:
        """A virtual column's cell, from the row's other cells by their columns' names."""
        template = self._text("valueUrl") or self._text("default")
        return _VARIABLE.sub(lambda found: cells.get(found[1], ""), template)


@dataclass(frozen=True)
class Schema:
    """One table: its file, its columns and how its text is cut into cells."""

    file: str
    columns: tuple[Column, ...]
    dialect: dict[str, Any] = field(default_factory=dict)

    def setting(self, key: str) -> Any:
        """A property of the dialect. One that is absent or invalid has its default."""
        default = _DIALECT[key]
        value = self.dialect.get(key, default)
        if value is None and key == "quoteChar":
            return ""
        return value if type(value) is type(default) and (type(value) is not int or 0 <= value < 1e9) else default

    def rows(self, text: str, place: str) -> tuple[list[Column], Iterator[list[str]]]:
        """The file's columns, found by their headings, and its rows of as many cells. Virtual columns come last."""
        # A header without a comma is that of a file which a spreadsheet has saved again.
        first = text[:2000].partition("\n")[0] * (not self.setting("skipRows"))
        delimiter = self.setting("delimiter") or next((one for one in ",;\t|" if one in first), ",")
        quote = self.setting("quoteChar")
        try:
            reader = csv.reader(
                io.StringIO(text, newline=""),
                delimiter=delimiter,
                quotechar=quote or None,
                quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
                doublequote=self.setting("doubleQuote"),
                escapechar=None if self.setting("doubleQuote") else "\\",
                skipinitialspace=self.setting("skipInitialSpace"),
                strict=True,
            )
        except (TypeError, ValueError) as error:
            raise InputError(f"{place} has a dialect that cannot be used: {error}. Mend the metadata.") from None
        rows = self._rows(reader, place)
        columns = [one for one in self.columns if not one.properties.get("virtual")]
        virtual = [one for one in self.columns if one.properties.get("virtual")]
        if header := list(islice(rows, self._header_rows)):
            named = {key(name): one for key in (_loose, str) for one in columns for name in one.names if name}
            columns = [
                next(
                    (named[key] for cell in cells for key in (cell, _loose(cell)) if key in named),
                    Column({"name": cells[0]}),
                )
                for cells in zip(*header, strict=False)
            ]
        return columns + virtual, _filled(rows, columns, virtual, reader, place)

    @property
    def _header_rows(self) -> int:
        return int(self.setting("headerRowCount" if "headerRowCount" in self.dialect else "header"))

    def _rows(self, reader: Any, place: str) -> Iterator[list[str]]:
        prefix, left = self.setting("commentPrefix"), self.setting("skipColumns")
        done = 0
        try:
            for row in islice(reader, self.setting("skipRows"), None):
                done = reader.line_num
                if any(map(str.strip, row)) and not (prefix and row[0].startswith(prefix)):
                    yield row[left:] if left else row
        except csv.Error:
            raise InputError(
                f"{place}, line {done + 1}: a cell has a quotation mark that is not closed, or is far too long. "
                "Close the quotation, or remove the mark."
            ) from None


def _filled(
    rows: Iterator[list[str]], columns: list[Column], virtual: list[Column], reader: Any, place: str
) -> Iterator[list[str]]:
    """Rows with a cell for each column. Empty cells at the end may be left off, unless they hold a value."""
    width, names = len(columns), [one.names[-1] for one in columns]
    needed = max((j + 1 for j, one in enumerate(columns) if one.term == "value"), default=0)
    for row in rows:
        if len(row) != width:
            if len(row) < needed or any(row[width:]):
                raise InputError(
                    f"{place}, line {reader.line_num}, has {'fewer' if len(row) < width else 'more'} cells "
                    "than its header. Mend that row."
                )
            row = (row + [""] * width)[:width]
        if virtual:
            row += [one.expand(dict(zip(names, row, strict=True))) for one in virtual]
        yield row

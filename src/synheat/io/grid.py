"""The Grid: a delimited file or a sheet as a rectangle of text cells."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synheat.cells import visible
from synheat.io import limits
from synheat.io.tidy import unguard

BLANK = 0
"""The code of an empty cell."""
_ROWS_AT_ONCE = 100


def clean(text: str, *, guarded: bool = True) -> str:
    r"""Normalise a cell: NFC, single spaces, no invisible characters, and `tidy.guard` undone if ``guarded``.

    >>> clean(" Old\N{NO-BREAK SPACE} Norse\n")
    'Old Norse'
    """
    if text.isascii() and text.isalnum():
        return text
    text = visible(text)
    return " ".join((unguard(text.strip()) if guarded else text).split())


def numbering() -> defaultdict[str, int]:
    """A dictionary that gives each new key the next integer, with `BLANK` for the empty string."""
    return defaultdict(count(1).__next__, {"": BLANK})


@dataclass(frozen=True, eq=False)
class Grid:
    """Dictionary-encoded text: ``codes`` index ``words``, so that each distinct text is examined once."""

    name: str
    codes: NDArray[np.int32]
    words: list[str]
    lines: NDArray[np.intp]
    """Each row's number in the file."""
    widths: NDArray[np.intp] | None = None
    """How many fields each row had, where the format lets that vary."""
    notes: tuple[str, ...] = ()
    across: Sequence[int] | None = None
    """Each column's number in the file, if they are not simply counted from 1."""

    @property
    def numbers(self) -> Sequence[int]:
        """Each column's number in the file."""
        return self.across or range(1, self.codes.shape[1] + 1)

    @classmethod
    def from_fields(cls, name: str, fields: NDArray[np.int32], widths: Any, texts: Iterable[str]) -> Grid:
        """A grid from the codes of all fields, row after row. The first of ``texts`` is empty."""
        widths = np.asarray(widths, dtype=np.intp)
        rows, columns = len(widths), int(widths.max(initial=0))
        limits.check_grid(name, rows=rows, columns=columns, cells=rows * columns)
        words = numbering()
        merged = np.array([words[clean(text)] for text in texts], dtype=np.int32)
        if len(words) < len(merged):
            fields = merged[fields]
        if len(fields) == rows * columns:
            codes = fields.reshape(rows, columns)
        else:
            codes = np.zeros((rows, columns), dtype=np.int32)
            codes[np.arange(columns) < widths[:, None]] = fields
        return cls(name, codes, list(words), np.arange(1, rows + 1), widths)

    @classmethod
    def from_rows(cls, name: str, rows: Iterable[Sequence[str]]) -> Grid:
        """A grid from rows of any lengths."""
        texts, fields, widths = numbering(), array("i"), array("i")
        rows = iter(rows)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            widths.extend(map(len, batch))
            fields.fromlist(list(map(texts.__getitem__, chain.from_iterable(batch))))
            limits.check_grid(name, rows=len(widths), cells=len(fields), texts=len(texts))
        return cls.from_fields(name, np.frombuffer(fields, dtype=np.int32), widths, texts)

    def text(self, codes: NDArray[np.int32]) -> list[str]:
        """The words of a row or column of codes."""
        return [self.words[code] for code in codes.tolist()]

    def rows(self) -> list[list[str]]:
        """All cells as text."""
        return [self.text(row) for row in self.codes]

    def filled(self) -> NDArray[np.intp]:
        """How many cells of each row are not empty."""
        return np.count_nonzero(self.codes, axis=1)

    def take(self, rows: Any) -> Grid:
        """The rows at these positions, or under this mask."""
        widths = None if self.widths is None else self.widths[rows]
        return replace(self, codes=self.codes[rows], lines=self.lines[rows], widths=widths)

    def with_notes(self, *notes: str) -> Grid:
        """The grid with further notes."""
        return replace(self, notes=(*self.notes, *notes))

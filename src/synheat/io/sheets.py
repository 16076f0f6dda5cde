"""Delimited text or a workbook as grids, and the choice of the sheet that holds the table."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np

from synheat.errors import InputError, OptionError, listed
from synheat.io import delimited, limits, workbook
from synheat.io.grid import BLANK, Grid, clean
from synheat.io.headings import ABOUT, NAMING, role
from synheat.io.raw import Options
from synheat.io.spellings import Kind, kinds


def parse_sheets(
    data: bytes, name: str, *, sheet: str | None = None, encoding: str | None = None
) -> dict[str, Grid]:
    """The grids in a file's bytes, by title: one for delimited text or a chosen sheet, else one for each sheet."""
    if workbook.is_workbook(data, name):
        return workbook.read_sheets(data, name, sheet)
    if sheet is not None:
        raise OptionError(f"{name} is not a workbook, so it has no sheet {sheet!r}. Leave out `sheet=`.")
    text, notes = delimited.decode(data, name, encoding)
    return {"": delimited.split(text, name).with_notes(*notes)}


def parse_grid(data: bytes, name: str, *, sheet: str | None = None, encoding: str | None = None) -> Grid:
    """The grid in a file's bytes. Of several sheets, it is the one with the table."""
    return _table_sheet(parse_sheets(data, name, sheet=sheet, encoding=encoding))


def read_grid(
    path: str | os.PathLike[str], *, sheet: str | None = None, encoding: str | None = None
) -> list[list[str]]:
    """A delimited file or a workbook's sheet as rows of equal length, blank ones included, with spaces trimmed."""
    return parse_grid(limits.read_bytes(Path(path)), str(path), sheet=sheet, encoding=encoding).rows()


def read_names(names: Any, encoding: str | None) -> tuple[str, ...]:
    """The names in a list, or in a text file that has one on each line or all in one row."""
    if isinstance(names, str | os.PathLike):
        file = os.fspath(names)
        text, _ = delimited.decode(limits.read_bytes(Path(file)), file, encoding)
        if not (lines := [line.strip() for line in text.splitlines() if line.strip()]):
            raise InputError(f"{file} is empty. Give a name on each line.")
        names = next(delimited.records(lines[0], file)) if len(lines) == 1 else [line.strip('"') for line in lines]
    return () if names is None else tuple(clean(str(name)) for name in names)


def _has_values(grid: Grid) -> bool:
    """Whether a good part of a sheet's cells look like parameters' values."""
    rows = grid.codes[grid.codes.any(axis=1)][:200]
    header = rows[np.argmax(np.count_nonzero(rows[:10], axis=1))]
    rows = rows[rows[:, np.argmax(rows.any(axis=0))] != BLANK]  # a table of contents is indented
    roles = [role(word) or "description" * bool(ABOUT.fullmatch(word)) for word in grid.text(header)]
    has_languages = not {"", *NAMING}.isdisjoint(roles)  # unlike a list of each parameter's values
    open_columns = [has_languages and one in ("", "value") for one in roles]
    cells = rows[:, open_columns][rows[:, open_columns] != BLANK]
    stating = (kinds(grid.words, Options())[cells] < Kind.OTHER) | (np.bincount(cells)[cells] > 1)
    count = int(stating.sum())
    # A key to the symbols has a value in each row, but only one, and never the same one twice.
    is_key = len(np.unique(cells[stating])) == count < len(rows)
    return bool(not is_key and 5 * count >= np.count_nonzero(rows))


def _table_sheet(sheets: dict[str, Grid]) -> Grid:
    """The only sheet, or the only one that looks like a table of values."""
    first = next(iter(sheets.values()))
    if len(sheets) == 1:
        return first
    likely = [title for title, grid in sheets.items() if _has_values(grid)]
    if len(likely) != 1:
        raise InputError(
            f"{first.name} has several sheets that could be the table. "
            f"Choose one with `sheet=`: {listed(map(repr, likely or sheets), 20)}."
        )
    others = listed(repr(title) for title in sheets if title != likely[0])
    return sheets[likely[0]].with_notes(
        f"Read the sheet {likely[0]!r}, not {others}. To choose another, use `sheet=`."
    )

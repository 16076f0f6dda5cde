"""Tables that are in memory already: DataFrames, arrays and Tables."""

from __future__ import annotations

from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synheat.errors import InputError
from synheat.io import limits
from synheat.io.grid import Grid, numbering
from synheat.io.headings import NAMING, role
from synheat.io.layout import read_layout
from synheat.io.metadata import as_record
from synheat.io.raw import Options, RawTable
from synheat.table import Table


def _grid(name: str, columns: list[Any], headings: list[str] | None = None) -> Grid:
    """A grid of the columns' values as text, with None and NaN as empty cells."""
    import pandas as pd

    texts = numbering()
    top = int(headings is not None)
    codes = np.empty((len(columns), top + len(columns[0])), dtype=np.int32)
    for j, column in enumerate(columns):
        try:
            positions, values = pd.factorize(column)
        except TypeError:
            raise InputError(
                f"{name}: column {j + 1} has cells that hold several values. Give each cell one."
            ) from None
        lookup = [
            texts[str(value).removesuffix(".0") if isinstance(value, float) else str(value)] for value in values
        ]
        codes[j, top:] = np.array([*lookup, texts[""]], dtype=np.int32)[positions]
    if headings is not None:
        codes[:, 0] = [texts[heading] for heading in headings]
    grid = Grid.from_fields(name, codes.T.ravel(), np.full(codes.shape[1], len(columns)), texts)
    return replace(grid, widths=None, lines=grid.lines - top)


def frame_grid(frame: Any, name: str = "DataFrame") -> Grid:
    """A DataFrame under its headings. Its index is the first column, unless it only numbers the rows."""
    limits.check(name, frame.size, limits.CELLS, "cells")
    headings = [" ".join(map(str, one)) if isinstance(one, tuple) else str(one) for one in frame.columns]
    columns = [column for _, column in frame.items()]
    index = frame.index
    if index.dtype.kind not in "iu" or index.name is not None:
        levels = range(index.nlevels)
        columns = [*map(index.get_level_values, levels), *columns]
        headings = [*("" if one is None else str(one) for one in index.names), *headings]
    elif columns and columns[0].dtype.kind in "biuf" and not any(role(one) in NAMING for one in headings):
        counts_rows = (index == np.arange(len(index))).all()
        names = [f"L{k + 1}" if counts_rows else str(k) for k in index]
        columns, headings = [np.array(names, dtype=object), *columns], ["language", *headings]
    if not len(frame) or not len(frame.columns):
        raise InputError(f"{name} is empty. It needs a row for each language and a column for each parameter.")
    return _grid(name, columns, headings)


def _array(source: Any) -> NDArray[Any]:
    array = source if isinstance(source, np.ndarray) else np.array(source, dtype=object)
    if array.ndim != 2 or not array.size:
        raise InputError(
            f"This {type(source).__name__} is no table. Give a path, a dataset's name, a DataFrame, "
            "or an array with a row for each language, all of one length."
        )
    limits.check("array", array.size, limits.CELLS, "cells")
    if isinstance(array, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(array), np.array(None), array.data)
    return np.asarray(array)


def read_memory(source: Any, options: Options) -> RawTable:
    """The table in a DataFrame, a dictionary of columns, an array or a list of rows."""
    import pandas as pd

    Options(sheet=options.sheet).refuse_layout("a table in memory")
    if isinstance(source, dict):
        try:
            source = pd.DataFrame(source)
        except ValueError as error:
            raise InputError(f"This dictionary is no table: {error}. Give columns of one length.") from None
    if isinstance(source, pd.DataFrame):
        return read_layout(frame_grid(source), replace(options, header=True))
    array = _array(source)
    edges = () if array.dtype.kind in "biuf" else (*array[:, 0], *(one for one in array[0] if role(str(one))))
    if any(isinstance(one, str) and len(one) > 1 for one in edges):
        return read_layout(_grid("array", list(array.T)), options)
    replace(options, transpose=None, header=None).refuse_layout("an array of values alone")
    grid = _grid("array", list(array if options.transpose else array.T))
    rows, columns = grid.codes.shape
    limits.check_shape("array", rows, columns)
    languages = [{"id": f"L{i + 1}"} for i in range(rows)]
    return RawTable("array", grid.codes, grid.words, languages, [f"P{j + 1}" for j in range(columns)])


def from_table(table: Table) -> RawTable:
    """A Table as a raw table, so that it can be read with other options."""
    grid = _grid(table.source.name, list(table.text().T))
    languages = [as_record(language) for language in table.language_info]
    descriptions = {one.id: one.description for one in table.parameter_info}
    state_descriptions = {
        (one.id, state): words
        for one in table.parameter_info
        for state, words in zip_longest(one.states, one.state_descriptions, fillvalue="")
    }
    return RawTable(
        grid.name,
        grid.codes,
        grid.words,
        languages,
        list(table.parameters),
        descriptions,
        state_descriptions,
        [*table.notes],
        domains={one.id: one.domain for one in table.parameter_info},
        settled=True,
    )

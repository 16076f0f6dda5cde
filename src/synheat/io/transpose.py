"""Detecting and transposing tables whose rows are parameters."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from synheat.errors import InputError, counted, listed
from synheat.io.columns import chosen, is_packed, value_columns
from synheat.io.grid import BLANK, Grid
from synheat.io.header import are_names, with_header
from synheat.io.headings import is_fact, is_remark, role
from synheat.io.raw import Options
from synheat.io.rows import chosen_rows
from synheat.io.spellings import Kind, Kinds

_LANGUAGE_NAME = re.compile(
    r"([A-Z]\w* ){0,2}([A-Z][a-z]+(ish|ese|ian|ean)|Arabic|Basque|Czech|Dutch|French|German|Greek|Hindi|Latin)"
)
"""What names a language in English, and hardly ever a parameter."""
_EITHER_WAY = "If the rows are parameters, add `transpose=True`, and else `transpose=False`."


def _parameter_column(grid: Grid, kind: Kinds) -> int | None:
    """The column that is headed "parameter" or the like and lists names, unless another is headed "language"."""
    headings = grid.text(grid.codes[0])
    roles = [role(heading) for heading in headings if heading.casefold() != "name"]
    if set(roles) & {"name", "glottocode", "iso", "family", "latitude"}:
        return None
    listing = (j for j, heading in enumerate(headings) if role(heading) == "parameter")
    listing = (j for j in listing if j == 0 or are_names(grid.codes[1:, j], kind))
    return next((j for j in listing if not is_packed(grid.text(grid.codes[1:, j]))), None)


def rows_are_parameters(grid: Grid, kind: Kinds) -> bool:
    """Whether a column lists parameters, or a row gives the languages' families or codes."""
    if _parameter_column(grid, kind) is not None:
        if "value" in map(role, grid.text(grid.codes[0])):
            raise InputError(
                f"{grid.name} has columns of parameters and values, but none headed language. Add one, or name it "
                "as in `columns={'NAME': 'language'}`. If each column is a language, add `transpose=True`."
            )
        return True
    corner = role(grid.words[grid.codes[0, 0]])
    words = 2 * np.count_nonzero(kind[grid.codes[:, 1:]] == Kind.OTHER, axis=1) >= grid.codes.shape[1] - 1
    labels = set(map(role, grid.text(grid.codes[1:, 0][words[1:]])))
    if labels & {"family", "glottocode"} or (is_fact(corner) and labels & {"parameter", "name"}):
        return True
    if "parameter" in labels and not corner:
        raise InputError(
            f"{grid.name}: its heading for parameters could name the row that it is in, or the column below it. "
            + _EITHER_WAY
        )
    across = _language_names(grid, grid.codes[0])
    if len(across) > max(1, grid.codes.shape[1] / 8) and not _language_names(grid, grid.codes[1:]):
        raise InputError(f"{grid.name}: its columns could be languages, such as {listed(across, 3)}. {_EITHER_WAY}")
    return False


def _language_names(grid: Grid, codes: np.ndarray) -> list[str]:
    return sorted(filter(_LANGUAGE_NAME.fullmatch, grid.text(np.unique(codes))))


def _without_footnotes(grid: Grid, kept: list[int]) -> Grid:
    """The grid without remarks that stand alone, and without a narrow block after a gap at its foot."""
    filled = grid.filled()
    labels = grid.text(grid.codes[np.arange(len(filled)), (grid.codes != BLANK).argmax(axis=1)])
    stray = np.array([count == 1 and is_remark(label) for count, label in zip(filled, labels, strict=True)])
    wide = np.flatnonzero(filled > 2)
    gaps = np.flatnonzero(np.diff(grid.lines) > 1)
    if len(wide) and len(gaps := gaps[gaps >= wide[-1]]):
        stray[gaps[0] + 1 :] = True
    stray[[0, *kept]] = False
    if not stray.any():
        return grid
    places = listed(f"{grid.lines[i]} ({labels[i][:30]})" for i in np.flatnonzero(stray))
    return grid.take(~stray).with_notes(
        f"Skipped {counted(int(stray.sum()), 'row')} that held no parameter: {places}. "
        "To keep one, add `rows={'NUMBER': 'parameter'}`."
    )


def transposed(grid: Grid, kind: Kinds, options: Options) -> tuple[Grid, Options]:
    """The grid with its columns as rows and the parameters' names on top, and the options as they apply to that."""
    grid = _without_footnotes(grid, list(chosen_rows(options.rows, grid, "parameter")))
    given = chosen(
        tuple(one for one in options.columns if one[1] == "parameter"), grid.text(grid.codes[0]), grid.numbers
    )
    order = np.flatnonzero(grid.codes.any(axis=0))
    if given or (value_columns(grid.codes[1:, :1], kind)[0] and (_parameter_column(grid, kind) or 0) > 3):
        j = min(given) if given else _parameter_column(grid, kind)
        order = np.r_[j, order[order != j]]
    lines, across = np.array(grid.numbers)[order], grid.lines.tolist()
    grid = Grid(grid.name, grid.codes.T[order], grid.words, lines, None, grid.notes, across)
    rows = tuple((str(lines[0]), "header") if one[1] == "parameter" else one for one in options.columns)
    options = replace(options, rows=rows, columns=options.rows)
    named = given or role(grid.words[grid.codes[0, 0]]) or any(are_names(row[1:], kind) for row in grid.codes[:2])
    if options.parameter_names or not named:
        grid = with_header(grid, "P", kind, options.parameter_names)
    return grid, options

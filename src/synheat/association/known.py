"""Pairs of parameters that the user already knows to be linked, such as those that are true by definition."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from synheat.errors import InputError, counted, listed
from synheat.history import file_name
from synheat.io import limits
from synheat.io.sheets import parse_grid
from synheat.result import Array
from synheat.table import Table

MOST_BYTES = 20_000_000
_EXAMPLE = "Put a pair of parameters on each row, by ID or description, such as: 81A,83A"


@dataclass(frozen=True)
class KnownPairs:
    """Any two parameters of one of the ``groups`` are a known pair."""

    source: str
    """The file's name; empty for a list in memory."""
    groups: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...] = ()

    def matrix(self, names: Sequence[str]) -> Array:
        """For each two of these parameters, whether they are a known pair.

        >>> KnownPairs("", (("A", "C"),)).matrix("ABC")[0].tolist()
        [False, False, True]
        """
        position, known = {name: k for k, name in enumerate(names)}, np.zeros((len(names),) * 2, dtype=bool)
        for group in self.groups:
            members = [position[name] for name in group if name in position]
            known[np.ix_(members, members)] = True
        np.fill_diagonal(known, False)
        return known


def known_pairs(source: Any, table: Table) -> KnownPairs:
    """Read a file or a list whose rows each name two or more of the table's parameters.

    Under a header with the columns ``a`` and ``b``, as ``relations.csv`` has, only those two are read.
    """
    name, rows = _rows(source)
    header = [cell.casefold() for cell in rows[0]] if rows else []
    ids = {one.description.casefold(): one.id for one in table.parameter_info if one.description}
    ids |= {key.casefold(): key for key in table.parameters} | {key: key for key in table.parameters}
    if {"a", "b"} <= set(header) and (not {"a", "b"} <= set(ids) or "score" in header):
        columns = header.index("a"), header.index("b")
        rows = [[cell for k, cell in enumerate(row) if k in columns] for row in rows[1:]]
    strangers: set[str] = set()
    groups, unused = [], 0
    for row in rows:
        cells = [cell for cell in row if cell]
        cells = cells[0].split() if len(cells) == 1 else cells
        found = {cell: ids.get(cell) or ids.get(cell.casefold()) for cell in cells}
        group = tuple(dict.fromkeys(filter(None, found.values())))
        strangers.update(cell for cell, key in found.items() if not key)
        unused += len(group) < 2
        groups += [group] * (len(group) >= 2)
    called = name or "The list of known pairs"
    if not groups:
        raise InputError(f"{called} names no pair of this table's parameters. {_EXAMPLE}")
    note = f"{called}: used {counted(len(groups), 'row')}"
    note += f", and passed over {unused:,} without two of the table's parameters." if unused else "."
    note += f" These are not among its parameters: {listed(sorted(strangers))}." * bool(strangers)
    return KnownPairs(name, tuple(groups), (note,))


def with_definitions(known: KnownPairs | None, table: Table) -> KnownPairs | None:
    """The known pairs, and those that `Table.define` made: a parameter with all that were defined from it."""
    linked: dict[str, list[str]] = {}
    for one in table.parameter_info:
        for key in (one.id, *one.sources):
            linked.setdefault(key, []).append(one.id)
    if not (groups := tuple(tuple(group) for group in linked.values() if len(group) > 1)):
        return known
    known = known or KnownPairs("", ())
    note = "A defined parameter forms a known pair with each of its sources, and with others defined from them."
    return KnownPairs(known.source, known.groups + groups, (*known.notes, note))


def _rows(source: Any) -> tuple[str, list[list[str]]]:
    """The file's name, and the rows that are not blank."""
    if isinstance(source, str | os.PathLike):
        name = file_name(os.fspath(source))
        rows = parse_grid(limits.read_bytes(Path(source).expanduser(), MOST_BYTES), name).rows()
        return name, list(filter(any, rows))
    if hasattr(source, "columns"):
        source = [source.columns, *source.to_numpy()]
    rows = list(source) if isinstance(source, Iterable) else [source]
    if any(isinstance(row, str) or not isinstance(row, Iterable) for row in rows):
        raise InputError("`known=` is a file, or a list of pairs such as [('81A', '83A')].")
    return "", [list(map(str, row)) for row in rows]

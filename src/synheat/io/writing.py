"""Writing a Table as CSV, NEXUS or CLDF."""

from __future__ import annotations

import csv
import os
import warnings
from pathlib import Path
from typing import TextIO

import numpy as np

from synheat.errors import OptionError, not_found
from synheat.io import nexus_out, safe
from synheat.io.carried import language_records
from synheat.io.cldf_out import write_cldf
from synheat.io.tidy import guard
from synheat.result import Columns
from synheat.table import UNDEFINED, Table

_ENDINGS = {".csv": "csv", ".nex": "nexus", ".nexus": "nexus", ".nxs": "nexus"}
_METADATA = ("name", "glottocode", "iso", "family", "genus", "lineage", "area", "latitude", "longitude")


def write(table: Table, out: str | os.PathLike[str] | TextIO, *, to: str | None = None) -> None:
    """Write a table in a form that `read` takes back, with its languages' metadata.

    Only CLDF holds descriptions and the citation. No format holds the table's tree, and a warning says so.

    Parameters
    ----------
    table : Table
    out : path or text stream
        A path must not exist yet. For CLDF it names a folder.
    to : {"csv", "nexus", "cldf"}, optional
        By default the path's ending decides, and else it is CSV.

    Examples
    --------
    >>> import sys
    >>> write(Table.from_codes([[1, -1], [0, -2]]), sys.stdout)
    language,P1,P2
    L1,1,?
    L2,0,undefined
    """
    notes = write_noted(table, out, to)
    if table.phylogenies:
        warnings.warn(notes[0], stacklevel=2)


def write_noted(table: Table, out: str | os.PathLike[str] | TextIO, to: str | None) -> list[str]:
    """`write`, with notes on what the format could not hold."""
    ending = Path(out).suffix.casefold() if isinstance(out, str | os.PathLike) else ""
    if to is None and ending not in ("", ".txt", *_ENDINGS):
        raise OptionError(
            f"{out}: a {ending} file cannot be written. Use .csv or .nex, or choose a format with `to=`."
        )
    to = (to or _ENDINGS.get(ending, "csv")).casefold()
    if to not in ("csv", "nexus", "cldf"):
        raise OptionError(not_found("format", to, ("csv", "nexus", "cldf")))
    if not isinstance(out, str | os.PathLike):
        _write_text(table, out, to)
    elif to == "cldf":
        with safe.new_folder(out) as folder:
            write_cldf(table, folder)
    else:
        with safe.new_file(out) as stream:
            _write_text(table, stream, to)
    notes = ["The tree is not written. Give it again with `phylogeny=FILE`."] * bool(table.phylogenies)
    described = any(one.description or one.state_descriptions for one in table.parameter_info)
    lost = ["the descriptions of parameters and states"] * described + ["the citation"] * bool(
        table.source.citation
    )
    if lost and to != "cldf":
        notes.append(f'The {to.upper()} file leaves out {", and ".join(lost)}. To keep more, use `to="cldf"`.')
    return notes


def _write_text(table: Table, stream: TextIO, to: str) -> None:
    if to == "cldf":
        raise OptionError("A CLDF dataset is a folder of files. Name a new folder with `out=`.")
    if to == "nexus":
        records = language_records(table.language_info)
        stream.write("#NEXUS\n\n" + nexus_out.data_block(table) + nexus_out.languages_block(records))
        return
    facts = language_columns(table)
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(guard, (*facts, *table.parameters)))
    # Each parameter's words in one array, so that a row is one look-up. Unknown and undefined count back from 0.
    words = [["undefined", "?", *map(guard, one.states)] for one in table.parameter_info]
    zeros = np.cumsum([0, *map(len, words[:-1])]) - UNDEFINED
    lookup = np.array([word for column in words for word in column], dtype=object)
    for *known, row in zip(*facts.values(), table.cells, strict=True):
        known = [guard(fact) if isinstance(fact, str) else fact for fact in known]
        writer.writerow([*known, *lookup[zeros + row].tolist()])


def language_columns(table: Table) -> Columns:
    """The IDs and whatever metadata the languages have, under headings that no parameter has."""
    records = language_records(table.language_info)
    columns: Columns = {}
    for role in ("id", *(role for role in _METADATA if any(role in record for record in records))):
        heading = "language" if role == "id" else role
        while heading in table.parameters:
            heading += "_"
        # A coordinate is a number, so that its minus sign is not guarded as a formula.
        kind = float if role.endswith("itude") else str
        columns[heading] = [kind(record[role]) if role in record else "" for record in records]
    return columns

"""Writing NEXUS: quoted names, state symbols and the DATA block."""

from __future__ import annotations

import re
import string

import numpy as np

from synheat.errors import LimitError
from synheat.io.raw import Record
from synheat.table import BINARY, Table

SYMBOLS = string.digits + string.ascii_uppercase + string.ascii_lowercase
"""A parameter's first state is written ``0``, its second ``1``, and so on."""
_BARE = re.compile(r"[A-Za-z][A-Za-z0-9.]*")
_KEYWORDS = ("begin", "end", "endblock", "matrix")


def quote(name: str) -> str:
    """A name as one NEXUS or Newick word. Underscores are quoted too, as bare ones stand for spaces.

    >>> print(quote("Ewe"), quote("O'odham"), quote("Even_1"))
    Ewe 'O''odham' 'Even_1'
    """
    if _BARE.fullmatch(name) and name.casefold() not in _KEYWORDS:
        return name
    return "'" + " ".join(name.split()).replace("'", "''") + "'"


def symbols(table: Table) -> str:
    """The symbols that the table's states need."""
    widest = max(table.parameter_info, key=lambda parameter: len(parameter.states))
    if len(widest.states) > len(SYMBOLS):
        raise LimitError(
            f"{widest.id} has {len(widest.states)} states, and NEXUS has symbols for {len(SYMBOLS)}. "
            "Choose other parameters with `select(parameters=)`."
        )
    return SYMBOLS[: max(2, len(widest.states))]


def sequences(table: Table, *, undefined: str = "-") -> list[str]:
    """Each language's cells as one string of symbols, with ``?`` for unknown.

    >>> sequences(Table.from_codes([[1, 0, -1, -2]]))
    ['10?-']
    """
    alphabet = np.frombuffer(f"{symbols(table)}{undefined}?".encode("ascii"), dtype=np.uint8)
    return [alphabet[row].tobytes().decode("ascii") for row in table.cells]


def data_block(table: Table, *, datatype: str = "STANDARD", labels: bool = True, undefined: str = "-") -> str:
    """A DATA block, to follow the line ``#NEXUS``.

    ``labels`` adds the names of the parameters and of their states, which some tree programs do not accept.
    ``undefined`` is the symbol for undefined cells: the gap ``-``, or ``?``.
    """
    used = symbols(table)
    form = f"DATATYPE={datatype}" + " RESPECTCASE" * (used != used.upper()) + " MISSING=? GAP=-"
    if datatype.upper() == "STANDARD":
        form += f' SYMBOLS="{used}"'
    lines = ["BEGIN DATA;", f"  DIMENSIONS NTAX={table.shape[0]} NCHAR={table.shape[1]};", f"  FORMAT {form};"]
    if labels:
        entries = (
            f"    {j} {quote(one.id)}"
            + ("" if one.states in (BINARY, ()) else " / " + " ".join(map(quote, one.states)))
            for j, one in enumerate(table.parameter_info, 1)
        )
        lines += ["  CHARSTATELABELS", ",\n".join(entries), "  ;"]
    names = [quote(name) for name in table.languages]
    width = min(40, max(map(len, names)))
    rows = (
        f"    {name:{width}}  {row}" for name, row in zip(names, sequences(table, undefined=undefined), strict=True)
    )
    return "\n".join([*lines, "  MATRIX", *rows, "  ;", "END;", ""])


def languages_block(records: list[Record]) -> str:
    """The languages' metadata, if they have any, in a private block, which other programs skip."""
    entries = [
        "    " + " ".join(f"{role}={quote(word)}" for role, word in record.items())
        for record in records
        if len(record) > 1
    ]
    return "\nBEGIN SYNHEAT;\n  LANGUAGES\n" + ",\n".join(entries) + "\n  ;\nEND;\n" if entries else ""

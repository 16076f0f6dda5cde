"""Whether the results in a folder are those of the table at hand, which a new run may replace.

A table is the same if it is read from the same place, however it has been edited, or if it has the same cells,
wherever it has been moved.
"""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from synheat.errors import InputError
from synheat.store import stored
from synheat.store.folder import Destination
from synheat.table import Table


def origin(table: Table, folder: Path) -> str:
    """A digest of the table's place: its sheet, and its path from the folder, so that the two can move together.

    A table that has no file is known by its name and its IDs.
    """
    source = table.source
    place: object = (source.name, sorted(table.languages), sorted(table.parameters))
    if os.path.exists(source.name):
        path = Path(source.name).resolve()
        with suppress(ValueError):  # on another drive
            path = Path(os.path.relpath(path, folder.resolve()))
        place = (path.as_posix(), source.sheet)
    return hashlib.sha256(ascii(place).encode()).hexdigest()


def holds_another(place: Destination, table: Table) -> bool:
    """Whether a run that writes to ``place`` would replace the results of a table other than this one."""
    if (place.origin and place.origin == place.recorded_origin()) or not place.ours():
        return False
    try:
        earlier = stored.read(place.folder).analysis.table
    except InputError:
        return True
    same_names = (earlier.languages, earlier.parameters) == (table.languages, table.parameters)
    return not (same_names and np.array_equal(earlier.cells, table.cells))

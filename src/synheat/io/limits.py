"""The largest input that we read. Each limit lies well above the field's largest tables."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from synheat.errors import InputError, LimitError

if TYPE_CHECKING:
    from zipfile import ZipFile

BYTES = 500_000_000
"""Of one file, and of what a zip archive or a workbook unpacks to."""
METADATA_BYTES = 20_000_000
"""Of a CLDF metadata file."""
LANGUAGES = 100_000
PARAMETERS = 20_000
CELLS = 100_000_000
"""Of a table or a text file, empty cells included."""
WORKBOOK_CELLS = 25_000_000
"""Of all sheets together, up to the last filled cell of each."""
WORKBOOK_EMPTY_CELLS = 8_000_000
"""Among those."""
WORKBOOK_TEXT_BYTES = 100_000_000
"""Of long texts, counted for each cell that has them."""
ROWS = 20_000_000
"""Of a file, which in the long layout has a row for each value."""
COLUMNS = 200_000
"""Of a file, which may have a column for each language."""
TEXTS = 5_000_000
"""How many different texts the cells of one file may hold."""
STATES = 100
"""Of one parameter."""


def check(place: str, count: int, limit: int, things: str) -> None:
    """Refuse a count that is past its limit."""
    if count > limit:
        raise LimitError(f"{place} has {count:,} {things}, and the limit is {limit:,}. Use a part of it.")


def check_shape(place: str, languages: int, parameters: int) -> None:
    """Refuse a table that is too large, before room is made for it."""
    check(place, languages, LANGUAGES, "languages")
    check(place, parameters, PARAMETERS, "parameters")
    check(place, languages * parameters, CELLS, "cells")


def check_grid(place: str, *, rows: int = 0, columns: int = 0, cells: int = 0, texts: int = 0) -> None:
    """Refuse a file as soon as the part that has been read is too large."""
    check(place, rows, ROWS, "rows or more")
    check(place, columns, COLUMNS, "columns")
    check(place, cells, CELLS, "cells or more")
    check(place, texts, TEXTS, "different texts or more")


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """A file's or a pipe's content."""
    limit = limit or BYTES
    try:
        check(str(path), path.stat().st_size, limit, "bytes")
        with path.open("rb") as stream:
            data = bytearray() if not path.is_file() else stream.read()
            while len(data) <= limit and (more := stream.read(1 << 20)):  # a pipe does not tell its size
                data += more
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    check(str(path), len(data), limit, "bytes or more")
    return bytes(data)


def check_unpacked(place: str, archive: ZipFile) -> None:
    """Refuse an archive that says it unpacks to too much. `zipfile` never yields more than it says."""
    check(place, sum(member.file_size for member in archive.infolist()), BYTES, "bytes when unpacked")

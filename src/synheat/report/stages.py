"""Sections that are a table of rows, as those of ``analyze --thorough`` are.

To add one, write a function from `Results` to a `Stage` or ``None`` in a module of its own, and list it in
`synheat.report.document.STAGES`. The page then searches, sorts, prints and downloads its rows, and repeats them in
the entry of each parameter, pair and language that they name. A figure whose caption gives the stage's ``id`` as
its section follows the table.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from synheat.result import Columns


class Shown(NamedTuple):
    """A column on the page. A ``parameter`` or ``language`` is given by its ID. A ``detail`` is in entries only."""

    column: str
    title: str
    kind: Literal["parameter", "language", "text", "detail", "whole", "decimal", "percent", "probability"]
    interval: tuple[str, str] | None = None
    """For a number, the columns with the two ends of its interval."""


@dataclass(frozen=True)
class Stage:
    id: str
    """A word for the address, such as ``effects``. With a capital it is the section's label in the menu."""
    title: str
    introduction: str
    noun: str
    """What one row is."""
    saved: Columns
    """The columns of the download, the most important row first."""
    shown: tuple[Shown, ...]
    notes: tuple[str, ...] = ()
    most: int = 2_000
    """The page holds this many rows."""

    def __len__(self) -> int:
        return len(next(iter(self.saved.values())))

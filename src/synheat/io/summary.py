"""A table's summary: its counts, its coverage, and its constant and duplicate rows and columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synheat.errors import counted, listed
from synheat.result import Columns, Result
from synheat.table import BINARY, UNDEFINED, UNKNOWN, Table

_THIN = 0.1
"""A coverage below this is pointed out."""


@dataclass(frozen=True)
class Summary(Result):
    """Counts of a table's rows, columns and cells, with its coverage, constants and duplicates."""

    source: str
    checksum: str
    citation: str
    licence: str
    languages: int
    parameters: int
    known: int
    unknown: int
    undefined: int
    binary: int
    multistate: int
    families: int
    without_family: int
    with_coordinates: int
    language_coverage: dict[str, float]
    parameter_coverage: dict[str, float]
    constant_parameters: list[str]
    identical_languages: list[list[str]]
    identical_parameters: list[list[str]]
    notes: list[str]

    def columns(self) -> Columns:
        """The counts, in one row."""
        return {name: [value] for name, value in vars(self).items() if isinstance(value, int)}

    def lines(self) -> Iterator[str]:
        """The summary in words."""
        cells = self.languages * self.parameters
        spreads = _spread(self.language_coverage), _spread(self.parameter_coverage)
        counts = {"known": self.known, "undefined": self.undefined, "unknown": self.unknown}
        yield f"{self.source}: {counted(self.languages, 'language')} x {counted(self.parameters, 'parameter')}"
        facts = {
            "Parameters": f"{self.binary:,} plus or minus, {self.multistate:,} with categories",
            "Cells": ", ".join(f"{count:,} {kind} ({count / cells:.1%})" for kind, count in counts.items()),
            "Coverage": f"languages {spreads[0]}; parameters {spreads[1]}",
            "Families": f"{self.families:,}, and {counted(self.without_family, 'language')} without one"
            if self.families
            else "none given; add families, Glottocodes or ISO codes with `languages=FILE`",
            "Coordinates": f"for {counted(self.with_coordinates, 'language')}" if self.with_coordinates else "",
            "Cite": self.citation,
            "Licence": self.licence,
        }
        yield from (f"  {label + ':':13}{words}" for label, words in facts.items() if words)
        for heading, items in (("Assumed", self.notes), ("Worth a look", list(self._problems()))):
            if items:
                yield from ("", heading, *(f"  - {item}" for item in items))

    def _problems(self) -> Iterator[str]:
        if constant := self.constant_parameters:
            yield f"{counted(len(constant), 'constant parameter')}: {listed(constant, 20)}."
        for kind, groups, coverage in (
            ("parameter", self.identical_parameters, self.parameter_coverage),
            ("language", self.identical_languages, self.language_coverage),
        ):
            if groups:
                sets = listed((f"({listed(group, 4)})" for group in groups), 6)
                yield f"{counted(len(groups), 'set')} of duplicate {kind}s, alike in every cell: {sets}."
            if thin := sorted(name for name, share in coverage.items() if share < _THIN):
                yield (
                    f"{counted(len(thin), kind)} with coverage under {_THIN:.0%}: {listed(thin)}. "
                    f"To leave them out, add `select(min_{kind}_coverage={_THIN})`."
                )


def _spread(coverage: dict[str, float]) -> str:
    least, middle, most = np.quantile(list(coverage.values()), [0, 0.5, 1])
    return f"{least:.0%} to {most:.0%} (median {middle:.0%})"


def _identical(names: Sequence[str], rows: NDArray[np.int8]) -> list[list[str]]:
    groups = defaultdict(list)
    for name, row in zip(names, np.ascontiguousarray(rows), strict=True):
        groups[row.tobytes()].append(name)
    groups.pop(np.full(rows.shape[1], UNKNOWN, dtype=np.int8).tobytes(), None)
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)


def info(table: Table) -> Summary:
    """Summarise a table.

    Parameters
    ----------
    table : Table

    Returns
    -------
    Summary
        Counts, the coverage (share of cells that are not unknown) of each language and parameter, constant
        parameters, identical rows and columns, and the table's notes.

    Examples
    --------
    >>> info(Table.from_codes([[1, 1, 0], [0, 0, 0]])).identical_parameters
    [['P1', 'P2']]
    """
    filled = table.cells != UNKNOWN
    rows, columns = table.shape
    count, undefined = int(np.count_nonzero(filled)), int(np.count_nonzero(table.cells == UNDEFINED))
    binary = sum(parameter.states == BINARY for parameter in table.parameter_info)
    families = [language.family for language in table.language_info]
    return Summary(
        source=table.source.name,
        checksum=table.source.checksum,
        citation=table.source.citation,
        licence=table.source.licence,
        languages=rows,
        parameters=columns,
        known=count - undefined,
        unknown=rows * columns - count,
        undefined=undefined,
        binary=binary,
        multistate=columns - binary,
        families=len(set(families) - {""}),
        without_family=families.count(""),
        with_coordinates=sum(language.latitude is not None for language in table.language_info),
        language_coverage=dict(zip(table.languages, filled.mean(axis=1).tolist(), strict=True)),
        parameter_coverage=dict(zip(table.parameters, filled.mean(axis=0).tolist(), strict=True)),
        constant_parameters=sorted(
            name for name, same in zip(table.parameters, table.constant, strict=True) if same
        ),
        identical_languages=_identical(table.languages, table.cells),
        identical_parameters=_identical(table.parameters, table.cells.T),
        notes=list(table.notes),
    )


def parameter_columns(table: Table) -> dict[str, Any]:
    """A row for each parameter: its coverage, how many languages have each state, and its description."""
    states = []
    for parameter, cells in zip(table.parameter_info, table.cells.T, strict=True):
        counts = zip(*np.unique(cells[cells != UNKNOWN], return_counts=True), strict=True)
        states.append("; ".join(f"{count} {parameter.state_name(code)}" for code, count in counts))
    return {
        "parameter": table.parameters,
        "coverage": np.mean(table.cells != UNKNOWN, axis=0),
        "states": states,
        "description": [parameter.description for parameter in table.parameter_info],
    }

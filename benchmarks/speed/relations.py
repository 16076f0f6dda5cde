"""Every pair of parameters, against a loop over SciPy's chi-square test."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
from harness import Case
from scipy.stats import chi2_contingency

import synheat
from synheat.table import UNKNOWN, Table


def ours(table: Table) -> synheat.Relations:
    return synheat.relations(replace(table))  # a new Table, so that nothing is remembered


def chi_square(table: Table) -> dict[frozenset[str], int]:
    """Tests each pair, and returns how many languages each test saw."""
    codes = np.ascontiguousarray(table.cells.T, dtype=np.intp) + 2
    size, seen = codes.max() + 1, {}
    for a, b in combinations(np.flatnonzero(~table.constant), 2):
        counts = np.bincount(codes[a] * size + codes[b], minlength=size * size).reshape(size, size)
        counts[UNKNOWN + 2] = counts[:, UNKNOWN + 2] = 0
        seen[frozenset((table.parameters[a], table.parameters[b]))] = counts.sum()
        counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
        if min(counts.shape) > 1:
            chi2_contingency(counts)
    return seen


def same_tables(found: synheat.Relations, seen: dict[frozenset[str], int]) -> bool:
    """The two tests differ by design, so this checks that they saw the same pairs and languages."""
    pairs = zip(found.a, found.b, found.overlap, strict=True)
    return seen == {frozenset((found.names[a], found.names[b])): overlap for a, b, overlap in pairs}


def cases(large: bool) -> Iterator[Case]:
    tables = {name: synheat.read(name) for name in ("longobardi", "grambank", "wals")}
    if large:
        tables["8,000 x 800"] = synheat.simulate(8000, 800, seed=81).table
    for name, table in tables.items():
        race = partial(ours, table), partial(chi_square, table), same_tables
        yield Case(f"Relations, {name}", "`chi2_contingency` loop", *race, 20 if name == "grambank" else 2)

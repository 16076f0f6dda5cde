"""Simulated tables for the relations benchmark. Each comes with the pairs that were made dependent."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from synheat.datasets.simulator import blanks, evolve, plant, random_lineages
from synheat.result import Array
from synheat.table import UNDEFINED, UNKNOWN, Language, Table

Known = tuple[Table, set[frozenset[str]]]


def known(cells: Array, languages: Sequence[Language], pairs: Sequence[tuple[int, int]] = ()) -> Known:
    table = replace(Table.from_codes(cells), language_info=tuple(languages))
    return table, {frozenset((table.parameters[a], table.parameters[b])) for a, b in pairs}


def invented(count: int, families: int, random: np.random.Generator) -> list[Language]:
    """Languages in families, each family in one of six areas."""
    lineages = random_lineages(count, families, random)
    return [Language(f"L{i}", lineage=path, area=f"A{int(path[0][1:]) % 6}") for i, path in enumerate(lineages)]


def _binary(languages: Sequence[Language], plus: Array, rates: Array | float, random: np.random.Generator) -> Array:
    return evolve([one.lineage for one in languages], np.column_stack([1 - plus, plus]), rates, random)


def inherited(
    languages: Sequence[Language],
    unknown: Array,
    rate: float,
    random: np.random.Generator,
    *,
    spread: str = "",
    states: int = 2,
    copies: float = 0,
) -> Known:
    """Independent parameters, but for ten pairs where B ``copies`` A in that share of the languages.

    With ``spread``, six cells in ten come from the language's ``area``, or from a smooth field over the ``map``.
    """
    count, width = unknown.shape
    if states == 2:
        plus = np.clip(random.beta(0.9, 1.6, width), 0.02, 0.98)
        plus[: 20 * bool(copies)] = random.uniform(0.25, 0.75, 20 * bool(copies))
        cells = _binary(languages, plus, rate, random)
    else:
        cells = evolve([one.lineage for one in languages], random.dirichlet([1.5] * states, width), rate, random)
    if spread == "area":
        area = np.unique([one.area for one in languages], return_inverse=True)[1]
        local = random.integers(2, size=(area.max() + 1, width))[area]
    elif spread == "map":
        places = np.radians(np.nan_to_num(np.array([(one.latitude, one.longitude) for one in languages], float)))
        waves = np.cos(places @ random.normal(0, 4, (2, 200)) + random.uniform(0, 2 * np.pi, 200))
        local = waves @ random.normal(size=(200, width)) > 0
    if spread:
        cells = np.where(random.random((count, width)) < 0.6, local, cells)
    pairs = [(2 * k, 2 * k + 1) for k in range(10 * bool(copies))]
    for a, b in pairs:
        cells[:, b] = plant(cells[:, a], cells[:, b], "duplicate", copies, random)
    return known(np.where(unknown, UNKNOWN, cells), languages, pairs)


def features(count: int, width: int, random: np.random.Generator) -> Known:
    """Copies, opposites, implications, features that share a precondition, and binarised categories, with noise."""
    languages = invented(count, count // 9, random)
    plus = np.clip(random.beta(0.9, 1.8, width), 0.02, 0.95)
    cells = _binary(languages, plus, 0.12 * random.lognormal(0, 0.6, width), random)
    pairs, first = [], 0
    while first < 0.6 * width:
        kind = random.choice(["duplicate", "opposite", "implication", "precondition", "category"])
        size = random.integers(3, 6) if kind in ("precondition", "category") else 2
        group, slips = slice(first, first + size), random.random((count, size)) < 0.05
        if kind == "precondition":
            cells[:, group] &= _binary(languages, np.array([0.4]), 0.12, random) | slips
        elif kind == "category":
            category = evolve([one.lineage for one in languages], random.dirichlet([2] * size, 1), 0.12, random)
            cells[:, group] = (category == np.arange(size)) | slips
        else:
            strength = random.uniform(0.85 if kind == "implication" else 0.3, 1)
            cells[:, first + 1] = plant(cells[:, first], cells[:, first + 1], kind, strength, random)
        pairs += [(a, b) for a in range(first, first + size) for b in range(first, a)]
        first += size
    cells ^= random.random(cells.shape) < 0.02
    return known(np.where(blanks(cells.shape, 0.25, random), UNKNOWN, cells), languages, pairs)


def entailed(count: int, width: int, random: np.random.Generator) -> Known:
    """Parameters that are defined only under one to three conditions on earlier ones, with 1% of slips."""
    languages = invented(count, count // 5, random)
    cells = _binary(languages, random.uniform(0.15, 0.85, width), 0.15 * random.lognormal(0, 0.5, width), random)
    pairs = []
    for b in np.flatnonzero(random.random(width - 10) < 0.8) + 10:
        defined = np.zeros(count, dtype=bool)
        while not 0.1 < defined.mean() < 0.95:
            clauses = [random.integers(b, size=1 + (random.random() < 0.15)) for _ in range(random.integers(1, 4))]
            met = [(cells[:, some] == random.integers(2)) ^ (random.random() < 0.25) for some in clauses]
            defined = np.all([one.any(axis=1) for one in met], axis=0)
        cells[defined == (random.random(count) < 0.01), b] = UNDEFINED
        pairs += [(a, b) for some in clauses for a in some]
    return known(np.where(blanks(cells.shape, 0.02, random), UNKNOWN, cells), languages, pairs)

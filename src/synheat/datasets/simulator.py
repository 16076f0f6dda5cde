"""Seeded tables with a known answer: parameters that evolve down family trees, with relations planted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from synheat.errors import OptionError, check_seed
from synheat.result import Array, Columns, Result
from synheat.table import UNDEFINED, UNKNOWN, Language, Parameter, Source, Table

KINDS = ("duplicate", "opposite", "implication", "entailment")
"""B is A; B is not A; B is + wherever A is +; B is undefined wherever A is -."""


@dataclass(frozen=True)
class Simulation(Result):
    """A simulated table, and the pairs that were made dependent, as (A, B, kind)."""

    table: Table
    planted: tuple[tuple[str, str, str], ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return self.table.notes

    def columns(self) -> Columns:
        return {name: [pair[k] for pair in self.planted] for k, name in enumerate(("a", "b", "kind"))}


def random_lineages(languages: int, families: int, random: np.random.Generator) -> list[tuple[str, ...]]:
    """A lineage for each language: a few large families and many small ones, split in two again and again."""
    shares = 1 / np.arange(1, families + 1) ** 0.8
    sizes = 1 + random.multinomial(languages - families, shares / shares.sum())
    todo: list[tuple[tuple[str, ...], int]] = [((f"F{k + 1}",), size) for k, size in enumerate(sizes)]
    todo.reverse()
    lineages = []
    while todo:
        path, size = todo.pop()
        if size <= 3:
            lineages += [path] * size
        else:
            left = 1 + random.binomial(size - 2, random.uniform(0.2, 0.8))
            todo += [((*path, f"{path[-1]}b"), size - left), ((*path, f"{path[-1]}a"), left)]
    return lineages


def evolve(
    lineages: Sequence[tuple[str, ...]], frequencies: Array, rates: Array | float, random: np.random.Generator
) -> Array:
    """Independent parameters, as codes of shape (languages, parameters).

    Each family draws its states from ``frequencies`` (parameters, states). On each branch below it, a parameter
    is drawn anew with the probability in ``rates``.
    """
    bounds = np.cumsum(frequencies, axis=1)[:, :-1]

    def descend(parent: Array | None) -> Array:
        fresh = (random.random((len(bounds), 1)) > bounds).sum(axis=1).astype(np.int8)
        return fresh if parent is None else np.where(random.random(len(bounds)) < rates, fresh, parent)

    ancestors: dict[tuple[str, ...], Array] = {}
    rows = []
    for lineage in lineages:
        for depth in range(1, len(lineage) + 1):
            if lineage[:depth] not in ancestors:
                ancestors[lineage[:depth]] = descend(ancestors.get(lineage[: depth - 1]))
        rows.append(descend(ancestors.get(lineage)))
    return np.array(rows)


def plant(a: Array, b: Array, kind: str, strength: float, random: np.random.Generator) -> Array:
    """``b``, made to follow ``a`` in the way that `KINDS` describes, in a share ``strength`` of the languages."""
    if kind == "entailment":
        return np.where((a == 0) | (a == UNDEFINED), UNDEFINED, b)
    follows = {"duplicate": a, "opposite": 1 - a, "implication": np.where(a == 1, 1, b)}[kind]
    return np.where((a >= 0) & (random.random(len(a)) < strength), follows, b)


def blanks(shape: tuple[int, int], share: float, random: np.random.Generator) -> Array:
    """Which cells are unknown: as in real tables, some languages and some parameters much more than others."""
    rows, columns = random.gamma(2, 0.5, (shape[0], 1)), random.gamma(2, 0.5, shape[1])
    return random.random(shape, dtype=np.float32) < np.minimum(share * rows * columns, 0.95)


def simulate(
    languages: int = 120,
    parameters: int = 40,
    *,
    families: int | None = None,
    planted: int | None = None,
    kinds: Sequence[str] = KINDS[:3],
    strength: float = 0.95,
    rate: float = 0.15,
    rare: float = 0.15,
    unknown: float = 0.08,
    seed: int = 0,
) -> Simulation:
    """Simulate binary parameters that evolve down family trees, independently but for the planted pairs.

    Parameters
    ----------
    languages, parameters : int
        The table's size.
    families : int, optional
        By default three times the square root of ``languages``, and at most a third of them.
    planted : int, optional
        The number of dependent pairs. By default one for every eight parameters.
    kinds : sequence of {"duplicate", "opposite", "implication", "entailment"}
        The kinds of dependence, planted in turn.
    strength : float
        The share of languages in which a planted pair is made to hold. An entailment holds in all.
    rate : float
        The median probability that a parameter is drawn anew on a branch.
    rare : float
        The probability that a parameter outside the planted pairs is seldom plus.
    unknown : float
        The approximate share of unknown cells.
    seed : int

    Returns
    -------
    Simulation
        The ``table``, and the ``planted`` pairs as (A, B, kind).

    Examples
    --------
    >>> simulate(30, 12, planted=2).planted
    (('P1', 'P2', 'duplicate'), ('P3', 'P4', 'opposite'))
    """
    check_seed(seed)
    families = max(1, min(languages // 3, round(3 * languages**0.5))) if families is None else families
    planted = parameters // 8 if planted is None else planted
    if not (1 <= families <= languages and 0 <= 2 * planted <= parameters and set(kinds) <= set(KINDS)):
        raise OptionError(
            "A simulation needs a language for each family, two parameters for each planted pair, "
            f"and kinds from {', '.join(KINDS)}."
        )
    random = np.random.default_rng(seed)
    lineages = random_lineages(languages, families, random)
    plus = random.uniform(0.2, 0.8, parameters)
    seldom = (random.random(parameters) < rare) & (np.arange(parameters) >= 2 * planted)
    plus[seldom] = random.uniform(0.02, 0.08, seldom.sum())
    rates = rate * random.lognormal(0, 0.5, parameters)
    cells = evolve(lineages, np.column_stack([1 - plus, plus]), rates, random)
    pairs = [(2 * k, 2 * k + 1, kinds[k % len(kinds)]) for k in range(planted)]
    for a, b, kind in pairs:
        cells[:, b] = plant(cells[:, a], cells[:, b], kind, strength, random)
    cells[blanks(cells.shape, unknown, random)] = UNKNOWN
    table = Table(
        cells,
        tuple(Language(f"L{i + 1}", lineage=lineage) for i, lineage in enumerate(lineages)),
        tuple(Parameter(f"P{j + 1}") for j in range(parameters)),
    )
    return Simulation(
        labelled_simulated(table, "simulation"),
        tuple((table.parameters[a], table.parameters[b], kind) for a, b, kind in pairs),
    )


def labelled_simulated(table: Table, name: str) -> Table:
    """The table with a source and a note that mark it as simulated."""
    from hashlib import sha256

    source = Source(
        f"{name} (simulated)",
        sha256(table.cells.tobytes()).hexdigest(),
        citation="Simulated by synheat; these are not real languages",
        licence="MIT",
        simulated=True,
    )
    return replace(table, source=source, notes=("This table is simulated: its languages are invented.",))

"""A permutation test of a graph's edges, which keeps state frequencies and unknown cells fixed."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from synheat.errors import OptionError, check_seed, counted
from synheat.geometry.bitplanes import bit_counts, packed
from synheat.geometry.graph import Graph
from synheat.geometry.measures import CELL_DISTANCES, state_masks
from synheat.geometry.spectrum.component import name_ranks
from synheat.result import Array, Columns, Result
from synheat.runtime import map_threads, progress
from synheat.table import UNKNOWN, Table

LEVEL = 0.05
_MOST_SHUFFLES = 499
_ENOUGH = 25
"""Once this many shuffles match an edge, its p is above the level whatever the others do."""
_SHUFFLES_A_ROUND = 32
_EDGES_A_TASK = 1000
_SLOW_EDGES = 20_000


@dataclass(frozen=True, eq=False)
class ChanceEdges(Result):
    """For each edge of ``graph``, how it compares with the same two parameters shuffled."""

    graph: Graph
    expected: Array
    """The mean distance over the shuffles."""
    p: Array
    """The share of shuffles that are at least as close; under the farthest rule, at least as far."""
    notes: tuple[str, ...] = ()

    @property
    def explained(self) -> Array:
        """Whether chance explains the edge: its p is above 0.05."""
        return self.p > LEVEL

    def columns(self) -> Columns:
        return {**self.graph.columns(), "expected": self.expected, "p": self.p, "chance": self.explained}


def chance_edges(table: Table, graph: Graph, *, seed: int = 0) -> ChanceEdges:
    """Test each edge of a graph by permutation: would its two parameters be as close if each were shuffled?

    A shuffle, as in `Table.shuffled`, keeps each parameter's state frequencies and its unknown cells. The counts
    that it would give are drawn from hypergeometric distributions, so the cost does not grow with the languages.
    Each edge gets up to 499 shuffles, and fewer once its p is certain to be above 0.05.

    The test takes the languages as unrelated and each edge on its own: it can dismiss an edge, but not prove a
    relation.

    Parameters
    ----------
    table
        The table that the graph was made from.
    graph
        A graph between parameters, under l1, hamming or jaccard.
    seed
        The seed of the random numbers.

    Returns
    -------
    ChanceEdges
        For each edge, the mean shuffled distance and the one-sided p.

    References
    ----------
    Besag and Clifford (1991). Sequential Monte Carlo p-values. Biometrika 78, 301-304.
    """
    check_seed(seed)
    if graph.of != "parameters" or graph.distance not in CELL_DISTANCES:
        raise OptionError("Chance is tested on graphs between parameters, under l1, hamming or jaccard.")
    cells = state_masks(table, of="parameters", distance=graph.distance)
    if cells.names != graph.names:
        raise OptionError(f"The graph was not made from the parameters of {table.source.name}.")
    if len(graph.a) > _SLOW_EDGES:
        progress(f"Testing {len(graph.a):,} edges against chance")
    filled = packed((table.cells != UNKNOWN).T)[cells.owners]
    plus, minus = cells.plus.sum(axis=1), cells.minus.sum(axis=1)
    totals = np.stack([plus, minus, bit_counts(filled) - plus - minus])

    # Random numbers go to the edges in the order of their names.
    rank = name_ranks(graph.names)
    a, b = np.where(rank[graph.a] < rank[graph.b], [graph.a, graph.b], [graph.b, graph.a])
    order = np.lexsort((rank[b], rank[a]))
    # The states of one parameter are shuffled together, and stay as far apart as they are.
    order = order[cells.owners[a[order]] != cells.owners[b[order]]]
    expected, p = graph.lengths.copy(), np.ones(len(a))

    def work(first: int) -> None:
        edges = order[first : first + _EDGES_A_TASK]
        overlap = bit_counts(filled[a[edges]] & filled[b[edges]])
        pairs = np.vstack([totals[:, a[edges]], totals[:, b[edges]], overlap])
        random = np.random.default_rng([seed, first])
        expected[edges], p[edges] = _test(pairs, graph.lengths[edges], graph, cells.step, random)

    map_threads(work, range(0, len(order), _EDGES_A_TASK))
    note = (
        f"Chance explains {np.count_nonzero(p > LEVEL):,} of {counted(len(p), 'edge')}: over {LEVEL:.0%} of "
        f"shuffles leave the two parameters as {'far apart' if graph.rule == 'farthest' else 'close'}."
    )
    return ChanceEdges(graph, expected, p, (note,))


def _test(
    pairs: Array, lengths: Array, graph: Graph, step: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """The mean shuffled distance and the p of each pair, shuffling only until the verdict is certain."""
    matched, drawn, measured, total = np.zeros((4, len(lengths)))
    for done in range(0, _MOST_SHUFFLES, _SHUFFLES_A_ROUND):
        live = np.flatnonzero(matched < _ENOUGH)
        count = min(_SHUFFLES_A_ROUND, _MOST_SHUFFLES - done)
        values = _shuffled_distances(pairs[:, live, None].repeat(count, axis=2), graph.distance, step, random)
        own = lengths[live, None]
        matched[live] += (values >= own if graph.rule == "farthest" else values <= own).sum(axis=1)
        drawn[live] += count
        measured[live] += np.isfinite(values).sum(axis=1)
        total[live] += np.nansum(values, axis=1)
    with np.errstate(invalid="ignore"):
        return total / measured, (matched + 1) / (drawn + 1)


def _shuffled_distances(pairs: Array, distance: str, step: int, random: np.random.Generator) -> Array:
    """One shuffle's distance for each column of ``pairs``.

    Its rows are a's counts of plus, minus and undefined, then b's, then the languages where neither is unknown.
    """

    def draw(states: Array, places: Array) -> Array:
        plus, minus, undefined = states
        pluses = random.hypergeometric(plus, minus + undefined, places)
        minuses = random.hypergeometric(minus, undefined, places - pluses) if undefined.any() else places - pluses
        return np.stack([pluses, minuses, places - pluses - minuses])

    a, b = draw(pairs[:3], pairs[6]), draw(pairs[3:6], pairs[6])
    under_plus = draw(b, a[0])
    under_minus = draw(b - under_plus, a[1])
    agree, differ = under_plus[0] + under_minus[1], under_plus[1] + under_minus[0]
    if distance == "l1":
        return (pairs[0] + pairs[1] + pairs[3] + pairs[4] - 2 * agree) * (step / 2)
    below = np.maximum(differ + (agree if distance == "hamming" else under_plus[0]), 1)
    return np.where(agree + differ > 0, differ / below, np.nan)

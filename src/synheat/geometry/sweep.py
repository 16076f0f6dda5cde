"""How a graph's connectivity and clustering grow with epsilon, or with the number of neighbours."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal
from typing import Any

import numpy as np

from synheat.errors import LimitError, OptionError, check_whole, not_found
from synheat.geometry.clustering import grow_clustering
from synheat.geometry.connectivity import grow_connectivity
from synheat.geometry.distances import Distances
from synheat.geometry.neighbours import RULES, check_count, check_epsilon, entry_ranks
from synheat.result import Array, Columns, Result
from synheat.runtime import progress

MOST_POINTS = 10_000
MOST_ROWS = 500_000
_ROWS_INSTEAD = 1000
_SLOW_POINTS = 3000


@dataclass(frozen=True, eq=False)
class Sweep(Result):
    """A row for each of the ``values`` of epsilon or n, which measures the graph that this value gives."""

    over: str
    values: Array
    edges: Array
    components: Array
    connectivity: Array | None
    """The fewest points whose removal splits the graph, or leaves one point; None if it was not asked for."""
    triangles_mean: Array
    """The mean number of triangles at a point."""
    clustering_mean: Array
    clustering_sd: Array
    """The standard deviation of the points' clustering coefficients, with no correction for sample size."""
    points: int
    distance: str
    of: str
    notes: tuple[str, ...] = ()

    def columns(self) -> Columns:
        return {
            "epsilon" if self.over == "epsilon" else "n": self.values,
            "edges": self.edges,
            "components": self.components,
            "connectivity": np.full(len(self.values), np.nan) if self.connectivity is None else self.connectivity,
            "triangles_mean": self.triangles_mean,
            "clustering_mean": self.clustering_mean,
            "clustering_sd": self.clustering_sd,
            "clustering_variance": self.clustering_sd**2,
        }


def sweep(
    distances: Distances,
    *,
    over: str = "epsilon",
    values: Any = None,
    steps: int | None = None,
    connectivity: bool = True,
) -> Sweep:
    """Measure the graph at the ``values`` of epsilon or n, or at ``steps`` evenly spaced ones, or else at all.

    A row is the graph that `epsilon_graph` gives for its epsilon, so it lacks the pairs at just that distance. By
    default there is a row for each distinct distance, and a last one a little beyond, where every pair is joined.

    >>> found = sweep(Distances.from_pairs({("A", "B"): 10, ("B", "C"): 20, ("A", "C"): 20}))
    >>> found.values.tolist(), found.edges.tolist(), found.connectivity.tolist()
    ([10.0, 20.0, 21.0], [0, 1, 3], [0, 0, 2])
    """
    points = len(distances.names)
    if over not in RULES:
        raise OptionError(f"`over=`: {not_found('rule', str(over), RULES)}")
    check_sweep(points, distances.of)
    if values is not None and steps is not None:
        raise OptionError("Give a sweep its values or a number of steps, not both.")
    if over != "epsilon":
        check_count(over, 1, points, distances.of)
    if values is not None:
        values = _checked(values, over, distances)
    elif steps is not None:
        values = even_grid(distances, steps, over=over)
    if points > _SLOW_POINTS:
        progress(f"Sweeping the graphs on {points:,} {distances.of}")

    entries = distances.values if over == "epsilon" else entry_ranks(distances, over)
    wanted = entries <= (np.inf if values is None else values[-1])
    edges = np.flatnonzero(wanted & np.tri(points, k=-1, dtype=bool).T)
    edges = edges[np.argsort(entries.ravel()[edges])]
    entries = entries.ravel()[edges]
    notes = distances.notes
    if values is None and over == "epsilon":
        distinct = entries[np.diff(entries, prepend=-1) > 0]
        values = np.append(distinct, _just_above(distinct.max(initial=0)))
        if len(values) > MOST_ROWS:
            values = even_grid(distances, _ROWS_INSTEAD)
            notes += (f"Swept {len(values):,} evenly spaced epsilons, as {len(distinct):,} distances differ.",)
    elif values is None:
        values = np.arange(1, points)
    ends = np.searchsorted(entries, values, side="left" if over == "epsilon" else "right")
    grown = grow_clustering(distances.names, edges, ends)
    cuts = grow_connectivity(points, edges, ends) if connectivity else None
    measured = (ends, grown.components, cuts, grown.triangles_mean, grown.mean, grown.sd)
    return Sweep(over, values, *measured, points, distances.distance, distances.of, notes)


def check_sweep(points: int, of: str) -> None:
    """Refuse a sweep of more than `MOST_POINTS`."""
    if points > MOST_POINTS:
        raise LimitError(
            f"A sweep takes up to {MOST_POINTS:,} {of}, and here are {points:,}. "
            f"Keep fewer, as with `select(min_{of[:-1]}_coverage=)`."
        )


def even_grid(distances: Distances, steps: int, *, over: str = "epsilon") -> Array:
    """``steps`` evenly spaced values, from the sparsest graph to the fullest; fewer where n has no more.

    >>> even_grid(Distances.from_pairs({("A", "B"): 11}), 4).tolist()
    [0.0, 4.0, 8.0, 12.0]
    """
    check_whole("`steps=`", steps, 2, MOST_ROWS)
    if over == "epsilon":
        return np.arange(steps) * _just_above(distances.largest) / (steps - 1)
    return np.unique(np.linspace(1, len(distances.names) - 1, steps).round().astype(np.int64))


def _just_above(value: float) -> float:
    """The next round number: a whole one from 10 up, else one of two digits.

    >>> _just_above(61.5), _just_above(0.29), _just_above(1), _just_above(0)
    (62.0, 0.3, 1.1, 0.1)
    """
    exact = Decimal(repr(float(value)))
    unit = Decimal(1).scaleb(min(exact.adjusted() - 1, 0) if value else -1)
    return max(
        float((exact / unit).to_integral_value(ROUND_FLOOR) * unit + unit), float(np.nextafter(value, np.inf))
    )


def _checked(values: Any, over: str, distances: Distances) -> Array:
    """The given values, rising and each once."""
    given = np.asarray(values).ravel()
    if not 0 < len(given) <= MOST_ROWS or given.dtype.kind not in "iuf":
        raise OptionError(f"A sweep's values are a list of 1 to {MOST_ROWS:,} numbers.")
    if over == "epsilon":
        check_epsilon(given.min())
        return np.unique(given.astype(np.float64))
    for count in given.tolist():
        check_count(over, int(count) if count % 1 == 0 else count, len(distances.names), distances.of)
    return np.unique(given.astype(np.int64))

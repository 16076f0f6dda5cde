"""The landscape's default grid of epsilon and t, and the rule that chooses one cell of it.

The variance alone rises towards the complete graph with equal weights, where the eigenmap reduces to PCA. So the
maximum is sought among sparse graphs, with t on the scale of their squared edge lengths.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import floor, log10

import numpy as np

from synheat.geometry.distances import Distances
from synheat.geometry.graph import Graph
from synheat.result import Array

_NARROWEST, _WIDEST = 1 / 8, 1
"""The range of t that may be chosen, as shares of the graph's longest squared edge."""
_REACH = 0.9
"""The chosen graph reaches this share of the points that the densest allowed graph reaches."""


@dataclass(frozen=True, eq=False)
class GridResolution:
    """The default grid for up to so many points: its epsilons, and its ts as multiples of a squared edge length."""

    points: float
    epsilons: int
    ts: Array
    to_complete: bool


RESOLUTIONS = (
    GridResolution(400, 30, np.geomspace(1 / 64, 4, 17), True),
    GridResolution(1_000, 20, np.geomspace(1 / 32, 4, 11), True),
    GridResolution(np.inf, 10, np.geomspace(1 / 8, 2, 5), False),
)


def grid_resolution(points: int) -> GridResolution:
    return next(one for one in RESOLUTIONS if points <= one.points)


def max_mean_degree(points: int) -> float:
    """The largest mean number of neighbours in a graph that may be chosen."""
    return min(2 * points**0.5, points / 2)


def _short_decimal(above: float, at_most: float) -> float:
    """A number of few digits in the interval.

    >>> _short_decimal(0.3183, 0.3333), _short_decimal(14.5, 15)
    (0.32, 15.0)
    """
    coarsest = -floor(log10(at_most))
    for digits in range(coarsest, coarsest + 15):
        for candidate in (round(above, digits), round(round(above, digits) + 10.0**-digits, digits)):
            if above < candidate <= at_most:
                return candidate
    return at_most


def default_epsilons(distances: Distances, max_epsilon: float) -> Array:
    """Thresholds at which the number of edges grows by equal factors, none of them above ``max_epsilon``."""
    points, grid = len(distances.names), grid_resolution(len(distances.names))
    lengths = np.concatenate([row[i + 1 :][row[i + 1 :] < max_epsilon] for i, row in enumerate(distances.values)])
    if not len(lengths):
        return np.array([min(max_epsilon, 1.0)])
    lengths.sort()
    most = len(lengths) if grid.to_complete else min(len(lengths), points * max_mean_degree(points) / 2)
    least = max(1, min(points / 8 if grid.to_complete else points, most / 8))
    longest = np.unique(lengths[np.rint(np.geomspace(least, most, grid.epsilons)).astype(np.intp) - 1])
    last = float(lengths[-1])
    past = min(max_epsilon, 1.1 * last or 1.0, 1.0 if last < 1 else np.inf)
    if distances.distance == "dependence" and last >= 1:  # no larger epsilon makes sense, and 1 means unrelated
        longest, past = longest[longest < 1], 1.0
    following = np.append(lengths, past)[np.searchsorted(lengths, longest, side="right")]
    return np.array(
        [_short_decimal(*pair) for pair in zip(longest.tolist(), following.tolist(), strict=True)] or [1.0]
    )


@dataclass(frozen=True, eq=False)
class GraphSizes:
    """The size of the graph at each epsilon of the grid."""

    points: int
    edges: Array
    linked: Array
    """How many points have an edge."""
    longest: Array
    """The largest squared length of an edge; NaN if none has a length."""

    @classmethod
    def of(cls, widest: Graph, epsilons: Array) -> GraphSizes:
        nearest = np.full(len(widest.names), np.inf)
        for ends in (widest.a, widest.b):
            np.minimum.at(nearest, ends, widest.lengths)
        longest = [widest.squared.max(where=widest.lengths < one, initial=0) or np.nan for one in epsilons]
        edges, linked = (np.searchsorted(np.sort(lengths), epsilons) for lengths in (widest.lengths, nearest))
        return cls(len(widest.names), edges, linked, np.array(longest))

    @property
    def excess(self) -> Array:
        """How far the mean number of neighbours is above `max_mean_degree`."""
        return np.maximum(2 * self.edges / self.points - max_mean_degree(self.points), 0)


def default_ts(sizes: GraphSizes) -> Array:
    """Widths around the longest squared edge of the densest graph that may be chosen."""
    known = np.flatnonzero(np.isfinite(sizes.longest))
    if not len(known):
        return np.array([1.0])
    scale = sizes.longest[max(known[sizes.excess[known] == 0], default=known[0])]
    scale = max(scale, sizes.longest[-1] / 1e5)  # else the densest graph could pass the solver's limit on t
    return np.array([float(f"{t:.2g}") for t in scale * grid_resolution(sizes.points).ts])


def choose_cell(
    epsilons: Array, ts: Array, variance: Array, sizes: GraphSizes, max_epsilon: float
) -> tuple[int, int]:
    """The row and column of the highest variance among the eligible cells of the grid.

    The conditions are applied in order. Where no cell meets one, the cells that come closest stay eligible.
    """
    ratios = np.nan_to_num(ts / sizes.longest[:, None], nan=1)
    allowed = np.ones(variance.shape, dtype=bool)

    def restrict(shortfall: Array) -> None:
        shortfall = np.broadcast_to(shortfall, variance.shape)
        allowed[shortfall > shortfall[allowed].min()] = False

    restrict(np.cumsum(epsilons > max_epsilon)[:, None])
    restrict(np.isnan(variance))
    restrict(sizes.excess[:, None])
    if max_epsilon < np.inf:  # the caller vouches for the edges up to there, so none is given up for variance
        restrict(-sizes.edges[:, None])
    restrict(sizes.linked[:, None] < _REACH * sizes.linked[allowed.any(axis=1)].max())
    restrict(np.maximum(np.maximum(_NARROWEST - ratios, ratios - _WIDEST), 0))
    heights = np.nan_to_num(variance)
    allowed &= heights >= (1 - 1e-9) * heights[allowed].max()
    row = int(np.argmax(allowed.any(axis=1)))
    return row, int(np.argmin(np.where(allowed[row], np.abs(np.log(ratios[row])), np.inf)))

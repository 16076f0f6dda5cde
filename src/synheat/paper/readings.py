"""Two readings of the paper's method: as its text states it, and as its results show it was run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

import synheat

if TYPE_CHECKING:
    from synheat.geometry.fit import GaussianFit
    from synheat.geometry.landscape import Landscape
    from synheat.geometry.structure import Structure
    from synheat.geometry.sweep import Sweep

EPSILONS = range(151)
"""The paper gives no range for its sweeps and fits."""
DATASETS = ("Longobardi", "SSWL")


class PaperAnalysis:
    """One table under the paper's distance. Each result is worked out when first asked for."""

    def __init__(self, table: synheat.Table, rule: str, spread: str) -> None:
        self.table, self.rule, self.spread = table, rule, spread
        self.distances = synheat.distances(table, distance="l1")
        self.graph: Callable[..., synheat.Graph] = cache(self._graph)
        self.structure: Callable[..., Structure] = cache(lambda **size: synheat.structure(self.graph(**size)))
        self.sweep: Callable[[str], Sweep] = cache(self._sweep)

    def _graph(self, *, epsilon: float | None = None, n: int = 1) -> synheat.Graph:
        if epsilon is not None:
            return synheat.epsilon_graph(self.distances, epsilon=epsilon)
        join = synheat.nearest_graph if self.rule == "nearest" else synheat.farthest_graph
        return join(self.distances, **{self.rule: n})

    def _sweep(self, over: str) -> Sweep:
        return synheat.sweep(self.table, distance="l1", over=over, values=EPSILONS if over == "epsilon" else None)

    @cached_property
    def fit(self) -> GaussianFit:
        swept = self.sweep("epsilon")
        return synheat.fit_gaussian(swept.values, swept.columns()[self.spread])

    @cached_property
    def landscape(self) -> Landscape:
        return synheat.landscape(self.table, distance="l1")

    @cached_property
    def variance_and_correlation(self) -> np.ndarray:
        """Over a thinned grid: the variance of the two new coordinates, and their absolute correlation."""
        land, rows = self.landscape, []
        for i, j in np.argwhere(np.isfinite(land.variance[::2, ::4])) * (2, 4):
            graph = self.graph(epsilon=land.epsilons[i]).with_t(land.ts[j])
            coordinates = synheat.project(self.table, graph).coordinates
            with np.errstate(all="ignore"):
                scaled = coordinates / np.abs(coordinates).max(axis=0)
                rows.append((land.variance[i, j], abs(np.corrcoef(scaled.T)[0, 1])))
        return np.array(rows).reshape(-1, 2).T

    def degrees(self, **size: int) -> dict[str, int]:
        graph = self.graph(**size)
        return dict(zip(graph.names, graph.degrees.tolist(), strict=True))

    def edges_among(self, names: tuple[str, ...], **size: int) -> int:
        graph = self.graph(**size)
        inside = np.isin(graph.names, names)
        return int(np.sum(inside[graph.a] & inside[graph.b]))

    def component(self, names: tuple[str, ...], **size: int) -> tuple[str, ...]:
        """The members of the component that holds most of these parameters."""
        graph = self.graph(**size)
        label = np.bincount(graph.components[np.isin(graph.names, names)], minlength=1).argmax()
        return tuple(sorted(name for name, own in zip(graph.names, graph.components, strict=True) if own == label))

    def cycles(self, name: str, **size: int) -> int:
        """The first Betti number of a parameter's component."""
        members = self.component((name,), **size)
        return self.edges_among(members, **size) - len(members) + 1


@dataclass(frozen=True)
class Reading:
    """The two tables under one reading, and the random tables that they are compared with."""

    longobardi: PaperAnalysis
    sswl: PaperAnalysis
    random: dict[str, np.ndarray]
    """For each of A, H, sigma and V, its mean at each size of random table."""

    def study(self, dataset: str) -> PaperAnalysis:
        return self.longobardi if dataset == "Longobardi" else self.sswl


def as_run(longobardi: synheat.Table, sswl: synheat.Table, random: dict[str, np.ndarray]) -> Reading:
    """Filter the parameters, join each to its farthest, and fit the standard deviation."""
    tables = longobardi.select(min_parameter_coverage=1), sswl.select(min_parameter_coverage=0.45)
    first, second = (PaperAnalysis(table, "farthest", "clustering_sd") for table in tables)
    return Reading(first, second, random)


def as_written(longobardi: synheat.Table, sswl: synheat.Table) -> Reading:
    """Filter the languages, join each parameter to its nearest, and fit the variance."""
    tables = longobardi.select(min_language_coverage=1), sswl.select(min_language_coverage=0.55)
    first, second = (PaperAnalysis(table, "nearest", "clustering_variance") for table in tables)
    return Reading(first, second, {})

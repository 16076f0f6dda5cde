"""The solvers' input and output: a connected component, and its eigenpairs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synheat.geometry.graph import Graph
from synheat.result import Array


@dataclass(frozen=True, eq=False)
class ConnectedComponent:
    """A component's squared edge lengths as a CSR matrix.

    The nodes are sorted by name, so that results do not depend on the order of the table, even in rounding.
    """

    points: Array
    """Each node's position in the graph."""
    indptr: Array
    """Node i's edges are ``indptr[i]:indptr[i + 1]``. Each edge is there twice, once from either end."""
    indices: Array
    squared: Array

    @property
    def size(self) -> int:
        return len(self.points)

    @property
    def rows(self) -> Array:
        """The node that each edge leaves."""
        return np.repeat(np.arange(self.size), np.diff(self.indptr))

    def normalised(self, ts: Array) -> tuple[Array, Array]:
        """For each t, the logs of the degrees, and the entries of D^-1/2 W D^-1/2 edge by edge."""
        counts, rates = np.diff(self.indptr), 1 / np.maximum(ts, 1e-300)[:, None]
        shortest = np.minimum.reduceat(self.squared, self.indptr[:-1])
        own = np.repeat(shortest, counts)
        sums = np.add.reduceat(np.exp((own - self.squared) * rates), self.indptr[:-1], axis=1)
        entries = np.exp(((own + shortest[self.indices]) / 2 - self.squared) * rates)
        roots = sums**-0.5
        entries *= np.repeat(roots, counts, axis=1) * roots.take(self.indices, axis=1)
        return np.log(sums) - shortest * rates, entries


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The lowest eigenpairs after the constant one, for each of several t: arrays are indexed by t, then axis.

    Since neither need fit a float, lambda is ``exp(log_values)`` and psi is ``exp(log_scales) * shapes``.
    """

    log_values: Array
    shapes: Array
    """Each axis over the nodes, with its largest entry 1."""
    log_scales: Array
    repeated: Array
    """Whether an axis shares its eigenvalue with another, given or not."""


def name_ranks(names: Sequence[str]) -> Array:
    """Each name's place in alphabetical order."""
    return np.argsort(sorted(range(len(names)), key=names.__getitem__))


def split_components(graph: Graph) -> list[ConnectedComponent]:
    """The components of two points or more, in the order of `Graph.components`."""
    from scipy.sparse import csr_array

    order = np.lexsort((name_ranks(graph.names), graph.components))
    place = np.argsort(order).astype(np.int32)
    a, b = place[graph.a], place[graph.b]
    both = np.tile(graph.squared, 2), (np.concatenate([a, b]), np.concatenate([b, a]))
    edges = csr_array(both, shape=(len(order), len(order)))
    sizes = np.bincount(graph.components)
    found = []
    for size, end in zip(sizes[sizes > 1].tolist(), np.cumsum(sizes).tolist(), strict=False):
        indptr = edges.indptr[end - size : end + 1]
        own = slice(indptr[0], indptr[-1])
        indices = edges.indices[own] - (end - size)
        found.append(ConnectedComponent(order[end - size : end], indptr - indptr[0], indices, edges.data[own]))
    return found

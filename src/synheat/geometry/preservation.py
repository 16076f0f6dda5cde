"""Neighbourhood preservation of an eigenmap, beside PCA at the same dimension."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from synheat.errors import InputError, check_whole, counted
from synheat.geometry.distances import Distances, LazyDistances
from synheat.geometry.eigenmap import eigenmap
from synheat.geometry.graph import Graph
from synheat.geometry.loadings import node_vectors
from synheat.geometry.spectrum.component import name_ranks
from synheat.result import Array, Columns, Result
from synheat.table import Table

_MOST_ASKED = 1_000
"""About how many points have their neighbours checked."""


@dataclass(frozen=True, eq=False)
class NeighbourKeeping(Result):
    """The mean share of a point's nearest neighbours that stay its nearest. NaN if every component is small."""

    eigenmap: float
    pca: float
    chance: float
    dims: int
    neighbours: int
    points: int
    """How many points the mean is over."""
    notes: tuple[str, ...] = ()

    def columns(self) -> Columns:
        return {"method": ("eigenmap", "pca", "chance"), "kept": np.array([self.eigenmap, self.pca, self.chance])}


def _pca_scores(vectors: Array, dims: int) -> Array:
    """The rows' scores on their first principal components."""
    from scipy.linalg import eigh

    centred = vectors - vectors.mean(axis=0)
    tall = len(centred) > centred.shape[1]
    gram = centred.T @ centred if tall else centred @ centred.T
    values, axes = eigh(gram, subset_by_index=(max(len(gram) - dims, 0), len(gram) - 1), driver="evx")
    return centred @ axes if tall else axes * np.sqrt(np.maximum(values, 0))


def _among_nearest(lengths: Array, count: int) -> Array:
    """1 for the ``count`` shortest and 0 for the rest, with the last places shared among those that tie."""
    lengths = np.nan_to_num(np.round(lengths, 9), nan=np.inf)
    last = np.partition(lengths, count - 1)[count - 1]
    closer, tied = lengths < last, lengths == last
    return closer + tied * ((count - closer.sum()) / tied.sum())


def neighbour_keeping(
    table: Table, distances: Distances | LazyDistances, graph: Graph, *, dims: int = 2, neighbours: int = 5
) -> NeighbourKeeping:
    """Neighbourhood preservation: the share of each point's nearest neighbours that the eigenmap keeps, beside PCA.

    Both methods embed each component alone. One with under ``dims + 2`` points is left out, as PCA loses nothing
    there. Past 1,000 points, the mean is over an even sample of them.

    Parameters
    ----------
    table
        The table whose coded cells PCA takes.
    distances
        The distances that the graph was made from. They define the true neighbours.
    graph
        The graph to embed.
    dims
        The number of coordinates.
    neighbours
        How many neighbours to compare; at most half of a component's other points.

    Returns
    -------
    NeighbourKeeping
        The mean share under the eigenmap, under PCA and by chance.

    References
    ----------
    Lee and Verleysen (2009). Quality assessment of dimensionality reduction: rank-based criteria.
        Neurocomputing 72, 1431-1443.
    """
    check_whole("`neighbours=`", neighbours, 1)
    if distances.names != graph.names:
        raise InputError(
            "The distances and the graph have different points. Give the distances that it was made of."
        )
    embedded, vectors = eigenmap(graph, dims=dims).coordinates, node_vectors(table, graph).vectors
    by_name, sizes = np.argsort(name_ranks(graph.names)), np.bincount(graph.components)
    large = np.flatnonzero(sizes >= dims + 2)
    step = int(sizes[large].sum()) // _MOST_ASKED + 1
    shares = []
    for component in large:
        members = by_name[graph.components[by_name] == component]
        count = min(neighbours, (len(members) - 1) // 2)
        maps = [one / (np.abs(one).max() or 1) for one in (embedded[members], _pca_scores(vectors[members], dims))]
        for i in range(0, len(members), step):
            rows = [distances.rows(members[i], members[i] + 1)[0, members]]
            rows += [np.linalg.norm(one - one[i], axis=1) for one in maps]
            true, *found = (_among_nearest(np.delete(row, i), count) for row in rows)
            shares.append([*(np.minimum(true, one).sum() / count for one in found), count / (len(members) - 1)])
    if not shares:
        note = f"No component has {dims + 2} points, so the eigenmap was not compared with PCA."
        return NeighbourKeeping(np.nan, np.nan, np.nan, dims, neighbours, 0, (note,))
    ours, pca, chance = np.mean(shares, axis=0).tolist()
    note = (
        f"In {counted(dims, 'dimension')}, the eigenmap keeps {ours:.0%} of each {graph.of[:-1]}'s nearest "
        f"neighbours (up to {neighbours}, within its component); PCA keeps {pca:.0%}, and chance {chance:.0%}."
    )
    return NeighbourKeeping(ours, pca, chance, dims, neighbours, len(shares), (note,))

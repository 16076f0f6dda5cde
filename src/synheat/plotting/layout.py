"""Where the nodes of a graph go: each component by stress majorisation, and the components side by side."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from synheat.geometry.spectrum.component import name_ranks
from synheat.result import Array
from synheat.runtime import one_blas_thread

_EXACT_UP_TO = 200
"""In a larger component, stress is summed over each node's neighbours and a few pivots, not over all pairs."""
_PIVOTS, _MOST_EDGES, _ROUNDS = 50, 60_000, 60
_APART = 0.75


def positions(
    names: Sequence[str], a: Array, b: Array, *, aspect: float = 1.4, gap: tuple[float, float] = (1.2, 1.2)
) -> Array:
    """An x and a y for each node of the graph whose edges join ``a[k]`` to ``b[k]``, whatever their order.

    An edge is about 1 long. Components stand ``gap`` apart, across and up, from the largest at the top left to the
    isolated nodes at the bottom, in a box that starts at 0 and is about ``aspect`` times as wide as it is high.

    >>> positions(["A", "B", "C"], np.array([0]), np.array([1])).shape
    (3, 2)
    """
    count = len(names)
    if not count:
        return np.empty((0, 2))
    rank = name_ranks(names)
    ends = rank[np.asarray(a, dtype=np.intp)], rank[np.asarray(b, dtype=np.intp)]
    links = csr_array(coo_array((np.ones(len(a)), ends), shape=(count, count)))
    links = (links + links.T).sorted_indices()
    labels = connected_components(links, directed=False)[1]
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    members.sort(key=lambda own: (-len(own), own[0]))
    with one_blas_thread():
        shapes = [_component(links[own][:, own]) if len(own) > 2 else -1j * np.arange(len(own)) for own in members]
    boxes = [np.column_stack([shape.real - shape.real.min(), shape.imag - shape.imag.max()]) for shape in shapes]
    corners = _packed(np.array([np.ptp(box, axis=0) + gap for box in boxes]), aspect)
    placed = np.empty((count, 2))
    for own, box, (x, y) in zip(members, boxes, corners, strict=True):
        placed[own] = box + np.array([x, -y])
    return np.round(placed - placed.min(axis=0), 4)[rank]


def _component(links: csr_array) -> Array:
    """A connected graph's nodes as complex numbers, lying along the real axis."""
    count, random = links.shape[0], np.random.default_rng(0)
    exact = count <= _EXACT_UP_TO
    pivots = np.arange(count) if exact else random.choice(count, _PIVOTS, replace=False)
    # An edge between busy nodes is longer, or a dense core would have no room.
    degrees, edges = np.diff(links.indptr), links.tocoo()
    lengths = np.maximum(1, 0.55 * np.sqrt(np.minimum(degrees[edges.row], degrees[edges.col])))
    paths = dijkstra(csr_array((lengths, (edges.row, edges.col)), shape=links.shape), indices=pivots).T

    centred = paths**2 - (paths**2).mean(axis=0)
    axes = np.linalg.svd(centred - centred.mean(axis=1, keepdims=True), full_matrices=False)[0]
    spots = (axes[:, 0] + 1j * axes[:, 1]) * paths.mean() * np.sqrt(count) / 2
    spots += 0.1 * (random.normal(size=count) + 1j * random.normal(size=count))

    mover, column = np.nonzero(paths)
    other, wanted = pivots[column], paths[mover, column]
    weights = wanted**-2.0
    if not exact:
        some = random.permutation(len(lengths))[:_MOST_EDGES]
        mover, other = np.r_[mover, edges.row[some]], np.r_[other, edges.col[some]]
        wanted, weights = np.r_[wanted, lengths[some]], np.r_[weights, lengths[some] ** -2.0]
    weights /= np.bincount(mover, weights)[mover]
    for _ in range(_ROUNDS):
        apart = spots[mover] - spots[other]
        spots += 0.9 * _summed(mover, apart * (weights * (wanted / (np.abs(apart) + 1e-9) - 1)), count)
    spots = _spread(spots - spots.mean())
    return spots * np.exp(-0.5j * np.angle(np.sum(spots**2)))


def _summed(nodes: Array, moves: Array, count: int) -> Array:
    return np.bincount(nodes, moves.real, count) + 1j * np.bincount(nodes, moves.imag, count)


def _spread(spots: Array) -> Array:
    """Push apart the nodes that are too close to tell apart, in a disc that has room for them all."""
    spots = spots * max(1, 0.4 * _APART * np.sqrt(len(spots)) / np.sqrt(np.mean(np.abs(spots) ** 2)))
    for _ in range(30):
        pairs = KDTree(np.column_stack([spots.real, spots.imag])).query_pairs(0.95 * _APART, output_type="ndarray")
        if not len(pairs):
            break
        apart = spots[pairs[:, 0]] - spots[pairs[:, 1]]
        push = np.exp(1j * np.angle(apart)) * (_APART - np.abs(apart)) / 2
        spots = spots + _summed(pairs.T.ravel(), np.r_[push, -push], len(spots))
    return spots


def _packed(sizes: Array, aspect: float) -> Array:
    """The top left corners (y downwards) of boxes, in the strip that lets them be drawn largest."""
    snug = np.sqrt(sizes.prod(axis=1).sum() * aspect)
    widths = np.unique(np.maximum(snug * np.array([1, 1.1, 1.2, 1.35]), sizes[:, 0].max()))
    tries = [_strip(sizes, width) for width in widths]
    return min(tries, key=lambda corners: ((corners + sizes).max(axis=0) / (aspect, 1)).max())


def _strip(sizes: Array, width: float) -> Array:
    """Put each box as high as it can go in a strip of this width, and there as far to the left."""
    step = max(sizes[:, 0].min() / 4, width / 600)
    floor, corners = np.zeros(int(np.ceil(width / step)) + 1), np.empty_like(sizes)
    for k, (wide, high) in enumerate(sizes.tolist()):
        span = int(np.ceil(wide / step - 1e-9))
        levels = np.lib.stride_tricks.sliding_window_view(floor, span).max(axis=1)
        start = int(levels.argmin())
        corners[k] = start * step, levels[start]
        floor[start : start + span] = levels[start] + high
    return corners

"""Trees as arrays: built from distances, compared by their branches, and written as Newick.

The leaves come first, every node stands before its parent, and the root is last, with parent -1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from synheat.io.nexus_out import quote
from synheat.phylogeny.upgma import upgma
from synheat.result import Array

_NO_LENGTH = 1e-12


def build_tree(distances: Array, leaves: int, method: str) -> tuple[Array, Array]:
    """Parents and branch lengths from condensed distances, or square ones for `upgma`. Empty branches collapse."""
    if method == "nj" and leaves > 2:
        from synheat.phylogeny.neighbour_joining import neighbour_joining

        parents, lengths = neighbour_joining(distances)
    else:
        parents, lengths = upgma(distances, leaves)
    empty = np.abs(lengths) < _NO_LENGTH
    lengths[empty] = 0
    empty[:leaves] = empty[-1] = False
    merged = np.arange(len(parents))
    for node in np.flatnonzero(empty)[::-1]:
        merged[node] = merged[parents[node]]
    parents = (np.cumsum(~empty) - 1)[merged[parents[~empty]]]
    parents[-1] = -1
    return parents, lengths[~empty]


def clade_sums(parents: Array, at_leaves: Array) -> Array:
    """For each node, the sum of ``at_leaves`` over the leaves under it.

    >>> clade_sums(np.array([3, 3, 4, 4, -1]), np.array([1, 2, 4])).tolist()
    [1, 2, 4, 3, 7]
    """
    sums: list[Any] = at_leaves.tolist() if at_leaves.ndim == 1 else list(at_leaves)
    sums += [0] * (len(parents) - len(sums))
    for node, parent in enumerate(parents[:-1].tolist()):
        sums[parent] += sums[node]
    return np.array(sums)


def split_hashes(parents: Array, leaf_keys: Array, *, rooted: bool) -> Array:
    """A hash of each node's clade, or of its split if unrooted, which can be compared between trees.

    ``leaf_keys`` are random numbers so large that two sets all but never have the same sum.
    """
    sums = clade_sums(parents, leaf_keys)
    return sums if rooted else np.minimum(sums, sums[-1] - sums)


def random_keys(leaves: int) -> Array:
    """Keys for `split_hashes`, as large as a sum of them all allows."""
    return np.random.default_rng(0).integers(1, np.iinfo(np.int64).max // leaves, leaves)


def children(parents: Array) -> list[list[int]]:
    """Each node's children, in the order of their first leaves."""
    lists: list[list[int]] = [[] for _ in parents]
    first = list(range(len(parents)))
    for node, parent in enumerate(parents[:-1].tolist()):
        lists[parent].append(node)
        first[parent] = min(first[parent], first[node])
    return [sorted(own, key=first.__getitem__) for own in lists]


def newick(parents: Array, names: Sequence[str], suffixes: Sequence[str] = ()) -> str:
    """The tree as text. A node's suffix, if any, is its label and branch length.

    >>> newick(np.array([3, 3, 4, 4, -1]), ["A", "O'odham", "C"])
    "((A,'O''odham'),C);"
    """
    texts: dict[int, str] = {}
    for node, own in enumerate(children(parents)):
        body = "(" + ",".join(map(texts.pop, own)) + ")" if own else quote(names[node])
        texts[node] = body + (suffixes[node] if suffixes else "")
    return texts.popitem()[1] + ";"

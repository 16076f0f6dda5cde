"""Phylogenetic invariants: trees are ranked by the distance of their edge flattenings from rank 2.

If two-state parameters evolve down a tree, then for each branch the frequencies of their patterns, laid out as a
matrix with one side's part as rows and the other's as columns, have rank 2. By Eckart and Young's theorem, the
distance from rank 2 is the root of the sum of the squared singular values after the second.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from synheat.errors import InputError, OptionError, counted
from synheat.phylogeny import candidates
from synheat.phylogeny.weights import Weighting, weights_for
from synheat.result import Array, Columns, Result
from synheat.table import Table

MOST_EXHAUSTIVE = 8
"""The most languages for which every tree is tried: they have 10,395."""


@dataclass(frozen=True, eq=False)
class Patterns(Result):
    """The distribution at the leaves: ``states[k, i]`` is the state of language ``i`` in pattern ``k``."""

    languages: tuple[str, ...]
    states: Array
    counts: Array
    """How many parameters show each pattern."""
    shares: Array
    """Their share of the weight."""

    def columns(self) -> Columns:
        states: Columns = {f"in {name}": self.states[:, i] for i, name in enumerate(self.languages)}
        return {"share": self.shares, "parameters": self.counts} | states


@dataclass(frozen=True, eq=False)
class Branches(Result):
    """Each inner branch of each tree: the languages on its smaller side, and its distance from rank 2."""

    trees: Array
    sides: tuple[tuple[str, ...], ...]
    distances: Array

    def columns(self) -> Columns:
        return {"tree": self.trees, "side": ["; ".join(side) for side in self.sides], "distance": self.distances}


@dataclass(frozen=True, eq=False)
class Flattenings(Result):
    """The candidate trees, best first."""

    trees: Array
    """Each one's number among those given, from 1."""
    newicks: tuple[str, ...]
    ranks: Array
    """Equal scores share a rank."""
    scores: Array
    """The root of the sum of the squared distances of a tree's branches."""
    worst: Array
    """The largest of those distances: no model on the tree comes nearer than this to the patterns."""
    branches: Branches
    patterns: Patterns
    notes: tuple[str, ...] = ()

    def columns(self) -> Columns:
        return {
            "rank": self.ranks,
            "tree": self.trees,
            "score": self.scores,
            "worst_branch": self.worst,
            "newick": self.newicks,
        }


def flattenings(
    table: Table,
    trees: str | Iterable[str] | None = None,
    *,
    languages: Iterable[str] = (),
    weights: Weighting = None,
    seed: int = 0,
) -> Flattenings:
    """Rank candidate trees by the distance of their edge flattenings from rank 2.

    Parameters
    ----------
    table
        The whole table, from which the weights are computed. Only parameters with two states, and with a state
        in every chosen language, are used.
    trees
        Binary trees on the same 4 to 60 languages, as Newick text. By default, every tree on ``languages``.
    languages
        Without ``trees``, the 4 to 8 languages to use. By default, all of the table's.
    weights
        A scheme's name (``equal`` for none), `Weights`, or numbers by parameter or in the table's order. By
        default a group of copies counts once; with fewer than 20 languages, parameters count equally.
    seed
        For the ``recoverability`` weights.

    Returns
    -------
    Flattenings
        The trees from the lowest score, which is the best, with each branch's distance and the site patterns.

    References
    ----------
    Allman and Rhodes (2008). Phylogenetic ideals and varieties for the general Markov model. Advances in Applied
        Mathematics 40, 127-148.
    Ortegaray, Berwick and Marcolli (2018). Heat kernel analysis of syntactic structures. arXiv:1803.09832.

    Examples
    --------
    >>> table = Table.from_codes([[0, 1, 1, 0], [0, 1, 1, 0], [0, 1, 0, 1], [0, 1, 0, 1]], languages="ABCD")
    >>> flattenings(table).newicks[0]
    '(A,B,(C,D));'
    """
    names = tuple(sorted(table.select(languages=languages).languages))
    if trees is not None:
        names, topologies = candidates.read_topologies([trees] if isinstance(trees, str) else trees, table)
    elif len(names) > MOST_EXHAUSTIVE:
        raise OptionError(
            f"{len(names):,} languages have too many trees to try. Choose 4 to {MOST_EXHAUSTIVE} with "
            "`select(languages=)`, or give your own candidates with `trees=`."
        )
    else:
        candidates.check_count(len(names))
        topologies = candidates.all_topologies(len(names))
    chosen = weights_for(table, weights, seed=seed)
    patterns = _patterns(table, names, chosen.values)
    codes = patterns.states @ (1 << np.arange(len(names), dtype=np.int64))
    distance = {
        side: _distance_from_rank_two(codes, patterns.shares, side) for side in frozenset().union(*topologies)
    }
    smaller = {side: _smaller_side(side, names) for side in distance}

    sides = [sorted(splits) for splits in topologies]
    distances = np.array([[distance[side] for side in own] for own in sides])
    scores = np.linalg.norm(distances, axis=1).round(12)
    order = np.argsort(scores, kind="stable")
    ranks = 1 + np.searchsorted(scores[order], scores[order])
    used = int(patterns.counts.sum())
    notes = [
        *chosen.notes,
        f"Used {used:,} of {counted(table.shape[1], 'parameter')}: those with two states, a weight, and a state in "
        f"all {len(names)} languages. They show {counted(len(codes), 'pattern')}. The lowest score is the best.",
    ]
    if (tied := int((ranks == 1).sum())) > 1:
        notes.append(f"{tied:,} trees tie for first place: these parameters do not tell them apart.")
    return Flattenings(
        order + 1,
        tuple(candidates.canonical_newick(topologies[k], names) for k in order),
        ranks,
        scores[order],
        distances.max(axis=1)[order],
        Branches(
            np.repeat(order + 1, distances.shape[1]),
            tuple(smaller[side] for k in order for side in sides[k]),
            distances[order].ravel(),
        ),
        patterns,
        tuple(notes),
    )


def _patterns(table: Table, names: tuple[str, ...], weights: Array) -> Patterns:
    cells = table.cells[[table.languages.index(name) for name in names]].T
    binary = np.array([len(parameter.states) <= 2 for parameter in table.parameter_info])
    usable = np.flatnonzero(binary & (cells >= 0).all(axis=1) & (weights > 0))
    if not usable.size:
        raise InputError(
            f"{table.source.name}: no parameter with two states has one in all {len(names)} languages. "
            "Choose fewer or better-covered languages."
        )
    usable = usable[np.argsort(weights[usable])]  # so that the sums do not depend on the table's order
    states, which, counts = np.unique(cells[usable], axis=0, return_inverse=True, return_counts=True)
    totals = np.bincount(which.ravel(), weights[usable] / weights.max())
    order = np.argsort(-totals, kind="stable")
    return Patterns(names, states[order], counts[order], totals[order] / totals.sum())


def _distance_from_rank_two(codes: Array, shares: Array, side: int) -> float:
    """The Frobenius distance of a split's flattening from rank 2. Empty rows and columns are omitted."""
    rows, columns = (np.unique(codes & mask, return_inverse=True)[1] for mask in (side, ~side))
    matrix = np.zeros((rows.max() + 1, columns.max() + 1))
    matrix[rows, columns] = shares
    return round(float(np.linalg.norm(np.linalg.svd(matrix, compute_uv=False)[2:])), 14)


def _smaller_side(side: int, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(candidates.members(side if 2 * side.bit_count() < len(names) else ~side, names))

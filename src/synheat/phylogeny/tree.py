"""A tree of the languages from their distances, with bootstrap support."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from synheat.errors import OptionError, check_seed, check_whole, counted, not_found
from synheat.phylogeny import topology
from synheat.phylogeny.agreement import Agreement, agreement
from synheat.phylogeny.distances import Comparison, compare
from synheat.phylogeny.weights import Weighting, weights_for
from synheat.result import Array, Columns, Result
from synheat.runtime import one_blas_thread, progress
from synheat.table import Table

METHODS = {"upgma": "UPGMA", "nj": "Neighbour joining"}
MOST_REPLICATES = 100_000
_USUAL_REPLICATES = 100
_SQUARE_FROM = 800
"""Languages, from which the bootstrap takes the faster form of `upgma`."""


@dataclass(frozen=True, eq=False)
class Tree(Result):
    """Nodes 0 to n - 1 are the ``languages``. Every node stands before its parent, and the root is last.

    A node may have more than two children, where the distances tie.
    """

    languages: tuple[str, ...]
    families: tuple[str, ...]
    """Each language's known family, or empty."""
    parents: Array
    """-1 for the root."""
    lengths: Array
    """Of the branch above each node."""
    support: Array
    """The share of replicates that have the branch above each node; NaN for leaves, the root, and no bootstrap."""
    method: str
    distance: str
    weights: str
    """The weighting scheme."""
    bootstrap: int
    left_out: tuple[str, ...]
    """The languages with too few cells to be placed."""
    agreement: Agreement
    notes: tuple[str, ...] = ()

    @property
    def rooted(self) -> bool:
        """Neighbour joining finds no root: its last node is just where the Newick text starts."""
        return self.method == "upgma"

    def children(self) -> list[list[int]]:
        """Each node's children, in the order of `newick`."""
        return topology.children(self.parents)

    def newick(self) -> str:
        """The tree with its branch lengths, and with support in per cent as the labels of inner nodes."""
        labels = ["" if np.isnan(share) else f"{100 * share:.0f}" for share in self.support.tolist()]
        suffixes = [f"{label}:{length:.10g}" for label, length in zip(labels, self.lengths.tolist(), strict=True)]
        return topology.newick(self.parents, self.languages, [*suffixes[:-1], ""])

    def columns(self) -> Columns:
        inner = ("",) * (len(self.parents) - len(self.languages))
        return {
            "node": np.arange(len(self.parents)),
            "parent": self.parents,
            "language": self.languages + inner,
            "family": self.families + inner,
            "length": self.lengths,
            "support": self.support,
        }


@one_blas_thread()
def tree(
    table: Table,
    *,
    method: str = "upgma",
    distance: str = "hamming",
    weights: Weighting = None,
    bootstrap: int | None = None,
    min_overlap: int | None = None,
    seed: int = 0,
) -> Tree:
    """Build a distance tree of the languages, with bootstrap support.

    Parameters
    ----------
    table
        The languages and their parameters.
    method
        ``upgma``, which gives a rooted tree, or ``nj`` (neighbour joining), which gives an unrooted one.
    distance
        ``hamming`` or ``jaccard``, over the parameters for which both languages have a state.
    weights
        A scheme's name (``equal`` for none), `Weights`, or numbers by parameter or in the table's order. By
        default a group of copies counts once; with fewer than 20 languages, parameters count equally.
    bootstrap
        The number of replicates: by default 100, and fewer on large tables.
    min_overlap
        Any two languages in the tree have states for this many parameters in common. The others are left out
        and listed.
    seed
        For the bootstrap and the ``recoverability`` weights.

    Returns
    -------
    Tree
        Parents, branch lengths and support, and the agreement with the known families.

    References
    ----------
    Sokal and Michener (1958). A statistical method for evaluating systematic relationships. University of Kansas
        Science Bulletin 38, 1409-1438.
    Saitou and Nei (1987). The neighbor-joining method. Molecular Biology and Evolution 4, 406-425.
    Felsenstein (1985). Confidence limits on phylogenies: an approach using the bootstrap. Evolution 39, 783-791.

    Examples
    --------
    >>> table = Table.from_codes([[1, 1, 1, 1], [1, 1, 1, 0], [0, 0, 0, 0]], languages=["A", "B", "C"])
    >>> tree(table, bootstrap=0).newick()
    '((A:0.125,B:0.125):0.3125,C:0.4375);'
    """
    if method not in METHODS:
        raise OptionError(f"`method=`: {not_found('method', str(method), METHODS)}")
    if bootstrap is not None:
        check_whole("`bootstrap=`", bootstrap, 0, MOST_REPLICATES)
    check_seed(seed)
    chosen = weights_for(table, weights, seed=seed)
    compared = compare(table, chosen, distance=distance, min_overlap=min_overlap)
    kept = compared.table
    count, rooted = kept.shape[0], method == "upgma"
    cost = _cost(*kept.shape, method)
    replicates = _default_replicates(cost, count) if bootstrap is None else int(bootstrap)
    if cost * (1 + replicates) > 2:
        progress(f"Building the tree of {count:,} languages, and {counted(replicates, 'bootstrap replicate')}")

    parents, lengths = topology.build_tree(compared.distances(), count, method)
    support = np.full(len(parents), np.nan)
    if replicates:
        support[count:-1] = _bootstrap_support(
            compared, parents, method, replicates, round(chosen.effective), seed
        )[count:-1]
    known = agreement(parents, kept.language_info, rooted=rooted)

    backing = (
        f"support in per cent of {counted(replicates, 'bootstrap replicate')}" if replicates else "no bootstrap"
    )
    notes = [
        *chosen.notes,
        *compared.notes,
        f"{METHODS[method]} on {distance} distances between {count:,} languages; "
        f"weights: {chosen.scheme}; {backing}.",
    ]
    if bootstrap is None and replicates < _USUAL_REPLICATES:
        notes.append(
            f"The bootstrap is cut short for a large table. To publish, use `bootstrap={_USUAL_REPLICATES}`."
        )
    if not rooted:
        notes.append("The tree has no root; any place that seems one is arbitrary.")
    if negative := int((lengths < 0).sum()):
        notes.append(f"Set {counted(negative, 'negative branch length')} to 0.")
    return Tree(
        kept.languages,
        tuple(language.family for language in kept.language_info),
        parents,
        np.maximum(lengths, 0),
        support,
        method,
        distance,
        chosen.scheme,
        replicates,
        compared.left_out,
        known,
        (*notes, *known.notes),
    )


def _cost(languages: int, parameters: int, method: str) -> float:
    """Roughly the seconds that one tree takes. A formula, not a clock, so that all machines give one answer."""
    joining = 1.5e-8 if method == "upgma" else 7e-11 * languages
    return languages**2 * (joining + 2e-11 * parameters)


def _default_replicates(cost: float, languages: int) -> int:
    """100 replicates, or the multiple of 10 that fits a time budget; 0 if even one tree is slow."""
    seconds = 3.5 if languages <= 3000 else 25
    return min(_USUAL_REPLICATES, max(10 * int(seconds / cost / 10), 10 if cost < 3 else 0))


def _bootstrap_support(
    compared: Comparison, parents: Array, method: str, replicates: int, draws: int, seed: int
) -> Array:
    """The share of replicates that have each branch. Each draws ``draws`` parameters, in proportion to weight.

    ``draws`` is the effective number of parameters. One draw for each column would put a group of copies in nearly
    every replicate, and inflate support.
    """
    count, rooted = compared.table.shape[0], method == "upgma"
    keys = topology.random_keys(count)
    branches = topology.split_hashes(parents, keys, rooted=rooted).tolist()
    probabilities = compared.weights / compared.weights.max()
    probabilities /= probabilities.sum()
    random = np.random.default_rng(seed)
    found = np.zeros(len(parents))
    for _ in range(replicates):
        # A new order of languages each time, or ties would always fall the same way and pass for support.
        counts, order = random.multinomial(draws, probabilities), random.permutation(count)
        square = rooted and count >= _SQUARE_FROM
        replicate, _ = topology.build_tree(compared.resampled(counts, order, square=square), count, method)
        theirs = set(topology.split_hashes(replicate, keys[order], rooted=rooted).tolist())
        found += [branch in theirs for branch in branches]
    return found / replicates

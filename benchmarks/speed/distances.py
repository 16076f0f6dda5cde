"""Distances and exact neighbours, from the table to the answer."""

from collections.abc import Iterator

import faiss
import numpy as np
from harness import Case
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import nan_euclidean_distances

import synheat
from synheat.datasets.simulator import simulate
from synheat.geometry.bitplanes import packed
from synheat.geometry.coding import coded
from synheat.geometry.distances import Distances, cell_distances, lazy_distances
from synheat.geometry.graph import Graph, nearest_graph
from synheat.table import BINARY, Table

NEIGHBOURS = 10


def with_unknowns(label: str, table: Table) -> Case:
    cells = np.where(table.cells >= 0, table.cells, np.nan)

    def same(ours: Distances, theirs: np.ndarray) -> bool:
        np.fill_diagonal(theirs, 0)
        return np.allclose(ours.values, theirs**2 / table.shape[1], equal_nan=True)

    return Case(
        f"Hamming distances with unknowns, {label}",
        "scikit-learn nan_euclidean_distances",
        lambda: cell_distances(table, of="languages", distance="hamming"),
        lambda: nan_euclidean_distances(cells),
        same,
        target=100,
    )


def l1(label: str, table: Table) -> Case:
    vectors = coded(table).vectors
    return Case(
        f"l1 distances between parameters, {label}",
        "SciPy pdist",
        lambda: cell_distances(table).values,
        lambda: squareform(pdist(vectors, "cityblock")),
        np.array_equal,
    )


def neighbours(languages: int, parameters: int, *, mixed: bool = False) -> Case:
    """faiss is quick only on codes of certain sizes, so both sides pad to 256 bits."""
    table = simulate(languages, parameters, unknown=0, seed=803).table
    if mixed:
        table = table.take(languages=np.random.default_rng(803).permutation(languages))

    def theirs() -> np.ndarray:
        codes = packed(table.cells.view(bool)).view(np.uint8)
        index = faiss.IndexBinaryFlat(8 * codes.shape[1])
        index.add(codes)
        return index.search(codes, NEIGHBOURS + 1)[0][:, 1:]

    def same(graph: Graph, nearest: np.ndarray) -> bool:
        """faiss breaks ties, so compare the distances to each point's nearest."""
        points, lengths = np.concatenate([graph.a, graph.b]), np.tile(graph.lengths, 2)
        order = np.lexsort((lengths, points))
        first = np.searchsorted(points[order], np.arange(languages))
        return np.allclose(lengths[order][first[:, None] + np.arange(NEIGHBOURS)] * parameters, nearest)

    return Case(
        f"Hamming distances and {NEIGHBOURS} exact neighbours, {languages:,} x {parameters:,}, "
        + ("in random order" if mixed else "by family"),
        "faiss IndexBinaryFlat",
        lambda: nearest_graph(lazy_distances(table, of="languages", distance="hamming"), nearest=NEIGHBOURS),
        theirs,
        same,
    )


def cases(large: bool) -> Iterator[Case]:
    grambank = synheat.read("grambank")
    binary = grambank.take(parameters=[parameter.states == BINARY for parameter in grambank.parameter_info])
    simulated = simulate(2467, 195, unknown=0.25, seed=801).table
    yield with_unknowns("grambank's binary features", binary)
    yield with_unknowns("2,467 x 195", simulated)
    yield l1("253 x 116", simulate(253, 116, seed=802).table)
    yield l1("2,467 x 195", simulated)
    yield neighbours(20_000, 195)
    yield neighbours(20_000, 195, mixed=True)
    if large:
        table = simulate(8000, 800, seed=804).table
        yield with_unknowns("8,000 x 800", table)
        yield l1("8,000 x 800", table)
        yield neighbours(20_000, 800, mixed=True)
        yield neighbours(25_000, 2000, mixed=True)

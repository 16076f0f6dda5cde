"""Eigenmaps, the landscape and the heat kernel, beside scikit-learn and SciPy."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Case, timed
from scipy.linalg import expm
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, laplacian
from sklearn.manifold import spectral_embedding

from synheat.datasets.simulator import simulate
from synheat.geometry.coding import coded
from synheat.geometry.distances import Distances, cell_distances, lazy_distances
from synheat.geometry.eigenmap import Eigenmap, eigenmap
from synheat.geometry.graph import Graph, nearest_graph
from synheat.geometry.heat import heat_kernel
from synheat.geometry.landscape import landscape
from synheat.result import Array

SEED = 41


def _weights(graph: Graph) -> csr_matrix:
    half = csr_matrix((graph.weights, (graph.a, graph.b)), shape=(len(graph.names),) * 2)
    return half + half.T


def _embedding(weights: csr_matrix | Array, dims: int, solver: str = "arpack") -> Array:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tolerance = 1e-10 if solver == "lobpcg" else "auto"
        return spectral_embedding(
            weights, n_components=dims, eigen_solver=solver, eigen_tol=tolerance, random_state=0
        )


def _eigenmap_case(languages: int, parameters: int, solvers: tuple[str, ...]) -> Case:
    """Ten coordinates, against the quicker of the peer's solvers. Ours must have a residual under 1e-10."""
    table = simulate(languages, parameters, rate=0.3, seed=SEED).table
    graph = nearest_graph(lazy_distances(table, of="languages", distance="hamming"), nearest=15)
    weights = _weights(graph)
    degrees = np.asarray(weights.sum(axis=1))
    solver = min(solvers, key=lambda name: timed(partial(_embedding, weights, 10, name))[0])

    def same(ours: Eigenmap, theirs: Array) -> bool:
        psi = ours.coordinates
        residual = (degrees * psi * (1 - ours.eigenvalues[0]) - weights @ psi) / np.sqrt(degrees)
        cosines = np.abs(np.sum(psi * degrees * theirs, axis=0))
        return np.linalg.norm(residual, axis=0).max() < 1e-10 and np.allclose(cosines, 1, atol=1e-3)

    return Case(
        f"Eigenmap, 10 coordinates, {languages:,} points",
        f"scikit-learn ({solver})",
        partial(eigenmap, graph, dims=10),
        partial(_embedding, weights, 10, solver),
        same,
    )


def _peer_variance(weights: Array, members: list[Array], vectors: Array) -> float:
    axes = []
    for own in members:
        part = weights[np.ix_(own, own)]
        for psi in _embedding(part, min(2, len(own) - 1)).T:
            value = 1 - psi @ part @ psi / (psi**2 @ part.sum(axis=1))
            axes.append((round(value, 9), np.var(psi / np.linalg.norm(psi) @ vectors[own])))
    axes.sort(key=lambda axis: axis[0])
    return np.mean([variance for _, variance in axes[:2]]) if len(axes) >= 2 else np.nan


def _peer_landscape(distances: Distances, vectors: Array, epsilons: Array, ts: Array) -> Array:
    variance, squared = [], distances.squared_lengths(distances.values, *np.indices(distances.values.shape))
    for epsilon in epsilons:
        joined = (distances.values < epsilon) & ~np.eye(len(vectors), dtype=bool)
        count, labels = connected_components(joined)
        members = [own for k in range(count) if len(own := np.flatnonzero(labels == k)) > 1]
        variance.append([_peer_variance(joined * np.exp(-squared / t), members, vectors) for t in ts])
    return np.array(variance)


def _landscape_case() -> Case:
    """The ts stay where the peer's answers are right."""
    table = simulate(253, 116, seed=SEED).table
    distances = cell_distances(table)
    lengths = distances.values[np.triu_indices(116, 1)]
    epsilons = np.linspace(np.quantile(lengths, 0.01), lengths.max() + 1, 100)
    ts = np.median(lengths) * np.geomspace(1 / 16, 8, 30)
    return Case(
        "Landscape, 100 x 30, 116 points",
        "a loop over scikit-learn",
        lambda: landscape(table, distances, epsilons=epsilons, ts=ts).variance,
        partial(_peer_landscape, distances, coded(table).vectors, epsilons, ts),
        partial(np.allclose, rtol=1e-6, equal_nan=True),
        target=8,
    )


def _heat_case(parameters: int) -> Case:
    graph = nearest_graph(cell_distances(simulate(500, parameters, seed=SEED).table), nearest=10)
    matrix = laplacian(_weights(graph).toarray())
    return Case(
        f"Heat kernel, {parameters:,} points",
        "scipy.linalg.expm",
        lambda: heat_kernel(graph, time=1).values,
        partial(expm, -matrix),
        partial(np.allclose, atol=1e-10),
    )


def cases(large: bool) -> Iterator[Case]:
    yield _eigenmap_case(2_467, 195, ("arpack", "lobpcg"))
    if large:
        yield _eigenmap_case(20_000, 195, ("lobpcg",))  # arpack factorises the matrix, which fills in
    yield _landscape_case()
    yield _heat_case(800)

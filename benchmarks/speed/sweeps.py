"""Sweeps over every distinct epsilon, beside loops over igraph and NetworKit."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import networkit
import numpy as np
from harness import Case, Process, python
from speed import _igraph_sweep

from synheat.datasets.simulator import simulate
from synheat.geometry.distances import Distances, cell_distances
from synheat.geometry.sweep import Sweep, sweep
from synheat.io.tidy import write_csv
from synheat.table import Table

MEASURES = ("edges", "components", "connectivity", "triangles_mean", "clustering_mean", "clustering_sd")


def agrees(ours: Sweep, theirs: list[list[float]], measures: tuple[str, ...] = MEASURES, every: int = 1) -> bool:
    mine = np.column_stack([getattr(ours, name) for name in measures])[::every]
    return mine.shape == np.shape(theirs) and np.allclose(mine, theirs, rtol=1e-12, atol=1e-12)


def with_connectivity(languages: int, parameters: int, every: int) -> Case:
    """Ours does every epsilon. igraph is so slow that it may do a sample, which understates the ratio."""
    distances = cell_distances(simulate(languages, parameters, seed=811).table)
    return Case(
        f"Sweep with exact connectivity, {parameters} points",
        "igraph" if every == 1 else f"igraph, on only one epsilon in {every}",
        lambda: sweep(distances),
        lambda: _igraph_sweep.rows(distances.values, every),
        partial(agrees, every=every),
        target=5000,
    )


def networkit_clustering(distances: Distances) -> list[list[float]]:
    """One graph grows, and its coefficients are computed anew at each epsilon."""
    networkit.setNumberOfThreads(1)  # on so small a graph, threads only slow it
    graph, rows = networkit.Graph(len(distances.names)), []
    for edges in _igraph_sweep.batches(distances.values):
        for a, b in edges:
            graph.addEdge(a, b)
        coefficients = np.array(networkit.centrality.LocalClusteringCoefficient(graph, turbo=True).run().scores())
        rows.append([coefficients.mean(), coefficients.std()])
    return rows


def clustering(languages: int, parameters: int) -> Case:
    distances = cell_distances(simulate(languages, parameters, seed=812).table)
    return Case(
        f"Clustering sweep, {parameters} points",
        "NetworKit",
        lambda: sweep(distances, connectivity=False),
        lambda: networkit_clustering(distances),
        lambda ours, theirs: agrees(ours, theirs, MEASURES[-2:]),
        target=200,
    )


def two_families(languages: int) -> Case:
    """The hard case, where a cut is smaller than the least degree. No peer finishes, so time what the cuts add."""
    random = np.random.default_rng(813)
    cells = (random.random((2, 195)) < 0.5)[random.integers(2, size=languages)] ^ (
        random.random((languages, 195)) < 0.1
    )
    distances = cell_distances(Table.from_codes(cells), of="languages")
    return Case(
        f"Sweep with exact connectivity, two unrelated families of {languages:,} points in all",
        "ours without connectivity",
        lambda: sweep(distances),
        lambda: sweep(distances, connectivity=False),
        lambda ours, theirs: np.array_equal(ours.edges, theirs.edges),
        target=0.5,
    )


def saved(folder: Path, languages: int, parameters: int) -> Path:
    table = simulate(languages, parameters, seed=811).table
    path = folder / f"{languages}x{parameters}.csv"
    with path.open("w", newline="") as stream:
        write_csv({"language": table.languages, **dict(zip(table.parameters, table.text().T, strict=True))}, stream)
    return path


def command(path: Path) -> Process:
    return python("-m", "synheat", "sweep", path, "--distance", "l1", "--quiet")


def printed(process: Process) -> np.ndarray:
    return np.array([[float(row[name]) for name in MEASURES] for row in csv.DictReader(io.StringIO(process.out))])


def cases(large: bool) -> Iterator[Case]:
    yield with_connectivity(253, 116, every=1 if large else 4)
    yield with_connectivity(2467, 195, every=25 if large else 100)
    yield clustering(2467, 195)
    yield two_families(2467)
    with TemporaryDirectory() as folder:
        small, big = saved(Path(folder), 253, 116), saved(Path(folder), 2467, 195)
        yield Case(
            "`synheat sweep --distance l1` as a whole process, 253 x 116",
            "a script with the igraph loop",
            lambda: command(small),
            lambda: python(_igraph_sweep.__file__, small),
            lambda ours, theirs: np.allclose(printed(ours), printed(theirs)),
            target=10,
        )
        yield Case(
            "The same command, 2,467 x 195",
            "ours on 253 x 116",
            lambda: command(big),
            lambda: command(small),
            lambda ours, _: printed(ours)[-1, :3].tolist() == [195 * 194 // 2, 1, 194],
            target=1 / 3,
        )

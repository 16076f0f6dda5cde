"""The Laplacian eigenmap: coordinates for a graph's points that keep heavy edges short."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from synheat.errors import LimitError, check_whole, counted, listed
from synheat.geometry.graph import Graph
from synheat.geometry.spectrum.component import ConnectedComponent, Spectrum, split_components
from synheat.geometry.spectrum.solve import solve
from synheat.result import Array, Columns, Result
from synheat.runtime import one_blas_thread

MOST_DIMS = 500
_LARGEST_LOG = 690
"""The log of the largest coordinate that is given at its true size."""


@dataclass(frozen=True, eq=False)
class Eigenmap(Result):
    """Each point's coordinates within its component, with psi' D psi = 1. NaN where it has no such axis."""

    names: tuple[str, ...]
    components: Array
    """Each point's component, from 0 for the largest. An isolated point is a component of its own."""
    coordinates: Array
    """Points by axes."""
    log_eigenvalues: Array
    """Components of two points or more, by axes. Logarithms, since at small t an eigenvalue can underflow."""
    repeated: Array
    """For the same components and axes, whether the eigenvalue is repeated, so that the axis is not unique."""
    t: float
    of: str = "parameters"
    notes: tuple[str, ...] = ()

    @property
    def eigenvalues(self) -> Array:
        """Components of two points or more, by axes, ascending. The 0 of the constant vector is left out."""
        return np.exp(self.log_eigenvalues)

    @property
    def isolated(self) -> tuple[str, ...]:
        """The points with no edge, and so no coordinates."""
        return tuple(sorted(self.names[i] for i in np.flatnonzero(self.components >= len(self.log_eigenvalues))))

    def columns(self) -> Columns:
        return {"name": self.names, "component": self.components + 1, **axis_columns(self.coordinates)}


def axis_columns(coordinates: Array) -> Columns:
    """The columns ``psi1``, ``psi2`` and so on."""
    return {f"psi{axis}": column for axis, column in enumerate(coordinates.T, 1)}


def check_dims(dims: int) -> None:
    """Refuse a number of coordinates that is not a whole number from 1 to `MOST_DIMS`."""
    check_whole("`dims=`", dims, 1)
    if dims > MOST_DIMS:
        raise LimitError(f"`dims=` can be up to {MOST_DIMS}; {dims} is more.")


def spectra(graph: Graph, dims: int) -> list[tuple[ConnectedComponent, Spectrum]]:
    """The graph's components of two points or more, each solved at the graph's t."""
    check_dims(dims)
    with one_blas_thread():
        return [(component, solve(component, np.array([graph.t]), dims)) for component in split_components(graph)]


def rescale(shapes: Array, log_scales: Array) -> tuple[Array, Array]:
    """Axes (rows) at their true size, and which of them would overflow and so are left as they are."""
    huge = log_scales > _LARGEST_LOG
    return shapes * np.exp(np.where(huge, 0, log_scales))[:, None] + 0.0, huge


def overflow_note(axes: list[str]) -> str:
    return (
        f"At this t, psi' D psi = 1 needs numbers past 1e300 in {listed(axes)}, so psi's largest entry is 1 there."
    )


def eigenmap(graph: Graph, *, dims: int = 2) -> Eigenmap:
    """The Laplacian eigenmap of each connected component of a graph.

    Solves L psi = lambda D psi, where W holds the heat weights, D their row sums and L = D - W, and keeps the
    eigenvectors of the lowest eigenvalues after the constant one. Each is scaled to psi' D psi = 1, and its largest
    entry is positive; of equal entries, that of the first name.

    Parameters
    ----------
    graph
        The points and their weighted edges.
    dims
        The number of coordinates.

    Returns
    -------
    Eigenmap
        Each point's coordinates within its component; NaN where the component has too few points.

    References
    ----------
    Belkin and Niyogi (2003). Laplacian eigenmaps for dimensionality reduction and data representation. Neural
        Computation 15, 1373-1396.

    Examples
    --------
    >>> from synheat.geometry.distances import Distances
    >>> from synheat.geometry.graph import epsilon_graph
    >>> path = eigenmap(epsilon_graph(Distances.from_pairs({("a", "b"): 0, ("b", "c"): 0}), epsilon=1))
    >>> path.eigenvalues.round(6).tolist(), (path.coordinates[:, 0].round(4) + 0).tolist()
    ([[1.0, 2.0]], [0.7071, 0.0, -0.7071])
    """
    solved = spectra(graph, dims)
    coordinates = np.full((len(graph.names), dims), np.nan)
    log_values, repeated = np.full((len(solved), dims), np.nan), np.zeros((len(solved), dims), dtype=bool)
    overflowing = []
    for k, (component, spectrum) in enumerate(solved):
        axes, huge = rescale(spectrum.shapes[0], spectrum.log_scales[0])
        coordinates[component.points, : len(axes)] = axes.T
        log_values[k, : len(axes)], repeated[k, : len(axes)] = spectrum.log_values[0], spectrum.repeated[0]
        overflowing += [f"psi{axis + 1} of component {k + 1}" for axis in np.flatnonzero(huge)]

    notes = list(graph.notes)
    if len(solved) > 1:
        notes.append(f"Embedded {len(solved):,} components one by one: coordinates compare only within one.")
    if lone := sorted(graph.names[i] for i in np.flatnonzero(graph.components >= len(solved))):
        notes.append(f"No coordinates for {counted(len(lone), f'isolated {graph.of[:-1]}')}: {listed(lone)}.")
    if small := sum(component.size <= dims for component, _ in solved):
        notes.append(
            f"A component of k points has k - 1 axes, so cells are empty in {counted(small, 'component')}."
        )
    if repeated.any():
        axes_named = listed(f"psi{axis + 1} of component {k + 1}" for k, axis in np.argwhere(repeated))
        notes.append(f"An eigenvalue is repeated, so these axes are not unique: {axes_named}.")
    if overflowing:
        notes.append(overflow_note(overflowing))
    return Eigenmap(
        graph.names, graph.components, coordinates, log_values, repeated, graph.t, graph.of, tuple(notes)
    )

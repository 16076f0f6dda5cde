"""The heat kernel of a graph: where heat placed at one point has spread after a time."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil, inf, log2
from numbers import Real

import numpy as np

from synheat.errors import LimitError, OptionError
from synheat.geometry.graph import Graph
from synheat.geometry.spectrum.component import ConnectedComponent, split_components
from synheat.geometry.spectrum.solve import MOST_DENSE
from synheat.result import Array, Columns, Result

_LONGEST_SPECTRAL = 1e5
"""The largest time x degree at which the rounding of L's eigenvalues, times the time, stays near 1e-11."""


@dataclass(frozen=True, eq=False)
class HeatKernel(Result):
    """``values[i, j]`` is the share of the heat placed at point i that is at j after ``time``. Rows sum to 1."""

    names: tuple[str, ...]
    values: Array
    time: float
    of: str = "parameters"
    notes: tuple[str, ...] = ()

    def columns(self) -> Columns:
        a, b = np.triu_indices(len(self.names))
        names = np.array(self.names, dtype=object)
        return {"a": names[a], "b": names[b], "heat": self.values[a, b]}


def _component_kernel(component: ConnectedComponent, t: float, time: float) -> Array:
    laplacian = np.zeros((component.size, component.size))
    with np.errstate(over="ignore"):
        laplacian[component.rows, component.indices] = -np.exp(-component.squared / t)
    degrees = -laplacian.sum(axis=1)
    np.fill_diagonal(laplacian, degrees)
    if time * float(degrees.max()) <= _LONGEST_SPECTRAL:
        values, vectors = np.linalg.eigh(laplacian)
        kept = time * values < 45
        half = vectors[:, kept] * np.exp(-time / 2 * values[kept])
        return np.clip(half @ half.T, 0, 1)

    from scipy.linalg import expm

    # Over a long time even the faintest edge carries heat. Squaring adds only positive terms, so it keeps them.
    doublings = ceil(log2(time) + log2(degrees.max())) + 3
    heat = np.maximum(expm(-np.ldexp(time, -doublings) * laplacian), 0)
    for _ in range(doublings):
        heat = heat @ heat.T
        np.fill_diagonal(heat, heat.diagonal() + 1 - heat.sum(axis=1))
        if heat.min() * component.size > 1 - 1e-13:
            break
    return heat


def heat_kernel(graph: Graph, *, time: float = 1) -> HeatKernel:
    """The heat kernel exp(-time L) of a graph, where L = D - W is its Laplacian.

    Parameters
    ----------
    graph
        The graph. Its own t sets the weights W.
    time
        How long heat flows, 0 or more.

    Returns
    -------
    HeatKernel
        For each two points, the share of the heat placed at one that is at the other after that time.

    References
    ----------
    Kondor and Lafferty (2002). Diffusion kernels on graphs and other discrete input spaces. ICML 19, 315-322.

    Examples
    --------
    >>> from synheat.geometry.distances import Distances
    >>> from synheat.geometry.graph import epsilon_graph
    >>> pair = epsilon_graph(Distances.from_pairs({("A", "B"): 0}), epsilon=1)
    >>> heat_kernel(pair, time=np.log(2) / 2).values.round(6).tolist()
    [[0.75, 0.25], [0.25, 0.75]]
    """
    if not (isinstance(time, Real) and 0 <= float(time) < inf):
        raise OptionError(f"`time=` is how long heat flows, a finite number of 0 or more; {time} is not.")
    if len(graph.names) > MOST_DENSE:
        raise LimitError(
            f"The heat kernel takes up to {MOST_DENSE:,} {graph.of}, not {len(graph.names):,}. Keep fewer."
        )
    values = np.eye(len(graph.names))
    for component in split_components(graph) if time else ():
        values[np.ix_(component.points, component.points)] = _component_kernel(component, graph.t, float(time))
    return HeatKernel(graph.names, values, float(time), graph.of, graph.notes)

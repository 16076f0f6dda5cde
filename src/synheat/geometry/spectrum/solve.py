"""L psi = lambda D psi on one component: by Chebyshev iteration or LAPACK where they are accurate, else by GTH."""

from __future__ import annotations

import numpy as np

from synheat.errors import LimitError
from synheat.geometry.spectrum.axes import TIE, fix_signs, pivoted_basis, tied_runs
from synheat.geometry.spectrum.component import ConnectedComponent, Spectrum
from synheat.geometry.spectrum.sparse import SMALLEST_RESOLVED, block_size, chebyshev_eigenpairs
from synheat.result import Array
from synheat.runtime import progress

MOST_DENSE = 5_000
"""The most points in a component that is solved as a full matrix."""
MOST_EXPONENT = 1e8
"""The largest squared / t. Past it a float cannot hold the logarithm of a weight closely enough."""
_MOST_WORK = 3e11
"""The multiplications that iteration may spend where there is no full matrix to fall back on."""
_CELLS_AT_ONCE = 1 << 19
_FEW_NODES = 16
_LOG_DEGREE_RANGE = 600
"""The widest range of log degrees whose square roots a float holds with room to spare."""


def _dense(component: ConnectedComponent, entries: Array, count: int) -> tuple[Array, Array]:
    """For each t, eigenvalues 1 to ``count`` (skipping 0) of the normalised Laplacian, and its vectors as rows."""
    from scipy.linalg.lapack import dsyevr

    size, count = component.size, min(count, component.size - 1)
    matrices = np.tile(np.eye(size), (len(entries), 1, 1))
    matrices[:, component.rows, component.indices] = -entries
    if size <= max(_FEW_NODES, 4 * count):
        values, vectors = np.linalg.eigh(matrices)
        return values[:, 1 : count + 1], vectors.mT[:, 1 : count + 1]
    values, vectors = np.empty((len(entries), count)), np.empty((len(entries), count, size))
    for k, matrix in enumerate(matrices):
        w, z, found, _, failed = dsyevr(matrix.T, range="I", lower=True, il=2, iu=count + 1, lwork=40 * size)
        if failed or found != count:  # it can give up among many equal eigenvalues
            w, z = (whole[..., 1:] for whole in np.linalg.eigh(matrix))
        values[k], vectors[k] = w[:count], z.T[:count]
    return values, vectors


def _accurate(values: Array, sizes: Array, gaps: Array) -> Array:
    """Whether a dense solver's eigenvectors are accurate on every node.

    Its error in D^1/2 psi is about 1e-16 / gap, whatever a node's degree. ``sizes`` is psi's largest entry times
    the root of the least degree.
    """
    return np.all((sizes * gaps > 1e-6) | (sizes * values > 1e-2), axis=-1)


def _fill(spectrum: Spectrum, at: Array, values: Array, vectors: Array, log_degrees: Array) -> Array:
    """Store eigenpairs of the normalised Laplacian for the ts at ``at``. Returns which are `_accurate`."""
    count = spectrum.shapes.shape[1]
    log_values = np.log(np.maximum(values, 1e-300))
    gaps = np.diff(values, axis=1, prepend=0, append=np.inf)
    tied = gaps <= TIE * np.append(values, values[:, -1:], axis=1)
    axes = vectors[:, :count].copy()
    for k in np.flatnonzero(tied[:, : count + 1].any(axis=1)):
        for run in tied_runs(log_values[k], count):
            axes[k, run] = pivoted_basis(vectors[k, run].T, count - run.start)[0].T @ vectors[k, run]
            gaps[k, run.start + 1 : run.stop] = min(gaps[k, run.start], gaps[k, run.stop])
    lightest = log_degrees.min(axis=1, keepdims=True)
    shapes, log_sizes = fix_signs(axes * np.exp((lightest - log_degrees) / 2)[:, None])
    spectrum.log_values[at], spectrum.shapes[at] = log_values[:, :count], shapes
    spectrum.log_scales[at] = log_sizes - lightest / 2
    spectrum.repeated[at] = (tied[:, :-1] | tied[:, 1:])[:, :count]
    nearest = np.minimum(gaps[:, :-1], gaps[:, 1:])[:, :count]
    return _accurate(values[:, :count], np.exp(log_sizes), nearest) & (values[:, 0] > SMALLEST_RESOLVED)


def _solve_dense(
    spectrum: Spectrum, at: Array, component: ConnectedComponent, log_degrees: Array, entries: Array
) -> Array:
    """Solve for the t at ``at`` as full matrices. Returns where that succeeded."""
    count = spectrum.shapes.shape[1]
    values, vectors = _dense(component, entries, count + 1)
    solved = _fill(spectrum, at, values, vectors, log_degrees)
    if values.shape[1] < component.size - 1:
        # Fixing the axes of a repeated eigenvalue takes all its vectors.
        for k in np.flatnonzero(spectrum.repeated[at, -1] & (values[:, 0] > SMALLEST_RESOLVED)):
            solved[k] = _fill(
                spectrum, at[[k]], *_dense(component, entries[[k]], component.size), log_degrees[[k]]
            )[0]
    return solved


def _solve_chebyshev(
    spectrum: Spectrum, at: Array, component: ConnectedComponent, log_degrees: Array, entries: Array
) -> Array:
    """As `_solve_dense`, by iteration: only where that is likely to be quicker, and within a dense solve's cost."""
    count, solved = spectrum.shapes.shape[1], np.zeros(len(at), dtype=bool)
    budget = _MOST_WORK if component.size > MOST_DENSE else component.size**3 / 3
    if component.size > MOST_DENSE or budget > 300 * block_size(count) * (
        len(component.indices) + 3 * component.size
    ):
        for k in range(len(at)):
            if pairs := chebyshev_eigenpairs(component, log_degrees[k], entries[k], count, budget):
                _fill(spectrum, at[[k]], pairs[0][None], pairs[1].T[None], log_degrees[[k]])
                solved[k] = True
    return solved


def _solve_gth(spectrum: Spectrum, k: int, component: ConnectedComponent, t: float, log_degrees: Array) -> None:
    from synheat.geometry.spectrum.gth import gth_eigenpairs

    if component.size > MOST_DENSE:
        raise LimitError(
            f"At t = {t:g}, a component of {component.size:,} points is so weakly connected that it needs the GTH "
            f"solver, which takes up to {MOST_DENSE:,}. Raise `t=`, or add edges with `nearest=` or `epsilon=`."
        )
    if component.size > 1_500:
        progress(f"Solving a weakly connected component of {component.size:,} points")
    pairs = gth_eigenpairs(component, t, log_degrees, spectrum.shapes.shape[1])
    spectrum.log_values[k], spectrum.shapes[k], spectrum.log_scales[k], spectrum.repeated[k] = pairs


def solve(component: ConnectedComponent, ts: Array, dims: int) -> Spectrum:
    """The ``dims`` lowest eigenpairs after the constant one, or as many as there are, for each t."""
    longest = float(component.squared.max())
    if longest > MOST_EXPONENT * float(ts.min()):
        raise LimitError(
            f"`t={ts.min():g}` is too small to compute with, as an edge's squared length is {longest:g}. "
            f"Use {1.1 * longest / MOST_EXPONENT:.2g} or more."
        )
    shape = len(ts), min(dims, component.size - 1)
    spectrum = Spectrum(
        np.empty(shape), np.empty((*shape, component.size)), np.empty(shape), np.empty(shape, dtype=bool)
    )
    step = max(1, _CELLS_AT_ONCE // component.size**2)
    for first in range(0, len(ts), step):
        log_degrees, entries = component.normalised(ts[first : first + step])
        solved, quick = np.zeros(len(entries), dtype=bool), np.ptp(log_degrees, axis=1) < _LOG_DEGREE_RANGE
        for method in (_solve_chebyshev, _solve_dense)[: 1 + (component.size <= MOST_DENSE)]:
            if len(todo := np.flatnonzero(quick & ~solved)):
                solved[todo] = method(spectrum, first + todo, component, log_degrees[todo], entries[todo])
        for k in np.flatnonzero(~solved).tolist():
            _solve_gth(spectrum, first + k, component, ts[first + k], log_degrees[k])
    return spectrum

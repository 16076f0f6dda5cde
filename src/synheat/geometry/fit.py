"""The Gaussian A exp(-(x - H)^2 / sigma^2) + V that the paper fits to the spread of clustering coefficients."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from synheat.errors import OptionError
from synheat.geometry.distances import Distances
from synheat.geometry.sweep import even_grid, sweep
from synheat.result import Array, Columns, Result

PARAMETERS = ("A", "H", "sigma", "V")
GRID_STEPS = 151
_MOST_START_POINTS = 400
_WORST_CONDITION = 1e7


@dataclass(frozen=True, eq=False)
class GaussianFit(Result):
    """A Gaussian fitted to the points ``x``, ``y``. Where none fits, its numbers are NaN and a note says why."""

    x: Array
    y: Array
    values: Array
    """A, H, sigma and V: the Gaussian's height, centre, width and floor."""
    errors: Array
    """Their standard errors, as least squares gives them."""
    r_squared: float
    notes: tuple[str, ...] = ()

    @property
    def found(self) -> bool:
        """Whether there is a fit."""
        return bool(np.isfinite(self.values).all())

    @property
    def parameters(self) -> dict[str, float]:
        """The ``values`` by name."""
        return dict(zip(PARAMETERS, self.values.tolist(), strict=True))

    def curve(self, x: Any) -> Array:
        """The fitted function at ``x``."""
        return _gaussian(np.asarray(x, dtype=np.float64), self.values)

    def columns(self) -> Columns:
        return {"parameter": PARAMETERS, "value": self.values, "error": self.errors}


def _gaussian(x: Array, values: Array) -> Array:
    height, centre, width, floor = values
    return height * np.exp(-(((x - centre) / width) ** 2)) + floor


def _jacobian(x: Array, values: Array) -> Array:
    height, centre, width, _ = values
    z = (x - centre) / width
    shape = np.exp(-z * z)
    by_centre = 2 * height * shape * z / width
    return np.column_stack([shape, by_centre, by_centre * z, np.ones_like(x)])


def _initial_guess(x: Array, y: Array) -> Array:
    """The best start on a grid of centres and widths; for each, the height and floor have a closed form."""
    centres = np.append(np.linspace(0, 1, 25), x[y.argmax()])
    centre, width = (axis.ravel() for axis in np.meshgrid(centres, np.geomspace(max(0.5 / len(x), 1e-3), 1, 14)))
    thinned = slice(None, None, 1 + len(x) // _MOST_START_POINTS)
    x, y = x[thinned], y[thinned]
    shapes = np.exp(-np.minimum(((x - centre[:, None]) / width[:, None]) ** 2, 100))
    means = shapes.mean(axis=1)
    shapes -= means[:, None]
    along, sizes = (shapes * y).sum(axis=1), (shapes * shapes).sum(axis=1) + 1e-9
    best = np.argmax(along / np.sqrt(sizes))
    height = along[best] / sizes[best]
    return np.array([height, centre[best], width[best], y.mean() - height * means[best]])


def fit_gaussian(x: Any, y: Any) -> GaussianFit:
    """Fit ``A exp(-(x - H)^2 / sigma^2) + V`` by least squares, with A and sigma positive.

    Parameters
    ----------
    x, y
        The curve, as two lists of finite numbers of the same length.

    Returns
    -------
    GaussianFit
        The four numbers, their standard errors and R squared. Where no Gaussian fits, they are NaN and a note
        says why.

    References
    ----------
    Ortegaray, Berwick and Marcolli (2018). Heat kernel analysis of syntactic structures. arXiv:1803.09832,
        section 4.3.

    Examples
    --------
    >>> x = np.arange(101)
    >>> fit_gaussian(x, 0.2 * np.exp(-((x - 60) ** 2) / 8**2) + 0.01).values.round(9).tolist()
    [0.2, 60.0, 8.0, 0.01]
    >>> fit_gaussian(x, np.zeros(101)).notes
    ('There is no fit: the curve is flat.',)
    """
    x, y = np.array(x, dtype=np.float64), np.array(y, dtype=np.float64)
    if x.ndim != 1 or x.shape != y.shape or not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise OptionError("A fit takes two lists of finite numbers, of the same length.")

    def no_fit(why: str) -> GaussianFit:
        return GaussianFit(x, y, np.full(4, np.nan), np.full(4, np.nan), np.nan, (f"There is no fit: {why}.",))

    if len(np.unique(x)) <= len(PARAMETERS):
        return no_fit("the curve has fewer than five points")
    if np.ptp(y) <= 1e-12 * np.abs(y).max():
        return no_fit("the curve is flat")

    from scipy.optimize import leastsq

    # On the unit square, so that one grid of starts and one tolerance serve any scale.
    u, v = (x - x.min()) / np.ptp(x), (y - y.min()) / np.ptp(y)
    with np.errstate(all="ignore"):
        best, *_, outcome = leastsq(
            lambda p: _gaussian(u, p) - v,
            _initial_guess(u, v),
            Dfun=lambda p: _jacobian(u, p),
            full_output=True,
            ftol=1e-13,
        )
    best[2] = abs(best[2])
    if not (np.isfinite(best).all() and best[0] > 0 and -best[2] < best[1] < 1 + best[2]):
        return no_fit("the curve has no peak")
    _, singular, axes = np.linalg.svd(_jacobian(u, best), full_matrices=False)
    if outcome > 4 or singular[0] > _WORST_CONDITION * singular[-1]:
        return no_fit("the curve does not settle the height and width of a peak")
    misfit = float(np.sum((_gaussian(u, best) - v) ** 2))
    errors = np.sqrt(misfit / (len(x) - len(PARAMETERS)) * np.sum((axes / singular[:, None]) ** 2, axis=0))
    scale, shift = np.array([np.ptp(y), np.ptp(x), np.ptp(x), np.ptp(y)]), np.array([0, x.min(), 0, y.min()])
    return GaussianFit(x, y, best * scale + shift, errors * scale, float(1 - misfit / (len(v) * v.var())))


def clustering_fit(distances: Distances, *, values: Any = None) -> GaussianFit:
    """Fit a Gaussian to the standard deviation of the local clustering coefficients, as a function of epsilon.

    Parameters
    ----------
    distances
        The distances whose epsilon graphs are measured.
    values
        Evenly spaced epsilons: by default 151, from 0 to just past the largest distance.

    Returns
    -------
    GaussianFit
        As from `fit_gaussian`. sigma and V depend on the range of the epsilons.

    References
    ----------
    Ortegaray, Berwick and Marcolli (2018). Heat kernel analysis of syntactic structures. arXiv:1803.09832,
        section 4.3.
    """
    swept = sweep(
        distances, values=even_grid(distances, GRID_STEPS) if values is None else values, connectivity=False
    )
    fit = fit_gaussian(swept.values, swept.clustering_sd)
    if not fit.found:
        return fit
    grid = f"{len(fit.x):,} epsilons from {fit.x[0]:g} to {fit.x[-1]:g}"
    return replace(fit, notes=(f"Fitted on {grid}; sigma and V depend on that range.",))

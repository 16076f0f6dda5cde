"""Each parameter as a Gaussian process over the languages, with a regression on the parameters tied to it.

The covariance of two languages grows with their kinship, and with their likeness in the other parameters. Likeness
is measured once for each fifth of the parameters, on the other four fifths.
"""

from functools import partial

import numpy as np

from synheat.prediction.cells import Cells
from synheat.prediction.kinship import Kinship
from synheat.result import Array
from synheat.runtime import map_threads

_PARTS = 5
_NOISE = 0.6
_SHARPNESS = 3
_PREDICTORS, _LEAST_Z = 24, 1.5
_SMALL_SIDE = 64
_BLOCK = 520
"""A parameter that is known in more languages is solved in blocks of like languages, which share the regression."""


def kriging(cells: Cells, kin: Kinship, local: Array) -> Array:
    """States by languages: each cell's predicted indicator, with its own value left out.

    ``local`` holds each state's share among relatives and neighbours, which stands in for unknown predictors.
    """
    owner = cells.owner[cells.distinct]
    scale = np.where(cells.states[owner] == 2, 2**0.5, 1).astype(np.float32)[:, None]
    filled = np.where(cells.known, cells.present, local)
    design = (filled - cells.shares.mean(axis=1, keepdims=True))[cells.distinct] * scale
    residuals = (filled - local)[cells.distinct] * scale
    related = kin.descent + 0.3 * kin.far + 0.2 * kin.near
    predicted, order = np.zeros_like(local), np.arange(local.shape[1])

    def predict(covariance: Array, j: int) -> None:
        known = cells.codes[j] >= 0
        if known.any():
            variances = _prior_variances(residuals[:, known], owner == j)
            chosen = np.flatnonzero(variances)
            predictors = np.vstack([np.ones_like(design[:1]), design[chosen] * np.sqrt(variances[chosen, None])])
            even = np.float32(1 / cells.states[j])
            values = (cells.present[cells.rows(j)] - even)[:, order].T
            found = conditional_means(covariance, predictors[:, order].T, values, known[order])
            predicted[cells.rows(j), order] = found.T + even

    for part in range(min(_PARTS, len(cells.states))):
        others = design[owner % _PARTS != part]
        others /= np.sqrt(np.einsum("ki,ki->i", others, others) + 1e-3)
        covariance = np.exp(_SHARPNESS * (others.T @ others - 1))
        covariance *= 1.3 + related
        covariance += 0.4 * related
        if part == 0 and len(order) > _BLOCK:
            order = _like_together(covariance)
        covariance = covariance.take(order, axis=0).take(order, axis=1)
        covariance[np.diag_indices_from(covariance)] += _NOISE
        map_threads(partial(predict, covariance), range(part, len(cells.states), _PARTS))
    return predicted


def _prior_variances(residuals: Array, own: Array) -> Array:
    """For each row, the prior variance of its slope: its squared slope alone, less what chance would give."""
    squares = residuals**2
    excess = (residuals @ residuals[own].T) ** 2 - _LEAST_Z**2 * (squares @ squares[own].T + 0.1)
    spread = squares[own].sum() / residuals.shape[1] + 0.01
    variances = np.maximum(excess, 0).sum(axis=1) / (squares.sum(axis=1) + 2) ** 2 / spread * ~own
    return variances * (variances >= np.sort(variances)[-_PREDICTORS:][0])


def _like_together(covariance: Array) -> Array:
    """An order of the languages in which those that covary stand together."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    return leaves_list(linkage(squareform(covariance.max() - covariance, checks=False), "average"))


def conditional_means(
    covariance: Array, predictors: Array, values: Array, known: Array, block: int = _BLOCK
) -> Array:
    """The mean of each unknown row of ``values`` given the known ones, under K + UU', with U the ``predictors``.

    K is ``covariance``, cut into diagonal blocks of up to ``block`` known rows; U enters by Woodbury's identity.
    Each known row gets its mean given the others, which is y - Py / diag(P) for the precision P.
    """
    from scipy.linalg import cholesky

    seen, width = np.flatnonzero(known), values.shape[1]
    both = np.hstack([values, predictors])
    solved, kriged, precision = np.zeros_like(both), np.zeros_like(both), np.ones(len(both), both.dtype)
    blocks = np.array_split(seen, -(-len(seen) // block))
    bounds = [0, *(rows[0] for rows in blocks[1:]), len(both)]
    for rows, first, last in zip(blocks, bounds, bounds[1:], strict=False):
        strip = covariance[rows, first:last]
        factor = cholesky(strip.take(rows - first, axis=1).T, lower=True, overwrite_a=True, check_finite=False)
        inverse = _invert_lower(factor)
        solved[rows] = inverse.T @ (inverse @ both[rows])
        kriged[first:last] = strip.T @ solved[rows]
        precision[rows] = np.einsum("ij,ij->j", inverse, inverse)

    products = (predictors.T @ solved).astype(float)
    posterior = np.linalg.inv(np.eye(len(products)) + products[:, width:])
    slopes = posterior @ products[:, :width]
    means = kriged[:, :width] + (predictors - kriged[:, width:]) @ slopes
    own, weighted = solved[seen, :width], solved[seen, width:]
    diagonal = precision[seen] - np.einsum("ik,ik->i", weighted @ posterior, weighted)
    means[seen] = values[seen] - (own - weighted @ slopes) / diagonal[:, None]
    return means


def _invert_lower(factor: Array) -> Array:
    """A lower triangular matrix, inverted in place by halves. Matrix products make that twice as fast as LAPACK.

    >>> factor = np.tri(150) + np.eye(150)
    >>> np.allclose(_invert_lower(factor.copy()), np.linalg.inv(factor))
    True
    """
    from scipy.linalg import lapack

    if len(factor) <= _SMALL_SIDE:
        factor[:] = lapack.get_lapack_funcs("trtri", [factor])(factor, lower=True)[0]
    else:
        top, bottom = slice(len(factor) // 2), slice(len(factor) // 2, None)
        below = _invert_lower(factor[bottom, bottom]) @ factor[bottom, top]
        factor[bottom, top] = -below @ _invert_lower(factor[top, top])
    return factor

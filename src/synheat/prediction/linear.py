"""Ridge regression of every parameter on the others, in closed form from one Gram matrix.

A parameter with k states is k - 1 orthonormal contrasts, so no state is favoured and none is ranked above another.
An unknown cell stands at the parameter's mean.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from synheat.prediction.cross_validation import CrossValidation
from synheat.result import Array

_WIDE = 8
"""Contrasts for each language, above which the languages' Gram matrix is inverted instead."""


@cache
def _contrasts(states: int) -> Array:
    """States by contrasts: an orthonormal basis of the vectors that sum to 0."""
    from scipy.linalg import helmert

    return helmert(states).T


def centred_contrasts(cv: CrossValidation, fold: int | None, order: Array) -> tuple[Array, Array]:
    """Contrasts by languages, centred outside ``fold``; and the row where each parameter in ``order`` starts."""
    start = np.cumsum([0, *(cv.states[order] - 1)])
    design = np.empty((start[-1], len(cv.fold)), dtype=np.float32)
    for k, j in enumerate(order):
        basis = _contrasts(cv.states[j])
        shares = cv.shares[j].mean(axis=0) if fold is None else cv.shares[j][fold]
        values = np.zeros((len(basis) - 1, len(basis) + 1), dtype=np.float32)
        values[:, :-1] = (basis - shares @ basis).T
        design[start[k] : start[k + 1]] = values.take(cv.codes[j], axis=1)
    return design, start


def _penalised_gram(design: Array, *, of_languages: bool = False) -> Array:
    """The Gram matrix plus the ridge penalty, from a prior in which the predictors explain 2/3 of the variance."""
    gram = design.T @ design if of_languages else design @ design.T
    gram[np.diag_indices_from(gram)] += max(np.trace(gram) / max(design.shape[1], 1) / 2, 0.5)
    return gram


def _precision(design: Array) -> Array:
    """A multiple of the inverse of `_penalised_gram`. For a wide table, by Woodbury's identity."""
    from scipy.linalg import cho_factor, cho_solve

    identity = np.eye(len(design), dtype=np.float32)
    if len(design) > _WIDE * design.shape[1] > 0:
        return identity - design @ cho_solve(cho_factor(_penalised_gram(design, of_languages=True)), design.T)
    return np.ascontiguousarray(cho_solve(cho_factor(_penalised_gram(design)), identity).T)


def by_width(start: Array) -> Iterator[tuple[Array, Array]]:
    """The parameters with equally many contrasts, and their rows (parameters by contrasts)."""
    widths = np.diff(start)
    for width in np.unique(widths):
        members = np.flatnonzero(widths == width)
        yield members, start[members, None] + np.arange(width)


def ridge(cv: CrossValidation) -> Callable[[int], Array]:
    """For a parameter, each language's held-out score for each state.

    With P the inverse of the penalised Gram matrix, the residuals of block b on all the others are P_bb^-1 P_b x.
    """
    fitted = np.zeros((np.sum(cv.states - 1), len(cv.fold)), dtype=np.float32)
    for fold in cv.folds:
        design, start = centred_contrasts(cv, fold, np.arange(len(cv.states)))
        held = cv.fold == fold
        slopes = _precision(design.compress(~held, axis=1))
        for _, rows in by_width(start):
            block = rows[:, :, None], rows[:, None, :]
            slopes[rows] = -np.linalg.inv(slopes[block]) @ slopes[rows]
            slopes[block] = 0
        fitted[:, held] = slopes @ design.compress(held, axis=1)
    return lambda j: cv.shares[j][cv.fold] + (_contrasts(cv.states[j]) @ fitted[start[j] : start[j + 1]]).T


def recovered_cells(cv: CrossValidation, order: Array, sizes: Array) -> Array:
    """Sizes by parameters in ``order``: held-out cells that the first ``size`` parameters predict rightly.

    One Cholesky factor serves every size, as its leading columns are the regression on the leading parameters.
    """
    from scipy.linalg import cholesky, solve_triangular

    right = np.zeros((len(sizes), len(order)), dtype=np.int64)
    for fold in cv.folds:
        design, start = centred_contrasts(cv, fold, order)
        held = cv.fold == fold
        factor = cholesky(_penalised_gram(design.compress(~held, axis=1)), lower=True)
        innovations = solve_triangular(factor, design.compress(held, axis=1), lower=True)
        for members, rows in by_width(start):
            basis = _contrasts(rows.shape[1] + 1).astype(np.float32)
            loadings = np.tensordot(basis, factor[rows.T], axes=1)
            shares = np.array([cv.shares[j][fold] for j in order[members]], dtype=np.float32).T
            # Only the known cells are scored, which in a sparse table are few.
            truth = cv.codes[order[members]][:, held]
            cells = np.flatnonzero(truth >= 0)
            owner, state = cells // truth.shape[1], truth.ravel()[cells]
            scores, done = shares.take(owner, axis=1), 0
            for step, size in enumerate(sizes):
                span = slice(done, done := start[size])
                added = loadings[:, :, span].reshape(shares.size, -1) @ innovations[span]
                scores += added.reshape(len(basis), -1).take(cells, axis=1)
                right[step, members] += np.bincount(owner[_first_highest(scores) == state], minlength=len(members))
    return right


def _first_highest(scores: Array) -> Array:
    """``argmax(axis=0)``, which is slow over a short axis."""
    best, top = np.zeros(scores.shape[1], dtype=np.int8), scores[0]
    for state, row in enumerate(scores[1:], start=1):
        np.maximum(best, (row > top) * np.int8(state), out=best)
        top = np.maximum(top, row)
    return best

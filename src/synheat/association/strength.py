"""How strong a dependence is, from 0 to 1, whatever the frequencies of the states."""

import numpy as np

from synheat.association.score_test import ColumnTests
from synheat.result import Array

_Z_OF_HALF_STRENGTH = 2.0
_TIME, _LEAK = 6.0, 0.5
_CELLS_AT_ONCE = 1 << 16
_MOST_DECOMPOSED, _SQUARINGS = 500, 6


def _colligation(both: Array, margins: Array, count: Array, sign: Array) -> Array:
    """Yule's Y of a 2 x 2 table in the direction of ``sign``, less one standard error, and at least 0."""
    first, second = margins
    cells = (both, first - both, second - both, count - first - second + both)
    a, b, c, d = (np.maximum(cell, 0) + 0.5 for cell in cells)
    return np.tanh(np.maximum(sign * np.log(a * d / (b * c)) - np.sqrt(1 / a + 1 / b + 1 / c + 1 / d), 0) / 4)


def column_strength(found: ColumnTests, weight: Array) -> Array:
    """The geometric mean of the colligation as counted and as controlled, shrunk by a factor that grows with z.

    An odds ratio is as large for a one-way implication as for a copy, which a correlation is not. The controlled
    table has the same margins and the residuals' correlation, and the effective sample size.
    A state with a small Bonferroni ``weight``, one of many in its parameter, needs a larger z for the same
    strength.
    """
    penalty = -2 * np.log(weight, dtype=np.float32)
    strength = np.zeros_like(found.correlation)
    rows = max(_CELLS_AT_ONCE // len(strength), 1)
    for top in range(0, len(strength), rows):
        some = slice(top, top + rows)
        evidence = np.triu(found.model_z[some] ** 2 - penalty - penalty[some, None], top)
        a, b = np.nonzero(evidence > 0)
        strength[top + a, b] = strength[b, top + a] = _pair_strength(found, top + a, b, evidence[a, b])
    return strength


def _pair_strength(found: ColumnTests, a: Array, b: Array, evidence: Array) -> Array:
    count, correlation = np.maximum(found.overlap[a, b], 1), found.correlation[a, b]
    sign, margins = np.sign(correlation), np.array([found.first[a, b], found.first[b, a]])
    shares = margins / count
    scale = np.sqrt(shares * (1 - shares)).prod(axis=0)
    effective = np.minimum(np.sqrt(found.rss[a, b] * found.rss[b, a]) / np.maximum(scale, 1e-9), count)
    both = (shares.prod(axis=0) + correlation * scale) * effective
    controlled = _colligation(both, shares * effective, effective, sign)
    counted = _colligation(found.both[a, b], margins, count, sign)
    strength = np.sqrt(controlled * counted) * evidence / (evidence + _Z_OF_HALF_STRENGTH**2)
    # Two states that each occur once are no pattern, however unlikely it is that they coincide.
    return strength * np.clip((np.minimum(margins, count - margins).max(axis=0) - 1) / 2, 0, 1)


def diffused(strength: Array) -> Array:
    """The heat kernel of the graph of strengths, scaled to a unit diagonal: near 1 within a tight cluster.

    Weights are the strengths squared. A constant is added to each degree, so that weak edges count for little.
    """
    weights = strength.astype(float) ** 2
    np.fill_diagonal(weights, 0)
    scale = 1 / np.sqrt(weights.sum(axis=1) + _LEAK)
    weights *= scale
    weights *= scale[:, None]
    if len(weights) > _MOST_DECOMPOSED:
        heat = _exponential(_TIME * weights.astype(np.float32))
        scale = np.diag(heat).astype(float) ** -0.5
        return np.clip(heat * scale * scale[:, None], 0, 1)
    values, vectors = np.linalg.eigh(weights)
    half = vectors * np.exp(_TIME / 2 * values)
    half /= np.linalg.norm(half, axis=1, keepdims=True)
    return np.clip(half @ half.T, 0, 1)


def _exponential(symmetric: Array) -> Array:
    """By scaling and squaring, from four terms of the series: good to five digits, in half the time of ``eigh``.

    The matrix has no negative entry. The identity is added last, as it would cost single precision its digits.
    """

    def squared(matrix: Array) -> Array:
        matrix = matrix * (matrix > 1e-15)  # subnormal products are slow
        return matrix @ matrix.T

    step = symmetric / 2**_SQUARINGS
    square = squared(step)
    excess = step + square / 3 + squared(square + 2 * step) / 24
    for _ in range(_SQUARINGS):
        excess = 2 * excess + squared(excess)
    excess[np.diag_indices_from(excess)] += 1
    return excess

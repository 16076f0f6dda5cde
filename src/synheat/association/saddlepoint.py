"""A saddlepoint approximation to the tail of a weighted sum of Bernoulli variables.

The sum is that of ``weight * (outcome - probability)`` over languages. The normal curve would make one shared
rarity look decisive, so the tail is taken from a difference of two Poisson counts with the same variance, skewness
and kurtosis, whose saddlepoint has a closed form.
"""

import numpy as np

from synheat.result import Array


def cumulants(probability: Array) -> tuple[Array, Array, Array]:
    """The second, third and fourth cumulants of an outcome with this probability; all 0 where that is 0."""
    variance = probability * (1 - probability)
    return variance, variance * (1 - 2 * probability), variance * (1 - 6 * variance)


def normal_score(total: Array, second: Array, third: Array, fourth: Array) -> Array:
    """The standard normal value with the same tail as ``total``, given the sum's cumulants.

    Cumulant ``k`` of the sum is that of `cumulants`, times the weight to the power ``k``, summed over languages.

    >>> normal_score(*np.array([[6.0], [4.0], [0.0], [0.0]])).round(3).tolist()
    [3.0]
    """
    second = np.maximum(second, 1e-12, dtype=float)
    deviation, sign = np.sqrt(second), np.sign(total)
    z, skew, kurtosis = np.abs(total) / deviation, sign * third / (second * deviation), fourth / second**2
    # In standard units: jumps of this size, upwards with this share of the rate 1 / step**2.
    step = np.sqrt(np.maximum(np.maximum(kurtosis, 1.05 * skew**2), 1e-6))
    up = (1 + skew / step) / 2
    down = 1 - up
    level = z * step + up - down
    root = np.sqrt(level**2 + 4 * up * down)
    tilt = np.log((level + root) / (2 * up))
    signed_root = np.sqrt(np.maximum(2 * (tilt * level - root + 1), 1e-30)) / step
    curvature = np.maximum(tilt * np.sqrt(root) / step, 1e-30)
    corrected = signed_root + np.log(curvature / signed_root) / signed_root
    # A few even probabilities have lighter tails than any Poisson count. The gain is capped at that of fair coins.
    corrected *= np.sqrt(1 + np.clip(-kurtosis * corrected**2 / 12, 0, 2 * np.log(2) - 1))
    return sign * np.where(z < 0.1, z, np.maximum(corrected, 0))


def two_sided(score: Array) -> Array:
    """The p-value of a `normal_score`."""
    from scipy.special import ndtr

    return 2 * ndtr(-np.abs(score))


def q_values(p: Array) -> Array:
    """Benjamini and Hochberg's adjustment.

    >>> q_values(np.array([0.04, 0.01, 0.5, 0.03])).round(4).tolist()
    [0.0533, 0.04, 0.5, 0.0533]
    """
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q

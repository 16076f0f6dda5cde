"""Many small logistic regressions at once."""

import numpy as np

from synheat.result import Array

_PRIOR_SD = 3.0
_LONGEST_STEP = 3
_STEPS = 5


def fitted_probabilities(design: Array, present: Array, known: Array, prior: Array) -> Array:
    """Regress each row of ``present`` on its ``design`` matrix (rows, predictors, languages), where it is known.

    The first predictor is the constant 1. The other slopes have a normal prior around ``prior``, which keeps the
    fit finite and tames it on few languages. Unknown cells get a probability too.
    """
    share = present.sum(axis=1) / known.sum(axis=1)
    centre = np.column_stack([np.log(share / (1 - share)), np.tile(prior, (len(design), 1))])
    penalty = np.array([0.01] + [_PRIOR_SD**-2] * len(prior))
    slopes = centre.copy()
    weighted = np.empty_like(design)

    def probabilities() -> Array:
        log_odds = (slopes.astype(np.float32)[:, None] @ design)[:, 0]
        return 1 / (1 + np.exp(-np.clip(log_odds, -15, 15)))

    for _ in range(_STEPS):
        fitted = probabilities() * known
        gradient = (design @ (present - fitted)[..., None])[..., 0] - penalty * (slopes - centre)
        np.multiply(design, (fitted * (1 - fitted))[:, None], out=weighted)
        step = np.linalg.solve(weighted @ design.transpose(0, 2, 1) + np.diag(penalty), gradient[..., None])[..., 0]
        slopes += step / np.maximum(np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)
    return probabilities()

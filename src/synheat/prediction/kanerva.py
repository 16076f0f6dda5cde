"""Kanerva's sparse distributed memory as a predictor of one parameter from the others."""

from collections.abc import Callable

import numpy as np

from synheat.prediction.cross_validation import CrossValidation
from synheat.result import Array

LOCATIONS, ACTIVE = 1000, 20


def kanerva(cv: CrossValidation, seed: int) -> Callable[[int], Array]:
    """For a parameter, each language's held-out score for each state.

    Hard locations are random languages, each state being as likely as in the table. A language's address is its
    other known cells, and activates the `ACTIVE` locations that agree with most of them. The training languages
    write their state to their locations' counters, and a held-out language reads the sum of its own.
    """
    from scipy.sparse import csr_array

    random = np.random.default_rng(seed)
    count = len(cv.fold)
    # A fixed fraction for each location breaks the ties.
    agreement = np.tile(np.arange(LOCATIONS, dtype=np.float32) / (2 * LOCATIONS), (count, 1))
    matches = []
    for codes, states in zip(cv.codes, cv.states, strict=True):
        # States by locations, with a last row of zeros for unknown.
        matches.append(np.arange(states + 1)[:, None] == random.choice(codes[codes >= 0], LOCATIONS))
        agreement += matches[-1][codes]

    def predict(j: int) -> Array:
        rows = np.flatnonzero(cv.codes[j] >= 0)
        fold, truth = cv.fold[rows], cv.truth(j)[rows]
        nearest = np.argpartition(agreement[rows] - matches[j][cv.codes[j, rows]], -ACTIVE)[:, -ACTIVE:]
        bounds = ACTIVE * np.arange(len(rows) + 1)
        active = csr_array((np.ones(nearest.size), nearest.ravel(), bounds), (len(rows), LOCATIONS))
        scores = cv.shares[j][cv.fold]
        for held in (fold == k for k in cv.folds):
            scores[rows[held]] += (active @ (active.T @ (truth * ~held[:, None])))[held]
        return scores

    return predict

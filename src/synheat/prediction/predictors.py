"""What each source of evidence says about each state of each cell."""

from dataclasses import replace

import numpy as np

from synheat.prediction.cells import Cells
from synheat.prediction.cross_validation import CrossValidation
from synheat.prediction.decision_trees import DecisionTrees
from synheat.prediction.factors import Factors
from synheat.prediction.kinship import Kinship
from synheat.prediction.kriging import kriging
from synheat.result import Array
from synheat.runtime import map_threads

PRIOR_WEIGHTS = (0.6, 0.3)
"""The weights of the first predictors where a table is too small to tell better ones; the rest have 0."""


def local_shares(cells: Cells, kin: Kinship) -> Array:
    """Each state's share among a language's relatives and neighbours."""
    return cells.local_shares((1.2 * kin.descent**2 + 0.4 * kin.near) ** 2, 0.3)[0]


def predictors(cv: CrossValidation, cells: Cells, kin: Kinship, *, leave_out: bool = False) -> Array:
    """States by languages by predictors, for the unknown ``cells`` and, if ``leave_out``, the known ones.

    First come the log odds of the state by each method, and then measures of how much evidence there is.
    """
    local = local_shares(cells, kin)
    kriged = kriging(cells, kin, local)
    factored = local + Factors(cells, local).predict(leave_out=leave_out)
    trees = DecisionTrees(replace(cv, codes=cells.codes))
    decided = np.vstack(map_threads(lambda j: trees.predict(j)[0].T, range(len(cells.states))))
    relatives, relatives_weight = cells.local_shares(kin.descent**4, 0.3)
    neighbours, neighbours_weight = cells.local_shares(kin.near + 0.03 * kin.far**2, 0.5)
    described = np.count_nonzero(cells.codes >= 0, axis=0).astype(np.float32)
    others = described - cells.known + 1
    columns = [
        *(_log_odds(shares, 0.02) for shares in (kriged, factored, decided, relatives, neighbours, cells.shares)),
        4 * kriged - 2,
        4 * factored - 2,
        np.log(cells.shares) / 2 + 1,
        *_single_conditions(cells, others),
        *_track_record(cells, kriged),
        np.log(relatives_weight + 0.1) / 2,
        np.log(neighbours_weight + 0.1) / 2,
        np.log(others / (described.mean() + 1)),
        np.log((cells.known.sum(axis=1, keepdims=True) + 1) / len(described)),
        np.log(cells.states[cells.owner, None] / 2),
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32)


def _log_odds(shares: Array, margin: float) -> Array:
    shares = np.clip(shares, 0, 1)
    return np.log((shares + margin) / (1 - shares + margin))


def _track_record(cells: Cells, kriged: Array) -> list[Array]:
    """How kriging did on the other known cells: those like this one, of this parameter, and of this language."""
    sums = np.zeros((2, *kriged.shape), dtype=np.float32)
    kriged = np.clip(kriged, -0.1, 1.1)
    for centre in np.linspace(-0.1, 1.1, 13, dtype=np.float32):
        weight = np.maximum(1 - 10 * np.abs(kriged - centre), 0)
        for total, counted in zip(sums, (weight * cells.present, weight * cells.known), strict=True):
            total += weight * (counted.sum(axis=1, keepdims=True) - counted)
    share = (sums[0] + 10 * np.clip(kriged, 0.02, 0.98)) / (sums[1] + 10)

    known = cells.known[cells.start[:-1]]
    errors = np.add.reduceat((kriged - cells.present) ** 2 * cells.known, cells.start[:-1])
    by_parameter = (errors.sum(axis=1, keepdims=True) - errors + 0.5) / (
        known.sum(axis=1, keepdims=True) - known + 2
    )
    usual = by_parameter * known
    by_language = (errors.sum(axis=0) - errors + 2) / (usual.sum(axis=0) - usual + 2)
    return [_log_odds(share, 0.002), np.log(5 * by_parameter)[cells.owner], 2 * np.log(by_language)[cells.owner]]


def _single_conditions(cells: Cells, others: Array) -> list[Array]:
    """Over a language's other cells: the most that one raises the state's log odds, lowers them, and their sum.

    An entailment shows here as a large shift. The counts leave the language out, which makes three cases.
    """
    present, known = cells.present, cells.known
    together, seen = present @ present.T, present @ known.T
    apart = cells.owner[:, None] != cells.owner
    sums = np.zeros((3, *present.shape), dtype=np.float32)
    for case, has, counted in ((1 - known, 0, 0), (present, 1, 1), (known - present, 0, 1)):
        share = (np.maximum(present.sum(axis=1) - has, 0) + 0.5) / (np.maximum(known.sum(axis=1) - counted, 0) + 1)
        given = (np.maximum(together - has, 0) + 2 * share) / (np.maximum(seen - counted, 0) + 2)
        shift = np.clip(_log_odds(given, 1e-4) - _log_odds(share, 1e-4), -8, 8)
        for total, terms in zip(sums, (np.exp(4 * shift), np.exp(-4 * shift), shift), strict=True):
            total += case * ((terms * apart).T @ present)
    return [np.log1p(sums[0]) / 4 - 1, np.log1p(sums[1]) / 4 - 1, sums[2] / np.sqrt(others) / 2]

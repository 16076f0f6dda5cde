"""Which parameters decide where another is undefined.

A parameter is taken to be undefined wherever one of a few conditions holds. A condition is "A is s" or "A is not
s", or two of these at once. Many conditions fit by accident, so they are chosen by Bayesian variable selection, in
which each competes with all that could replace it.
"""

from dataclasses import dataclass

import numpy as np

from synheat.coding import cell_indicators
from synheat.compiled import kernel, subroutine
from synheat.result import Array
from synheat.runtime import map_threads
from synheat.table import UNDEFINED

_PAIRED, _CANDIDATES, _MOST_CONDITIONS = 40, 256, 6
_CELLS_AT_ONCE = 1 << 19
# Prior odds: of one more condition; of a conjunction; of a literal that holds only by being undefined itself.
_ANOTHER, _CONJUNCTION, _IDLE = 2.0, 0.3, 0.1
# Beta priors: cells that meet a condition are all but never defined, and the others are seldom undefined.
_MEETING, _FREE = (1.0, 0.02), (0.3, 1.0)


@dataclass(frozen=True, eq=False)
class Entailments:
    inclusion: Array
    """``inclusion[b, a]`` is the posterior probability that ``a`` is in a condition that makes ``b`` undefined."""
    explained: Array
    """For each parameter, the share of its undefined cells that the likeliest conditions account for."""
    strength: Array
    """Like ``inclusion``, as a score.

    The square root raises parameters that split the probability because the sample cannot tell them apart. The
    score is shrunk where few languages are undefined, or few are defined.
    """


class _Literals:
    """Every "A is s" and "A is not s", as a matrix of literals by languages."""

    def __init__(self, cells: Array) -> None:
        columns = cell_indicators(cells)
        states = columns.state != UNDEFINED
        # With two states, "is the one" and "is not the other" are the same literal.
        several = states & (np.bincount(columns.parameter)[columns.parameter] > 2)
        holds = np.hstack([(columns.known & ~columns.present)[:, states], columns.present[:, several]])
        self.owner = np.concatenate([columns.parameter[states], columns.parameter[several]])
        self.holds = np.ascontiguousarray(holds.T, dtype=np.float32)
        self.by_value = self.holds * (cells.T[self.owner] >= 0)


def entailments(cells: Array, weights: Array) -> Entailments:
    """Infer the conditions of each parameter that is sometimes undefined. ``weights`` are for the languages."""
    count = cells.shape[1]
    inclusion, explained = np.zeros((count, count)), np.zeros(count)
    targets = np.flatnonzero((cells == UNDEFINED).any(axis=0))
    if len(targets):
        literals = _Literals(cells)
        own = cells.T[targets]
        # For each target, the weights of its undefined cells and of its defined ones.
        sides = (np.stack([own == UNDEFINED, own >= 0], axis=1) * weights).astype(np.float32)
        flat = sides.reshape(-1, cells.shape[0])
        meeting = (flat @ literals.holds.T).reshape(len(targets), 2, -1)
        idle = sides[:, 0] @ literals.by_value.T == 0

        def infer(some: slice) -> None:
            conditions = _Conditions(literals, sides[some], meeting[some], idle[some], targets[some])
            inclusion[targets[some]], explained[targets[some]] = conditions.posterior_inclusion(count)

        size = max(_CELLS_AT_ONCE // (_CANDIDATES * len(cells) + len(literals.owner)), 1)
        map_threads(infer, [slice(k, k + size) for k in range(0, len(targets), size)])
    smaller = np.minimum(weights @ (cells == UNDEFINED), weights @ (cells >= 0))
    return Entailments(inclusion, explained, np.sqrt(inclusion) * (smaller / (smaller + 0.5))[:, None])


def _log_posterior(meeting: Array, totals: Array, prior: Array) -> Array:
    """The log ``prior`` plus the log marginal likelihood, up to a constant, for each target and condition.

    ``meeting`` holds the undefined and the defined weight that each condition meets, of the target's ``totals``.
    """
    found = prior.astype(float, order="C")
    _add_log_likelihood(np.ascontiguousarray(meeting, dtype=float), totals, found)
    return found


@kernel
def _add_log_likelihood(meeting: Array, totals: Array, found: Array) -> None:
    for target in range(len(found)):
        for k in range(found.shape[1]):
            if found[target, k] > -np.inf:
                undefined, defined = meeting[target, 0, k], meeting[target, 1, k]
                left = max(totals[target, 0, 0] - undefined, 0.0), max(totals[target, 1, 0] - defined, 0.0)
                found[target, k] += _log_beta(undefined + _MEETING[0], defined + _MEETING[1])
                found[target, k] += _log_beta(left[0] + _FREE[0], left[1] + _FREE[1])


@subroutine
def _log_beta(a: float, b: float) -> float:
    """Less a constant, by Stirling's series at ``x + 4``: five times as fast as SciPy's, and within 1e-6 of it.

    >>> from scipy.special import betaln
    >>> a, b = np.meshgrid(*[np.geomspace(0.01, 1e6, 50)] * 2)
    >>> bool(np.ptp(_log_beta(a, b) - betaln(a, b)) < 1e-6)
    True
    """
    total, rising = 0.0, 1.0
    for x, sign in ((a, 1.0), (b, 1.0), (a + b, -1.0)):
        r, outer = 1 / (x + 4), x * (x + 3)
        total += sign * ((x + 3.5) * np.log(x + 4) + (1 / 12 - (1 / 360 - r * r / 1260) * r * r) * r)
        rising = rising * outer * (outer + 2) if sign > 0 else rising / (outer * (outer + 2))
    return total - np.log(rising)


def _purity(meeting: Array, totals: Array) -> Array:
    """1 if all the cells that meet a condition are undefined, falling to 0 if no more are than elsewhere."""
    usual = totals[:, 1] / totals.sum(axis=1)
    return np.maximum(1 - meeting[:, 1] / np.maximum(meeting.sum(axis=1), 1e-9) / usual, 0) ** 2


def _least(keys: Array, count: int) -> Array:
    """The places of each row's ``count`` least whole numbers, in order, and the earlier of equal ones first."""
    width = keys.shape[1]
    return np.sort(keys.astype(np.int64) * width + np.arange(width))[:, :count] % width


class _Conditions:
    """The candidate conditions of several targets, along the first axis of every array.

    A condition of one literal has that literal twice. Where a target has too few, the rest have no prior chance.
    """

    def __init__(self, literals: _Literals, sides: Array, meeting: Array, idle: Array, targets: Array) -> None:
        self.sides, self.totals = sides, np.maximum(sides.sum(axis=2, dtype=float), 1e-9)[..., None]
        each, width = np.arange(len(targets))[:, None], len(literals.owner)
        others = literals.owner != targets[:, None]
        prior = np.where(others, np.where(idle, np.log(_IDLE), 0) - np.log(width), -np.inf)
        shares = meeting / self.totals
        best = _least(np.rint(1e5 * np.where(others, shares[:, 1] - shares[:, 0], 2)), _PAIRED)
        holds, paired = literals.holds[best], best.shape[1]
        together = (holds[:, None] * sides[:, :, None]) @ holds.swapaxes(1, 2).copy()[:, None]
        of_pairs = prior[each, best, None] + prior[each, best][:, None] + np.log(_CONJUNCTION)
        of_pairs[literals.owner[best, None] >= literals.owner[best][:, None]] = -np.inf
        prior = np.log(_ANOTHER) + np.hstack([prior, of_pairs.reshape(len(targets), -1)])
        meeting = np.concatenate([meeting, together.reshape(len(targets), 2, -1)], axis=2)
        alone = np.maximum(_log_posterior(meeting, self.totals, prior), -1e9)
        kept = _least(np.rint(-1e3 * alone), _CANDIDATES)
        pair = np.divmod(np.maximum(kept - width, 0), paired)
        first, second = (np.where(kept < width, kept, best[each, side]) for side in pair)
        self.prior, self.owners = prior[each, kept], literals.owner[np.array([first, second])]
        self.holds = literals.holds[first]
        self.holds *= literals.holds[second]
        self._alone = self._log_odds(each[:, 0], np.zeros_like(sides[:, :1]))

    def _covered(self, some: Array, chosen: Array) -> Array:
        return self.holds[some[:, None], chosen].max(axis=1, initial=0, keepdims=True)

    def _log_odds(self, some: Array, covered: Array) -> tuple[Array, Array]:
        sides, totals = self.sides[some], self.totals[some]
        before = (sides @ covered.swapaxes(1, 2)).astype(float)
        added = sides * (1 - covered) @ self.holds[some].swapaxes(1, 2)
        odds = _log_posterior(before + added, totals, self.prior[some])
        odds -= _log_posterior(before, totals, np.zeros((len(some), 1)))
        return odds.round(3), added

    def _beside(self, some: Array, others: Array) -> tuple[Array, Array]:
        """For each candidate beside the ``others``: its log odds against none, and the weights that it adds."""
        if not others.size:
            return self._alone[0][some], self._alone[1][some]
        odds, added = self._log_odds(some, self._covered(some, others))
        np.put_along_axis(odds, others, -np.inf, axis=1)
        return odds, added

    def _excluded(self, some: Array, odds: Array, added: Array, count: int) -> Array:
        """For each parameter, the probability that it is not in the condition that takes one place."""
        posterior = np.exp(odds - (top := odds.max(axis=1, initial=0, keepdims=True)))
        posterior *= _purity(added, self.totals[some]) / (posterior.sum(axis=1, keepdims=True) + np.exp(-top))
        first, second = owners = self.owners[:, some] + count * np.arange(len(some))[:, None]
        shares = np.array([posterior, posterior * (first != second)])
        return 1 - np.bincount(owners.ravel(), shares.ravel(), count * len(some)).reshape(-1, count)

    def posterior_inclusion(self, count: int) -> tuple[Array, Array]:
        """Add each target's best condition while one helps, choosing the earlier ones again beside it."""
        some = np.arange(len(self.sides))
        inclusion, explained = np.zeros((len(some), count)), np.zeros(len(some))
        chosen = np.zeros((len(some), 0), dtype=np.intp)
        for size in range(_MOST_CONDITIONS + 1):
            odds, added = self._beside(some, chosen)
            more = (odds.max(axis=1) > 0) & (size < _MOST_CONDITIONS)
            done, final = some[~more], chosen[~more]
            # Each condition's place, and one place more.
            places = [self._beside(done, np.delete(final, k, axis=1)) for k in range(size)]
            places.append((odds[~more], added[~more]))
            inclusion[done] = 1 - np.prod([self._excluded(done, *place, count) for place in places], axis=0)
            meeting, totals = self.sides[done] @ self._covered(done, final).swapaxes(1, 2), self.totals[done]
            explained[done] = (meeting[:, 0] / totals[:, 0] * _purity(meeting, totals))[:, 0]
            some, chosen = some[more], np.column_stack([chosen, odds.argmax(axis=1)])[more]
            if not len(some):
                break
            for k in range(size):
                chosen[:, k] = self._beside(some, np.delete(chosen, k, axis=1))[0].argmax(axis=1)
        return np.clip(inclusion, 0, 1), explained

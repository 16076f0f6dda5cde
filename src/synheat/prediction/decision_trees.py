"""Small decision trees on bit sets. They capture "and", "or" and entailment, and report feature importance."""

from collections.abc import Sequence

import numpy as np

from synheat.compiled import kernel, popcount
from synheat.geometry.bitplanes import packed
from synheat.prediction.cross_validation import CrossValidation
from synheat.result import Array

_DEPTH = 6
_SHORTLIST = 64
_MINOR_SOURCE = 0.1


class DecisionTrees:
    """Grows a tree for any parameter from any others.

    A node asks whether a parameter is in one state, and sends the languages where it is unknown down a third
    branch. It splits only if the gain in log likelihood exceeds a BIC penalty for the split and the new leaf.
    """

    def __init__(self, cv: CrossValidation) -> None:
        self.cv = cv
        self._start = np.cumsum([0, *cv.states])
        self._known = packed(cv.codes >= 0)
        by_state = [packed(row == np.arange(n)[:, None]) for row, n in zip(cv.codes, cv.states, strict=True)]
        self._bits = np.concatenate([self._known[:0], *by_state])
        # The last is no fold: it trains on every language.
        self._training = packed(cv.fold != np.arange(len(cv.folds) + 1)[:, None])
        counts = np.arange(len(cv.fold) + 1)
        self._n_log_n = counts * np.log(np.maximum(counts, 1))

    def predict(self, j: int, allowed: Array | None = None) -> tuple[Array, list[int], Array]:
        """Predict parameter ``j`` from the ``allowed`` others (a mask; by default all).

        Returns each language's held-out probabilities, the main sources of the tree on all languages (the
        most important first), and a mask of the parameters that any fold's tree asked about.
        """
        count, states, words = len(self._known), self.cv.states[j], self._known.shape[1]
        others = np.flatnonzero((np.arange(count) != j) & (True if allowed is None else allowed))
        probabilities, importance = np.zeros((64 * words, states)), np.zeros((len(self._training), count))
        stack = 2 * _DEPTH + 1
        masks, classes = np.empty((stack, words), np.uint64), np.empty((states, words), np.uint64)
        priors, depths = np.empty((stack, states)), np.empty(stack, np.int64)
        counts, gains = np.empty(states, np.int64), np.zeros_like(importance)
        data = (self._bits, self._known, self._start, self._n_log_n, j)

        def grow(candidates: Sequence[Array], penalty: float) -> None:
            for some, training, best, used in zip(candidates, self._training, gains, importance, strict=True):
                _grow(
                    *data,
                    some,
                    training,
                    penalty,
                    masks,
                    classes,
                    priors,
                    depths,
                    counts,
                    best,
                    probabilities,
                    used,
                )

        candidates = [others] * len(self._training)
        if len(others) > 4 * _SHORTLIST:
            grow(candidates, np.inf)
            candidates = list(others[_highest(gains.take(others, axis=1), _SHORTLIST)])
        grow(candidates, np.log(len(others) + 1))
        main = np.flatnonzero(importance[-1] > _MINOR_SOURCE * importance[-1].sum())
        sources = main[np.argsort(-importance[-1, main], kind="stable")].tolist()
        return probabilities[: len(self.cv.fold)], sources, importance.sum(axis=0) > 0


def _highest(values: Array, count: int) -> Array:
    """The places of each row's ``count`` highest values, in order of place. Of equal values, the first are taken.

    >>> _highest(np.array([[1, 3, 1, 2, 1]]), 3).tolist()
    [[0, 1, 3]]
    """
    least = np.partition(values, -count, axis=1)[:, -count, None]
    chosen, tied = values > least, values == least
    for row, ties in zip(chosen, tied, strict=True):
        row[ties.nonzero()[0][: count - np.count_nonzero(row)]] = True
    return np.flatnonzero(chosen).reshape(-1, count) % values.shape[1]


@kernel
def _grow(
    bits: Array,
    known: Array,
    start: Array,
    n_log_n: Array,
    target: int,
    candidates: Array,
    training: Array,
    penalty: float,
    masks: Array,
    classes: Array,
    priors: Array,
    depths: Array,
    counts: Array,
    gains: Array,
    probabilities: Array,
    importance: Array,
) -> None:
    """Grow a tree depth first; write ``probabilities`` outside the training set, and each source's ``importance``.

    ``masks``, ``priors`` and ``depths`` are the stack of nodes. ``gains`` keeps each candidate's best gain.
    """
    words, states = bits.shape[1], len(counts)
    one = np.uint64(1)
    for w in range(words):
        masks[0, w] = ~np.uint64(0)
    for s in range(states):
        priors[0, s] = 1 / states
    top = depths[0] = 0
    while top >= 0:
        total = present = 0
        for s in range(states):
            count = 0
            for w in range(words):
                classes[present, w] = masks[top, w] & training[w] & bits[start[target] + s, w]
                count += popcount(classes[present, w])
            priors[top, s] += count
            total += count
            present += count > 0
        for s in range(states):
            priors[top, s] /= total + 1

        best, split, source = penalty + (present - 1) * np.log(total + 1.0) / 2, -1, -1
        for k in range(len(candidates) if present > 1 and depths[top] < _DEPTH else 0):
            j = candidates[k]
            seen, before = 0, 0.0
            for s in range(present):
                count = 0
                for w in range(words):
                    count += popcount(classes[s, w] & known[j, w])
                counts[s] = count
                seen += count
                before += n_log_n[count]
            for question in range(start[j] + (start[j + 1] - start[j] == 2), start[j + 1]):
                yes, gain = 0, n_log_n[seen] - before
                for s in range(present):
                    count = 0
                    for w in range(words):
                        count += popcount(classes[s, w] & bits[question, w])
                    yes += count
                    gain += n_log_n[count] + n_log_n[counts[s] - count]
                gain -= n_log_n[yes] + n_log_n[seen - yes]
                gains[j] = max(gains[j], gain)
                if gain > best + 1e-9:
                    best, split, source = gain, question, j

        if split < 0:
            for w in range(words):
                word = masks[top, w] & ~training[w]
                while word:
                    row = 64 * w + (popcount(~word & (word - one)) ^ 7)  # each byte is filled from its top bit
                    for s in range(states):
                        probabilities[row, s] = priors[top, s]
                    word &= word - one
            top -= 1
            continue
        importance[source] += best
        for w in range(words):
            masks[top + 2, w] = masks[top, w] & bits[split, w]
            masks[top + 1, w] = masks[top, w] & known[source, w] & ~bits[split, w]
            masks[top, w] &= ~known[source, w]
        depths[top] += 1
        for child in range(top + 1, top + 3):
            depths[child] = depths[top]
            for s in range(states):
                priors[child, s] = priors[top, s]
        top += 2

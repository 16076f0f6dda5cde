"""Stacking: a small neural network that scores a state from its predictors, with a softmax over a cell's states.

One network serves all parameters, so that even a small table has enough cells to fit it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synheat.result import Array

_UNITS = 32
_STEPS, _BATCH, _RATE = 1000, 384, 0.01
_PENALTY = 20


@dataclass(frozen=True, eq=False)
class Examples:
    """Cells whose state is known. Each has a row of ``predictors`` for each of its states."""

    predictors: Array
    first: Array
    """Each cell's first row."""
    states: Array
    """Each cell's number of rows."""
    truth: Array
    """Which of its states each cell has."""


@dataclass(frozen=True, eq=False)
class Network:
    """A linear score, plus one layer of rectified units."""

    linear: Array
    inner: Array
    bias: Array
    outer: Array

    def units(self, predictors: Array) -> Array:
        return np.maximum(predictors @ self.inner + self.bias, 0)

    def scores(self, predictors: Array) -> Array:
        return predictors @ self.linear + self.units(predictors) @ self.outer


def softmax(scores: Array, states: Array) -> Array:
    """Probabilities within runs of ``states`` rows.

    >>> softmax(np.zeros(6), np.array([2, 4])).tolist()
    [0.5, 0.5, 0.25, 0.25, 0.25, 0.25]
    """
    first = np.cumsum(states) - states
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, first), states, axis=0))
    return odds / np.repeat(np.add.reduceat(odds, first), states, axis=0)


def fit(examples: Examples, cells: Array, prior: Sequence[float], random: np.random.Generator) -> Network:
    """Maximise the likelihood of these ``cells`` by Adam, with a ridge penalty towards the ``prior`` weights."""
    width = examples.predictors.shape[1]
    centre = np.pad(prior, (0, width - len(prior)))
    start = [centre, random.normal(0, 0.5 / width**0.5, (width, _UNITS)), random.normal(0, 0.3, _UNITS)]
    weights = [one.astype(np.float32) for one in (*start, np.zeros(_UNITS))]
    network = Network(*weights)
    means, squares = ([np.zeros_like(one) for one in weights] for _ in range(2))
    steps, decay = min(_STEPS, len(cells)), _PENALTY / max(len(cells), 1)
    for step in range(steps):
        batch = cells if len(cells) <= _BATCH else cells[random.integers(len(cells), size=_BATCH)]
        states = examples.states[batch]
        first = np.cumsum(states) - states
        places = np.repeat(examples.first[batch] - first, states) + np.arange(states.sum())
        rows = examples.predictors.take(places, axis=0)
        units = network.units(rows)
        errors = softmax(rows @ network.linear + units @ network.outer, states)
        errors[first + examples.truth[batch]] -= 1
        errors /= len(batch)
        back = (units > 0) * errors[:, None] * network.outer
        gradients = (
            errors @ rows + decay * (network.linear - centre),
            rows.T @ back + decay * network.inner,
            back.sum(axis=0),
            errors @ units + decay * network.outer,
        )
        for weight, mean, square, gradient in zip(weights, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= _RATE * (1 - step / steps) * mean / (np.sqrt(square) + 1e-6)
            weight[np.abs(weight) < 1e-12] = 0  # subnormal numbers are slow
    return network

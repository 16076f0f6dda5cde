"""The shortcuts that wide tables take give the same strengths."""

import numpy as np
import pytest
from scipy.linalg import expm

from synheat.association import strength
from synheat.datasets.simulator import simulate
from synheat.study import Study


@pytest.mark.parametrize("most_decomposed", [0, 1000])
@pytest.mark.parametrize("density", [0.01, 0.05, 1])
def test_diffusion_is_the_matrix_exponential(monkeypatch, most_decomposed, density):
    monkeypatch.setattr(strength, "_MOST_DECOMPOSED", most_decomposed)
    random = np.random.default_rng(0)
    upper = np.triu(random.random((120, 120)) * (random.random((120, 120)) < density), 1)
    weights = (upper + upper.T) ** 2
    degrees = weights.sum(axis=1) + 0.5
    heat = expm(6 * weights / np.sqrt(np.outer(degrees, degrees)))
    expected = heat / np.sqrt(np.outer(np.diag(heat), np.diag(heat)))
    np.testing.assert_allclose(strength.diffused(upper + upper.T), expected, atol=1e-5)


def test_strength_is_the_same_however_it_is_cut(monkeypatch):
    found = Study(simulate(80, 20, planted=4).table).pair_tests.column_tests
    weight = np.linspace(0.3, 1, len(found.both))
    whole = strength.column_strength(found, weight)
    monkeypatch.setattr(strength, "_CELLS_AT_ONCE", 70)
    assert np.triu(whole, 1).max() > 0.3
    np.testing.assert_array_equal(strength.column_strength(found, weight), whole)

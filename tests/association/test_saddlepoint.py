import numpy as np
import pytest
from scipy import stats

from synheat.association.logistic import fitted_probabilities
from synheat.association.saddlepoint import cumulants, normal_score, q_values


def upper_tail(weights, residual, chance):
    sums = [np.sum(weights**k * one, axis=0) for k, one in enumerate(cumulants(chance), start=2)]
    return stats.norm.sf(normal_score(np.sum(weights * residual, axis=0), *sums))


@pytest.mark.parametrize(
    ("count", "chance", "hits"), [(200, 0.01, 7), (200, 0.01, 10), (40, 0.5, 32), (500, 0.2, 135)]
)
def test_tail_lies_between_the_exact_binomial_tails(count, chance, hits):
    outcome = (np.arange(count) < hits).astype(float)
    p = upper_tail(np.ones(count), outcome - chance, np.full(count, chance))
    assert stats.binom.sf(hits, count, chance) < p < 1.5 * stats.binom.sf(hits - 1, count, chance)


def test_tail_agrees_with_simulation_under_uneven_weights():
    random = np.random.default_rng(0)
    weights, chance = random.normal(size=150) * (random.random(150) < 0.5), random.beta(0.4, 4, 150)
    residual = (random.random((150, 40_000)) < chance[:, None]) - chance[:, None]
    p = upper_tail(weights[:, None], residual, chance[:, None])
    assert np.mean(p < 0.05) == pytest.approx(0.05, rel=0.15)
    assert np.mean(p < 0.002) == pytest.approx(0.002, rel=0.4)


def test_q_values_are_scipys():
    p = np.random.default_rng(1).random(300) ** 3
    np.testing.assert_allclose(q_values(p), stats.false_discovery_control(p))


def test_fitted_probabilities_are_those_of_scikit_learns_ridge_fit():
    from sklearn.linear_model import LogisticRegression

    random = np.random.default_rng(2)
    predictors = random.normal(0, 0.4, (400, 3))
    present = random.random(400) < 1 / (1 + np.exp(0.5 - predictors @ [3, 1, 0]))
    known = random.random(400) < 0.8
    # A weight of 9 on every row is a ninth of the penalty, whose option scikit-learn has renamed.
    oracle = (
        LogisticRegression(tol=1e-9)
        .fit(predictors[known], present[known], sample_weight=9)
        .predict_proba(predictors)[:, 1]
    )
    design = np.vstack([np.ones(400), predictors.T])[None].astype(np.float32)
    ours = fitted_probabilities(design, (present & known)[None] * 1.0, known[None] * 1.0, np.zeros(3))
    np.testing.assert_allclose(ours[0], oracle, atol=1e-3)

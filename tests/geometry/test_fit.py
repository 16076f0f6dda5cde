from functools import partial

import numpy as np
import pytest
from geometry.tables import random_table, reordered, rows
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import curve_fit

from synheat import runtime
from synheat.errors import OptionError
from synheat.geometry.baselines import random_fits, shuffled_baseline
from synheat.geometry.distances import cell_distances
from synheat.geometry.fit import clustering_fit, fit_gaussian

X = np.arange(101.0)


def bell(x, height, centre, width, floor):
    return height * np.exp(-(((x - centre) / width) ** 2)) + floor


def test_an_exact_curve_gives_its_parameters():
    fit = fit_gaussian(X, bell(X, 0.2, 60, 8, 0.01))
    assert fit.parameters == pytest.approx({"A": 0.2, "H": 60, "sigma": 8, "V": 0.01}, rel=1e-9)
    np.testing.assert_allclose(fit.curve(X), fit.y)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.floats(0.01, 1), st.floats(0, 100), st.floats(1, 60), st.floats(0, 0.3), st.sampled_from([1e-3, 1, 1e4]))
def test_any_exact_curve_is_found_at_any_scale(height, centre, width, floor, scale):
    fit = fit_gaussian(X * scale, bell(X, height, centre, width, floor))
    assert fit.values / [1, scale, scale, 1] == pytest.approx([height, centre, width, floor], abs=1e-6)


def test_errors_match_scipy_started_at_the_answer():
    y = bell(X, 0.3, 40, 15, 0.05) + np.random.default_rng(0).normal(0, 0.02, len(X))
    values, covariance = curve_fit(bell, X, y, p0=[0.3, 40, 15, 0.05])
    fit = fit_gaussian(X, y)
    np.testing.assert_allclose(fit.values, values, rtol=1e-5)
    np.testing.assert_allclose(fit.errors, np.sqrt(np.diag(covariance)), rtol=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [0 * X, 0 * X + 0.3, X, np.exp(-X / 20), 1.0 * (X == 50), [0, 1, 0]])
def test_a_curve_with_no_bell_has_no_fit(y):
    fit = fit_gaussian(X[: len(y)], y)
    assert not fit.found
    assert np.isnan(fit.errors).all()
    assert "no fit" in fit.notes[0]


def test_a_fit_needs_finite_pairs():
    for x, y in (([1, 2], [1]), ([1, 2], [1, np.nan])):
        with pytest.raises(OptionError):
            fit_gaussian(x, y)


@pytest.mark.parametrize(
    ("name", "coverage", "expected"),
    [("sswl", 0.45, [0.3433, 47.13, 33.62, 0.0454]), ("longobardi", 1, [0.4085, 19.02, 17.52, 0.0303])],
)
def test_the_papers_tables(dataset, name, coverage, expected):
    distances = cell_distances(dataset(name).select(min_parameter_coverage=coverage))
    assert clustering_fit(distances, values=range(151)).values == pytest.approx(expected, rel=2e-3)


def test_random_tables_peak_below_half_the_languages_and_lose_their_floor():
    columns = random_fits(sizes=(20, 200), repeats=3).columns()
    assert columns["fits"].tolist() == [3, 3]
    assert 100 < columns["H"][1] < columns["H"][0] < 130
    assert abs(columns["V"][1]) < 0.01
    assert np.array_equal(random_fits(sizes=(200,), repeats=3).columns()["A"], columns["A"][1:])


@pytest.mark.filterwarnings("error")
def test_tables_too_small_for_a_fit_give_blanks():
    columns = random_fits(sizes=(2,), repeats=2).columns()
    assert columns["fits"].tolist() == [0]
    assert np.isnan(columns["A"]).all()
    assert not shuffled_baseline(rows(A="1", B="0"), cell_distances).shuffled_fit.found


def test_shuffling_removes_the_edges_between_copies():
    table = random_table(0, 60, 30, groups=2, noise=0.1)
    columns = shuffled_baseline(table, cell_distances, values=[10, 61], repeats=4).columns()
    assert columns["edges"][0] > 2 * columns["edges_shuffled_max"][0]
    assert columns["edges"][1] == columns["edges_shuffled"][1] == 435


def test_the_baseline_follows_the_seed_alone():
    table, measure = random_table(1, 40, 25, unknown=0.1), partial(cell_distances, distance="hamming")
    with runtime.jobs(1):
        first = shuffled_baseline(table, measure, repeats=3).to_frame()
    assert first.equals(shuffled_baseline(reordered(table), measure, repeats=3).to_frame())
    assert not first.equals(shuffled_baseline(table, measure, repeats=3, seed=1).to_frame())


@pytest.mark.parametrize("options", [{"sizes": [1]}, {"repeats": 0}, {"languages": 0}, {"seed": -1}])
def test_impossible_baselines_are_refused(options):
    with pytest.raises(OptionError):
        random_fits(**options)

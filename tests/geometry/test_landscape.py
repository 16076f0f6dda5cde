from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spectral_oracles import mpmath_pairs, random_table, reordered, scipy_matrix

from synheat.datasets.example import example
from synheat.errors import SynheatError
from synheat.geometry.coding import coded
from synheat.geometry.distances import cell_distances
from synheat.geometry.graph import epsilon_graph
from synheat.geometry.landscape import _peaks, landscape
from synheat.geometry.projection import project
from synheat.runtime import jobs
from synheat.table import UNDEFINED, UNKNOWN

pytestmark = pytest.mark.filterwarnings("error")


def measures(vectors, matrix):
    coordinates = vectors.T @ (matrix / np.linalg.norm(matrix, axis=0))
    low, high = np.percentile(coordinates, [25, 75], axis=0)
    reach = 1.5 * (high - low) + 1e-9
    outside = (coordinates < low - reach) | (coordinates > high + reach)
    return coordinates.var(axis=0).mean(), outside.sum(axis=0).mean()


def test_agrees_with_a_loop_over_scipy():
    table = example().table
    distances = cell_distances(table)
    found = landscape(table, distances, epsilons=[300, 1, 69, 69.5, 119, 140], ts=[40, 400])
    assert np.isnan(found.variance[0]).all() and found.edges[0] == 0
    rows = list(zip(*found.columns().values(), strict=True))
    for epsilon, t, *ours in rows[2:]:
        matrix = scipy_matrix(epsilon_graph(distances, epsilon=epsilon, t=t), 2)
        np.testing.assert_allclose(ours, measures(coded(table).vectors, matrix), rtol=1e-8)
    assert len(rows) == 12


def test_small_t_agrees_with_mpmath():
    table = random_table(7, languages=30)
    distances = cell_distances(table)
    found = landscape(table, distances, dims=1, epsilons=[40], ts=[0.01, 0.1, 1])
    for t, variance in zip(found.ts.tolist(), found.variance[0], strict=True):
        shapes = mpmath_pairs(epsilon_graph(distances, epsilon=40, t=t))[-1]
        assert variance == pytest.approx(measures(coded(table).vectors, shapes[:1].T)[0], rel=1e-6)


def test_each_cell_is_the_projection_under_dependence_too():
    table = random_table(1, languages=60, parameters=15, codes=(0, 1, 2, UNKNOWN, UNDEFINED))
    lengths = np.random.default_rng(0).random((15, 15)) / 2
    lengths = np.minimum(lengths + lengths.T + 0.2, 1)
    distances = replace(
        cell_distances(random_table(0, parameters=15)), values=lengths, distance="dependence", l1_coding=None
    )
    found = landscape(table, distances, ts=[0.3])
    assert found.epsilons.max() <= 1
    for epsilon, variance in zip(found.epsilons[4:], found.variance[4:, 0], strict=True):
        one = project(table, epsilon_graph(distances, epsilon=epsilon, t=0.3))
        assert variance == pytest.approx((one.coordinates / np.linalg.norm(one.matrix, axis=0)).var(axis=0).mean())


@pytest.mark.parametrize("name", ["example", "longobardi", "sswl", "pcm"])
def test_the_choice_is_a_neighbourhood_graph_though_the_peak_is_not(dataset, name):
    table = dataset(name)
    distances = cell_distances(table)
    found = landscape(table, distances)
    graph = epsilon_graph(distances, epsilon=found.epsilon, t=found.t)
    most = 2 * len(graph.names) ** 0.5
    assert graph.degrees.mean() <= most < epsilon_graph(distances, epsilon=found.peaks[0, 0]).degrees.mean()
    assert np.mean(graph.degrees > 0) >= 0.5
    assert -8 <= graph.log_weights.min() <= -1
    assert found.notes[-1] == found.choice and f"epsilon = {found.epsilon:g} and t = {found.t:g}" in found.choice


def test_the_choice_can_be_bounded():
    table = example().table
    distances = cell_distances(table)
    assert landscape(table, distances, max_epsilon=70).epsilons.max() <= 70
    assert landscape(table, distances, epsilons=[50, 70, 140], max_epsilon=100).epsilon == 70
    assert landscape(table, distances, epsilons=[np.inf], ts=[np.inf], max_epsilon=1).epsilon == np.inf


def test_a_plateau_is_one_peak_and_a_shoulder_is_none():
    variance = np.array([[np.nan, 2, 2, 1, 3, 3, 3, 4]])
    assert _peaks(np.array([5]), np.arange(8), variance).tolist() == [[5, 7, 4], [5, 1, 2]]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.integers(1, 8),
    st.integers(1, 8),
    st.lists(st.integers(UNDEFINED, 2), min_size=1, max_size=4),
    st.sampled_from(["l1", "hamming", "jaccard"]),
    st.sampled_from(["parameters", "languages"]),
)
def test_any_small_table_gets_a_choice_that_order_and_jobs_leave_alone(rows, columns, codes, distance, of):
    table = random_table(rows, rows, columns, codes)
    found = []
    for threads, one in ((1, table), (3, reordered(table))):
        with jobs(threads):
            found.append(landscape(one, cell_distances(one, of=of, distance=distance)))
    np.testing.assert_equal(*(one.columns() for one in found))
    assert found[0].choice == found[1].choice
    assert found[0].epsilon in found[0].epsilons and found[0].t in found[0].ts


@pytest.mark.parametrize(
    "options",
    [
        {"epsilons": []},
        {"epsilons": [-1]},
        {"epsilons": ["a"]},
        {"epsilons": range(5_000)},
        {"ts": [0]},
        {"ts": [np.nan]},
        {"ts": [1e-30]},
        {"dims": 0},
        {"max_epsilon": np.nan},
    ],
)
def test_impossible_options(options):
    table = random_table(0)
    with pytest.raises(SynheatError):
        landscape(table, cell_distances(table), **options)

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spectral_oracles import (
    apart_but_for_sign,
    by_name,
    from_networkx,
    graph_of,
    mpmath_pairs,
    random_table,
    reordered,
    scipy_pairs,
)

from synheat.datasets.simulator import simulate
from synheat.errors import LimitError, SynheatError
from synheat.geometry.distances import Distances, cell_distances
from synheat.geometry.eigenmap import eigenmap
from synheat.geometry.graph import epsilon_graph, nearest_graph
from synheat.geometry.spectrum import solve
from synheat.table import Table

pytestmark = pytest.mark.filterwarnings("error")
PATH = np.array([1, 0, -1]) / 2**0.5


def said(result, words):
    return any(words in note for note in result.notes)


def assert_agrees_with_mpmath(graph, dims):
    """Every eigenvalue, and every axis whose eigenvalue stands apart."""
    found = eigenmap(graph, dims=dims)
    members, log_values, log_tops, shapes = mpmath_pairs(graph)
    count = min(dims, len(log_values))
    np.testing.assert_allclose(found.log_eigenvalues[0, :count], log_values[:count], atol=1e-8, rtol=0)
    for axis in range(count):
        gap = np.abs(np.delete(log_values, axis) - log_values[axis]).min(initial=1)
        assert found.repeated[0, axis] == (gap < 1e-9) or 1e-10 < gap < 1e-8
        if gap > 1e-7:
            top = np.exp(log_tops[axis]) if log_tops[axis] < 690 else 1
            assert apart_but_for_sign(found.coordinates[members, axis] / top, shapes[axis]) < 1e-6
    return found


def test_path():
    found = eigenmap(graph_of({("a", "b"): 0, ("b", "c"): 0}))
    np.testing.assert_allclose(found.eigenvalues, [[1, 2]])
    np.testing.assert_allclose(found.coordinates.T, [PATH, [0.5, -0.5, 0.5]], atol=1e-15)
    assert list(found.columns()) == ["name", "component", "psi1", "psi2"]


def test_two_paths_and_a_lone_node():
    found = eigenmap(graph_of(dict.fromkeys(map(tuple, ["ab", "bc", "xy", "yz"]), 0), names="labcxyz"), dims=3)
    np.testing.assert_allclose(found.coordinates[:, 0], [np.nan, *PATH, *PATH], atol=1e-15)
    assert np.isnan(found.coordinates[:, 2]).all()
    assert found.isolated == ("l",)
    assert found.columns()["component"].tolist() == [3, 1, 1, 1, 2, 2, 2]
    assert said(found, "1 isolated parameter: l") and said(found, "empty in 2 components")


def test_no_edges():
    found = eigenmap(graph_of({}, names="ab"))
    assert found.isolated == ("a", "b")
    assert np.isnan(found.coordinates).all()


@pytest.mark.parametrize(
    ("graph", "dims", "values"),
    [
        (nx.cycle_graph(6), 1, [0.5]),
        (nx.cycle_graph(6), 3, [0.5, 0.5, 1.5]),
        (nx.hypercube_graph(8), 10, [0.25] * 8 + [0.5] * 2),
        (nx.hypercube_graph(11), 13, [2 / 11] * 11 + [4 / 11] * 2),
        (nx.complete_graph(60), 2, [60 / 59] * 2),
        (nx.star_graph(6_000), 2, [1, 1]),
        (nx.cycle_graph(12_000), 3, 2 * np.sin(np.pi / 12_000 * np.array([1, 1, 2])) ** 2),
    ],
)
def test_repeated_eigenvalues_keep_their_copies(graph, dims, values):
    found = eigenmap(from_networkx(graph), dims=dims)
    psi, weights = found.coordinates, nx.to_scipy_sparse_array(graph)
    heavy = weights.sum(axis=1)[:, None] * psi
    np.testing.assert_allclose(found.eigenvalues[0], values, rtol=1e-9)
    np.testing.assert_allclose(psi.T @ heavy, np.eye(dims), atol=1e-9)
    np.testing.assert_allclose(heavy - weights @ psi, heavy * values, atol=1e-9)
    assert found.repeated.all() and said(found, "not unique")


@pytest.mark.parametrize("t", [1, 0.3, 0.1, 0.03, 0.01, 0.001])
def test_two_triangles_on_a_faint_edge(t):
    edges = dict.fromkeys(map(tuple, ["ab", "bc", "ac", "de", "ef", "df"]), 0) | {("c", "d"): 1}
    found = assert_agrees_with_mpmath(graph_of(edges, t), 5)
    assert (found.coordinates[:3, 0] > 0).all() and (found.coordinates[3:, 0] < 0).all()


@pytest.mark.parametrize("t", [1, 0.1, 0.03, 0.01, 0.005])
@pytest.mark.parametrize("seed", range(8))
def test_small_t_agrees_with_mpmath(seed, t):
    points = np.random.default_rng(seed).normal(size=(12, 2))
    lengths = np.linalg.norm(points[:, None] - points, axis=2)
    cloud = Distances(tuple("abcdefghijkl"), lengths, lengths)
    for distances in (cloud, cell_distances(random_table(seed, languages=10))):
        assert_agrees_with_mpmath(nearest_graph(distances, nearest=3, t=t), 4)


def test_coordinates_past_the_floats_are_scaled_with_a_note():
    found = assert_agrees_with_mpmath(graph_of({("a", "b"): 1500, ("b", "c"): 1501}), 2)
    assert said(found, "largest entry is 1")


def test_identical_points_share_a_first_coordinate():
    table = Table.from_codes(np.array([[1, 1, 0, 0]] * 3 + [[0, 0, 1, 1]]).T)
    first = eigenmap(nearest_graph(cell_distances(table), nearest=1)).coordinates[:, 0]
    np.testing.assert_allclose(first[:3], first[0])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**6), st.integers(3, 60), st.floats(0.05, 1), st.floats(3, 100))
def test_agrees_with_scipy(seed, points, share, t):
    distances = cell_distances(random_table(seed, parameters=points))
    graph = epsilon_graph(distances, epsilon=np.quantile(distances.values, share) + 0.1, t=t)
    found = eigenmap(graph, dims=3)
    assert len(found.eigenvalues) == np.sum(np.bincount(graph.components) > 1)
    for component, ours in enumerate(found.eigenvalues):
        members, values, vectors = scipy_pairs(graph, component)
        np.testing.assert_allclose(ours[: len(values)], values[:3], atol=1e-8)
        for axis in np.flatnonzero(~found.repeated[component, : len(values)]):
            assert apart_but_for_sign(found.coordinates[members, axis], vectors[:, axis]) < 1e-8


@pytest.mark.parametrize(("families", "narrower"), [(40, 1), (6, 8), (40, 8)])
def test_large_graphs_agree_with_elimination(monkeypatch, families, narrower):
    """By filtering; with a few tiny eigenvalues; and by inverse iteration, with many."""
    table = simulate(450, 60, families=families, rate=0.1, seed=3).table
    graph = nearest_graph(cell_distances(table, of="languages", distance="hamming"), nearest=12)
    graph = graph.with_t(graph.t / narrower)
    with monkeypatch.context() as patch:
        patch.setattr(solve, "_LOG_DEGREE_RANGE", -1)
        careful = eigenmap(graph, dims=3)
    monkeypatch.setattr(solve, "MOST_DENSE", 300)
    monkeypatch.setattr(solve, "_MOST_WORK", 1e10)
    quick = eigenmap(graph, dims=3)
    assert np.sum(graph.components == 0) > 300
    np.testing.assert_allclose(quick.log_eigenvalues, careful.log_eigenvalues, atol=1e-8)
    top = np.nanmax(np.abs(careful.coordinates), axis=0)
    np.testing.assert_allclose(quick.coordinates / top, careful.coordinates / top, atol=1e-7)


@pytest.mark.parametrize("t", [5, 0.01])
@pytest.mark.parametrize("seed", range(4))
def test_order_changes_no_bit(seed, t):
    table = random_table(seed, languages=3, parameters=30, codes=(0, 1))  # full of twins, and so of ties
    maps = [
        eigenmap(nearest_graph(cell_distances(one), nearest=3, t=t), dims=29) for one in (table, reordered(table))
    ]
    assert maps[0].repeated.any() and maps[0].notes == maps[1].notes
    np.testing.assert_array_equal(*(by_name(one, one.coordinates) for one in maps))


def test_the_largest_entry_is_positive():
    psi = eigenmap(nearest_graph(cell_distances(random_table(1, parameters=40)), nearest=5), dims=6).coordinates
    assert (psi.max(axis=0) > -psi.min(axis=0)).all()


@pytest.mark.parametrize("dims", [0, -1, 1.5, np.nan, 10**9])
def test_impossible_dims(dims):
    with pytest.raises(SynheatError, match="`dims="):
        eigenmap(graph_of({("a", "b"): 1}), dims=dims)


def test_limits_on_t(monkeypatch):
    with pytest.raises(LimitError, match="`t=1e-300` is too small"):
        eigenmap(graph_of({("a", "b"): 1}, 1e-300))
    assert eigenmap(graph_of({("a", "b"): 0}, 1e-320), dims=1).eigenvalues == pytest.approx(2)
    monkeypatch.setattr(solve, "MOST_DENSE", 2)
    with pytest.raises(LimitError, match="Raise `t=`"):
        eigenmap(graph_of({("a", "b"): 1, ("b", "c"): 1000}))

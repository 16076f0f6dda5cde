from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from geometry.tables import random_table, reordered, rows
from hypothesis import given, settings
from hypothesis import strategies as st

from synheat.errors import LimitError, OptionError
from synheat.geometry import neighbours
from synheat.geometry.distances import Distances, cell_distances, lazy_distances
from synheat.geometry.graph import epsilon_graph, farthest_graph, nearest_graph
from synheat.geometry.structure import structure

BUILD = {"epsilon": epsilon_graph, "nearest": nearest_graph, "farthest": farthest_graph}


def between_languages(distance="l1", **languages):
    return cell_distances(rows(**languages), of="languages", distance=distance)


def described(graph):
    """The graph in a form that does not depend on the order of its points."""
    return dict(zip(map(frozenset, graph.edges), zip(graph.lengths, graph.weights, strict=True), strict=True))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 9999), st.sampled_from([2, 7, 150]), st.sampled_from(["nearest", "farthest"]), st.data())
def test_neighbours_match_a_naive_ranking_with_ties(seed, points, rule, data):
    count = data.draw(st.integers(1, points - 1))
    distances = cell_distances(random_table(seed, points, 9, unknown=0.5), of="languages", distance="hamming")
    expected = set()
    for i, row in enumerate(distances.values * (1 if rule == "nearest" else -1)):
        others = {j: value for j, value in enumerate(row) if j != i and not np.isnan(value)}
        last = sorted(others.values())[:count][-1:]
        expected |= {(min(i, j), max(i, j)) for j, value in others.items() if value <= last[0]}
    graph = BUILD[rule](distances, **{rule: count})
    assert list(zip(graph.a, graph.b, strict=True)) == sorted(expected)
    assert np.array_equal(graph.lengths, distances.values[graph.a, graph.b])


@pytest.mark.parametrize("distance", ["l1", "hamming", "jaccard"])
@pytest.mark.parametrize("rule", BUILD)
def test_a_graph_is_the_same_without_the_matrix_and_in_any_order(distance, rule):
    table = random_table(5, 800, 40, states=3, unknown=0.2)
    dense = cell_distances(table, of="languages", distance=distance)
    option = {rule: float(np.nanquantile(dense.values, 0.005)) if rule == "epsilon" else 3}
    lazy = lazy_distances(reordered(table), of="languages", distance=distance)
    one, other = BUILD[rule](dense, **option), BUILD[rule](lazy, **option)
    assert one.edges
    assert described(one) == described(other)
    assert dict(zip(one.names, one.components, strict=True)) == dict(
        zip(other.names, other.components, strict=True)
    )
    assert np.array_equal(one.squared, dense.squared_lengths(dense.values[one.a, one.b], one.a, one.b))


@pytest.mark.parametrize(("distance", "unknown"), [("l1", 0.2), ("hamming", 0), ("hamming", 0.8), ("jaccard", 0)])
@pytest.mark.parametrize("rule", ["nearest", "farthest"])
def test_screening_many_points_misses_no_neighbour(distance, unknown, rule):
    for parameters in (20, 300):
        table = random_table(6, 1900, parameters, groups=40, unknown=unknown)
        one, other = (
            BUILD[rule](measure(table, of="languages", distance=distance), **{rule: 2})
            for measure in (cell_distances, lazy_distances)
        )
        for field in ("a", "b", "lengths", "squared"):
            assert np.array_equal(getattr(one, field), getattr(other, field))


def test_identical_points_are_joined_alike_and_never_to_themselves():
    graph = nearest_graph(between_languages(A="1100", B="1100", C="1100", D="0011"), nearest=1)
    assert graph.edges == list(combinations("ABCD", 2))


def test_a_distance_of_zero_is_an_edge_of_weight_one():
    graph = epsilon_graph(between_languages(A="1100", B="1100", C="1000"), epsilon=1.5, t=2)
    assert graph.edges == [("A", "B"), ("A", "C"), ("B", "C")]
    assert graph.weights.tolist() == [1, np.exp(-0.5), np.exp(-0.5)]


def test_the_threshold_is_strict_on_the_exact_share():
    for differing in range(1, 100):
        distances = between_languages("hamming", A="1" * 100, B="0" * differing + "1" * (100 - differing))
        share = float(f"0.{differing:02}")
        assert not epsilon_graph(distances, epsilon=share).edges
        assert epsilon_graph(distances, epsilon=np.nextafter(share, 1)).edges


def test_a_pair_with_no_distance_has_no_edge_under_any_rule():
    distances = between_languages("hamming", A="10??", B="??10")
    assert not any(build(distances, **{rule: 1}).edges for rule, build in BUILD.items())
    assert not epsilon_graph(distances, epsilon=np.inf).edges


def test_an_edge_outlives_its_weight():
    graph = epsilon_graph(Distances.from_pairs({("A", "B"): 100}, names=["Z"]), epsilon=101, t=0.5)
    assert (graph.weights.tolist(), graph.log_weights.tolist()) == ([0], [-20_000])
    assert graph.components.tolist() == [1, 0, 0]
    exported = graph.to_networkx()
    assert list(exported.edges(data=True)) == [("A", "B", {"distance": 100, "weight": 0})]
    assert list(nx.isolates(exported)) == ["Z"]


def test_t_is_chosen_from_the_edges_and_reported_until_it_is_replaced():
    pairs = {("A", "B"): 0, ("B", "C"): 2, ("C", "D"): 3, ("D", "E"): 9}
    graph = epsilon_graph(Distances.from_pairs(pairs), epsilon=10)
    assert graph.t == 9
    assert "t = 9," in graph.notes[-1]
    assert graph.with_t(1).notes == ()
    assert graph.with_t(1).log_weights.tolist() == [0, -4, -9, -81]


@pytest.mark.parametrize(
    ("rule", "value", "t"),
    [
        *(("epsilon", value, None) for value in (-1, np.nan, "3")),
        *((rule, value, None) for rule in ("nearest", "farthest") for value in (0, -1, 3, 1.5, np.nan)),
        *(("epsilon", 1, t) for t in (0, -1, np.nan)),
    ],
)
def test_impossible_options_are_refused_by_name(rule, value, t):
    with pytest.raises(OptionError, match=f"`{rule if t is None else 't'}=` "):
        BUILD[rule](between_languages(A="1", B="0", C="1"), **{rule: value}, t=t)


def test_too_many_edges_are_refused(monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_EDGES", 2)
    with pytest.raises(LimitError, match="smaller `epsilon=`"):
        epsilon_graph(between_languages(A="1", B="0", C="1"), epsilon=2)


@pytest.mark.parametrize(
    ("name", "coverage", "epsilon", "edges", "sizes"),
    [
        ("longobardi", 1, 8, 35, [9, 5, 5, 2, 2, 2]),
        ("longobardi", 1, 15, 187, [21, 12, 7, 2, 2]),
        ("longobardi", 1, 22, 302, [27, 20, 10, 3]),
        ("sswl", 0.45, 22, 18, [5, 4, 2, 2, 2, 2, 2]),
    ],
)
def test_the_papers_epsilon_graphs(dataset, name, coverage, epsilon, edges, sizes):
    graph = epsilon_graph(cell_distances(dataset(name).select(min_parameter_coverage=coverage)), epsilon=epsilon)
    assert len(graph.edges) == edges
    assert [len(component.members) for component in structure(graph).components] == sizes


def test_constant_parameters_stay_in_the_papers_graph(dataset):
    graph = epsilon_graph(cell_distances(dataset("sswl").select(min_parameter_coverage=0.45)), epsilon=15)
    assert len(graph.edges) == 9
    assert [name.replace(" ", "") for name in structure(graph).cliques[0]] == ["Neg07", "Neg08", "Neg09", "Neg10"]


def test_the_papers_hub_comes_from_the_farthest_rule(dataset):
    distances = cell_distances(dataset("longobardi").select(min_parameter_coverage=1))
    hub = distances.names.index("FGM")
    assert nearest_graph(distances, nearest=1).degrees[hub] == 3
    assert farthest_graph(distances, farthest=1).degrees[hub] == 17

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from geometry.tables import random_table, reordered
from hypothesis import given, settings
from hypothesis import strategies as st

from synheat.errors import OptionError
from synheat.geometry.distances import Distances, cell_distances
from synheat.geometry.graph import epsilon_graph, nearest_graph
from synheat.geometry.structure import structure


def measured(graph, **options):
    pairs = {(str(a), str(b)): 1 for a, b in graph.edges}
    return structure(epsilon_graph(Distances.from_pairs(pairs, names=map(str, graph)), epsilon=2), **options)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 9999), st.integers(1, 28), st.sampled_from([0, 0.05, 0.15, 0.5, 0.8]))
def test_every_measure_matches_networkx(seed, points, density):
    graph = nx.relabel_nodes(nx.gnp_random_graph(points, density, seed=seed), str)
    found = measured(graph, cliques=10**6)
    assert dict(zip(found.names, found.degree, strict=True)) == dict(graph.degree)
    assert dict(zip(found.names, found.triangles, strict=True)) == nx.triangles(graph)
    assert dict(zip(found.names, found.clustering, strict=True)) == nx.clustering(graph)
    assert found.connectivity == nx.node_connectivity(graph)
    assert found.betti == len(nx.cycle_basis(graph))
    assert set(found.isolated) == set(nx.isolates(graph))
    assert len(found.components) + len(found.isolated) == nx.number_connected_components(graph)
    for k, component in enumerate(found.components):
        own = graph.subgraph(component.members)
        assert set(np.array(found.names)[found.component == k]) == nx.node_connected_component(graph, min(own))
        assert (component.edges, component.connectivity) == (own.size(), nx.node_connectivity(own))

    cliques = sorted((tuple(sorted(c)) for c in nx.find_cliques(graph) if len(c) > 2), key=lambda c: (-len(c), c))
    assert list(found.cliques) == cliques
    few = measured(graph, cliques=3).cliques
    assert set(few) <= set(cliques)
    assert list(map(len, few)) == list(map(len, cliques[:3]))


@pytest.mark.parametrize(
    ("graph", "connectivity"),
    [
        (nx.complete_graph(1), 0),
        (nx.complete_graph(4), 3),
        (nx.complete_graph(128), 127),
        (nx.cycle_graph(200), 2),
        (nx.hypercube_graph(8), 8),
        (nx.complete_bipartite_graph(40, 90), 40),
        (nx.barbell_graph(70, 3), 1),
        (nx.grid_2d_graph(15, 15, periodic=True), 4),
        (nx.lexicographic_product(nx.cycle_graph(12), nx.complete_graph(11)), 22),
        (nx.Graph([*combinations(range(100), 2), *combinations(range(70, 170), 2)]), 30),
    ],
)
def test_connectivity_of_known_graphs(graph, connectivity):
    assert measured(graph).connectivity == connectivity


def test_hubs_stand_above_the_rest():
    assert measured(nx.disjoint_union(nx.star_graph(3), nx.star_graph(5))).hubs == ("4", "0")
    assert measured(nx.cycle_graph(5)).hubs == ()


def test_the_search_for_cliques_stops_and_says_so():
    graph = nx.complete_multipartite_graph(*[3] * 30)  # 3^30 maximal cliques
    found = measured(graph, cliques=4)
    assert [len(clique) for clique in found.cliques] == [30] * 4
    assert "too many cliques" in found.notes[0]
    with pytest.raises(OptionError):
        measured(graph, cliques=-1)


def test_the_tables_order_changes_nothing():
    table = random_table(4, 90, 12, groups=6, noise=0.1)
    one, other = (
        structure(nearest_graph(cell_distances(t, of="languages"), nearest=2), cliques=5)
        for t in (table, reordered(table))
    )
    for field in ("components", "isolated", "hubs", "cliques", "betti", "connectivity"):
        assert getattr(one, field) == getattr(other, field)
    assert one.to_frame().set_index("name").sort_index().equals(other.to_frame().set_index("name").sort_index())

import numpy as np
import pytest
from geometry.tables import random_table, reordered, rows

from synheat.errors import OptionError
from synheat.geometry.chance import chance_edges
from synheat.geometry.distances import cell_distances
from synheat.geometry.graph import epsilon_graph, farthest_graph
from synheat.table import Table

pytestmark = pytest.mark.filterwarnings("error")


def complete(table, distance="l1"):
    return epsilon_graph(cell_distances(table, distance=distance), epsilon=np.inf)


@pytest.mark.parametrize("distance", ["l1", "hamming", "jaccard"])
@pytest.mark.parametrize("undefined", [0, 0.2])
def test_drawn_counts_agree_with_shuffling_the_table(distance, undefined):
    table = random_table(1, 40, 10, groups=4, noise=0.5, states=3, unknown=0.2, undefined=undefined)
    graph = complete(table, distance)
    found = chance_edges(table, graph)
    shuffles = np.array(
        [cell_distances(table.shuffled(seed), distance=distance).values[graph.a, graph.b] for seed in range(400)]
    )
    p, spread = (shuffles <= graph.lengths).mean(axis=0), np.nanstd(shuffles, axis=0)
    assert np.all(np.abs(found.expected - np.nanmean(shuffles, axis=0)) <= 0.7 * spread + 1e-9)
    assert abs(np.mean(found.p - p)) < 0.03
    assert found.explained[p > 0.1].all()
    assert not found.explained[p < 0.02].any()
    assert 0 < found.explained.sum() < len(p)


def test_two_rare_parameters_are_close_by_chance_and_two_copies_are_not():
    language = np.arange(60)
    table = Table.from_codes(np.column_stack([language == 0, language == 1, language % 2, language % 2]))
    graph = epsilon_graph(cell_distances(table), epsilon=3)
    found = chance_edges(table, graph)
    assert dict(zip(graph.edges, found.explained, strict=True)) == {("P1", "P2"): True, ("P3", "P4"): False}
    assert found.notes[0].startswith("Chance explains 1 of 2 edges")


def test_under_the_farthest_rule_opposites_are_no_chance():
    table = Table.from_codes([[k % 2, 1 - k % 2] for k in range(30)])
    assert chance_edges(table, farthest_graph(cell_distances(table), farthest=1)).p.tolist() == [1 / 500]


def test_the_tables_order_changes_nothing():
    table = random_table(2, 30, 50, groups=9, unknown=0.1)
    found = [chance_edges(one, complete(one), seed=3) for one in (table, reordered(table))]
    one, other = (dict(zip(map(frozenset, result.graph.edges), result.p, strict=True)) for result in found)
    assert one == other


def test_a_graph_with_no_edges_has_no_rows():
    table = rows(A="10", B="01")
    assert chance_edges(table, epsilon_graph(cell_distances(table), epsilon=0)).to_frame().empty


def test_other_graphs_are_refused():
    table = rows(A="10", B="01")
    for graph in (epsilon_graph(cell_distances(table, of="languages"), epsilon=9), complete(rows(A="101"))):
        with pytest.raises(OptionError):
            chance_edges(table, graph)

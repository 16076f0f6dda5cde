import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from geometry.tables import random_table, reordered, rows

from synheat.errors import LimitError, OptionError
from synheat.geometry import sweep as sweeping
from synheat.geometry.distances import Distances, cell_distances
from synheat.geometry.graph import epsilon_graph, farthest_graph, nearest_graph
from synheat.geometry.sweep import sweep

BUILD = {"epsilon": epsilon_graph, "nearest": nearest_graph, "farthest": farthest_graph}


def check_against_networkx(distances, found):
    """Compare each row with the graph that its value gives; return how many have a cut under the least degree."""
    narrow = 0
    for k, value in enumerate(found.values.tolist()):
        graph = BUILD[found.over](distances, **{found.over: value}).to_networkx()
        coefficients = list(nx.clustering(graph).values())
        assert found.edges[k] == graph.size()
        assert found.components[k] == nx.number_connected_components(graph)
        assert found.triangles_mean[k] == np.mean(list(nx.triangles(graph).values()))
        assert found.clustering_mean[k] == pytest.approx(np.mean(coefficients), abs=1e-14)
        assert found.clustering_sd[k] == pytest.approx(np.std(coefficients), abs=1e-14)
        if found.connectivity is not None:
            assert found.connectivity[k] == nx.node_connectivity(graph)
            narrow += 0 < found.connectivity[k] < min(degree for _, degree in graph.degree)
    return narrow


@pytest.mark.parametrize("over", BUILD)
def test_sweeps_match_networkx(over):
    narrow = 0
    for seed in range(10):
        table = random_table(seed, 8 + seed, 14, groups=2 + seed % 2, unknown=0.2 * (seed % 3 == 0))
        distances = cell_distances(table, of="languages", distance=("l1", "hamming", "jaccard")[seed % 3])
        narrow += check_against_networkx(distances, sweep(distances, over=over))
    assert narrow >= 5 or over == "farthest"


def test_triangles_on_many_points_match_the_cube_of_the_adjacency():
    distances = cell_distances(random_table(0, 2100, 30), of="languages")
    joined = (distances.values < 9).astype(np.float32) - np.eye(2100, dtype=np.float32)
    triangles = ((joined @ joined) * joined).sum(dtype=np.float64) / 2
    assert sweep(distances, values=[5, 9], connectivity=False).triangles_mean[1] == triangles / 2100


def test_a_sweep_over_several_words_of_points_matches_networkx():
    distances = cell_distances(random_table(1, 135, 30), of="languages")
    check_against_networkx(distances, sweep(distances, steps=6, connectivity=False))
    distances = cell_distances(random_table(1, 70, 30, groups=3, noise=0.3), of="languages")
    assert check_against_networkx(distances, sweep(distances, values=[9, 10, 11, 12]))


@pytest.mark.parametrize("over", BUILD)
def test_pairs_with_no_distance_never_enter(over):
    distances = cell_distances(random_table(2, 12, 5, unknown=0.6), of="languages", distance="hamming")
    found = sweep(distances, over=over)
    check_against_networkx(distances, found)
    assert found.edges[-1] == np.isfinite(distances.columns()["distance"]).sum() < 66


def test_by_default_every_graph_has_a_row_from_empty_to_complete():
    distances = cell_distances(random_table(3, 40, 4, unknown=0.2))
    found = sweep(distances)
    assert found.values[:-1].tolist() == sorted(set(distances.columns()["distance"]))
    assert (found.edges[0], found.edges[-1], found.connectivity[-1]) == (0, 6, 3)


@pytest.mark.parametrize("over", BUILD)
@pytest.mark.parametrize(("groups", "noise"), [(1, 1), (2, 0.25), (3, 0.7), (5, 0.5)])
def test_a_row_does_not_depend_on_the_rows_before_it(groups, noise, over):
    table = random_table(groups, 150, 60, groups=groups, noise=noise)
    distances = cell_distances(table, of="languages", distance="jaccard")
    whole = sweep(distances, over=over)
    for k in range(0, len(whole.values), 7):
        assert sweep(distances, over=over, values=whole.values[k]).connectivity[0] == whole.connectivity[k]


@pytest.mark.parametrize("over", BUILD)
def test_the_tables_order_changes_no_digit(over):
    table = random_table(4, 30, 80, unknown=0.1)
    one, other = (sweep(cell_distances(t), over=over).to_frame() for t in (table, reordered(table)))
    assert one.equals(other)


def test_one_point_has_one_row():
    found = sweep(cell_distances(rows(A="1", B="0")))
    assert (found.edges.tolist(), found.components.tolist(), found.connectivity.tolist()) == ([0], [1], [0])


def test_too_many_distinct_distances_give_way_to_a_grid(monkeypatch):
    monkeypatch.setattr(sweeping, "MOST_ROWS", 1000)
    values = np.triu(np.random.default_rng(0).random((60, 60)), 1)
    found = sweep(Distances(tuple(map(str, range(60))), values + values.T, np.ones((60, 60))))
    assert (len(found.values), found.edges[-1]) == (1000, 1770)
    assert "evenly spaced" in found.notes[-1]


@pytest.mark.parametrize(
    "options",
    [
        {"over": "n"},
        {"steps": 1},
        {"steps": 3, "values": [1]},
        *({"values": values} for values in ([], [-1, 2], [1, np.nan], ["a"])),
        *({"over": "nearest", "values": values} for values in ([0], [3], [1.5], [np.nan], [np.inf])),
    ],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(OptionError):
        sweep(cell_distances(rows(A="101", B="001")), **options)


def test_too_many_points_are_refused(monkeypatch):
    monkeypatch.setattr(sweeping, "MOST_POINTS", 2)
    with pytest.raises(LimitError, match="up to 2 parameters"):
        sweep(cell_distances(rows(A="101", B="001")))


def test_a_sweep_loads_none_of_the_slow_libraries():
    code = (
        "import sys; from synheat.geometry import distances, sweep; from synheat.table import Table;"
        "sweep.sweep(distances.cell_distances(Table.from_codes([[1, 0, 1], [0, 0, 1]])));"
        "sys.exit(bool({'scipy.sparse', 'scipy.optimize', 'pandas', 'networkx'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

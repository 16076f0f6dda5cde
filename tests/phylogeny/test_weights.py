import networkx as nx
import numpy as np
import pytest
from histories import evolve_history
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from synheat import recoverability, weights
from synheat.association.similarity import pairwise_similarity
from synheat.datasets.simulator import simulate
from synheat.errors import OptionError
from synheat.geometry.distances import cell_distances
from synheat.geometry.graph import nearest_graph
from synheat.phylogeny.weights import SCHEMES, weights_for
from synheat.table import UNDEFINED, UNKNOWN, Table

tables = arrays(np.int8, st.tuples(st.integers(1, 30), st.integers(1, 6)), elements=st.integers(-2, 2))


def coins(languages, parameters, seed=0):
    return np.random.default_rng(seed).integers(0, 2, (languages, parameters))


def of(*columns):
    return weights(Table.from_codes(np.column_stack(columns))).values


@pytest.mark.parametrize("languages", [12, 40, 500])
@pytest.mark.parametrize("k", [2, 3, 16])
def test_copies_and_opposites_count_once_and_the_rest_in_full(languages, k):
    cells = coins(languages, 10)
    found = of(cells, *(cells[:, 0] ^ (i % 2) for i in range(k - 1)))
    assert found.tolist() == [1 / k] + [1] * 9 + [1 / k] * (k - 1)


def test_noisy_copies_with_their_own_blanks_are_one_group():
    random = np.random.default_rng(1)
    cells = coins(300, 10)
    copies = cells[:, :1] ^ (random.random((300, 7)) < 0.03)
    copies[random.random(copies.shape) < 0.15] = UNKNOWN
    assert of(cells, copies).tolist() == [1 / 8] + [1] * 9 + [1 / 8] * 7


def test_relabelled_states_are_a_copy_and_merged_states_are_not():
    states = np.random.default_rng(0).integers(0, 4, 100)
    assert of(states, (states + 1) % 4, states // 2).tolist() == [0.5, 0.5, 1]


def test_likenesses_that_are_no_copies():
    a, b = coins(200, 2).T
    late = np.arange(200) >= 40
    assert of(np.where(late, UNDEFINED, a), np.where(late, UNDEFINED, b)).tolist() == [1, 1]
    assert of(a, np.where(late, UNDEFINED, a)).tolist() == [1, 1]
    assert of(a, np.where(late, UNKNOWN, a)).tolist() == [1, 1]
    assert of(np.arange(200) < 2, np.arange(200) > 197, np.zeros(200, int), np.zeros(200, int)).tolist() == [1] * 4


def test_a_few_filled_cells_make_no_copy():
    sparse = np.where(np.arange(50) < 4, np.arange(50) % 2, UNKNOWN)
    assert of(sparse, sparse).tolist() == [1, 1]


def test_a_near_copy_that_parts_in_one_family_keeps_its_weight():
    cells = coins(400, 30)
    cells[:16, 1:] = cells[0, 1:]
    assert of(cells, cells[:, 0] ^ (np.arange(400) < 16))[-1] == 1
    assert of(cells, cells[:, 0] ^ (np.arange(400) >= 384))[-1] == 0.5


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables)
def test_likeness_against_contingency_tables(cells):
    def one_way(x, y):
        counts = np.zeros((3, 3))
        np.add.at(counts, (x, y), 1)
        before = 1 - ((counts.sum(axis=0) / len(x)) ** 2).sum()
        after = 1 - sum((row**2).sum() / row.sum() for row in counts if row.any()) / len(x)
        return (before - after) / before if before > 1e-9 else 0, 1 - counts.max(axis=1).sum() / len(x)

    correlation, exceptions, overlap = pairwise_similarity(cells.T)
    x, y = cells[(cells[:, 0] >= 0) & (cells[:, -1] >= 0)][:, [0, -1]].T
    assert overlap[0, -1] == len(x)
    if len(x):
        taus, errors = zip(one_way(x, y), one_way(y, x), strict=True)
        assert (correlation[0, -1] ** 2, exceptions[0, -1]) == pytest.approx((min(taus), max(errors)), abs=1e-9)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables)
def test_on_any_table_each_group_adds_up_to_one(cells):
    result = weights(Table.from_codes(cells))
    assert result.values.sum() == pytest.approx(len(set(result.groups)))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_order_changes_nothing(scheme):
    table = evolve_history(3, parameters=20, copies=5, unknown=0.05).padded
    random = np.random.default_rng(0)
    rows, columns = (random.permutation(size) for size in table.shape)
    first, second = (weights(one, scheme=scheme) for one in (table, table.take(languages=rows, parameters=columns)))
    assert first.values[columns].tolist() == second.values.tolist()
    assert set(first.groups) == set(second.groups)


def test_the_papers_schemes_and_what_they_came_from():
    table = simulate(60, 20).table
    graph = nearest_graph(cell_distances(table, distance="hamming"), nearest=3)
    result = weights(table, scheme="clustering", graph=graph)
    assert 1 - result.values == pytest.approx(list(nx.clustering(graph.to_networkx()).values()))
    assert (result.distance, result.graph) == ("hamming", "nearest 3")
    gain = recoverability(table).gain
    assert weights(table, scheme="recoverability").values == pytest.approx(1 - gain.clip(0))


def test_a_few_languages_are_unweighted_unless_asked():
    table = Table.from_codes(np.repeat(np.arange(8)[:, None] >> np.arange(3) & 1, 2, axis=1))
    assert weights_for(table, None).values.tolist() == [1] * 6
    assert weights_for(table, "copies").values.tolist() == [0.5] * 6


@pytest.mark.parametrize("bad", ["copys", [1], [1, -1], [1, np.nan], [0, 0], ["a", "b"], {"P1": 1}, 3])
def test_impossible_weights(bad):
    with pytest.raises(OptionError):
        weights_for(Table.from_codes(coins(5, 2)), bad)


def test_the_command_builds_the_graph_that_is_asked_for(cli):
    row = cli("weights", "example", "--scheme", "clustering", "--distance", "hamming", "--nearest", 3).rows[0]
    assert (row["distance"], row["graph"]) == ("hamming", "nearest 3")
    assert "--scheme clustering" in cli("weights", "example", "--nearest", 3).err


def test_the_commands_output_can_be_given_to_tree(cli, tmp_path):
    printed = cli("weights", "example")
    assert list(printed.rows[0])[:2] == ["parameter", "weight"]
    file = tmp_path / "weights.csv"
    file.write_text(printed.out)
    trees = [cli("tree", "example", "--bootstrap", 0, "--weights", one).out for one in (file, "copies", "equal")]
    assert trees[0] == trees[1] != trees[2]
    file.write_text("parameter,weight\nCase,much\n")
    assert "weight of Case" in cli("tree", "example", "--weights", file).err

import numpy as np
import pytest

from synheat.errors import SynheatError
from synheat.phylogeny import topology
from synheat.phylogeny.candidates import all_topologies
from synheat.phylogeny.flattenings import flattenings
from synheat.table import Table

TRUE = "((A,B),(C,D),(E,F));"
PARENTS = np.array([6, 6, 7, 7, 8, 8, 9, 9, 9, -1])


def evolved(seed, parameters):
    """Down `TRUE`, each branch with its own chances of a gain and of a loss."""
    random = np.random.default_rng(seed)
    states = np.zeros((10, parameters), dtype=int)
    states[9] = random.random(parameters) < 0.4
    for node in range(8, -1, -1):
        above = states[PARENTS[node]]
        states[node] = above ^ (random.random(parameters) < random.uniform(0.05, 0.2, 2)[above])
    return Table.from_codes(states[:6], languages="ABCDEF")


@pytest.mark.parametrize("seed", range(10))
def test_the_true_tree_comes_first(seed):
    ranked = flattenings(evolved(seed, 2000))
    assert ranked.newicks[0] == flattenings(evolved(seed, 10), topology.newick(PARENTS, "ABCDEF")).newicks[0]
    assert ranked.ranks[:2].tolist() == [1, 2]


def test_against_the_full_tensor():
    table = evolved(0, 300)
    weights = np.random.default_rng(0).random(300)
    tensor = np.zeros((2,) * 6)
    np.add.at(tensor, tuple(table.cells), weights / weights.sum())
    expected = []
    for side in ((0, 1), (2, 3), (4, 5)):
        matrix = np.moveaxis(tensor, side, (0, 1)).reshape(4, 16)
        left, values, right = np.linalg.svd(matrix)
        expected.append(np.linalg.norm(matrix - left[:, :2] * values[:2] @ right[:2]))
    result = flattenings(table, TRUE, weights=weights)
    assert sorted(result.branches.distances) == pytest.approx(sorted(expected))
    assert (result.scores[0], result.worst[0]) == pytest.approx((np.linalg.norm(expected), max(expected)))
    assert result.patterns.shares == pytest.approx(tensor[tuple(result.patterns.states.T)])


def test_every_shape_is_listed_once():
    assert len(set(all_topologies(7))) == 945 and {len(shape) for shape in all_topologies(7)} == {4}


def test_a_trees_root_lengths_and_order_do_not_matter():
    table = evolved(0, 200)
    result = flattenings(table, ["((A,C),(B,D),(E,F))", f"[&R] ((F:1,'E':2)90:1,((D,C),\n(B,A)));\n{TRUE}\n"])
    assert (result.trees.tolist(), result.ranks.tolist()) == ([2, 3, 1], [1, 1, 3])
    shuffled = table.take(languages=slice(None, None, -1), parameters=slice(None, None, -1))
    assert flattenings(shuffled, TRUE).scores[0] == result.scores[0]


@pytest.mark.parametrize(
    ("trees", "words"),
    [
        ("((A,B),(C,X));", "no language 'X'"),
        ("((A,B),(C,D);", "Newick"),
        ("((A,B),(C,));", "no language ''"),
        ("((A,B),C);", "4 languages"),
        ("((A,B),(C,D));((A,B),(C,E));", "Tree 2"),
        ("((A,B),(C,(D,A)));", "once"),
        ("((A,B),C,D,E);", "more than three"),
        ("", "no tree"),
    ],
)
def test_mistakes_in_the_trees(trees, words):
    with pytest.raises(SynheatError, match=words):
        flattenings(evolved(0, 20), trees)


def test_command(cli, tmp_path):
    names = [row["language"] for row in cli("tree", "example", "--show", "nodes").rows[:4]]
    ranked = cli("flattenings", "example", *(word for name in names for word in ("--language", name)))
    assert len(ranked.rows) == 3 and "count once" in ranked.err
    (tmp_path / "trees.nwk").write_text("\n".join(row["newick"] for row in ranked.rows), encoding="utf-8-sig")
    again = cli("flattenings", "example", "--tree", tmp_path / "trees.nwk")
    assert [row["score"] for row in again.rows] == [row["score"] for row in ranked.rows]
    assert cli("flattenings", "example").code == 2

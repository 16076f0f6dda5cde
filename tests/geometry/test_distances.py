from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from geometry.tables import random_table, reordered, rows
from hypothesis import given, settings
from hypothesis import strategies as st

from synheat import runtime
from synheat.errors import InputError, LimitError, OptionError
from synheat.geometry.coding import coded
from synheat.geometry.distances import MOST_POINTS, Distances, cell_distances
from synheat.table import BINARY, Parameter, Table

tables = st.builds(
    random_table,
    st.integers(0, 10_000),
    st.sampled_from([1, 2, 9, 65, 270]),
    st.sampled_from([1, 3, 12]),
    states=st.sampled_from([2, 4]),
    unknown=st.sampled_from([0, 0.3, 0.9]),
    undefined=st.sampled_from([0, 0.2]),
)


def naive(cells, minus_counts, weights, distance):
    """Hamming or Jaccard between the rows, a pair at a time."""
    values = np.zeros((len(cells), len(cells)))
    for i, j in combinations(range(len(cells)), 2):
        both = (cells[i] >= 0) & (cells[j] >= 0)
        differ = both & (cells[i] != cells[j])
        counted = both if distance == "hamming" else differ | both & ((cells[i] == 1) | minus_counts)
        ratio = weights[differ].sum() / (weights[counted].sum() or 1)
        values[i, j] = values[j, i] = ratio if weights[both].sum() else np.nan
    return values


def squared(distances):
    return distances.squared_lengths(distances.values, *np.indices(distances.values.shape))


def test_two_states_are_coded_one_zero_and_a_half():
    coding = coded(rows(A="10", B="?1"), of="parameters")
    assert (coding.names, coding.features) == (("P1", "P2"), ("A", "B"))
    assert coding.vectors.tolist() == [[1, 0.5], [0, 1]]
    assert "0.5" in coding.notes[0]


def test_one_undefined_cell_makes_the_coding_signed():
    assert coded(rows(A="10", B="?u"), of="languages").vectors.tolist() == [[1, -1], [0, 0]]


def test_a_multistate_parameter_has_a_column_for_each_state_that_occurs():
    coding = coded(rows(A="1", B="2", C="3", D="?"), of="languages")
    assert coding.features == ("P1=1", "P1=2", "P1=3")
    assert coding.vectors.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.5, 0.5, 0.5]]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables, st.sampled_from(["parameters", "languages"]))
def test_l1_and_its_squares_are_those_of_the_coded_vectors(table, of):
    coding, found = coded(table, of=of), cell_distances(table, of=of, distance="l1")
    gaps = coding.vectors[:, None] - coding.vectors
    assert found.names == coding.names
    assert np.array_equal(found.values, np.abs(gaps).sum(axis=2))
    assert np.array_equal(squared(found), (gaps**2).sum(axis=2))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(tables, st.sampled_from(["hamming", "jaccard"]))
def test_shares_between_languages_match_a_naive_count(table, distance):
    table = table.take(languages=slice(30))
    named = np.array([parameter.states != BINARY for parameter in table.parameter_info])
    found = cell_distances(table, of="languages", distance=distance)
    known = (table.cells >= 0).astype(int)
    np.testing.assert_array_equal(found.values, naive(table.cells, named, np.ones(len(named)), distance))
    np.testing.assert_array_equal(found.overlap, known @ known.T)
    np.testing.assert_array_equal(squared(found), found.values**2)

    weights = np.random.default_rng(0).random(len(named)) * (np.arange(len(named)) != 1)
    weighted = cell_distances(table, of="languages", distance=distance, weights=weights)
    np.testing.assert_allclose(weighted.values, naive(table.cells, named, weights, distance), rtol=1e-11)


@pytest.mark.parametrize("distance", ["hamming", "jaccard"])
@pytest.mark.parametrize("blank", [0, 0.2])
def test_shares_between_parameters_match_a_naive_count(distance, blank):
    table = random_table(1, 600, 15, unknown=blank, undefined=blank)
    expected = naive(table.cells.T, False, np.ones(600), distance)
    np.testing.assert_array_equal(cell_distances(table, distance=distance).values, expected)


@pytest.mark.parametrize("distance", ["l1", "hamming", "jaccard"])
def test_state_codes_are_no_scale(distance):
    values = cell_distances(rows(A="1", B="2", C="3"), of="languages", distance=distance).values
    assert values[0, 1] == values[0, 2] == values[1, 2] > 0


def test_neither_of_two_named_states_is_a_minus():
    order = tuple(Parameter(name, ("OV", "VO")) for name in "PQ")
    for table in (rows(A="00", B="01"), rows(A="11", B="10")):
        named = replace(table, parameter_info=order)
        assert cell_distances(named, of="languages", distance="jaccard").values[0, 1] == 0.5


@pytest.mark.parametrize("distance", ["hamming", "jaccard"])
def test_points_with_no_cell_in_common_have_no_distance(distance):
    distances = cell_distances(rows(A="10??", B="??10"), of="languages", distance=distance)
    found = distances.columns()
    assert distances.notes == ("No distance for 1 pair with no cell known in both.",)
    assert np.isnan(found["distance"]).all()
    assert (list(found["a"]), list(found["b"]), list(found["overlap"])) == (["A"], ["B"], [0])


def test_jaccard_gives_the_distances_that_ceolin_and_colleagues_published(data):
    cells = pd.read_csv(data / "pcm" / "table.txt", sep="\t", header=None, index_col=0, dtype=str)
    published = pd.read_csv(data / "pcm" / "jaccard_distances.txt", sep="\t", index_col=0)
    table = rows(**{name: "".join(row).replace("?", "u") for name, row in cells.iterrows()})
    found = cell_distances(table, of="languages", distance="jaccard")
    np.testing.assert_allclose(found.values, published.loc[cells.index, cells.index], atol=5.1e-4)


def test_an_overlap_past_16_bits_is_counted():
    assert cell_distances(Table.from_codes(np.ones((40_000, 2), dtype=int))).overlap[0, 1] == 40_000


def test_weighted_distances_are_the_same_to_the_last_digit_in_any_order():
    table = random_table(2, 40, 50, states=3, unknown=0.2)
    weights = dict(zip(table.parameters, np.random.default_rng(0).random(50), strict=True))
    frames = []
    for one in (table, reordered(table)):
        found = cell_distances(
            one, of="languages", distance="hamming", weights=[weights[p] for p in one.parameters]
        )
        order = np.argsort(found.names)
        frames.append(found.values[np.ix_(order, order)])
    np.testing.assert_array_equal(*frames)


def test_threads_fill_a_large_matrix_as_one_does():
    table = random_table(3, 1100, 20, unknown=0.1)
    with runtime.jobs(3):
        found = cell_distances(table, of="languages", distance="l1").values
    vectors = coded(table, of="languages").vectors
    assert np.array_equal(found, found.T)
    assert np.array_equal(found[::97], np.abs(vectors[::97, None] - vectors).sum(axis=2))


@pytest.mark.parametrize(
    "options",
    [
        {"of": "language"},
        {"distance": "euclid"},
        {"distance": "hamming", "weights": [1, 1]},
        {"of": "languages", "weights": [1, 1]},
        *(
            {"of": "languages", "distance": "hamming", "weights": w}
            for w in ([1], [1, -1], [0, 0], [1, np.nan], "ab")
        ),
    ],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(OptionError):
        cell_distances(rows(A="10", B="01"), **options)


def test_a_matrix_past_the_limit_is_refused_with_the_way_round_it():
    with pytest.raises(LimitError, match="`nearest="):
        cell_distances(Table.from_codes(np.zeros((MOST_POINTS + 1, 1), dtype=int)), of="languages")


@pytest.mark.parametrize("pairs", [{("A", "B"): -1}, {("A", "B"): 1, ("B", "A"): 2}, {("A", "A"): 1}])
def test_impossible_pairs_are_refused(pairs):
    with pytest.raises(InputError, match="distance from"):
        Distances.from_pairs(pairs)

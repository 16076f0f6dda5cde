import io

import numpy as np
import pytest

import synheat
from synheat import UNDEFINED, UNKNOWN, Table
from synheat.datasets.example import example
from synheat.io.tidy import guard, unguard, write_csv


def test_a_table_is_immutable_and_does_not_share_its_cells():
    codes = np.array([[1, 0]], dtype=np.int8)
    table = Table.from_codes(codes)
    codes[0, 0] = 0
    assert table.cells[0, 0] == 1
    with pytest.raises(ValueError, match="read-only"):
        table.cells[0, 0] = 0


def test_a_repeated_name_is_named():
    with pytest.raises(synheat.InputError, match="language twice: Ka"):
        Table.from_codes([[1], [0]], languages=["Ka", "Ka"])


def test_undefined_counts_as_a_state_and_unknown_does_not():
    table = Table.from_codes([[1, 1, UNDEFINED, UNKNOWN], [UNKNOWN, UNDEFINED, UNDEFINED, UNKNOWN]])
    assert table.constant.tolist() == [True, False, True, True]
    assert table.select(min_parameter_coverage=1).parameters == ("P2", "P3")


def test_selection_by_family_and_pattern():
    table = example().table
    family = table.language_info[0].family
    kept = table.select(families=[family.upper()], parameters=["Wh*", "Dual"])
    assert {one.family for one in kept.language_info} == {family}
    assert kept.parameters == ("Dual", "WhFront", "WhInSitu")
    assert table.select(parameters=["*ARTICLE*"]).parameters == ("DefArt", "IndefArt", "ArtNoun")
    with pytest.raises(synheat.OptionError, match="Did you mean Plural"):
        table.select(parameters=["Plurl"])


def test_a_shuffle_keeps_blanks_and_frequencies_whatever_the_order():
    table = example().table
    shuffled = table.shuffled(1)
    assert ((shuffled.cells == UNKNOWN) == (table.cells == UNKNOWN)).all()
    assert (np.sort(shuffled.cells, axis=0) == np.sort(table.cells, axis=0)).all()
    assert (shuffled.cells != table.cells).any()
    backwards = slice(None, None, -1)
    assert (
        table.take(languages=backwards, parameters=backwards).shuffled(1).cells[::-1, ::-1] == shuffled.cells
    ).all()


def test_simulations_are_seeded_and_labelled():
    first, again, other = (synheat.simulate(seed=seed).table for seed in (1, 1, 2))
    assert first.source.checksum == again.source.checksum != other.source.checksum
    assert first.source.simulated
    assert "simulated" in example().table.source.name


@pytest.mark.parametrize("name", ["=1+1", "+cmd", "-ing", "@x", " =1", "'=1", "\t=1"])
def test_formulas_are_guarded_and_come_back(name):
    assert guard(name) == f"'{name}"
    assert unguard(guard(name)) == name


def test_csv_has_full_precision_and_blank_for_missing():
    stream = io.StringIO()
    write_csv({"name": ["=x", "Arabic, Gulf"], "value": np.array([-1 / 3, np.nan])}, stream)
    assert stream.getvalue() == 'name,value\n\'=x,-0.3333333333333333\n"Arabic, Gulf",\n'

import pytest

import synheat
from synheat.association.known import known_pairs
from synheat.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "Postpos,Prepos\nDual,Plural\n",
        "first;second\npostpos;PREPOS\n\nmarks dual number;Plural\n",
        "a,b,explained_by\nPostpos,Prepos,ObjVerb\nDual,Plural,\nDual,Trial,\n",
        "Postpos Prepos\nDual Plural\n",
        "\ufeffPostpos\tPrepos\tby definition\r\nDual\tPlural\r\n",
    ],
)
def test_a_list_is_read_however_it_was_typed(tmp_path, text):
    (tmp_path / "known.csv").write_bytes(text.encode())
    found = known_pairs(tmp_path / "known.csv", synheat.read("example"))
    assert (found.source, found.groups) == ("known.csv", (("Postpos", "Prepos"), ("Dual", "Plural")))


def test_a_longer_row_is_every_pair_within_it_and_strangers_are_named():
    found = known_pairs([("Dual", "Plural", "Case"), ("Dual", "Trial")], synheat.read("example"))
    assert found.matrix(["Case", "Dual", "Plural", "Redup"]).sum() == 6
    assert "passed over 1" in found.notes[0] and "Trial" in found.notes[0]


@pytest.mark.parametrize("given", [[], [("X", "Y")], ["Dual", "Plural"], 3, "no such file.csv"])
def test_a_list_without_a_pair_is_refused(given):
    with pytest.raises(InputError):
        known_pairs(given, synheat.read("example"))


def test_wals_brings_its_own_domains(dataset):
    domains = {one.id: one.domain for one in dataset("wals").parameter_info}
    assert (domains["81A"], domains["1A"]) == ("Word Order", "Phonology")

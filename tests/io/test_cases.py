"""Invented CLDF and NEXUS files, each of which was once misread or refused."""

from pathlib import Path

import pytest
from pycldf import Dataset

import synheat
from synheat import InputError, OptionError

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize("folder", sorted((CASES / "csvw").iterdir()), ids=lambda path: path.name)
def test_read_as_pycldf_reads(folder):
    frame = synheat.read(folder).to_frame()
    values = list(Dataset.from_metadata(folder / "cldf-metadata.json").objects("ValueTable"))
    assert len(values) == frame.size
    for one in values:
        assert frame.loc[one.cldf.languageReference, one.cldf.parameterReference] == (one.cldf.value or "?")


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("cldf/repository", (12, 4)),
        ("cldf/two-line-comment", (3, 2)),
        ("cldf/form-parameter", (110, 2)),
        ("nexus/st_labelsno.nex", (3, 4)),
        ("nexus/multiline_note.nex", (3, 4)),
        ("nexus/eliminate.nex", (3, 3)),
        ("nexus/exset.nex", (3, 2)),
    ],
)
def test_shape(name, shape):
    assert synheat.read(CASES / name).shape == shape


def test_states_and_names():
    text = synheat.read(CASES / "cldf/na-code").text()
    assert ((text == "undefined").sum(), (text == "?").sum()) == (6, 1)
    assert synheat.read(CASES / "cldf/list-values").parameter_info[0].states == ("body", "body;kin", "kin")
    assert len(synheat.read(CASES / "nexus/partial_label.nex").parameter_info[0].states) == 3
    assert synheat.read(CASES / "nexus/multiline_quote.nex").parameters[0] == "one; long label"
    assert synheat.read(CASES / "nexus/st_labelsno.nex").languages == ("a", "b", "c")
    path = CASES / "nexus/st_notranspose.nex"
    assert "".join(synheat.read(path).text()[0]) == path.read_text().lower().split("matrix")[1].split()[1]


@pytest.mark.parametrize("name", ["codes.csv", "parameters.csv", "languages.csv"])
def test_a_part_of_a_dataset_is_no_table(name):
    with pytest.raises(InputError, match="Give the dataset's folder"):
        synheat.read(CASES / "cldf/na-code" / name)


def test_columns_take_roles_in_cldf():
    assert synheat.read(CASES / "cldf/form-parameter", columns={"t1": "ignore"}).parameters == ("t2",)
    assert synheat.read(CASES / "cldf/na-code", columns={"Name": "family"}).language_info[0].family == "Menadu"
    with pytest.raises(OptionError, match="no table of languages"):
        synheat.read(CASES / "cldf/form-parameter", columns={"Clade": "family"})


@pytest.mark.parametrize("name", ["values.csv", "long.csv"])
def test_free_text_is_set_aside_unless_kept(name, saved, cli):
    rows = [f"{k}{p},l{k},{p},{v}" for k in range(25) for p, v in (("tone", k % 2), ("form", f"w{k}"))]
    path = saved("\n".join(["ID,Language_ID,Parameter_ID,Value", *rows]), name)
    assert synheat.read(path).parameters == ("tone",)
    assert "--column form=parameter" in cli("info", path).out
    assert "25 languages x 2 parameters" in cli("info", path, "--column", "form=parameter").out

from dataclasses import replace

import numpy as np
import pytest

import synheat
from synheat import UNKNOWN, OptionError

RULE = "if A is +, then B is +"
CELLS = ["both", "condition_only", "conclusion_only", "neither"]


@pytest.fixture(scope="module")
def frame():
    """B follows A in the north, and its opposite in the south. All the isles have A."""
    import pandas as pd

    random, i = np.random.default_rng(0), np.arange(132)
    area = np.array(["North", "South", "Isles"])[i // 60]
    a = (random.random(132) < 0.5) | (area == "Isles")
    b = a ^ (area == "South") ^ (random.random(132) < 0.1)
    facts = {
        "Family": [f"F{k}" for k in i // 12],
        "Branch": [f"B{k}" for k in i // 6],
        "Genus": [f"G{k}" for k in i // 3],
    }
    places = {"Latitude": 20.0 - i / 4, "Longitude": (170 + random.uniform(0, 20, 132) + 180) % 360 - 180}
    cells = {"A": np.where(i % 20, a.astype(int).astype(str), "?"), "B": b.astype(int).astype(str)}
    return pd.DataFrame({"Language": [f"L{k}" for k in i], **facts, "Area": area, **places, **cells})


@pytest.mark.parametrize(("by", "genus"), [("area", "Genus"), ("family", "Genus"), ("area", "Branch")])
def test_counts_are_those_of_a_cross_tabulation(frame, by, genus):
    found = synheat.effect(synheat.read(frame if genus == "Genus" else frame.drop(columns="Genus")), RULE, by=by)
    assert ("no genera" in found.notes[-1]) == (genus == "Branch")
    rows = found.to_frame().set_index(by)
    assert sorted(rows.index[1:]) == sorted(set(frame[by.capitalize()]))
    for name, row in rows.iterrows():
        own = frame if name == "(all)" else frame[frame[by.capitalize()] == name]
        for cell, (a, b) in zip(CELLS, ["11", "10", "01", "00"], strict=True):
            having = own[own.A.eq(a) & own.B.eq(b)]
            assert (row[cell], row[f"genera_{cell}"]) == (len(having), having[genus].nunique())


def test_each_area_has_its_own_effect(frame):
    found = synheat.effect(synheat.read(frame), [RULE, "if A is +, then B is -"], by="area")
    rows = found.to_frame().set_index(["rule", "area"]).loc[RULE]
    assert rows.low["North"] > 1 > -1 > rows.high["South"]
    assert rows.low["(all)"] < 0 < rows.high["(all)"] == found.overall.high[0]
    assert rows.loc["Isles", ["raw_log_odds", "log_odds", "p"]].isna().all()
    assert "in 1 of the 2 areas" in found.agreement(0)
    assert found.log_odds[4:] == pytest.approx(-found.log_odds[:4], abs=0.05, nan_ok=True)
    assert len(found.plot().child_axes) == 1


def test_the_map_has_each_language_with_the_date_line_inside(frame):
    found = synheat.effect(synheat.read(frame), RULE)
    _, world = found.plot().child_axes
    (west, east), x = world.get_xlim(), np.concatenate([line.get_xdata() for line in world.lines])
    assert sorted(len(line.get_xdata()) for line in world.lines) == sorted(found.counts[0])
    assert west < x.min() < 180 < x.max() < east < west + 90
    assert len(found.plot(map=False).child_axes) == 1


@pytest.mark.parametrize("to", ["csv", "nexus", "cldf"])
def test_genera_are_written(frame, tmp_path, to):
    table = synheat.read(frame)
    synheat.write(table, path := tmp_path / f"table.{to}".removesuffix(".cldf"), to=to)
    assert [one.genus for one in synheat.read(path).language_info] == list(frame.Genus)


def test_a_rule_that_no_language_tests(frame):
    table = synheat.read(frame)
    found = synheat.effect(replace(table, cells=np.full(table.shape, UNKNOWN)), RULE, by="area")
    assert found.groups == ("(all)",)
    assert found.agreement(0) == "There is no area in which both sides of the rule vary."
    assert found.plot().get_title()


@pytest.mark.parametrize(("by", "message"), [("area", "gives no areas"), ("families", "Did you mean family")])
def test_an_impossible_grouping_is_refused(by, message):
    with pytest.raises(OptionError, match=message):
        synheat.effect(synheat.read("example"), "if Dual is +, then Plural is +", by=by)


def test_the_command(cli, frame, tmp_path, monkeypatch):
    frame.to_csv(path := tmp_path / "table.csv", index=False)
    assert len(cli("effect", path, RULE, "--figure", tmp_path / "rule.svg").rows) == 1
    assert "South" in (tmp_path / "rule.svg").read_text()
    assert [row["area"] for row in cli("effect", path, RULE, "--by", "area").rows] == [
        "(all)",
        "North",
        "South",
        "Isles",
    ]
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert f"Genera: {RULE}" in cli("effect", path, RULE, "--by", "area").out


def test_prenominal_relatives_go_with_verb_final_order_in_africa_and_not_in_australia(dataset):
    rows = (
        synheat.effect(dataset("grambank"), "if GB133 is +, then GB328 is +", by="area")
        .to_frame()
        .set_index("area")
    )
    assert np.exp(rows.raw_log_odds[["Africa", "Australia"]]).round(1).tolist() == [23.6, 0.5]
    assert rows.low["Africa"] > 0 > rows.low["Australia"]


def test_wals_has_its_own_genera_and_takes_its_areas_from_glottolog(dataset):
    found = synheat.effect(dataset("wals"), "if 83A is OV, then 85A is Postpositions", by="area")
    assert found.notes[-1].startswith("Genera are as the table gives them.")
    assert "6 of the 6 areas" in found.agreement(0)

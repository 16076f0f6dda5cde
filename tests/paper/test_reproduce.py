import json
import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

import synheat
from synheat.paper import claims, reproduction, stated, verdicts
from synheat.paper.readings import as_run


@pytest.fixture(scope="module")
def found(data):
    return synheat.reproduce()


def score(found, words):
    (one,) = [one for one in found.scores if words in one.claim]
    return one


def test_the_fits(found):
    assert score(found, "Table 1: H").measured == pytest.approx(47.13, abs=0.005)
    assert score(found, "Table 2: H").measured == pytest.approx(19.02, abs=0.005)
    assert found.fit_columns(1)["measured"] == pytest.approx([0.3433, 47.13, 33.62, 0.0454], rel=1e-3)
    assert found.fit_columns(2)["measured"] == pytest.approx([0.4085, 19.02, 17.52, 0.0303], rel=1e-3)


@pytest.mark.parametrize("epsilon", [8, 15, 22])
def test_components_agree_with_networkx(found, dataset, epsilon):
    table = dataset("longobardi")
    complete = (table.cells != synheat.UNKNOWN).all(axis=0)
    vectors = np.select([table.cells == 1, table.cells == 0], [1, -1]).T[complete]
    graph = nx.from_numpy_array(cdist(vectors, vectors, "cityblock") < epsilon)
    largest = np.array(table.parameters)[complete][list(max(nx.connected_components(graph), key=len))]
    assert set(score(found, f"epsilon {epsilon}: members of the first").measured) == set(largest)


def test_both_readings_are_scored(found):
    sizes = score(found, "epsilon 15: sizes")
    assert (sizes.measured, sizes.verdict) == ((21, 12, 7), "close")
    assert (sizes.as_written, sizes.as_written_verdict) == ((79,), "differs")


def test_changing_cells_changes_a_verdict(found, dataset):
    table = dataset("sswl")
    cells = table.cells.copy()
    cells[:60, table.parameters.index("Neg 09")] = 1
    changed = synheat.reproduce(sswl=replace(table, cells=cells))
    before, after = (score(one, "edges among Neg 07 to Neg 10") for one in (found, changed))
    assert (before.measured, before.verdict, after.measured, after.verdict) == (6, "matches", 3, "differs")
    assert score(changed, "Table 2: H") == score(found, "Table 2: H")


def test_shared_rarity_survives_shuffling_and_a_relation_does_not(found):
    outcome = {one.structure: one.verdict for one in found.survivals}
    assert outcome[f"SSWL, epsilon 22: edges among {', '.join(stated.NEGATION)}"] == "survives"
    assert outcome["SSWL, epsilon 22: edges among 04, 06"] == "vanishes"


def test_tables_without_the_papers_parameters_differ():
    table = synheat.simulate(30, 12, unknown=0).table
    reading = as_run(table, table, {})
    measured = {claim.words: claim.measured(reading) for claim in claims.claims()}
    assert measured["Longobardi, n = 1: rank of FGM by degree"] is None
    assert json.dumps(measured, allow_nan=False)


def test_rank_correlation_agrees_with_scipy():
    x, y = np.random.default_rng(0).integers(6, size=(2, 50)).astype(float)
    assert claims._rank_correlation(x, y) == pytest.approx(spearmanr(x, y).statistic)


@pytest.mark.parametrize(
    ("tolerance", "paper", "measured"),
    [
        (verdicts.NUMBER, 100, (104, 81, 121)),
        (verdicts.COUNTS, (20, 3), ((20, 3), (22, 2), (20, 3, 2))),
        (verdicts.MEMBERS, "ABC", ("CBA", "ABCD", "ABD")),
        (verdicts.FALLS, "negative", (-0.5, -0.2, 0.5)),
    ],
)
def test_tolerances(tolerance, paper, measured):
    assert tuple(tolerance.verdict(paper, one) for one in measured) == verdicts.VERDICTS


def test_the_command(cli, found, tmp_path, monkeypatch):
    monkeypatch.setattr(reproduction, "reproduce", lambda seed: found)
    ran = cli("reproduce", "--json", "--out", tmp_path)
    rows = json.loads(ran.out)
    assert len(rows) >= 25
    assert all(row.keys() >= {"claim", "paper", "measured", "verdict"} for row in rows)
    assert {row["verdict"] for row in rows} == set(verdicts.VERDICTS)
    assert len(list(tmp_path.glob("tables/*.csv"))) == 4
    figures = [path.read_text(encoding="utf-8") for path in sorted(tmp_path.glob("figures/*"))]
    assert [int(re.search(r"Figure (\d+)\.", text)[1]) for text in figures] == list(range(1, 16))

    (tmp_path / "scorecard.json").write_text("mine")
    monkeypatch.setattr(reproduction, "reproduce", pytest.fail)
    assert cli("reproduce", "--out", tmp_path).code == 2


def test_there_is_no_figure_16(found):
    with pytest.raises(synheat.OptionError, match="1 to 15"):
        found.figure(16)


def test_the_manual_shows_the_present_verdicts(found):
    manual = (Path(__file__).parents[2] / "docs" / "paper.md").read_text(encoding="utf-8")

    def counts(given, kinds=verdicts.VERDICTS):
        return [given.count(kind) for kind in kinds]

    written = counts([one.as_written_verdict for one in found.scores])
    run = counts([one.verdict for one in found.scores])
    assert "| {}, {}, {} | {}, {}, {} |".format(*written, *run) in manual
    outcomes = counts([one.verdict for one in found.survivals], ("survives", "weakens", "vanishes"))
    assert re.search("{} survive .* {} weaken and {} vanish".format(*outcomes), " ".join(manual.split()))

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import synheat
from synheat.association.known import known_pairs
from synheat.report.findings import findings, summary


def told(analysis):
    return "\n".join(summary(analysis))


def test_the_summary_leads_with_relations_in_the_parameters_own_words(analysed):
    analysis = analysed()
    lines = summary(analysis)
    assert "simulated: it says nothing about real languages" in lines[1]
    assert lines[2].startswith(f"{len(analysis.pairs.significant())} of 435 pairs")
    assert "“has postpositions” is + almost exactly where “has prepositions” is -." in told(analysis)
    assert f"about {analysis.coordinates.effective_number} independent" in told(analysis)
    assert f"closer than {analysis.graph.value:g}" in told(analysis)
    assert f"(t = {analysis.graph.t:g}) were chosen from the data" in told(analysis)
    assert len(lines) < 20


def test_an_audit_is_among_the_findings(analysed):
    plain = analysed()
    audit = synheat.audit(plain.table, top=3)
    first = audit.to_frame().sort_values("probability").iloc[0]
    said = told(replace(plain, audit=audit))
    assert "3 cells to check" in said and f"The least probable is {first.parameter} in {first.language}." in said
    assert "to check" not in told(plain)


def test_the_examples_of_a_finding_are_about_different_parameters(analysed):
    for finding in findings(analysed()):
        about = [key for item in finding.items for key in item.parameters]
        assert len(about) == len(set(about))


def test_the_papers_distance_comes_with_what_chance_explains(analysed):
    analysis = analysed(distance="l1")
    assert f"Chance explains {analysis.chance.explained.sum()} of the edges" in summary(analysis)[2]
    assert "Chance explains" not in told(analysed())


def test_a_graph_of_languages_is_told_as_one(analysed):
    assert "joining each language to its 10 nearest" in told(analysed(of="languages"))


def test_a_tiny_table_claims_nothing():
    analysis = synheat.analyze(synheat.Table.from_codes([[0, 0, 1], [1, 1, 0], [1, 1, 1], [0, 0, 0]]), epsilon=0.5)
    text = told(replace(analysis, pairs=replace(analysis.pairs, controls=())))
    assert "too small to show anything" in text
    assert "Descent is not controlled for" in text
    assert "than chance would explain" in text
    assert "independent" not in text
    assert "chosen from the data" not in text


def test_inferred_descent_and_blanks_are_owned_up_to():
    cells = np.random.default_rng(0).choice([0, 1, -1], size=(60, 14), p=[0.25, 0.25, 0.5])
    text = told(synheat.analyze(synheat.Table.from_codes(cells)))
    assert "descent was inferred" in text
    assert f"{np.mean(cells < 0):.0%} of the cells are unknown" in text


def test_stages_that_stopped_for_one_reason_share_a_line(analysed):
    skipped = ("No relations: too few.", "No tree: a: b.", "No clusters: too few.")
    lines = summary(replace(analysed(), pairs=None, clusters=None, tree=None, skipped=skipped))
    assert lines[-2:] == ["No relations or clusters: too few.", "No tree: a: b."]


@pytest.mark.parametrize("slow", ["matplotlib", "jinja2"])
def test_the_summary_imports_nothing_that_draws(slow):
    code = f"import sys, synheat.report.findings; sys.exit('{slow}' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_known_pairs_are_passed_over_and_links_across_domains_set_apart(analysed):
    analysis = analysed()
    first = findings(analysis)[0].items[0].parameters
    known = findings(replace(analysis, known=known_pairs([first], analysis.table)))
    assert "pass over 1 pair known" in known[0].text
    assert all(set(item.parameters) != set(first) for one in known if one.topic != "clusters" for item in one.items)
    info = tuple(replace(one, domain=one.id[0]) for one in analysis.table.parameter_info)
    across = findings(replace(analysis, table=replace(analysis.table, parameter_info=info)))[1]
    pairs = analysis.pairs.significant().columns()
    assert across.text.startswith(f"{sum(a[0] != b[0] for a, b in zip(pairs['a'], pairs['b'], strict=True))} of")
    assert across.items and all(a[0] != b[0] for a, b in (item.parameters for item in across.items))


def test_a_relations_lineages_are_those_of_its_evidence(analysed):
    analysis = analysed()
    item = findings(analysis)[0].items[0]
    shown = synheat.evidence(analysis.table, analysis.pairs, *item.parameters)
    both, neither = (len(set(shown.lineages[some])) for some in (shown.supports, shown.neither))
    assert f"both states in {both} lineages and neither in {neither}" in item.detail

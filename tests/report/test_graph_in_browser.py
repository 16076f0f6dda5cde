import numpy as np
import pytest
from selenium.webdriver import Keys

import synheat
from synheat.report import views

OURS, PAPERS = (f".view[data-distance={name}]" for name in ("dependence", "l1"))
LONG_NAMES = [
    *(f"Order of adposition and {what}" for what in ("noun phrase", "noun phrase (pronominal)", "relative clause")),
    *("量词是否必须出现在数词和名词之间的名词短语结构中", "ترتيب الفعل والفاعل", "Négation à double marquage"),
    *(f"Agreement of the verb with argument {k}" for k in range(9)),
]


def drawn(tab, view=OURS):
    return sorted(map(tuple, tab.chart(view, "chart.edges.map(edge => [edge.from.name, edge.to.name])")))


def places(tab, view=OURS):
    return dict(tab.chart(view, "chart.points.map(point => [point.name, [point.x, point.y]])"))


def set_epsilon(tab, view, epsilon):
    tab.type(f"{view} [type=number]", epsilon)


def test_the_edges_are_those_of_the_graph_command_and_the_nodes_stay(show, analysed, cli):
    tab = show(analysed())
    assert drawn(tab) == sorted(analysed().graph.edges)
    assert tab.text(f"{OURS} output").startswith(f"{len(analysed().pairs.significant())} significant")
    assert not tab.find(PAPERS).is_displayed()
    tab.click("[data-switch=compare]")
    for view, distance, epsilons in ((OURS, "dependence", ["0.07", "1"]), (PAPERS, "l1", ["64", "65"])):
        before = places(tab, view)
        for epsilon in epsilons:
            set_epsilon(tab, view, epsilon)
            rows = cli("graph", "example", "--distance", distance, "--epsilon", epsilon).rows
            assert drawn(tab, view) == sorted((row["a"], row["b"]) for row in rows)
        assert places(tab, view) == before
    edge = np.sort(analysed().graph.lengths)[5]
    for epsilon, count in ((edge, 5), (np.nextafter(edge, 1), 6)):
        set_epsilon(tab, OURS, repr(float(epsilon)))
        assert len(drawn(tab)) == count
    tab.click(f"{OURS} .back")
    assert drawn(tab) == sorted(analysed().graph.edges)


def test_under_the_papers_distance_chance_edges_are_marked_and_ours_is_beside_it(show, analysed):
    analysis = analysed(distance="l1")
    tab = show(analysis, "compare=1")
    assert drawn(tab, PAPERS) == sorted(analysis.graph.edges)
    assert tab.chart(PAPERS, "chart.edges.filter(edge => edge.weak).length") == analysis.chance.explained.sum() > 0
    assert sorted(map(sorted, drawn(tab))) == sorted(map(sorted, analysed().graph.edges))


def test_a_graph_of_languages_leads_to_two_languages_side_by_side(show, analysed):
    analysis, view = analysed(of="languages"), ".view[data-distance=hamming]"
    tab = show(analysis, {"language": analysis.table.languages[0]})
    assert drawn(tab, view) == sorted(analysis.graph.edges)
    tab.click("#entry .neighbours .choices a")
    assert "They differ in" in tab.text("#entry")


def test_the_slider_stops_where_edges_would_be_missing_and_says_so(show, analysed, monkeypatch):
    monkeypatch.setattr(views, "MOST_EDGES", 40)
    tab = show(analysed(), "epsilon-dependence=1")
    most = tab.find(f"{OURS} [type=range]").get_attribute("max")
    assert drawn(tab) == sorted(synheat.graph(analysed().table, epsilon=float(most)).edges)
    assert f"The slider stops at {most}, since the page holds at most 40 edges." in tab.text(OURS)


def test_the_pointer_and_the_keyboard_lead_to_the_evidence(show, analysed):
    tab = show(analysed())
    spots = places(tab)
    tab.point_at(OURS, *spots["Dual"])
    assert tab.text(f"{OURS} .tooltip") == "Dual marks dual number"
    tab.point_at(OURS, *np.mean([spots["WhFront"], spots["WhInSitu"]], axis=0), click=True)
    assert tab.texts("#entry h2 .id") == ["WhFront", "WhInSitu"]
    tab.press(Keys.ESCAPE)
    assert not tab.find("#entry").is_displayed()
    tab.type(f"{OURS} canvas", Keys.RIGHT)
    first = tab.chart(OURS, "chart.cursor.name")
    tab.press(Keys.RIGHT)
    second = tab.chart(OURS, "chart.cursor.name")
    assert spots[second][0] > spots[first][0]
    tab.press(Keys.ENTER)
    assert tab.texts("#entry h2 .id") == [second]


def test_a_search_brings_its_selection_into_view(show, analysed):
    tab = show(analysed(), "zoom-dependence=8_0.9_0.9")
    for words in ("Postpos", "positions"):
        tab.search(words)
        assert tab.chart(
            OURS, "[...(chart.chosen.size ? chart.chosen : chart.lit)].map(one => chart.inView(one))"
        ) in (
            [True],
            [True, True],
        )


def test_an_entry_names_each_graph_and_keeps_its_lists_open_under_the_slider(show, real):
    analysis = real("longobardi")
    tab = show(analysis, "compare=1&parameter=FGM")
    ours, papers = (sum("FGM" in edge for edge in drawn(tab, view)) for view in (OURS, PAPERS))
    headings = tab.texts("#entry .neighbours h4")
    assert headings[0] == f"Under the dependence distance: joined to {ours or 'none'}"
    assert headings[1].startswith("Under the paper’s distance") and headings[1].endswith(f" {papers or 'none'}")
    tab.click("#entry .state summary")
    tab.type(f"{PAPERS} [type=range]", Keys.END)
    assert tab.texts("#entry .neighbours h4") != headings
    assert tab.find("#entry .state").get_property("open")


def test_no_edge_runs_through_another_dot(show, real):
    tab = show(real("longobardi"), "compare=1")
    nodes = places(tab, PAPERS)
    edges = tab.chart(PAPERS, "chart.edges.map(edge => [edge.from.name, edge.to.name, edge.bend])")
    radius, along = tab.chart(PAPERS, "chart.radius"), np.linspace(0, 1, 400)
    for a, b, bend in edges:
        start, end = (complex(*nodes[name]) for name in (a, b))
        curve = start + (end - start) * (along + 4j * bend * along * (1 - along) / abs(end - start))
        others = np.array([complex(*place) for name, place in nodes.items() if name not in (a, b)])
        assert np.abs(curve[:, None] - others).min() > radius
    assert any(bend for *_, bend in edges)


def test_an_edge_has_a_signs_colour_only_where_its_sentence_says_so(show, analysed):
    tab = show(analysed(), "epsilon-dependence=1")
    looks = tab.chart(OURS, "chart.edges.map(edge => [edge.colour, edge.subject.sentence])")
    assert {colour for colour, sentence in looks if not sentence} == {"linked"}
    assert {"together", "opposite"} < {colour for colour, _ in looks}


@pytest.mark.parametrize("width", [1280, 375])
def test_a_small_graph_shows_every_name_whole_and_apart(show, analysed, width):
    cells = analysed().table.cells[:, : len(LONG_NAMES)]
    tab = show(synheat.analyze(synheat.Table.from_codes(cells, parameters=LONG_NAMES)), size=(width, 800))
    labels = tab.chart(OURS, "chart.labels.map(one => [one.lines.join(''), one.x, one.y, one.across, one.down])")
    assert {text.replace(" ", "") for text, *_ in labels} == {name.replace(" ", "") for name in LONG_NAMES}
    for k, (_, x, y, across, down) in enumerate(labels):
        assert not any(x < u + w and u < x + across and y < v + h and v < y + down for _, u, v, w, h in labels[:k])

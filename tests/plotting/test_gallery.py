import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

import synheat
from synheat.plotting import render
from synheat.plotting.gallery import gallery

pytestmark = pytest.mark.filterwarnings("error")
NAMED = ("graph", "heatmap", "eigenmap", "languages", "parameters", "relations", "tree")


def faulty(analysis, faults, stems=None):
    found = {stem: faults(draw()) for stem, draw in gallery(analysis).items() if stems is None or stem in stems}
    assert found
    return {stem: wrong for stem, wrong in found.items() if wrong}


@pytest.mark.parametrize("name", ["example", "awkward", "tiny"])
def test_no_text_overlaps_or_is_clipped(analysed, faults, name):
    assert faulty(analysed(name), faults) == {}


def test_nor_in_an_analysis_of_languages(analysed, faults):
    assert faulty(analysed("awkward", of="languages"), faults, NAMED) == {}


def test_nor_on_real_data(data, analysed, faults):
    assert faulty(analysed("longobardi", distance="l1"), faults, NAMED) == {}


def test_the_check_sees_overlap_and_clipping(analysed, faults):
    figure = gallery(analysed("tiny"))["clusters"]()
    for x, word in ((0.8, "one"), (0.81, "two"), (0.99, "three")):
        figure.text(x, 0.1, word)
    assert faults(figure) == ["three", ("one", "two")]


def test_simulated_data_is_marked(analysed, words):
    for name, marked in (("example", set(gallery(analysed("example")))), ("tiny", {"random-fits"})):
        drawings = gallery(analysed(name))
        assert {stem for stem, draw in drawings.items() if "simulated data" in words(draw())} == marked


def test_users_text_stays_text(analysed, caplog):
    drawings = gallery(analysed("awkward"))
    for stem in ("heatmap", "tree", "recoverability"):
        figure = drawings[stem]()
        written = list(ElementTree.fromstring(render(figure)).itertext())
        for start in (
            r"$\frac{a$",
            "US$ 5 or $6",
            "_hidden",
            "<b>&amp;</b>",
            "ʔaŋ !Xóõ",
            "漢語 한국어",
            "two lines",
        ):
            assert any(line.startswith(start) for line in written), (stem, start)
    assert render(figure, "pdf").startswith(b"%PDF")
    assert render(figure, "png", dpi=50).startswith(b"\x89PNG")
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_files_are_the_same_whatever_the_settings_which_are_left_alone(analysed):
    drawings = gallery(analysed("example"))

    def files():
        return [render(drawings[stem](), format) for stem, format in (("heatmap", "svg"), ("baseline", "pdf"))]

    before = dict(dict.items(matplotlib.rcParams))
    plain = files()
    assert dict(dict.items(matplotlib.rcParams)) == before
    with matplotlib.rc_context({"text.usetex": True, "axes.grid": True, "font.size": 20, "savefig.bbox": "tight"}):
        assert files() == plain
        assert matplotlib.rcParams["font.size"] == 20


def test_another_process_draws_the_same_from_the_stored_result_without_pyplot(analysed, tmp_path):
    analysis = analysed("example")
    folder = analysis.save(tmp_path / "out")
    script = """
import pathlib, sys, synheat
from synheat.plotting import render
from synheat.plotting.gallery import gallery
folder = pathlib.Path(sys.argv[1])
for stem, draw in gallery(synheat.load(folder / "result.json")).items():
    assert render(draw()) == (folder / "figures" / f"{stem}.svg").read_bytes(), stem
assert "matplotlib.pyplot" not in sys.modules
"""
    ran = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stderr) == (0, "")


def test_a_map_shows_every_language_and_says_how_many_it_names(analysed, words):
    analysis = analysed("example")
    ax = replace(analysis.projection, coordinates=analysis.projection.coordinates.round()).plot()
    spots = np.vstack(
        [line.get_xydata() for line in ax.lines if line.get_marker() != "None" and line.get_label() != "_legend"]
    )
    assert len(np.unique(spots.round(4), axis=0)) == 160
    assert "fanned out" in words(ax)
    named = {label.get_text() for label in ax.texts} & set(analysis.table.languages)
    assert re.search(r"Names are given for (\d+) of 160", words(ax))[1] == str(len(named))


def test_states_take_the_cluster_of_their_parameter(analysed, words):
    analysis = analysed("multistate", distance="l1")
    said = words(gallery(analysis)["graph"]())
    assert analysis.clusters.labels.all()
    assert "Each state of a multistate parameter" in said
    assert "in no cluster" not in said


def test_a_crowded_heat_map_says_that_names_are_missing(faults, words):
    table = synheat.Table.from_codes(np.random.default_rng(0).integers(2, size=(700, 30)))
    ax = synheat.distances(table, of="languages").plot()
    named = {label.get_text() for label in ax.texts} & set(table.languages)
    assert f"Names are given for {len(named)} of 700" in words(ax)
    assert faults(ax.figure) == []

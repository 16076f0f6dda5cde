from functools import cache
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import synheat
from synheat.table import Language, Parameter, Source

AWKWARD = [
    r"$\frac{a$",
    r"US$ 5 or $6",
    "_hidden",
    "<b>&amp;</b>",
    "ʔaŋ !Xóõ t͡ʃʰ",
    "漢語 한국어",
    "two\nlines\x01",
    "100% {x} \\",
    "A very long name " * 12,
    "W" * 150,
]


def _awkward():
    """Part of the example, with awkward text wherever a user's text can stand."""
    table = synheat.read("example")

    def named(word, k):
        return f"{AWKWARD[k % len(AWKWARD)]} {word}"

    parameters = [
        Parameter(named(one.id, k), description=named("is", k + 1)) for k, one in enumerate(table.parameter_info)
    ]
    families = sorted({one.family for one in table.language_info[:60]})
    languages = [
        Language(one.id, named(one.id, k), (named("family", families.index(one.family)),))
        for k, one in enumerate(table.language_info[:60])
    ]
    return synheat.Table(table.cells[:60], tuple(languages), tuple(parameters), Source("awkward.csv"))


TABLES = {
    "example": lambda: "example",
    "awkward": _awkward,
    "tiny": lambda: synheat.Table.from_codes([[1, 0, 1], [0, 0, 1], [1, 1, 0], [0, 1, -1]]),
    "multistate": lambda: synheat.Table.from_codes(np.random.default_rng(0).integers(3, size=(40, 4)).repeat(2, 1)),
}


@pytest.fixture(scope="session")
def analysed():
    """Analyses one of the TABLES, or a dataset, once."""
    return cache(lambda name, **options: synheat.analyze(TABLES[name]() if name in TABLES else name, **options))


@pytest.fixture
def faults(monkeypatch):
    """Lists the texts of a figure that overlap or leave the page, by the boxes in which matplotlib draws them."""
    boxes = {}
    draw = Text.draw

    def record(label, renderer):
        draw(label, renderer)
        if label.get_visible() and label.get_text():
            boxes[label] = label.get_window_extent(renderer)

    monkeypatch.setattr(Text, "draw", record)

    def find(figure):
        boxes.clear()
        figure.set_dpi(216)  # glyphs are fitted to whole pixels, which distorts small text on a coarse canvas
        FigureCanvasAgg(figure).draw()
        assert boxes
        inks = [(label.get_text(), box.padded(-1).extents.tolist()) for label, box in boxes.items()]
        width, height = figure.bbox.size
        clipped = [words for words, box in inks if min(box) < 0 or box[2] > width or box[3] > height]
        return clipped + [
            (one, other)
            for (one, a), (other, b) in combinations(inks, 2)
            if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
        ]

    return find


@pytest.fixture
def words():
    """All the text of a figure, or of an Axes, as one line."""
    return lambda drawn: " ".join(" ".join(one.get_text() for one in drawn.findobj(Text)).split())

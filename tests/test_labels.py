import numpy as np
import pytest

import synheat
from synheat.labels import LONGEST, axis_ends, axis_name, short_labels, shortened
from synheat.table import Parameter, Table


def test_texts_that_differ_still_differ():
    random = np.random.default_rng(0)
    words = ["order", "of", "the", "noun", "(aside)", "not", "overt", "agreement", "a", "量词" * 30]
    for longest in (12, 30, 48):
        texts = [" ".join(random.choice(words, random.integers(1, 14))) for _ in range(150)]
        assert len(set(shortened(texts, longest))) == len(set(texts))
        assert shortened(texts[::-1], longest) == shortened(texts, longest)[::-1]


def test_a_label_keeps_the_word_that_tells_it_from_its_like():
    frame = "Is there a system of noun classes in which the {} of the referent is a factor in class assignment?"
    kinds = ("sex", "shape", "animacy")
    for kind, label in zip(kinds, shortened([frame.format(kind) for kind in kinds]), strict=True):
        assert kind in label
        assert len(label) <= LONGEST + 2


def test_a_negation_is_not_cut_from_what_it_negates():
    (label,) = shortened(["The verb does not in any kind of clause agree with definite objects"], 30)
    assert "not" in label or "agree" not in label


def test_states_are_named_and_equal_descriptions_get_their_ids():
    info = (
        Parameter("1A", ("1", "2", "3"), "Tone", ("None", "Simple", "Complex")),
        Parameter("B", description="Case"),
        Parameter("C", description="Case"),
        Parameter("D"),
    )
    table = synheat.read("example")
    table = Table(np.zeros((2, 4), dtype=np.int8), table.language_info[:2], info)
    labels = short_labels(table)
    assert [labels[key] for key in ("1A=2", "B", "C", "D")] == ["Tone: Simple", "Case (B)", "Case (C)", "D"]


@pytest.mark.parametrize("values", [[np.nan, np.nan], [1.0, 1.0]])
def test_an_axis_with_no_extent_has_no_name(values):
    assert axis_ends("ab", np.array(values)) == ([], [])
    assert axis_name("ab", np.array(values), {}) == ""

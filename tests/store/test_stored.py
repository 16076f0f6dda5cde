import json
from dataclasses import dataclass, fields, is_dataclass, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from stored_formats import small_table

import synheat
from synheat import InputError, load
from synheat.store import codec, stored


def assert_same(one, other):
    if is_dataclass(one):
        assert type(one) is type(other)
        for field in fields(one):
            if field.metadata.get("stored", True):
                assert_same(getattr(one, field.name), getattr(other, field.name))
    elif isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, strict=True)
    elif isinstance(one, tuple | list):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        assert str(one) == str(other)


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.fixture
def document(analysis):
    return strict(stored.dumps(analysis, None))


@pytest.fixture
def loaded(tmp_path):
    def run(document, *, resum=False):
        if resum:
            document["checksum"] = stored.checksum(document)
        (tmp_path / "result.json").write_text(json.dumps(document))
        return load(tmp_path)

    return run


def test_every_number_comes_back(analysis, document, loaded):
    back = loaded(document)
    assert_same(analysis, back)
    assert back.relations.equals(analysis.relations)


def test_so_does_an_analysis_of_languages(loaded):
    analysis = synheat.analyze(small_table(), of="languages", distance="jaccard")
    assert_same(analysis, loaded(strict(stored.dumps(analysis, None))))


def test_the_top_of_the_file_tells_the_run(analysis):
    head = stored.dumps(analysis, "synheat analyze x")[:1000]
    for words in ('"format_version": 2', '"seed": 0', analysis.table.source.checksum, '"numpy": ', "analyze x"):
        assert words in head


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    arrays.arrays(
        st.sampled_from(["?", "i1", "u8", "i8", "f4", "f8"]),
        st.sampled_from([(), (0,), (3, 0), (7,), (2, 3, 4), (1500,), (40, 40), (30, 50)]),
    ),
    st.booleans(),
)
def test_any_array_comes_back(array, mirrored):
    if mirrored and array.shape == (40, 40):
        array = np.where(np.tri(40, dtype=bool), array, array.T)
    assert_same(array.T, codec.ARRAY.decode(strict(json.dumps(codec.ARRAY.encode(array.T)))))


def test_a_newer_version_is_refused(document, loaded):
    with pytest.raises(InputError, match=r"format version 99, from a newer synheat.*Upgrade"):
        loaded(document | {"format_version": 99})


def test_a_changed_number_is_noticed(document, loaded):
    document["results"]["graph"]["t"] += 1
    with pytest.raises(InputError, match="is damaged: it has changed"):
        loaded(document)


@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00", b"[" * 100_000, b"[]", b'{"format": "synheat-result"}', None]
)
def test_other_files_are_refused(analysis, tmp_path, content):
    path = tmp_path / "result.json"
    path.write_bytes(stored.dumps(analysis, None).encode()[:5000] if content is None else content)
    with pytest.raises(InputError, match=r"is damaged|is not a result"):
        load(path)


@pytest.mark.parametrize(
    "value",
    [
        None,
        "os.system",
        {"__class__": "numpy.ndarray"},
        {"dtype": "object", "shape": [1], "values": [1]},
        {"dtype": "int8", "shape": [1], "values": [1000]},
        {"dtype": "int64", "shape": [2], "values": [1]},
        {"dtype": "int64", "shape": [10**6, 10**6], "lower": ""},
        {"dtype": "int64", "shape": [2], "packed": "AAAA"},
    ],
)
def test_only_the_expected_kind_of_value_is_built(document, loaded, value):
    document["results"]["graph"]["a"] = value
    with pytest.raises(InputError, match="is damaged"):
        loaded(document, resum=True)


def test_a_missing_required_column_is_named(document, loaded):
    del document["results"]["graph"]["lengths"]
    with pytest.raises(InputError, match="is damaged: in graph, lengths is missing"):
        loaded(document, resum=True)


def test_a_missing_optional_column_or_result_takes_its_default(analysis, document, loaded):
    results = document["results"]
    del results["tree"], results["relations"]["trend"], results["table"]["languages"]["latitude"]
    back = loaded(document, resum=True)
    assert (back.tree, back.pairs.trend) == (None, None)
    assert {language.latitude for language in back.table.language_info} == {None}
    assert_same(analysis.pairs.p, back.pairs.p)


def test_adding_an_optional_column_takes_no_migration(analysis, document, loaded):
    """A later release adds a column to a result, and each release opens the other's file."""

    @dataclass(frozen=True)
    class Later(type(analysis.heat)):
        error: np.ndarray | None = None

    entries = {"names": codec.TEXTS, "values": codec.ARRAY, "time": codec.NUMBER, "of": codec.TEXT}
    later = codec.record(Later, **entries, notes=codec.TEXTS, error=codec.optional(codec.ARRAY))
    heat = later.decode(document["results"]["heat_kernel"])
    assert_same(heat, Later(**vars(analysis.heat), error=None))

    heat = replace(heat, error=np.arange(3.0))
    document["results"] |= {"heat_kernel": later.encode(heat), "a_later_result": {"p": [0.5]}}
    assert_same(heat, later.decode(document["results"]["heat_kernel"]))
    assert_same(analysis, loaded(document, resum=True))


def test_a_field_cannot_be_left_out_of_the_schema():
    with pytest.raises(TypeError, match=r"differ in .'description', .*'state_descriptions'"):
        codec.record(synheat.Parameter, id=codec.TEXT, states=codec.TEXTS)

"""What the reference promises of every public function."""

import inspect
from functools import cache

import numpy as np
import pytest
from stored_formats import small_table

import synheat
from synheat import InputError, OptionError, Table

FUNCTIONS = {name: one for name in synheat.__all__ if inspect.isfunction(one := getattr(synheat, name))}
SEEDED = [name for name, one in FUNCTIONS.items() if "seed" in inspect.signature(one).parameters]
NO_RESULT = {"analyze", "load", "jobs", "write"}
NO_PLOT = {"read", "info", "simulate", "structure", "export", "reproduce", "impute", "audit"}
OPTIONS = {
    "effect": lambda: {"rules": arguments()["path_or_text"]},
    "flattenings": lambda: {"languages": small_table().languages[:4]},
}


@cache
def arguments():
    table = small_table()
    a, b = table.parameters[:2]
    x = np.linspace(0, 10, 30)
    return {
        "table": table,
        "source": table,
        "distances": synheat.distances(table, distance="l1"),
        "graph": synheat.graph(table, distance="l1", nearest=3),
        "found": synheat.relations(table),
        "a": a,
        "b": b,
        "path_or_text": f"+{a} -> +{b}",
        "epsilon": 30,
        "nearest": 2,
        "farthest": 2,
        "x": x,
        "y": np.exp(-((x - 5) ** 2)),
    }


def call(name, **options):
    wanted = inspect.signature(FUNCTIONS[name]).parameters.values()
    needed = [one.name for one in wanted if one.default is one.empty and one.kind is not one.VAR_KEYWORD]
    return FUNCTIONS[name](**{key: arguments()[key] for key in needed}, **OPTIONS.get(name, dict)(), **options)


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - NO_RESULT))
def test_a_result_has_a_frame_notes_and_a_plot(name, request):
    if name == "reproduce":
        request.getfixturevalue("data")
    result = call(name)
    assert len(result.to_frame().columns)
    assert isinstance(result.notes, tuple | list)
    assert all(isinstance(note, str) for note in result.notes)
    if name not in NO_PLOT:
        assert result.plot(table=small_table()).get_title()


@pytest.mark.parametrize("seed", [-1, 0.5, "1", None])
@pytest.mark.parametrize("name", [*SEEDED, "shuffled"])
def test_an_impossible_seed_is_refused(name, seed, request):
    if name == "reproduce":
        request.getfixturevalue("data")
    with pytest.raises(OptionError, match="`seed=` is a whole number"):
        small_table().shuffled(seed) if name == "shuffled" else call(name, seed=seed)


def test_lineages_as_a_frame():
    table = small_table()
    rows = synheat.lineages(table).to_frame().values.tolist()
    assert [row for row, one in zip(rows, table.language_info, strict=True) if one.family] == [
        [one.id, one.family] for one in table.language_info if one.family
    ]


@pytest.mark.parametrize(
    "codes",
    [
        *([[1, cell]] for cell in (255, 254, 256, 128, -3, -255, 0.9, np.nan, np.inf, 10**30, "1", None, 1j)),
        np.array([[1, 255]], dtype=np.uint8),
        np.ma.masked_equal([[1, 0]], 0),
        [1, 0],
        [[1, 0], [1]],
        [[[1, 0]]],
    ],
)
def test_a_code_is_never_changed_to_fit(codes):
    good = Table.from_codes([[1, 0]])
    with pytest.raises(InputError, match="code"):
        Table.from_codes(codes)
    with pytest.raises(InputError, match="code"):
        Table(codes, good.language_info, good.parameter_info)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, float, object])
def test_whole_numbers_of_any_type_are_codes(dtype):
    assert Table.from_codes(np.array([[1, 0]], dtype=dtype)).cells.tolist() == [[1, 0]]


def test_a_name_too_many_is_refused():
    with pytest.raises(InputError, match="does not fit"):
        Table.from_codes([[1, 0]], parameters="ABC")

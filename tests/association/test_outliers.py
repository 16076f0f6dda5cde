"""Parameters that single out the same unusual language agree, but none is redundant for that."""

from dataclasses import replace

import numpy as np
import pytest

import synheat
from synheat.table import Language, Table


def survey(outliers, branches):
    """One family of 30. P1 to P12 are free, P13 repeats P1, and P14 to P21 single out the first languages."""
    free = np.random.default_rng(1).integers(0, 2, (30, 12))
    odd = np.arange(30) < outliers
    table = Table.from_codes(np.column_stack([free, free[:, 0], *[odd, ~odd] * 4]))
    info = [Language(key, lineage=("F", f"B{i // 5}")[: 1 + branches]) for i, key in enumerate(table.languages)]
    return replace(table, language_info=tuple(info))


ODD = {f"P{j}" for j in range(14, 22)}


@pytest.mark.parametrize("branches", [False, True])
@pytest.mark.parametrize("outliers", [1, 2])
def test_a_shared_outlier_makes_nothing_redundant(outliers, branches):
    table = survey(outliers, branches)
    found = synheat.independent_coordinates(table)
    assert found.redundant in (("P1",), ("P13",))
    assert set(found.reduce(table).parameters) >= ODD
    assert any(note.startswith("Kept although") and "P14" in note for note in found.notes)
    assert not ODD & set(synheat.independent_coordinates(table, size=14).redundant)


def test_parameters_that_single_out_one_language_keep_their_weight():
    assert synheat.weights(survey(1, True)).values.tolist() == [0.5, *[1] * 11, 0.5, *[1] * 8]


def test_nor_does_one_outlying_branch_make_anything_redundant():
    assert synheat.independent_coordinates(survey(5, True)).redundant in (("P1",), ("P13",))


@pytest.mark.parametrize("predictor", ["blend", "ridge", "tree", "kanerva"])
def test_a_shared_outlier_gives_no_recoverability(predictor):
    assert synheat.recoverability(survey(1, True), predictor=predictor).gain[13:].max() <= 0


def test_grambanks_uralic_languages(dataset):
    whole = dataset("grambank")
    table = whole.take(languages=np.array([one.family == "Uralic" for one in whole.language_info]))
    assert set(synheat.independent_coordinates(table).redundant) == {"GB133", "GB140"}
    found = synheat.weights(table)
    down = table.take(parameters=found.values < 1)
    assert {"GB132", "GB133"} <= set(down.parameters)
    assert min(np.sort(np.bincount(column[column >= 0]))[:-1].sum() for column in down.cells.T) > 1

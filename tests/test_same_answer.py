"""The order of rows and columns, and the number of threads, change no number in any table of an analysis."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import synheat
from synheat import UNDEFINED, Language, Parameter
from synheat.store.tables import TABLES


def mixed_table():
    """Undefined, unknown and multistate cells, an exact copy, and two identical languages."""
    table = synheat.simulate(70, 24, kinds=["opposite", "entailment", "duplicate"], planted=6, seed=9).table
    cells = table.cells.copy()
    cells[:, 20] = np.random.default_rng(9).integers(UNDEFINED, 3, 70)
    cells[:, 21], cells[5] = cells[:, 0], cells[6]
    info = [Parameter(one.id, ("a", "b", "c")) if one.id == "P21" else one for one in table.parameter_info]
    return replace(table, cells=cells, parameter_info=tuple(info))


def sorted_rows(columns):
    frame = pd.DataFrame(columns)
    if "a" in frame:  # a pair may come either way round
        frame[["a", "b"]] = np.sort(frame[["a", "b"]].to_numpy(), axis=1)
    keys = [name for name in ("a", "b", "name", "parameter", "language") if name in frame]
    return frame.sort_values(keys, kind="stable", ignore_index=True) if keys else frame


@pytest.mark.parametrize(
    ("families", "options"), [(True, {}), (False, {}), (True, {"distance": "l1"}), (True, {"of": "languages"})]
)
def test_order_and_jobs_change_nothing(families, options):
    table, random = mixed_table(), np.random.default_rng(1)
    if not families:
        table = replace(table, language_info=tuple(map(Language, table.languages)))
    with synheat.jobs(1):
        first = synheat.analyze(table, **options)
    with synheat.jobs(3):
        second = synheat.analyze(
            table.take(languages=random.permutation(70), parameters=random.permutation(24)), **options
        )
    assert first.tree.newick() == second.tree.newick()
    for name, columns in TABLES.items():
        if columns(first) is not None:
            expected, found = sorted_rows(columns(first)), sorted_rows(columns(second))
            pd.testing.assert_frame_equal(expected, found, rtol=1e-9, atol=1e-12, obj=name)

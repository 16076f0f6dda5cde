"""The dependence distance between parameters."""

from dataclasses import replace

import numpy as np

from synheat.association.pair_tests import PairTests
from synheat.association.relations import SIGNIFICANT
from synheat.geometry.distances import Distances
from synheat.runtime import one_blas_thread, side_by_side
from synheat.table import Table

SIGNIFICANT_ONLY = (
    f"Only significant pairs (q <= {SIGNIFICANT}) can be edges here. `epsilon=E` joins all pairs closer than E, "
    "significant or not."
)


def dependence_distances(table: Table, tests: PairTests) -> Distances:
    """One less the `relations` score. Constant parameters are set aside; a pair with no overlap has no distance."""
    position = {name: k for k, name in enumerate(tests.table.parameters)}
    names = tuple(name for name in table.parameters if name in position)
    order = np.ix_(*[[position[name] for name in names]] * 2)
    values = np.where(tests.overlap > 0, 1 - tests.score, np.nan)
    return Distances(names, values[order], tests.overlap[order], "dependence", "parameters", tests.notes)


def significant_distances(table: Table, tests: PairTests) -> Distances:
    """`dependence_distances`, in which a pair that `relations` does not find has no distance, and so no edge."""
    side_by_side(lambda: tests.score, lambda: tests.inflation, lambda: tests.column_z)
    measured = dependence_distances(table, tests)
    position = {name: k for k, name in enumerate(tests.table.parameters)}
    stands = (tests.q <= SIGNIFICANT)[np.ix_(*[[position[name] for name in measured.names]] * 2)]
    np.fill_diagonal(stands, True)
    values = np.where(stands, measured.values, np.nan)
    return replace(measured, values=values, notes=(*measured.notes, SIGNIFICANT_ONLY))


@one_blas_thread()
def supported_epsilon(tests: PairTests) -> float:
    """The epsilon, in steps of 0.01, at which significant edges outnumber the others by most; at least 0.3.

    Past it, most of the edges that a larger epsilon adds could be chance.
    """
    upper = np.triu(tests.overlap > 0, 1)
    grid = np.arange(30, 101) / 100
    step = np.searchsorted(grid, 1 - tests.score[upper], side="right")
    lead = np.bincount(step, np.where(tests.q[upper] <= SIGNIFICANT, 1, -1), len(grid) + 1)[:-1].cumsum()
    return float(grid[lead.argmax()])

"""Which languages share enough cells for their distances to mean something."""

import numpy as np

from synheat.geometry.bitplanes import bit_counts, packed
from synheat.result import Array
from synheat.table import Table

_ENOUGH = 20


def comparable_languages(table: Table, min_overlap: int | None = None) -> tuple[Array, int]:
    """A mask of the best-covered languages of which any two share ``min_overlap`` known cells, and that minimum.

    By default it is a tenth of the parameters and at most 20, or less where that would leave few languages.
    """
    rows, (count, parameters) = table.id_order(), table.shape
    stated = packed(table.cells[rows] >= 0)
    least = min_overlap or min(_ENOUGH, -(-parameters // 10))
    kept = _comparable(stated, parameters, least)
    while min_overlap is None and least > 1 and kept.sum() < min(count, max(4, count // 10)):
        least //= 2
        kept = _comparable(stated, parameters, least)
    return kept[np.argsort(rows)], least


def _comparable(stated: Array, parameters: int, least: int) -> Array:
    """Greedy selection: in order of coverage, keep each language that overlaps enough with all kept so far."""
    coverage = bit_counts(stated)
    order = np.argsort(-coverage, kind="stable")
    stated, coverage = stated[order], coverage[order]
    kept = coverage >= least
    # Two languages whose coverages add up to parameters + least cannot fail to share enough.
    doubtful = np.searchsorted(-coverage, coverage - parameters - least, side="right")
    for i in range(len(order)):
        start = max(i + 1, doubtful[i])
        if kept[i] and start < len(order):
            kept[start:] &= bit_counts(stated[start:] & stated[i]) >= least
    return kept[np.argsort(order)]

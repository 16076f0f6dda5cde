"""Small tables for the tests of distances and graphs."""

import numpy as np

from synheat.table import UNDEFINED, UNKNOWN, Table


def rows(**languages):
    """A table from rows such as ``A="10?u"``, where ? is unknown and u undefined."""
    blanks = {"?": UNKNOWN, "u": UNDEFINED}
    codes = [[blanks[cell] if cell in blanks else int(cell) for cell in row] for row in languages.values()]
    return Table.from_codes(codes, languages=list(languages))


def random_table(seed, languages, parameters, *, groups=2, noise=0.25, states=2, unknown=0.0, undefined=0.0):
    """Languages scattered around a few prototypes."""
    random = np.random.default_rng(seed)
    shape = (languages, parameters)
    tops = random.integers(2, states + 1, parameters)
    cells = random.integers(tops, size=(groups, parameters))[random.integers(groups, size=languages)]
    cells = np.where(random.random(shape) < noise, random.integers(tops, size=shape), cells)
    cells[random.random(shape) < unknown] = UNKNOWN
    cells[random.random(shape) < undefined] = UNDEFINED
    return Table.from_codes(cells)


def reordered(table, seed=0):
    random = np.random.default_rng(seed)
    return table.take(languages=random.permutation(table.shape[0]), parameters=random.permutation(table.shape[1]))

"""Small tables of independent parameters from two simulators, for the calibration benchmark."""

from dataclasses import replace

import numpy as np

from synheat.datasets.simulator import blanks, evolve, random_lineages
from synheat.result import Array
from synheat.table import UNKNOWN, Language, Table

RATES = {"slow": 0.04, "medium": 0.12, "fast": 0.3}
Drawn = tuple[Array, list[tuple[str, ...]]]


def redrawn(count: int, width: int, families: int, rate: float, random: np.random.Generator) -> Drawn:
    """Our simulator: even splits, and a state that is drawn anew on a share ``rate`` of the branches."""
    lineages, plus = random_lineages(count, families, random), random.uniform(0.2, 0.8, width)
    rates = rate * random.lognormal(0, 0.5, width)
    return evolve(lineages, np.column_stack([1 - plus, plus]), rates, random), lineages


def threshold(count: int, width: int, families: int, rate: float, random: np.random.Generator) -> Drawn:
    """Unlike ours: coalescent trees, a liability in Brownian motion that is cut at a threshold, and 1% miscoded."""
    sizes = 1 + random.multinomial(count - families, random.dirichlet(np.ones(families)))
    speeds = np.sqrt(8 * rate * random.gamma(2, 0.5, width))
    liabilities, lineages = [], []
    for family, size in enumerate(sizes):
        values, paths = np.zeros((size, width)), [() for _ in range(size)]
        clades, age = [([i], 0.0) for i in range(size)], 0.0
        while len(clades) > 1:
            age += random.exponential(1 / (len(clades) * (len(clades) - 1)))
            joined = [clades.pop(random.integers(len(clades))) for _ in range(2)]
            for side, (members, born) in enumerate(joined):
                values[members] += random.normal(size=width) * speeds * np.sqrt(age - born)
                for i in members if len(members) > 1 else ():
                    paths[i] = (str(side), *paths[i])
            clades.append((joined[0][0] + joined[1][0], age))
        liabilities.append(values + random.normal(size=width))
        lineages += [(f"F{family + 1}", *path) for path in paths]
    liability = np.vstack(liabilities)
    cuts = [np.quantile(column, random.uniform(0.15, 0.85)) for column in liability.T]
    return ((liability > cuts) ^ (random.random(liability.shape) < 0.01)).astype(np.int8), lineages


SIMULATORS = {"ours": redrawn, "threshold": threshold}
GIVEN = {
    "branches": lambda lineage: lineage,
    "families": lambda lineage: lineage[:1],
    "none": lambda lineage: (),
    "all the same": lambda lineage: ("F",),
}


def small_table(drawn: Drawn, given: str, random: np.random.Generator, *, copies: int = 0) -> Table:
    """With 8% of the cells blank. In the first ``copies`` pairs, B is A in 90% of the languages."""
    cells = drawn[0].copy()
    for a in range(0, 2 * copies, 2):
        cells[:, a + 1] = np.where(random.random(len(cells)) < 0.9, cells[:, a], cells[:, a + 1])
    cells[blanks(cells.shape, 0.08, random)] = UNKNOWN
    info = tuple(Language(f"L{i}", lineage=GIVEN[given](lineage)) for i, lineage in enumerate(drawn[1]))
    return replace(Table.from_codes(cells), language_info=info)

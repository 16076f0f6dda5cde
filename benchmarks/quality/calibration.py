"""How often a small table of independent parameters gives a false finding, and how often a planted copy is found.

Every setting is screened with a few tables. As that is too few to rank them, the worst are run again on many new
ones.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from harness import print_table
from quality._small_tables import RATES, SIMULATORS, small_table

import synheat
from synheat.study import Study

SCREENED, PLANTED, WORST, CONFIRMED = 10, 3, 8, 100


class Setting(NamedTuple):
    simulator: str
    languages: int
    parameters: int
    families: int
    given: str
    change: str

    def study(self, seed: int, copies: int = 0) -> Study:
        random = np.random.default_rng([seed, *repr(self).encode()])
        while True:
            drawn = SIMULATORS[self.simulator](*self[1:4], RATES[self.change], random)
            table = small_table(drawn, self.given, random, copies=copies)
            if not table.constant[:4].any():
                return Study(table)

    def false(self, seeds: range) -> np.ndarray:
        """The shares of tables with a false pair, rule and cluster."""
        found = []
        for study in map(self.study, seeds):
            pairs, clusters = synheat.relations(study).significant(), synheat.clusters(study, resamples=0).members
            found.append([len(pairs), len(synheat.rules(study)), len(clusters)])
        return np.mean(np.array(found) > 0, axis=0)

    def power(self, seeds: range) -> float:
        tested = [synheat.relations(self.study(seed, copies=2)) for seed in seeds]
        return np.mean([one.q[one.index(*pair)] <= 0.05 for one in tested for pair in (("P1", "P2"), ("P3", "P4"))])


def settings() -> list[Setting]:
    known = [(1, "branches"), (1, "all the same"), *product((6, 30), ("families", "none")), (6, "all the same")]
    return [
        Setting(simulator, languages, parameters, *metadata, change)
        for simulator, languages, parameters, metadata, change in product(
            SIMULATORS, (40, 120, 300), (8, 16, 40), known, ("slow", "fast")
        )
    ]


def percent(shares: np.ndarray) -> list[str]:
    return [f"{share:.1%}" for share in shares]


def main() -> None:
    grid, header = settings(), ["False pair", "False rule", "False cluster"]
    with synheat.jobs(1):
        results = np.array([[*one.false(range(SCREENED)), one.power(range(PLANTED))] for one in grid])
        rows = []
        for simulator, given in product(SIMULATORS, ("branches", "families", "none", "all the same")):
            inside = [(one.simulator, one.given) == (simulator, given) for one in grid]
            rows.append([simulator, given, sum(inside), *percent(results[inside].mean(axis=0))])
        print_table(["Simulator", "Given", "Settings", *header, "Copies found"], rows)
        worst = [grid[k] for k in np.argsort(-results[:, :2].sum(axis=1), kind="stable")[:WORST]]
        again = range(SCREENED, SCREENED + CONFIRMED)
        print_table([*Setting._fields, *header], ([*one, *percent(one.false(again))] for one in worst))

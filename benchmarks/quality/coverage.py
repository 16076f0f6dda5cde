"""How often the 95% intervals of `synheat.effect` hold the truth, on Grambank's languages. Five minutes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from harness import print_table
from latent import bases, matern, root
from scipy.special import expit
from universals import grambank, placed, some

import synheat
from synheat.datasets.simulator import evolve
from synheat.result import Array
from synheat.table import Parameter, Table

Draw = Callable[[Table, int, np.random.Generator], tuple[Array, Array]]
"""Gives so many pairs of columns, and the true effect of each pair."""


def independent(table: Table, pairs: int, random: np.random.Generator) -> tuple[Array, Array]:
    return random.random((table.shape[0], 2 * pairs)) < random.uniform(0.1, 0.9, 2 * pairs), np.zeros(pairs)


def inherited(table: Table, pairs: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Drawn anew on 2% to 20% of the branches of the classification."""
    plus, lineages = random.uniform(0.2, 0.8, 2 * pairs), [one.lineage for one in table.language_info]
    return evolve(lineages, np.c_[1 - plus, plus], random.uniform(0.02, 0.2, 2 * pairs), random), np.zeros(pairs)


def areal(table: Table, pairs: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Both of a pair follow smooth fields with a range of 100, 300, 1,000 or 3,000 km."""
    fields = [root(matern(table, range_km)) for range_km in (100, 300, 1000, 3000)]
    latent = np.hstack([fields[k % 4] @ random.standard_normal((table.shape[0], 2)) for k in range(pairs)])
    return random.random(latent.shape) < expit(4 * (latent - latent.mean(axis=0))), np.zeros(pairs)


def from_model(table: Table, pairs: int, random: np.random.Generator) -> tuple[Array, Array]:
    """An effect from -3 to 3 of an inherited condition. Descent's scale is 1 to 6; the others follow the prior."""
    cells, effects, blocks = inherited(table, pairs, random)[0], random.uniform(-3, 3, pairs), bases(table)
    for k, effect in enumerate(effects):
        centred = cells[:, 2 * k] - cells[:, 2 * k].mean()
        terms = [block @ random.standard_normal(block.shape[1]) for block in (*blocks, blocks[-1])]
        terms[-1] *= centred
        scales = [random.uniform(1, 6), *random.exponential(size=len(blocks))]
        cells[:, 2 * k + 1] = random.random(len(cells)) < expit(np.dot(scales, terms) + effect * centred)
    return cells, effects


@cache
def languages() -> Table:
    return placed(grambank())


def covered(draw: Draw, size: int, tables: int, pairs: int, given: str) -> Iterator[Array]:
    """For each pair that can be tested, whether its interval holds the truth."""
    for seed in range(tables):
        table = some(languages(), size, seed)
        cells, effects = draw(table, pairs, np.random.default_rng([seed, size]))
        names = tuple(Parameter(f"P{j}") for j in range(2 * pairs))
        table = replace(table, cells=cells, parameter_info=names, unselected=None)
        if given == "no tree or areas":
            info = tuple(replace(one, area="") for one in table.language_info)
            table = replace(table, phylogenies=(), language_info=info)
        found = synheat.effect(table, [f"if P{2 * k} is +, then P{2 * k + 1} is +" for k in range(pairs)])
        yield ((found.low <= effects) & (effects <= found.high))[np.array(found.verdicts) != "untested"]


def row(size: int, tables: int, pairs: int, given: str) -> list[object]:
    draws = (independent, inherited, areal, from_model)[: 4 if given == "everything" else 3]
    shares = [f"{np.concatenate(list(covered(draw, size, tables, pairs, given))).mean():.1%}" for draw in draws]
    shares += [""] * (4 - len(draws))
    return [f"{min(size, languages().shape[0]):,}", given, tables * pairs, *shares]


def main() -> None:
    header = ["Languages", "Given", "Pairs of each kind", "Independent", "Inherited", "Areal", "From the model"]
    settings = [
        (60, 10, 20, "everything"),
        (200, 10, 20, "everything"),
        (200, 10, 20, "no tree or areas"),
        (2500, 1, 60, "everything"),
    ]
    print_table(header, (row(*setting) for setting in settings))

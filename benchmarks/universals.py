"""Grambank, samples of it, and the published universals: what the benchmarks of effects share."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import synheat
from synheat.implications.files import read_rules
from synheat.regression.effects import sample
from synheat.result import Array
from synheat.table import Table


@cache
def grambank() -> Table:
    return synheat.read("grambank", phylogeny="edge")


def published(name: str = "published") -> pd.DataFrame:
    return pd.read_csv(Path(os.environ["SYNHEAT_DATA"], "universals", f"{name}.csv"))


def placed(table: Table) -> Table:
    """The languages that have an area and coordinates."""
    return table.take(languages=[bool(one.area) and one.latitude is not None for one in table.language_info])


def some(table: Table, size: int, seed: int = 0) -> Table:
    return table.take(languages=np.sort(np.random.default_rng(seed).permutation(table.shape[0])[:size]))


def rule_data(rule: str, table: Table, size: int) -> tuple[Table, Array, Array]:
    """At most ``size`` languages that the rule can be tested on, with its condition and its conclusion."""
    parsed, table = read_rules(rule, table)[0][1], placed(table)
    table = some(table.take(languages=sample(parsed, table, np.arange(table.shape[0])).rows), size)
    data = sample(parsed, table, np.arange(table.shape[0]))
    return table, data.condition, data.conclusion

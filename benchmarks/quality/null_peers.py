"""The test of pairs beside two standard tests that allow for descent: false alarms, and planted pairs found."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from harness import print_table
from quality.relations import SEED, listed, scenarios, square
from scipy import stats
from scipy.linalg import solve_triangular

import synheat
from synheat import Table
from synheat.result import Array

DRAWS = 5


def _values(table: Table) -> Array:
    return np.where(table.cells < 0, np.nan, table.cells)


def _paths(table: Table) -> list[tuple[str, ...]]:
    return [(*info.lineage, name) for name, info in zip(table.languages, table.language_info, strict=True)]


def sister_contrasts(table: Table) -> Array:
    """p for the products of differences between paired sister lineages, with a sandwich variance."""
    means, contrasts = dict(zip(_paths(table), _values(table), strict=True)), []
    for depth in range(max(map(len, means)), 0, -1):
        children = defaultdict(list)
        for path in [path for path in means if len(path) == depth]:
            children[path[:-1]].append(means.pop(path))
        for parent, rows in children.items():
            contrasts += [a - b for a, b in zip(rows[::2], rows[1::2], strict=False)]
            means[parent] = np.ma.masked_invalid(rows).mean(axis=0).filled(np.nan)
    d = np.nan_to_num(contrasts)
    return 2 * stats.norm.sf(abs(d.T @ d) / np.sqrt(np.maximum((d**2).T @ d**2, 1e-12)))


def least_squares(table: Table) -> Array:
    """p by phylogenetic generalised least squares, with branches of length 1 and blanks at the column's mean."""
    below = defaultdict(list)
    for row, path in enumerate(_paths(table)):
        for depth in range(len(path)):
            below[path[: depth + 1]].append(row)
    n = table.shape[0]
    covariance = np.zeros((n, n))
    for rows in below.values():
        covariance[np.ix_(rows, rows)] += 1
    values = _values(table)
    design = np.column_stack([np.ones(n), np.nan_to_num(values - np.nanmean(values, axis=0))])
    white = solve_triangular(np.linalg.cholesky(covariance), design, lower=True)
    one, rest = white[:, :1], white[:, 1:]
    rest = rest - one @ (one.T @ rest) / (one.T @ one)
    rest /= np.maximum(np.linalg.norm(rest, axis=0), 1e-12)
    r = rest.T @ rest
    return 2 * stats.t.sf(abs(r) * np.sqrt((n - 2) / np.maximum(1 - r**2, 1e-12)), n - 2)


def ours(table: Table) -> Array:
    found = synheat.relations(table)
    return square(table, found, found.p, 1.0)


TESTS = {"Sister contrasts": sister_contrasts, "PGLS": least_squares, "synheat": ours}


def rows() -> Iterator[list[str]]:
    for name, _, make, copies, _ in scenarios():
        if "four states" in name:
            continue
        random = np.random.default_rng(SEED)
        tables = [make(random, copies=copies) for _ in range(DRAWS)]
        upper = np.triu(np.ones((tables[0][0].shape[1],) * 2, dtype=bool), 1)
        row = [name]
        for test in TESTS.values():
            alarms, found = [], []
            for table, key in tables:
                p, planted = test(table)[upper], listed(table, key)[upper]
                alarms.append((p[~planted] < 0.05).mean())
                found.append((stats.false_discovery_control(p)[planted] < 0.05).sum())
            row.append(f"{np.mean(alarms):.1%}, {np.mean(found):.1f}")
        yield row


def main() -> None:
    print_table(["Independent pairs at p < 0.05, and planted pairs found of 10", *TESTS], rows())

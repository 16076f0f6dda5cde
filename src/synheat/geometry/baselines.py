"""Null baselines for the sweep and its Gaussian fit: shuffled tables and random tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from synheat.errors import check_seed, check_whole
from synheat.geometry.distances import Distances, cell_distances
from synheat.geometry.fit import GRID_STEPS, PARAMETERS, GaussianFit, clustering_fit, fit_gaussian
from synheat.geometry.sweep import MOST_POINTS, Sweep, even_grid, sweep
from synheat.result import Array, Columns, Result
from synheat.runtime import map_threads, progress
from synheat.table import Table

SIZES = (10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300)
_MOST_REPEATS = 10_000
_MOST_LANGUAGES = 100_000
_SLOW_CELLS, _SLOW_POINTS = 1_000_000, 2_000


@dataclass(frozen=True, eq=False)
class RandomFits(Result):
    """``values[i, r]`` holds A, H, sigma and V for the r-th random table of ``sizes[i]`` parameters, or NaN."""

    sizes: Array
    values: Array
    languages: int
    notes: tuple[str, ...] = ()

    def columns(self) -> Columns:
        """For each size, how many tables had a fit, and the mean and standard deviation of those fits."""
        fits = np.ma.masked_invalid(self.values)
        columns: Columns = {"n": self.sizes, "fits": fits[:, :, 0].count(axis=1)}
        for k, name in enumerate(PARAMETERS):
            columns[name] = fits[:, :, k].mean(axis=1).filled(np.nan)
            columns[f"{name}_sd"] = fits[:, :, k].std(axis=1).filled(np.nan)
        return columns


@dataclass(frozen=True, eq=False)
class ShuffledBaseline(Result):
    """A table's sweep beside those of its shuffles, with the Gaussian of its curve and of their mean curve."""

    observed: Sweep
    shuffles: tuple[Sweep, ...]
    observed_fit: GaussianFit
    shuffled_fit: GaussianFit
    notes: tuple[str, ...] = ()

    def columns(self) -> Columns:
        """Each measure in the table, then its mean, least and greatest value among the shuffles."""
        columns: Columns = {"epsilon": self.observed.values}
        for name in ("edges", "clustering_mean", "clustering_sd"):
            curves = np.array([getattr(shuffle, name) for shuffle in self.shuffles])
            columns[name] = getattr(self.observed, name)
            columns[f"{name}_shuffled"] = curves.mean(axis=0)
            columns[f"{name}_shuffled_min"] = curves.min(axis=0)
            columns[f"{name}_shuffled_max"] = curves.max(axis=0)
        return columns


def random_fits(
    *, sizes: Sequence[int] = SIZES, languages: int = 260, repeats: int = 5, seed: int = 0
) -> RandomFits:
    """Fit the paper's Gaussian to tables of fair coin tosses, as their number of parameters grows.

    The distance is l1, and epsilon takes every whole number from 0 to ``languages``.

    Parameters
    ----------
    sizes
        The numbers of parameters to try.
    languages
        The number of languages in each table.
    repeats
        The number of tables of each size.
    seed
        The seed of the random numbers.

    Returns
    -------
    RandomFits
        A, H, sigma and V for each table, or NaN where no Gaussian fits.

    References
    ----------
    Ortegaray, Berwick and Marcolli (2018). Heat kernel analysis of syntactic structures. arXiv:1803.09832,
        Figure 15.
    """
    check_seed(seed)
    check_whole("`repeats=`", repeats, 1, _MOST_REPEATS)
    check_whole("The number of languages", languages, 1, _MOST_LANGUAGES)
    for size in sizes:
        check_whole("A random table's number of parameters", size, 2, MOST_POINTS)
    values = np.empty((len(sizes), repeats, len(PARAMETERS)))
    for i, repeat in np.ndindex(len(sizes), repeats):
        tosses = np.random.default_rng([seed, sizes[i], repeat]).integers(
            2, size=(languages, sizes[i]), dtype=np.int8
        )
        distances = cell_distances(Table.from_codes(tosses), of="parameters", distance="l1")
        values[i, repeat] = clustering_fit(distances, values=np.arange(languages + 1)).values
    return RandomFits(np.array(sizes, dtype=np.int64), values, languages)


def shuffled_baseline(
    table: Table,
    measure: Callable[[Table], Distances],
    *,
    distances: Distances | None = None,
    values: Any = None,
    repeats: int = 10,
    seed: int = 0,
) -> ShuffledBaseline:
    """Sweep epsilon on the table, and on ``repeats`` copies in which each parameter is shuffled on its own.

    ``measure`` gives a table's distances; pass ``distances`` if the table's own are at hand. A shuffle keeps how
    common each state is and where the unknown cells are, so what it reproduces is no sign of dependence.
    """
    check_seed(seed)
    check_whole("The number of shuffles", repeats, 1, _MOST_REPEATS)
    distances = measure(table) if distances is None else distances
    grid = even_grid(distances, GRID_STEPS) if values is None else values
    observed = sweep(distances, values=grid, connectivity=False)
    seeds = np.random.SeedSequence(seed).generate_state(repeats).tolist()

    def shuffle(k: int) -> Sweep:
        if table.cells.size > _SLOW_CELLS or len(distances.names) > _SLOW_POINTS:
            progress(f"Sweeping shuffled copy {k + 1:,} of {repeats:,}")
        return sweep(measure(table.shuffled(seeds[k])), values=grid, connectivity=False)

    shuffles = map_threads(shuffle, range(repeats))
    observed_fit = fit_gaussian(observed.values, observed.clustering_sd)
    shuffled_fit = fit_gaussian(observed.values, np.mean([one.clustering_sd for one in shuffles], axis=0))
    notes = (*observed_fit.notes, *(f"For the shuffled table, {note.lower()}" for note in shuffled_fit.notes))
    return ShuffledBaseline(observed, tuple(shuffles), observed_fit, shuffled_fit, notes)

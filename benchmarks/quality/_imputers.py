"""Hiding cells, and the programs that `impute` is compared with. Each gives the table's cells, filled."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from synheat.coding import indicators
from synheat.result import Array
from synheat.table import UNKNOWN, Table

_MOST_LEVELS = 53  # of a factor in randomForest
_MISSFOREST = """
files <- commandArgs(TRUE)
x <- read.csv(files[1])
for (name in setdiff(names(x), c("latitude", "longitude"))) x[[name]] <- factor(x[[name]])
set.seed(1)
took <- system.time(filled <- missForest::missForest(x)$ximp)
write.csv(filled, files[2], row.names = FALSE)
cat("\\n", format(packageVersion("missForest")), took[["elapsed"]])
"""


def a_tenth(table: Table, seed: int) -> Array:
    """A mask of a random tenth of the known cells."""
    return (np.random.default_rng(seed).random(table.shape) < 0.1) & (table.cells != UNKNOWN)


def without(table: Table, hidden: Array) -> Table:
    return replace(table, cells=np.where(hidden, np.int8(UNKNOWN), table.cells))


def _likeliest(table: Table, scores: Array) -> Array:
    """From a score for each column of the table's `indicators`."""
    columns, cells = indicators(table), table.cells.copy()
    for j in np.unique(columns.parameter):
        own = columns.parameter == j
        cells[:, j] = columns.state[own][scores[:, own].argmax(axis=1)]
    return cells


def commonest(table: Table) -> Array:
    return _likeliest(table, indicators(table).present.sum(axis=0, keepdims=True))


def nearest_neighbours(table: Table, count: int) -> Array:
    """scikit-learn's KNNImputer on indicators, weighted by distance."""
    from sklearn.impute import KNNImputer

    columns = indicators(table)
    values = np.where(columns.known, columns.present, np.nan).astype(np.float32)
    return _likeliest(table, KNNImputer(n_neighbors=count, weights="distance").fit_transform(values))


def missforest(table: Table) -> tuple[Array, str, float]:
    """R's missForest with its defaults, given coordinates and, if few, families; its version; and its seconds."""
    if not shutil.which("Rscript"):
        raise SystemExit("This needs Rscript on the PATH, with the package missForest.")
    varying = np.flatnonzero(~table.constant)
    frame = pd.DataFrame(table.cells[:, varying]).add_prefix("p").astype("Int64").replace(UNKNOWN, pd.NA)
    for name in ("latitude", "longitude"):
        if any(places := [getattr(one, name) for one in table.language_info]):
            frame[name] = np.array(places, dtype=float)
    names, families = np.unique([one.family for one in table.language_info], return_inverse=True)
    if 1 < len(names) <= _MOST_LEVELS:
        frame["family"] = families
    with tempfile.TemporaryDirectory() as folder:
        script, given, filled = (Path(folder, name) for name in ("fill.R", "given.csv", "filled.csv"))
        script.write_text(_MISSFOREST)
        frame.to_csv(given, index=False, na_rep="NA")
        version, seconds = subprocess.check_output(["Rscript", script, given, filled], text=True).split()[-2:]
        cells = commonest(table)
        cells[:, varying] = pd.read_csv(filled).iloc[:, : len(varying)]
    return cells, version, float(seconds)

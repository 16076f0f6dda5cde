"""The main job: every stage on one table."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from synheat.api.distances import distance_name
from synheat.reading import read
from synheat.results import Results, Settings
from synheat.store import stored
from synheat.store.saving import Draft, save
from synheat.table import Table


class Analysis(Results):
    """What `analyze` and `load` return: `Results` that can be saved, and shown in a notebook."""

    def save(
        self,
        folder: str | os.PathLike[str],
        *,
        format: str = "svg",
        command: str | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Write ``report.html``, ``result.json``, the tables and the figures.

        They replace the earlier results of the same table, all of them or none. No other file is touched, nor a
        result that has been edited.

        Parameters
        ----------
        folder
            Where to write. It is made if it is missing.
        format
            Of the figures: ``"svg"``, ``"pdf"`` or ``"png"``.
        command
            A command line for the report to show as the way to repeat the analysis.
        overwrite
            Whether to replace the results of another table.

        Returns
        -------
        Path
            The folder.
        """
        return save(self, folder, Draft(format), command=command, overwrite=overwrite)

    def __repr__(self) -> str:
        return f"<Analysis of {self.table!r}>"

    def _repr_html_(self) -> str:
        from synheat.report import notebook_html  # loads matplotlib

        return notebook_html(self)


def load(path: str | os.PathLike[str]) -> Analysis:
    """Read a saved analysis. Nothing is computed again.

    Parameters
    ----------
    path
        A ``result.json`` of this or any earlier release, or the folder that holds one.

    Returns
    -------
    Analysis
        With every number exactly as it was saved.
    """
    return Analysis(**vars(stored.read(path).analysis))


def analyze(
    table: Any,
    *,
    of: str = "parameters",
    distance: str | None = None,
    epsilon: float | None = None,
    nearest: int | None = None,
    farthest: int | None = None,
    t: float | None = None,
    dims: int = 2,
    seed: int = 0,
    thorough: bool = False,
    known: Any = None,
) -> Analysis:
    """Run every stage on a Table, or on anything that `read` takes.

    Parameters
    ----------
    of, distance, epsilon, nearest, farthest, t
        As in `graph`.
    dims
        The number of coordinates of the eigenmap and the projection.
    seed
        For every stage that draws random numbers.
    thorough
        Whether to add the `effect` of each of the strongest relations, the `signal` and the `audit`.
    known
        Pairs that are true by definition, which the findings pass over and the report can hide: a list of pairs,
        or a file with a pair on each row. A longer row stands for every pair within it. No test changes.

    Returns
    -------
    Analysis
        A field for each stage. One that the table does not allow is ``None``, and ``skipped`` says why.
    """
    from synheat.stages import run  # `load` needs none of them

    table = table if isinstance(table, Table) else read(table)
    settings = Settings(of, distance_name(of, distance), epsilon, nearest, farthest, t, dims, seed, thorough)
    return Analysis(**vars(run(table, settings, known)))
